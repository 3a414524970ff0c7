"""What the benchmark clicks in the window. Usage: tours study-a | tours tabs FILE | tours workflow FILE FOLDER"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt

from imbexplorer.data.samples import SAMPLES
from imbexplorer.ui.main_window import MainWindow

from .driver import drive, step, timed


def _start(window: MainWindow, remedies: Sequence[str], classifiers: Sequence[str], **settings: Any) -> None:
    draft = window.session.draft
    window.session.change(remedies=draft.remedies.only(remedies), classifiers=draft.classifiers.only(classifiers))
    window.session.change(**settings)
    window.study.start.trigger()


def study_a(window: MainWindow) -> None:
    timed(partial(window.begin, SAMPLES[0]), at_least=4)
    print(timed(window.study.start.trigger).seconds)


def tabs(path: Path, window: MainWindow) -> None:
    session = window.session
    timed(window.begin, at_least=3)
    step("Open", partial(session.open, path))
    for edit in ("drop:names=Time", "drop-duplicates", "randomize"):
        step(f"Edit: {edit}", partial(session.apply_edit, edit))
    step("Undo", session.undo)
    step("Resample tab, with its preview", partial(window.show_tab, "Resample"))
    step("Classify tab", partial(window.show_tab, "Classify"))
    remedies = ["none", "random-under", "nearmiss", "smote", "adasyn"]
    step("Study B with logistic, to its verdict", partial(_start, window, remedies, ["logistic"]))
    step("Add naive-bayes to it", partial(_start, window, remedies, ["logistic", "naive-bayes"]))
    answer = window.tab("Classify").answer
    if not answer.show_details.isChecked():
        step("Details", answer.show_details.click)
    pages = answer.details.tabs
    for place in range(1, pages.count()):
        step(f"Details: {pages.tabText(place)}", partial(pages.setCurrentIndex, place))
    step("Visualize tab", partial(window.show_tab, "Visualize"))
    figures = window.tab("Visualize").figures
    for item in map(figures.item, range(figures.count())):
        if item.flags() & Qt.ItemFlag.ItemIsSelectable:
            step(f"Figure: {item.text().strip()}", partial(figures.setCurrentItem, item))
    project = path.with_suffix(".imbx")
    step("Save project", partial(session.write, project, session.work.save))
    step("Open project", partial(session.open, project))


def workflow(path: Path, folder: Path, window: MainWindow) -> None:
    """The steps of `workflow.py`, by the same names."""
    from imbexplorer.ui.classify.questions import QuestionsDialog
    from imbexplorer.ui.models.model_dialog import ModelDialog
    from imbexplorer.ui.models.predict import PredictionsDialog

    from .workflow import QUESTIONS, STUDIES

    def ask() -> None:
        window.tab("Classify").answer.questions.click()
        fields = window.findChild(QuestionsDialog).fields
        for name in ("budget", "prevalence"):
            fields[name].setText(QUESTIONS[name])
        for name in ("amount", "by"):
            fields[name].setCurrentText(QUESTIONS[name])

    timed(window.begin, at_least=2)
    timed(partial(window.session.open, path))
    for name, (remedies, classifiers, settings) in STUDIES.items():
        method = "split" if "split" in settings else "cv"
        step(name, partial(_start, window, remedies, classifiers, **{"method": method, "time": None, **settings}))
    step("Budget, amount, prevalence and subgroups", ask)
    step("Word report", window.study.report.trigger, folder / "report.docx")
    training = timed(window.study.save_model.trigger)
    model = window.findChild(ModelDialog)
    step("Train and save a model", model.save.click, folder / "model.imbm", after=training)
    model.close()
    timed(lambda: None)
    step("Open the model", window.study.apply_model.trigger, folder / "model.imbm")
    step("Label, with reasons for the top 1,000", window.findChild(ModelDialog).apply.click, path)
    step("List to print", window.findChild(PredictionsDialog).print_list.click, folder / "list.pdf")


if __name__ == "__main__":
    tour = {"study-a": study_a, "tabs": tabs, "workflow": workflow}[sys.argv[1]]
    drive(partial(tour, *map(Path, sys.argv[2:])))
