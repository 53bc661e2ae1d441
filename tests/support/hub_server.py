"""A Hub on loopback, with one repository."""

import json
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

NAME, COMMIT = "org/tiny", "c" * 40


class Hub(ThreadingHTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.requests = files, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.forbids = False  # everything, as a proxy does
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def downloaded(self):
        paths = (path for method, path in self.requests if method == "GET" and "/resolve/" in path)
        return sorted(path.split("/", 5)[5] for path in paths)

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.requests.append((self.command, path))
        status, body = 404, b""
        if hub.forbids:
            status = 403
        elif path == f"/api/models/{NAME}/revision/{COMMIT}":
            siblings = [{"rfilename": name} for name in hub.files]
            status, body = 200, json.dumps({"id": NAME, "siblings": siblings}).encode()
        elif path.startswith(f"/{NAME}/resolve/") and (file := path.split("/", 5)[5]) in hub.files:
            status, body = 200, hub.files[file]
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if not hub.forbids:
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", sha1(body).hexdigest())
        if status == 404:
            self.send_header("X-Error-Code", "EntryNotFound" if NAME in path else "RepoNotFound")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_CONNECT = answer

    def log_message(self, *_):
        pass
