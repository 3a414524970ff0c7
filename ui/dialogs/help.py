"""Offline help. The metrics, remedies and classifiers come from their declarations."""

from html import escape
from typing import Any

from PySide6.QtWidgets import QLineEdit, QTextBrowser, QWidget

from imbexplorer.core.specs import Catalogue
from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.scoring.metrics import METRICS

from ..theme import colours
from ..widgets.basics import column, named
from .messages import Notice

Topic = tuple[str, str, str]  # A term, its sentence, and small print.

_STEPS = {
    "1. Preprocess": "Open a file, choose the class attribute, and fix what the health findings point out.",
    "2. Resample": "Optional: see what a remedy does to the rows, and add it to the study.",
    "3. Classify": "Tick classifiers and remedies, or press Compare remedies. Start runs every pair on the same folds.",
    "4. Visualize": "Draw curves and comparisons. Every table and figure has Copy and Save.",
}
_TERMS = {
    "Remedy": "Anything done about imbalance. It is applied to the training rows only, inside each fold.",
    "Baseline": "The remedy that does nothing. The other remedies are measured against it, so keep it ticked.",
    "Class of interest": "The class whose recall and precision lead; by default the smallest that fills the folds.",
    "Verdict": "Whether any remedy beat the baseline by more than noise, and at what price. It may well be no.",
    "Marks ▲ and ▼": "Better or worse than the baseline beyond noise, allowing for the number of comparisons shown.",
    "?": "An undefined value, such as precision where the class was never predicted.",
    "Leak check": "Also resamples before the split, as many papers do, to show how far that flatters the scores.",
    "Project": "One .imbx file with the data, its edits, the study and every run.",
}


def _entries(catalogue: Catalogue[Any]) -> list[Topic]:
    return [
        (
            f"{entry.title} ({entry.name})",
            entry.use_when,
            "\n".join(filter(None, [*(f"{option.name}: {option.help}" for option in entry.options), entry.paper])),
        )
        for entry in catalogue
    ]


def help_page(search: str = "") -> str:
    sections = {
        "A study in four steps": [(term, text, "") for term, text in _STEPS.items()],
        "Terms": [(term, text, "") for term, text in _TERMS.items()],
        "Metrics": [(metric.title, metric.help, "") for metric in METRICS.values()],
        "Remedies": _entries(REMEDIES),
        "Classifiers": _entries(CLASSIFIERS),
    }
    page = ""
    for title, topics in sections.items():
        if found := [topic for topic in topics if search.lower() in " ".join((title, *topic)).lower()]:
            page += f"<h2>{title}</h2>{''.join(map(_paragraph, found))}"
    return page or "<p>Nothing matches. Try a shorter word.</p>"


def _paragraph(topic: Topic) -> str:
    term, sentence, small = (escape(text).replace("\n", "<br>") for text in topic)
    return f"<p><b>{term}</b><br>{sentence}" + (f"<br><font color='{colours().muted}'>{small}</font>" if small else "")


class HelpDialog(Notice):
    def __init__(self, parent: QWidget) -> None:
        self.search = named(QLineEdit(placeholderText="Search the help", clearButtonEnabled=True), "Search")
        self.page = named(QTextBrowser(), "Help")
        super().__init__(parent, "imbexplorer help", column(self.search, self.page))
        self.page.document().setDocumentMargin(14)
        self.page.setHtml(help_page())
        self.search.textChanged.connect(lambda text: self.page.setHtml(help_page(text.strip())))
        self.search.setFocus()
        self.resize(720, 600)
