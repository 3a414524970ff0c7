"""The look of every figure. It is set on the figure itself, since global settings are not safe across threads."""

from __future__ import annotations

import io
import logging
import textwrap
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Text

SMALL, NORMAL, LARGE = 8.5, 9.5, 11.0
_SAVING_FIGURE = threading.Lock()
_WIDER_FONTS = (  # For scripts that matplotlib's own font lacks.
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "PingFang SC"),
    *("Arial Unicode MS", "Droid Sans Fallback", "Noto Sans Devanagari", "Noto Sans Thai"),
)

warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from font")  # It is drawn as a box, which says as much.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # Those fonts may have no bold.
warnings.filterwarnings("ignore", "constrained_layout not applied")  # A pane too small for its figure.


@dataclass(frozen=True)
class Theme:
    background: str
    text: str
    muted: str
    grid: str
    warning: str
    width: float | None = None  # Inches on a printed page. Such a figure leaves its title and note to its caption.


LIGHT = Theme("#FFFFFF", "#1F2328", "#656D76", "#E3E6EA", "#B04A00")
DARK = Theme("#22262D", "#E6E9EE", "#A1AAB8", "#343A44", "#F2C66B")
ONE_COLUMN = replace(LIGHT, width=3.3)  # 84 mm.
TWO_COLUMNS = replace(LIGHT, width=6.25)  # 159 mm: the text of an A4 or Letter page with margins of an inch.


class ThemedFigure(Figure):
    """Its axes and legends take the theme, and its text is never read as mathematics."""

    def __init__(self, theme: Theme, size: tuple[float, float]) -> None:
        layout = ConstrainedLayoutEngine(w_pad=0.07, h_pad=0.07, wspace=0.04)
        super().__init__(figsize=size, facecolor=theme.background, layout=layout)
        self.theme = theme
        self.caption = ""  # Plain sentences that explain the figure on their own, without its number.

    def add_subplot(self, *args: Any, **kwargs: Any) -> Any:
        axes = super().add_subplot(*args, **kwargs)
        _style_axes(axes, self.theme)
        return axes

    def draw(self, renderer: RendererBase) -> None:
        for legend in self.findobj(Legend):
            legend.set_frame_on(False)
        for text in self.findobj(Text):
            text.set(parse_math=False, usetex=False, fontfamily=font_families())
            if text.get_color() == "black":
                text.set_color(self.theme.text)
        super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """Notebooks show a figure by themselves only once pyplot is in use."""
        return figure_bytes(self, ".png", dpi=110)


def new_figure(theme: Theme = LIGHT, size: tuple[float, float] = (7.2, 4.5)) -> ThemedFigure:
    """`size` is for the screen, in inches. In print, the width is the theme's."""
    figure = ThemedFigure(theme, (theme.width or size[0], size[1]))
    FigureCanvasAgg(figure)
    return figure


@cache
def font_families() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _WIDER_FONTS if name in installed)]


def short(text: str, width: int = 24, lines: int = 2) -> str:
    """A user's text wrapped to fit. If it is still too long its middle goes, since names often differ at the end."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    breakable = text.translate({ord(mark): f"{mark}\t" for mark in ":,+_"})
    wrapped = [""]
    for word in breakable.replace(" ", " \t").split("\t"):
        if wrapped[-1] and len(wrapped[-1] + word.rstrip()) > width:
            wrapped.append("")
        wrapped[-1] += word
    if len(wrapped) > lines or any(len(line.rstrip()) > width for line in wrapped):
        room = width * lines
        text = text if len(text) <= room else f"{text[: room // 2]}…{text[-(room - room // 2 - 1) :]}"
        wrapped = [text[start : start + width] for start in range(0, len(text), width)]
    return "\n".join(line.strip() for line in wrapped)


def set_heading(figure: ThemedFigure, title: str, note: str = "", caution: str = "") -> None:
    """A title above and a note below, or in print only the caption. A caution stays on the figure even then."""
    caution = caution and f"{caution[0].upper()}{caution[1:]}."
    figure.set_label(title)
    figure.caption = " ".join(filter(None, [f"{title}.", note.strip(), caution]))
    if figure.theme.width:
        note = ""
    else:
        figure.suptitle(short(title, 160, 1), fontsize=LARGE, fontweight="bold", wrap=True)
    if footer := " ".join(filter(None, [caution, note])):
        colour = figure.theme.warning if caution else figure.theme.muted
        figure.supxlabel(short(footer, 600, 1), fontsize=SMALL, color=colour, wrap=True)


def caption_of(figure: Figure) -> str:
    assert isinstance(figure, ThemedFigure)
    return figure.caption


def add_legend(
    figure: Figure, handles: Sequence[Artist], labels: Sequence[str], title: str = "", *, width: int = 28
) -> None:
    """A legend to the right of the axes, where it hides nothing."""
    names = [short(label, width) for label in labels]
    figure.legend(
        handles, names, loc="outside right center", fontsize=SMALL, title=short(title), title_fontsize=SMALL
    ).set_alignment("left")


def message_figure(text: str, theme: Theme = LIGHT) -> ThemedFigure:
    """In place of a figure that has nothing to show."""
    figure = new_figure(theme, (7.2, 2))
    figure.text(0.5, 0.5, textwrap.fill(text, 70), ha="center", va="center", color=theme.muted, fontsize=LARGE)
    return figure


def figure_bytes(figure: Figure, suffix: str, dpi: int = 300) -> bytes:
    stream = io.BytesIO()
    # Journals refuse Type 3 fonts, and only a global setting picks the type. Drawing on screen never reads it.
    with _SAVING_FIGURE, rc_context({"pdf.fonttype": 42}):
        figure.savefig(stream, format=suffix[1:], dpi=dpi, facecolor=figure.get_facecolor())
    return stream.getvalue()


def _style_axes(axes: Axes, theme: Theme) -> None:
    axes.set_facecolor(theme.background)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(theme.muted)
    axes.tick_params(which="both", color=theme.muted, labelcolor=theme.text, labelsize=SMALL, grid_color=theme.grid)
    for label in (axes.xaxis.label, axes.yaxis.label):
        label.set(color=theme.text, fontsize=NORMAL)
