"""Retake the manual's screenshots by following the tutorial in the real window. Run it on a display, or under xvfb-run.

It needs Poppler's pdftoppm.
The pages quote the numbers in the pictures; tests/interfaces/test_manual.py fails when they change.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

from PIL import Image, ImageOps
from PySide6.QtCore import QBuffer, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from imbexplorer.core.folders import HOME_VARIABLE
from imbexplorer.data.edits.catalogue import EDITS
from imbexplorer.reports.documents.contents import Contents
from imbexplorer.reports.export import export
from imbexplorer.study.estimates import time_text
from imbexplorer.study.presets import PRESETS
from imbexplorer.study.results import Results
from imbexplorer.ui.jobs import activity, protect_gui_thread
from imbexplorer.ui.main_window import MainWindow
from imbexplorer.ui.models.predict import PredictionsDialog
from imbexplorer.ui.preprocess.edit_dialog import EditDialog
from imbexplorer.ui.session import Session
from imbexplorer.ui.theme import LIGHT
from imbexplorer.workspace.manual import FOLDER

LAST_YEAR, NEXT_TERM = (FOLDER / "examples" / f"synthetic-{name}.csv" for name in ("last-year", "next-term"))


def settle() -> None:
    last_busy = time.monotonic()
    while time.monotonic() - last_busy < 0.5:
        QApplication.processEvents()
        time.sleep(0.01)
        if activity().requests:
            last_busy = time.monotonic()


def click(parent: QWidget, text: str) -> None:
    next(each for each in parent.findChildren(QAbstractButton) if each.text() == text and each.isVisible()).click()
    settle()


def save(name: str, widget: QWidget, numbered: Sequence[QPoint] = (), height: int = 0) -> None:
    """With a frame, and a numbered dot at each of the points."""
    settle()
    if focused := QApplication.focusWidget():
        focused.clearFocus()
    picture = widget.grab(QRect(0, 0, widget.width(), height or widget.height()))
    annotate(picture, numbered)
    picture.save(buffer := QBuffer(), "PNG")
    write(name, Image.open(io.BytesIO(buffer.data().data())))


def save_table(name: str, results: Results) -> None:
    """As the PDF report prints it."""
    report = Path(os.environ[HOME_VARIABLE], "report.pdf")
    export(results, report, Contents(tables=["scores"], figures=[], text=[]))
    page = Image.open(io.BytesIO(subprocess.check_output(["pdftoppm", "-png", "-r", "160", "-singlefile", report])))
    page = page.crop((0, 0, page.width, page.height // 2))  # Without the footer.
    write(name, ImageOps.expand(page.crop(ImageOps.invert(page).getbbox()), 24, "white"))


def write(name: str, image: Image.Image) -> None:
    """A palette keeps the file small."""
    image.convert("RGB").quantize(256, Image.Quantize.MEDIANCUT, kmeans=1).save(
        FOLDER / "images" / f"{name}.png", optimize=True
    )


def annotate(picture: QPixmap, points: Sequence[QPoint]) -> None:
    with QPainter(picture) as painter:
        painter.setPen(QColor(LIGHT.edge))
        painter.drawRect(QRect(QPoint(), picture.deviceIndependentSize().toSize()).adjusted(0, 0, -1, -1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = painter.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor("white"))
        painter.setBrush(QColor(LIGHT.bad))
        for number, point in enumerate(points, 1):
            dot = QRect(point - QPoint(8, 8), point + QPoint(8, 8))
            painter.drawEllipse(dot)
            painter.drawText(dot, Qt.AlignmentFlag.AlignCenter, str(number))


def prepare(window: MainWindow, thresholds: str, labels: str) -> EditDialog:
    """Open last year's file, and fill in the dialog that cuts its final mark."""
    window.session.open(LAST_YEAR)
    settle()
    dialog = EditDialog(window, window.session.dataset, EDITS["cut"], {"name": "final_mark"}, None)
    dialog.form.set_fields({"at": thresholds, "labels": labels})
    dialog.form.changed.emit()
    return dialog


def tutorial(window: MainWindow) -> None:
    session, dialog = window.session, prepare(window, "50", "fail, pass")
    dialog.show()
    save("tutorial-cut", dialog)
    dialog.accept()
    session.apply_edit(dialog.spec())
    settle()
    preprocess = window.tab("Preprocess")
    preprocess.attributes.select("exam")
    save("tutorial-data", window)
    click(preprocess, "Remove")

    window.show_tab("Classify")
    settle()
    classify = window.tab("Classify")
    click(classify, PRESETS["five"].title)
    click(classify, "Test options")
    plan = classify.set_up.plan
    plan.setText(plan.text().removesuffix(time_text(session.draft.study(session.dataset))))
    save("tutorial-set-up", window)
    click(classify, "Start")
    save("classify", window)
    annotated_verdict(classify.overview)
    save_table("tutorial-table", session.results)

    with patch("imbexplorer.ui.models.predict.choose_files", return_value=[NEXT_TERM]):
        window.study.predict.trigger()
    predictions = window.findChild(PredictionsDialog)
    predictions.resize(1100, 380)
    save("tutorial-predictions", predictions)
    predictions.reject()


def annotated_verdict(overview: QWidget) -> None:
    card, view = overview.verdict, overview.pane.view
    lines = [(card.headline, 0), (card.lines, 0), (card.lines, 1)]
    points = []
    for label, line in lines:
        metrics = label.fontMetrics()
        end = QPoint(
            metrics.horizontalAdvance(label.text().splitlines()[line]) + 14, int((line + 0.5) * metrics.lineSpacing())
        )
        points.append(label.mapTo(overview, end))
    for row, shift in ((0, QPoint(14, 0)), (2, QPoint(22, -9))):  # Beside the SVM's scores, where there is room.
        cell = view.visualRect(view.model().index(row, 4))
        points.append(view.viewport().mapTo(overview, QPoint(cell.left(), cell.center().y()) + shift))
    save("verdict", overview, points)


def three_classes(window: MainWindow) -> None:
    session = window.session
    session.apply_edit(prepare(window, "50, 75", "fail, pass, merit").spec())
    session.apply_edit("drop:names=exam")
    settle()
    draft = session.draft
    session.change(
        remedies=draft.remedies.only(["none", "class-weight"]), classifiers=draft.classifiers.only(["logistic"])
    )
    window.study.start.trigger()
    save("three-classes", window, height=314)


def main() -> None:
    os.environ["QT_SCALE_FACTOR"] = "1.5"
    app = QApplication(sys.argv[:1])
    protect_gui_thread()
    session = Session()
    session.preferences.theme, session.preferences.workers = "light", 1
    window = MainWindow(session)
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.statusBar().hide()  # It tells timings.
    window.resize(1200, 660)
    window.show()
    for scene in (tutorial, three_classes):
        scene(window)
        session.adopt(None)
    window.close()
    app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        main()
