"""The analyst's questions, through the window's controls."""

from PySide6.QtCore import Qt

from imbexplorer.study import runner
from imbexplorer.ui.classify.questions import QuestionsDialog
from imbexplorer.workspace.workspace import Workspace


def ask(user, button, typed=(), chosen=()):
    def fill(dialog):
        for name, text in dict(typed).items():
            user.type(dialog.fields[name], text)
        for name, text in dict(chosen).items():
            user.choose(dialog.fields[name], text)
        user.click(dialog.ok)

    user.will_answer(fill)
    user.click(button)
    user.wait_until(lambda: not user.answers)
    user.settle()


def test_a_budget_at_the_real_share_is_answered_without_a_new_run(classify, user, monkeypatch, tmp_path):
    user.click(classify.start)
    user.settle()
    monkeypatch.setattr(runner, "stream_study", None)
    ask(user, classify.answer.questions, {"budget": "20", "prevalence": "5%"}, {"by": "n0"})
    table = classify.overview.pane.table
    assert table.title.startswith("Top 20 on") and "real share of 5%" in table.title
    assert "in the top 20 of 600 rows" in classify.overview.verdict.text()
    assert len(user.session.work.runs) == 1 and not classify.answer.again.isVisible()
    user.choose(classify.overview.view, "Subgroups")
    user.settle()
    assert len(classify.overview.pane.table.rows) == 4 * 3
    user.session.work.save(tmp_path / "asked.imbx")
    opened = Workspace.from_file(tmp_path / "asked.imbx")
    assert (opened.draft.settings["prevalence"], opened.results.cells[0].holdout.reading.budget) == (0.05, 20)
    ask(user, classify.answer.questions, {"budget": "", "prevalence": ""}, {"by": "None"})
    assert classify.overview.pane.table.title.startswith("Balanced accuracy")
    assert not user.errors


def test_time_gives_windows_and_is_forgotten_with_its_attribute(classify, user):
    user.session.change(repeats=2)
    ask(user, classify.options.questions, chosen={"time": "x0"})
    assert "rolling windows by x0" in classify.set_up.plan.text() and not classify.options.repeats.isEnabled()
    user.click(classify.start)
    user.settle()
    assert classify.overview.pane.table.title.startswith("Windows by x0")
    user.session.apply_edit("drop:names=x0")
    user.settle()
    assert user.session.draft.settings["time"] is None and not user.errors


def test_the_threshold_explorer_reaches_a_stated_recall_or_precision(classify, window, user):
    user.click(classify.start)
    user.settle()
    window.show_tab("Visualize")
    user.settle()
    tab = window.tab("Visualize")
    tab.figures.setCurrentItem(tab.figures.findItems("Threshold explorer", Qt.MatchFlag.MatchContains)[0])
    user.settle()
    user.click(tab.threshold.for_recall)
    assert "Finds 24 of 30" in tab.threshold.summary.text()
    user.click(tab.threshold.for_precision)
    (_, found, _), (_, alarms, _) = tab.threshold.matrix.table.values
    assert found / (found + alarms) >= 0.8
    user.settle()


def test_a_bad_value_keeps_the_dialog_open_and_says_why(classify, user):
    dialog = QuestionsDialog(classify, user.session)
    user.type(dialog.fields["prevalence"], "17")
    user.click(dialog.ok)
    assert "between 0 and 1" in dialog.problem.text() and user.session.draft.settings["prevalence"] is None
