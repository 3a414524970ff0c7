"""A metric, figure or edit that is added in one place shows up everywhere."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.metrics import jaccard_score, mean_absolute_error

import imbexplorer as imb
from imbexplorer.cli import main
from imbexplorer.core.options import Option
from imbexplorer.data.edits.catalogue import EDITS, Edit
from imbexplorer.data.io.writing import write
from imbexplorer.data.matching import match
from imbexplorer.evaluation.comparison import against_baseline
from imbexplorer.evaluation.measure import Measure
from imbexplorer.reports.documents.as_json import results_json
from imbexplorer.reports.figures import gallery
from imbexplorer.reports.figures.style import new_figure, set_heading
from imbexplorer.reports.figures.view import COMPARISON
from imbexplorer.reports.tables.summary import per_class_table, summary_table
from imbexplorer.scoring.metrics import METRICS, DecisionMetric, ScoreMetric
from imbexplorer.ui.preprocess.tab import PreprocessTab
from imbexplorer.ui.visualize.tab import VisualizeTab
from support import synthetic

JACCARD = DecisionMetric(
    name="jaccard",
    title="Jaccard",
    help="Overlap.",
    per_class=True,
    value=lambda c: c.tp / (c.actual + c.called - c.tp),
)
ABSOLUTE_ERROR = ScoreMetric(
    name="mae",
    title="Absolute error",
    help="Of the probabilities.",
    value=lambda scores: scores.mean(abs(scores.errors)),
    resampled=lambda samples: samples.mean(abs(samples.rows.errors)),
    needs_probabilities=True,
    higher_is_better=False,
)


def small_study(**settings):
    return imb.run(synthetic(), ["none", "random-under"], ["naive-bayes"], jobs=1, **settings)


def pick(user, tab, title):
    (item,) = tab.figures.findItems(f"  {title}", Qt.MatchFlag.MatchExactly)
    user.click_item(tab.figures, tab.figures.indexFromItem(item))
    user.settle()


@pytest.mark.parametrize(("metric", "settings"), [(JACCARD, {"folds": 3}), (ABSOLUTE_ERROR, {"split": 60})])
def test_a_new_metric_is_computed_tested_tabled_and_offered(metric, settings, monkeypatch, session, user, show):
    monkeypatch.setitem(METRICS, metric.name, metric)
    results = small_study(**settings)
    cell = results.cells[0]
    if metric is JACCARD:
        expected = jaccard_score(cell.holdout.actual, cell.predicted[0])
    else:
        expected = mean_absolute_error(cell.holdout.actual, cell.scores[0, :, 1])
    assert results_json(results)["results"][0]["per_class"]["c1"][metric.name] == pytest.approx(expected)
    assert 0 <= against_baseline(results, Measure(metric.name))[0].p <= 1
    assert metric.title in per_class_table(cell).columns
    assert f"{metric.title} (c1)" in summary_table(results, full=True).columns
    user.load(results.study.datasets[0], results)
    tab = show(VisualizeTab(session))
    user.settle()
    assert tab.choosers.measure.findText(metric.title) >= 0


def test_a_new_figure_is_listed_drawn_and_reported(monkeypatch, session, user, show, tmp_path):
    monkeypatch.setitem(gallery.VIEWS, "seconds", None)  # So that it is taken out again.
    drawn = []

    @gallery.figure("seconds", "Seconds", COMPARISON, "Time taken.", ("dataset",), reported=("one",))
    def seconds(chosen, theme):
        drawn.append(chosen.run)
        figure = new_figure(theme, (4, 3))
        figure.subplots().plot([cell.seconds for cell in chosen.compared.cells])
        set_heading(figure, "Seconds of each cell")
        return figure

    results = small_study(folds=3)
    user.load(results.study.datasets[0], results)
    pick(user, show(VisualizeTab(session)), "Seconds")
    assert drawn
    imb.export(results, tmp_path / "report.html")
    assert 'alt="Seconds of each cell"' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_new_edit_has_a_menu_item_form_and_command_and_reaches_test_files(
    monkeypatch, session, user, show, tmp_path, capsys
):
    def clip(column, values):
        return column.clip(upper=values["most"])

    edit = Edit(
        name="clip",
        title="Clip",
        family="Attributes",
        use_when="Outliers dominate.",
        options=(EDITS["rename"].option("name"), Option("most", "float", 0.5, "Most", "The highest value.")),
        required=("name",),
        apply=lambda data, v: replace(data, frame=data.frame.assign(**{v["name"]: clip(data.frame[v["name"]], v)})),
        per_column=clip,
        describe=lambda values: f"Clip {values['name']}",
        reported=lambda values: f"clipping {values['name']}",
        preview=lambda before, after, values: f"Up to {after.frame[values['name']].max()}.",
        obstacle=lambda dataset, selected: "" if selected and selected.kind == "numeric" else "Select a number.",
    )
    monkeypatch.setitem(EDITS._entries, edit.name, edit)
    data, previews = synthetic(nominal=1), []
    user.load(data)
    tab = show(PreprocessTab(session))
    command, view = tab.commands.actions["clip"], tab.attributes.view
    assert command in view.actions()
    user.click_item(view, tab.attributes.model.index(4, 1))
    assert not command.isEnabled()

    def accept(dialog):
        user.settle()
        previews.append(dialog.outcome.text())
        dialog.ok.click()

    user.click_item(view, tab.attributes.model.index(0, 1))
    user.will_answer(accept)
    command.trigger()
    user.settle()
    assert previews == ["Up to 0.5."]
    other = synthetic(nominal=1, seed=1)
    assert np.array_equal(match(session.dataset, other, need_class=True).frame["x0"], other.frame["x0"].clip(upper=0.5))
    write(data, tmp_path / "data.csv")
    assert main(["info", str(tmp_path / "data.csv"), "--edit", "clip:name=x0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["attributes"][0]["maximum"] == 0.5
