"""The manual's links lead somewhere, and the command line accepts its commands."""

import re
import shlex
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from harness.cli import COMMANDS, _parser

ROOT = Path(__file__).parents[2]
MANUAL = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
PAGES = [*MANUAL, *sorted(ROOT.glob("leaderboards/**/*.md"))]
SOURCE_FOLDERS = ("benchmarks", "examples", "harness", "plugins", "tests")
SOURCE_SUFFIXES = {".py", ".pyi", ".jinja", ".toml"}
# Tables are left as paragraphs, which hold the same links and are far quicker to parse.
MARKDOWN = MarkdownIt("commonmark")


@cache
def blocks(page):
    return MARKDOWN.parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """The headings' anchors, as GitHub makes them."""
    seen = Counter()
    for opening, heading in pairwise(blocks(page)):
        if opening.type == "heading_open":
            parts = (part for part in heading.children if part.type in ("text", "code_inline"))
            words = "".join(part.content for part in parts).lower()
            anchor = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def links(page):
    for block in blocks(page):
        for token in (block, *(block.children or ())):
            if token.type in ("html_block", "html_inline"):
                yield from re.findall(r'(?:href|src)="([^"]*)"', token.content)
            elif target := token.attrs.get("href") or token.attrs.get("src"):
                yield target


def is_broken(link, page):
    address = urlsplit(link)
    if address.scheme:
        return False
    target = (page.parent / unquote(address.path)).resolve() if address.path else page
    if not target.exists():
        return True
    return bool(address.fragment) and unquote(address.fragment) not in anchors(target)


def commands(page):
    """The arguments of each `bench` command in the page's code blocks."""
    for block in blocks(page):
        if block.type == "fence":
            for line in block.content.replace("\\\n", " ").splitlines():
                if command := re.match(r"(?:\$ )?(?:\S*/)?bench (.*)", line):
                    yield shlex.split(command[1], comments=True)


def test_every_relative_link_and_anchor_exists():
    found = [(link, page) for page in PAGES for link in links(page)]
    assert found
    assert [f"{page}: {link}" for link, page in found if is_broken(link, page)] == []


def test_every_page_that_the_source_names_exists():
    files = (file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*"))
    named = [
        (link, file)
        for file in files
        if file.suffix in SOURCE_SUFFIXES
        for link in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", file.read_text(encoding="utf-8"))
    ]
    assert named
    assert [f"{file}: {link}" for link, file in named if is_broken(link, ROOT / "README.md")] == []


def test_the_readme_lists_every_page():
    listed = {ROOT / urlsplit(link).path for link in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - listed == set()


def test_the_parser_accepts_every_command(capsys):
    parser = _parser(list(COMMANDS))
    found = [(words, page) for page in MANUAL for words in commands(page)]
    assert found
    for words, page in found:
        try:
            parser.parse_args(words)
        except SystemExit:
            reason = capsys.readouterr().err.splitlines()[-1]
            pytest.fail(f"{page}: bench {shlex.join(words)}\n{reason}")
