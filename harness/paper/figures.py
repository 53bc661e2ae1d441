"""The plots as files, and the LaTeX that places them."""

import io
from dataclasses import replace
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

from ..escaping import code_points, visible
from ..io.synthetic import SYNTHETIC, marked
from ..leaderboard.formats.latex_table import prose
from ..specs.task import Target
from .plots import PAGE, Plot, plots
from .selection import Selection

STYLE: dict[Any, object] = {
    "text.parse_math": False,  # a name may hold a $
    "text.usetex": False,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "font.size": 8,
    "axes.titlesize": 8,
    "figure.titlesize": 8,
    "figure.labelsize": 8,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
# Without a date or a version, the same runs give the same bytes.
METADATA = {"pdf": {"CreationDate": None}, "png": {"Software": None}}
DPI = 300


def figure_files(selection: Selection) -> dict[str, bytes]:
    """Each plot as PDF and PNG, and figures.tex."""
    board, files = selection.board, {}
    with rc_context(STYLE):
        drawn = list(plots(_in_the_font(selection)))
        for name, figure, _ in drawn:
            if board.synthetic:
                figure.suptitle(SYNTHETIC, color="red")
            files |= {f"{name}.{kind}": _saved(figure, kind) for kind in METADATA}
    floats = (_float(plot, board.task, synthetic=board.synthetic) for plot in drawn)
    return files | {"figures.tex": ("% Needs \\usepackage{graphicx}.\n" + "".join(floats)).encode()}


def _in_the_font(selection: Selection) -> Selection:
    """With code points where the font would draw empty boxes."""
    font, board = get_font(findfont(FontProperties())), selection.board

    def legible(text: str) -> str:
        return code_points(visible(text), keep=lambda each: font.get_char_index(ord(each)))

    target = Target(
        name=legible(board.target.name),
        classes=tuple(map(legible, board.target.classes)),
        positive=board.target.positive and legible(board.target.positive),
    )
    names = {id_: legible(name) for id_, name in selection.names.items()}
    return replace(selection, board=board.model_copy(update={"target": target}), names=names)


def _saved(figure: Figure, kind: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=DPI, metadata=METADATA[kind])
    figure.set_layout_engine("none")  # the next format keeps this layout, which took half the time
    return content.getvalue()


def _float(plot: Plot, task: str, *, synthetic: bool) -> str:
    share = plot.figure.get_figwidth() / PAGE
    size = rf"width={share:.2f}\linewidth,height=0.75\textheight,keepaspectratio"
    lines = [
        r"\begin{figure}",
        r"\centering",
        rf"\includegraphics[{size}]{{{plot.name}.pdf}}",
        rf"\caption{{{prose(marked(plot.caption, synthetic))}}}\label{{fig:{task}:{plot.name}}}",
        r"\end{figure}",
    ]
    return "\n".join(lines) + "\n"
