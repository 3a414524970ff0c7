"""Light and dark: the palette, the style sheet and the icons."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

THEMES = ("system", "light", "dark")
_RESOURCES = files("imbexplorer.resources")


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    stripe: str
    line: str
    edge: str
    text: str
    muted: str
    disabled: str
    accent: str
    link: str
    selection: str
    good: str
    good_tint: str
    bad: str
    bad_tint: str
    warning: str
    warning_tint: str


LIGHT = Colours(
    window="#f2f4f7",
    card="#ffffff",
    stripe="#f7f8fa",
    line="#dfe3e9",
    edge="#bcc4cf",
    text="#1c2430",
    muted="#5a6575",
    disabled="#9aa3b0",
    accent="#1a66c9",
    link="#1a66c9",
    selection="#dbe9fc",
    good="#14693c",
    good_tint="#e2f4e9",
    bad="#b3261e",
    bad_tint="#fce9e7",
    warning="#7a4f00",
    warning_tint="#fff3d6",
)
DARK = Colours(
    window="#181b20",
    card="#22262d",
    stripe="#272c34",
    line="#343a44",
    edge="#4d5663",
    text="#e6e9ee",
    muted="#a1aab8",
    disabled="#6a7380",
    accent="#2f74d8",
    link="#7db3ff",
    selection="#29436a",
    good="#7fd6a2",
    good_tint="#1f3a2c",
    bad="#ff9b92",
    bad_tint="#452625",
    warning="#f2c66b",
    warning_tint="#3d3420",
)


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colours() -> Colours:
    """The colours in force, for widgets that paint themselves."""
    return DARK if is_dark() else LIGHT


def app_icon() -> QIcon:
    return QIcon(str(_RESOURCES / "icons" / "imbexplorer.png"))


def apply_theme(app: QApplication, name: str) -> None:
    """`name` is one of THEMES."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if name == "dark" or (name != "light" and system_is_dark) else LIGHT
    icons = str(_RESOURCES / "icons").replace("\\", "/")
    sheet = Template((_RESOURCES / "style.qss").read_text("utf-8")).substitute(asdict(chosen), icons=icons)
    if sheet == app.styleSheet():
        return
    if app.styleSheet():
        app.setStyleSheet("")  # Replacing one sheet by another restyles each widget once for every ancestor.
    else:
        app.setStyle("Fusion")
    app.setPalette(_palette(chosen))
    app.setStyleSheet(sheet)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for roles, colour in (
        (texts, chosen.text),
        ((role.Base, role.Button, role.ToolTipBase), chosen.card),
        ((role.AlternateBase,), chosen.stripe),
        ((role.Highlight,), chosen.selection),
        ((role.Accent,), chosen.accent),
        ((role.Link, role.LinkVisited), chosen.link),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Mid,), chosen.line),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.disabled))
    return palette
