"""A stand-in for W&B's server, on loopback: as much as the real client needs, and no more."""

import gzip
import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

ENTITY = "lab"
NOW = "2025-01-01T00:00:00"
USER = dict.fromkeys(["id", "name", "username", "entity"], ENTITY) | {
    "email": None,
    "admin": False,
    # The account asks for its code to be saved.
    "flags": '{"code_saving_enabled": true}',
    "deletedAt": None,
    "apiKeys": {"edges": []},
    "teams": {"edges": []},
}


@dataclass
class StoredRun:
    fields: dict = field(default_factory=dict)
    summary: dict = field(default_factory=dict)
    history: dict = field(default_factory=dict)  # by line number
    files: dict = field(default_factory=dict)
    state: str = "running"

    @property
    def config(self):
        return {key: item["value"] for key, item in json.loads(self.fields["config"]).items()}

    def table(self, name):
        return json.loads(self.files[self.summary[name]["path"]])


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.projects, self.runs, self.reports = set(), {}, {}
        self.received = []  # every request, whole
        self.operations = []
        self.elsewhere = []  # what was asked of it as a proxy for other hosts
        self.refuses = lambda operation, details: False
        self.hangs_on = set()
        self.deleted = {}  # by a run's id, the HTTP status with which it is refused
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def answer(self, operation, given):
        match operation:
            case "GetProjects":
                project = {"__typename": "Project", "entityName": ENTITY, "createdAt": NOW}
                project |= {"isBenchmark": False, "user": USER}
                return {"models": page([project | {"id": p, "name": p} for p in self.projects])}
            case "Runs":
                runs = page([self.node(name) for name in self.runs])
                return {"project": {"internalId": "1", "runCount": len(self.runs), "runs": runs}}
            case "Run":
                return {"project": {"run": self.node(given["name"])}}
            case "RunFiles":
                stored = self.runs[given["name"]].files
                files = page({"name": name, "sizeBytes": len(stored[name])} for name in stored)
                return {"project": {"run": {"fileCount": len(stored), "files": files}}}
            case "RunResumeStatus":
                known = given["name"] in self.runs
                return {"model": {"id": "1", "bucket": self.node(given["name"]) if known else None}}
            case "UpsertBucket":
                name = given.get("name") or given["id"]
                self.projects |= {given.get("project")} - {None}
                run = self.runs.setdefault(name, StoredRun())
                run.fields |= {key: value for key, value in given.items() if value is not None}
                return {"upsertBucket": {"bucket": self.node(name)}}
            case "CreateRunFiles":
                at = f"{self.url}/upload/{given['run']}"
                files = [{"name": name, "uploadUrl": f"{at}/{name}"} for name in given["files"]]
                return {"createRunFiles": {"runID": "1", "uploadHeaders": [], "files": files}}
            case "ProjectViews":
                return {"project": {"allViews": page(self.reports.values())}}
            case "upsertView":
                view = {key: given[key] for key in ("name", "displayName", "description", "spec")}
                view["id"] = given["id"] or f"report{len(self.reports)}"
                self.reports[view["id"]] = view
                return {"upsertView": {"view": view}}
        return {"viewer": USER, "serverInfo": {"features": []}}

    def node(self, name):
        run = self.runs[name]
        return run.fields | {
            "id": name,
            "name": name,
            "state": run.state,
            "project": {"id": "1", "name": run.fields["project"], "entity": {"name": ENTITY}},
            "projectId": "1",
            "summaryMetrics": json.dumps(run.summary),
            "historyLineCount": len(run.history),
            "historyTail": json.dumps([json.dumps(row) for row in run.history.values()][-1:]),
            "eventsTail": "[]",
            "eventsLineCount": 0,
            "logLineCount": 0,
            "wandbConfig": '{"t": 1}',
        }

    def stream(self, name, message):
        run = self.runs[name]
        for file, chunk in message.get("files", {}).items():
            lines = list(map(json.loads, chunk["content"]))
            if file == "wandb-summary.json":
                run.summary = lines[-1]
            elif file == "wandb-history.jsonl":
                run.history |= dict(enumerate(lines, chunk["offset"]))
        if message.get("complete"):
            run.state = "failed" if message.get("exitcode") else "finished"


def page(nodes):
    return {
        "edges": [{"node": node, "cursor": ""} for node in nodes],
        "pageInfo": {"__typename": "PageInfo", "endCursor": None, "hasNextPage": False},
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Content-Encoding") == "gzip":
            body = gzip.decompress(body)
        server.received.append(f"{self.path}\n{self.headers}".encode() + body)
        match unquote(self.path).split("/", 3):
            case ["", "graphql"]:
                self.graphql(json.loads(body))
            case ["", "files" | "upload" as operation, *_] if server.refuses(operation, self.path):
                self.reply({}, 403)
            case ["", "files", _, rest]:
                server.stream(rest.split("/")[1], json.loads(body))
                self.reply({})
            case ["", "upload", run, name]:
                server.runs[run].files[name] = body
                self.reply({})
            case _:
                server.elsewhere.append(self.path)
                self.reply({}, 404)

    do_PUT = do_GET = do_CONNECT = do_POST

    def graphql(self, request):
        operation = re.search(r"(?:query|mutation)\s+(\w+)", request["query"])[1]
        variables = request.get("variables") or {}
        self.server.operations.append(operation)
        if operation in self.server.hangs_on:
            self.server.closing.wait()
        elif operation == "UpsertBucket" and (name := variables.get("name")) in self.server.deleted:
            message = f"run {name} was previously created and deleted; try a new run id"
            self.reply({"errors": [{"message": message}]}, self.server.deleted[name])
        elif self.server.refuses(operation, json.dumps(variables)):
            self.reply({"errors": [{"message": "permission denied"}]}, 403)
        else:
            self.reply({"data": self.server.answer(operation, variables)})

    def reply(self, document, status=200):
        body = json.dumps(document).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
