"""The look of every figure. It is set on the figure itself, since global settings are not safe across threads."""

from __future__ import annotations

import io
import logging
import textwrap
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, cast

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text

from ...core.errors import StudyError
from .lettering import height_of, inches, letters, short

SMALL, NORMAL, LARGE = 8.0, 9.0, 11.0  # Points. No type is smaller than SMALL.
PAGE_HEIGHT = 8.4  # Inches that leave room for a caption.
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

    @property
    def is_narrow(self) -> bool:
        return self.width == ONE_COLUMN.width


LIGHT = Theme("#FFFFFF", "#1F2328", "#656D76", "#E3E6EA", "#B04A00")
DARK = Theme("#22262D", "#E6E9EE", "#A1AAB8", "#343A44", "#F2C66B")
ONE_COLUMN = replace(LIGHT, width=3.3)  # 84 mm.
TWO_COLUMNS = replace(LIGHT, width=6.25)  # 159 mm: the text of an A4 or Letter page with margins of an inch.


class ThemedFigure(Figure):
    """Its axes and legends take the theme, and its text is never read as mathematics."""

    def __init__(self, theme: Theme, size: tuple[float, float]) -> None:
        layout = ConstrainedLayoutEngine(w_pad=0.05, h_pad=0.05, wspace=0.03, hspace=0)
        super().__init__(figsize=size, facecolor=theme.background, layout=layout)
        self.theme = theme
        self.caption = ""  # Plain sentences that explain the figure on their own, without its number.
        self.panel_width = size[0] - 2  # Inches across each of its axes, roughly.

    def add_subplot(self, *args: Any, **kwargs: Any) -> Any:
        axes = super().add_subplot(*args, **kwargs)
        _style_axes(axes, self.theme)
        return axes

    def grow(self, height: float) -> None:
        """Make room in print for something above or below the axes."""
        if self.theme.width:
            self.set_figheight(self.get_figheight() + height)

    def draw(self, renderer: RendererBase) -> None:
        self._style_text()
        super().draw(renderer)

    @contextmanager
    def laid_out(self) -> Iterator[None]:
        """Holds the layout still, without which saving draws everything twice."""
        layout = self.get_layout_engine()
        self._style_text()
        if layout is not None and self.axes:
            layout.execute(self)
        self.set_layout_engine(None)
        try:
            yield
        finally:
            self.set_layout_engine(layout)

    def _style_text(self) -> None:
        for artist in self.findobj(lambda each: isinstance(each, Text | Legend)):
            if isinstance(artist, Legend):
                artist.set_frame_on(False)
            elif isinstance(artist, Text):
                artist.set_parse_math(False)
                artist.set_usetex(False)
                artist.set_fontfamily(font_families())
                if artist.get_color() == "black":
                    artist.set_color(self.theme.text)

    def _repr_png_(self) -> bytes:
        """Notebooks show a figure by themselves only once pyplot is in use."""
        return figure_bytes(self, ".png", dpi=110)


def new_figure(
    theme: Theme = LIGHT, size: tuple[float, float] = (7.2, 4.5), *, print_height: float | None = None
) -> ThemedFigure:
    """`size` is for the screen, in inches. In print the width is the theme's, and a legend adds to the height."""
    if theme.width:
        size = theme.width, print_height or min(size[1], 0.45 * theme.width + 1.2)
    figure = ThemedFigure(theme, size)
    FigureCanvasAgg(figure)
    return figure


def print_theme(columns: int) -> Theme:
    if columns not in (1, 2):
        raise StudyError(f"A figure is 1 or 2 columns wide, not {columns!r}.")
    return ONE_COLUMN if columns == 1 else TWO_COLUMNS


def widened(theme: Theme) -> Theme:
    """For a figure that cannot be read in one column."""
    return replace(theme, width=TWO_COLUMNS.width) if theme.width else theme


def owner(artist: Artist) -> ThemedFigure:
    return cast(ThemedFigure, artist.figure)


def caption_of(figure: Figure) -> str:
    return owner(figure).caption


@cache
def font_families() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _WIDER_FONTS if name in installed)]


def set_heading(figure: ThemedFigure, title: str, note: str = "", caution: str = "", *, opening: str = "") -> None:
    """A title above and a note below, or in print only the caption. A caution stays on the figure even then.

    The caption starts with `opening`, which says more than a title has room for, or else with the title.
    """
    caution, width = caution and f"{caution[0].upper()}{caution[1:]}.", figure.theme.width
    figure.set_label(title)
    figure.caption = " ".join(filter(None, [opening or f"{title}.", note.strip(), caution]))
    if width:
        footer = short(caution, letters(width - 0.3), 12)
        figure.grow(height_of(footer) + 0.1 if footer else 0)
    else:
        footer = short(f"{caution} {note}", 600, 1)
        figure.suptitle(short(title, 160, 1), fontsize=LARGE, fontweight="bold", wrap=True)
    if footer:
        colour = figure.theme.warning if caution else figure.theme.muted
        figure.supxlabel(footer, fontsize=SMALL, color=colour, wrap=True)


def add_legend(
    figure: Figure,
    handles: Sequence[Artist],
    labels: Sequence[str],
    title: str = "",
    *,
    width: int = 28,
    beside: bool = False,
) -> None:
    """Where it hides nothing: right of the axes on screen, and above them in print unless `beside` has room."""
    themed = owner(figure)
    style: dict[str, Any] = {"fontsize": SMALL, "title": short(title), "title_fontsize": SMALL}
    style["handlelength"] = 3 if any(isinstance(each, Line2D) and each.is_dashed() for each in handles) else 1.6
    page = themed.theme.width
    if page is None or (beside and not themed.theme.is_narrow):
        names = [short(label, width, 4) for label in labels]
        figure.legend(handles, names, loc="outside right center", **style).set_alignment("left")
        themed.grow(max(sum(height_of(name) + 0.05 for name in names) + 0.3 - figure.get_figheight(), 0))
        return
    names = [short(label, letters(page - 0.8), 3) for label in labels]
    key = (style["handlelength"] + 1.8) * SMALL / 72
    for across in range(len(names), 0, -1):
        columns = np.array_split(np.array(names), across)  # As Matplotlib fills them.
        if sum(max(map(inches, column)) + key for column in columns) <= page - 0.1:
            break
    figure.legend(handles, names, loc="outside upper center", ncols=across, columnspacing=1, borderpad=0, **style)
    themed.grow(max(sum(height_of(name) + 0.04 for name in column) for column in columns) + (0.3 if title else 0.1))


def message_figure(text: str, theme: Theme = LIGHT) -> ThemedFigure:
    """In place of a figure that has nothing to show."""
    figure = new_figure(theme, (7.2, 2))
    lines = textwrap.fill(text, 34 if theme.is_narrow else 70)
    figure.text(0.5, 0.5, lines, ha="center", va="center", color=theme.muted, fontsize=LARGE)
    return figure


def figure_bytes(figure: Figure, suffix: str, dpi: int = 300) -> bytes:
    stream = io.BytesIO()
    # Journals refuse Type 3 fonts, and only a global setting picks the type. Drawing on screen never reads it.
    with _SAVING_FIGURE, rc_context({"pdf.fonttype": 42}), owner(figure).laid_out():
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
