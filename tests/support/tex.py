"""Compiling LaTeX, as strictly as a journal's editor would read it."""

import re
import shutil
import subprocess

import pytest

needs_tex = pytest.mark.skipif(
    not shutil.which("pdflatex"), reason="needs pdflatex (Debian: texlive-latex-recommended)"
)
FAULT = re.compile(r"^(?:Overfull|Missing character|LaTeX Warning: Float too large).*", re.M)


def tex(folder, program, name):
    """The program's output, after checking that it has no error and that all fits the page."""
    options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    command = [program, *options * (program == "pdflatex"), name]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    log = (folder / f"{name}.log").read_text(errors="replace")
    assert not (faults := FAULT.findall(log)), faults
    return done.stdout


def compile_tables(folder, tables, size="10pt"):
    """All in one plain article, since starting pdfLaTeX is most of the cost."""
    body = "\\clearpage\n".join(tables)
    preamble = rf"\documentclass[{size}]{{article}}\usepackage{{booktabs}}"
    text = f"{preamble}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    (folder / "tables.tex").write_text(text, encoding="ascii")
    tex(folder, "pdflatex", "tables")
