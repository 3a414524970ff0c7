import docx
from PySide6.QtCore import Qt

from imbexplorer.evaluation.measure import Measure
from imbexplorer.ui.classify.report_dialog import ReportDialog


def captions(path):
    return [each.text for each in docx.Document(path).paragraphs if each.style.name == "Caption"]


def test_a_custom_report_holds_what_was_ticked(window, user, course, tmp_path):
    def choose(dialog: ReportDialog):
        assert dialog.figures.ticked == ["bars", "forest"] and "leak" not in dialog.tables.entries
        for ticks in (dialog.tables, dialog.figures):
            for name in set(ticks.ticked) - {"scores"}:
                ticks.entries[name].setCheckState(Qt.CheckState.Unchecked)
        user.tick(dialog.metrics, "Recall (low)")
        user.click(dialog.ok)

    user.load(course.study.datasets[0], course)
    user.will_answer(choose, tmp_path / "paper")
    window.study.exports[1].trigger()
    user.settle()
    assert captions(tmp_path / "paper.docx") == ["Table 1. Recall (low) on course, with 95% intervals"]
    remembered = []
    user.will_answer(lambda dialog: remembered.append(dialog.contents))
    window.study.exports[1].trigger()
    assert (remembered[0].tables, remembered[0].metrics) == (["scores"], [Measure("recall")])


def test_the_table_on_view_is_saved_for_word(window, classify, user, course, tmp_path):
    user.load(course.study.datasets[0], course)
    for view, title in (("Scores with intervals", "with 95% intervals"), ("Confusion matrices", "matrices on course")):
        user.choose(classify.overview.view, view)
        user.settle()
        user.will_answer(path := tmp_path / f"{view}.docx")
        user.click(classify.overview.pane.save_button)
        user.settle()
        assert captions(path)[0].endswith(title)
