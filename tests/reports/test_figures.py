from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text
from sklearn import metrics
from sklearn.calibration import calibration_curve

import imbexplorer as imb
from imbexplorer.core.specs import Catalogue
from imbexplorer.evaluation.measure import Measure
from imbexplorer.reports.export import save_figure
from imbexplorer.reports.figures import comparisons, curves, heat, scatter
from imbexplorer.reports.figures.cloud import Cloud, sampled_positions, synthetic_rows
from imbexplorer.reports.figures.gallery import VIEWS
from imbexplorer.reports.figures.lettering import short
from imbexplorer.reports.figures.style import DARK, LIGHT, new_figure, set_heading
from imbexplorer.reports.figures.view import DATA, DATASETS, Selection
from support import synthetic

UNASKED = {name: view for name, view in VIEWS.items() if name not in ("windows", "subgroups")}  # Those need a setting.


def built(view, results, theme):
    chosen = Selection(results.study.datasets[0], results, results.cells[-1], x="x0", y="x1", size=2)
    chosen = replace(chosen, misclassified=True, synthetic=True)
    fit = view.fit(chosen)
    return view.build(replace(chosen, fitted=fit and fit(results.study, chosen.cell.key)), theme)


def texts(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("view", UNASKED.values(), ids=UNASKED)
def test_every_figure_fits_its_page_with_awkward_labels(view, awkward, several):
    figure = built(view, several if view.group == DATASETS else awkward, DARK)
    figure.canvas.draw()
    inked, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert inked.x0 > -0.02 and inked.y0 > -0.02 and inked.x1 < width + 0.02 and inked.y1 < height + 0.02
    assert not [text for text in figure.findobj(Text) if text.get_text() and text.get_color() == "black"]


@pytest.mark.parametrize(
    "name", [name for name, view in UNASKED.items() if view.group not in (DATA, DATASETS) and name != "folds"]
)
def test_figures_of_resampled_data_are_marked(name, optimistic):
    assert "resampled before the split" in texts(built(VIEWS[name], optimistic, LIGHT))


def test_bars_have_the_heights_of_their_cells(course):
    axes = comparisons.metric_bars_figure(course, Measure("f1")).axes[0]
    expected = [metrics.f1_score(cell.holdout.actual, cell.predicted[0]) for cell in course.cells]
    assert [bar.get_height() for bar in axes.patches] == pytest.approx(expected)


def test_leaky_bars_and_fields_are_named(awkward):
    for build in (comparisons.metric_bars_figure, comparisons.heat_map_figure):
        assert "leaky" in texts(build(awkward, Measure()))


def test_curves_are_scikit_learns_with_their_guides(course):
    cell = course.cells[0]
    actual, scores = cell.holdout.actual, cell.scores[0, :, 1]
    curve, chance = curves.roc_figure(course.study, [cell]).axes[0].lines
    assert np.allclose(curve.get_data(), metrics.roc_curve(actual, scores, drop_intermediate=False)[:2])
    assert np.array_equal(chance.get_data(), [[0, 1], [0, 1]])
    curve, prevalence = curves.precision_recall_figure(course.study, [cell]).axes[0].lines
    area = np.diff(curve.get_xdata()) @ curve.get_ydata()[1:]
    assert area == pytest.approx(metrics.average_precision_score(actual, scores))
    assert prevalence.get_ydata() == pytest.approx([36 / 151] * 2)


def test_calibration_points_are_scikit_learns_and_thin_tenths_are_joined(made_up):
    rng = np.random.default_rng(0)
    scores = rng.random(2000)
    actual = (rng.random(2000) < scores**2).astype(int)
    points = curves.reliability(made_up(actual, {("none", "knn"): scores}).cells[0], 1)
    assert np.allclose(points, calibration_curve(actual, scores, n_bins=10)[::-1])
    assert len(curves.reliability(made_up(actual[:25], {("none", "knn"): scores[:25]}).cells[0], 1)[0]) <= 2


def test_a_thinned_curve_keeps_its_shape():
    rng = np.random.default_rng(0)
    actual = rng.random(100_000) < 0.01
    x, y, _ = metrics.roc_curve(actual, rng.normal(2 * actual), drop_intermediate=False)
    thin = curves.downsampled(x, y)
    assert len(thin[0]) < 6000 and metrics.auc(*thin) == pytest.approx(metrics.auc(x, y), abs=1e-4)


def test_thinning_keeps_small_classes_whole():
    y = np.repeat([0, 1, -1, 3], (50_000, 490, 7, 9000))
    assert np.bincount(y[sampled_positions(y, 5000)]).tolist() == [2255, 490, 0, 2255]
    assert len(sampled_positions(np.full(5, -1), 10)) == 0
    figure = scatter.scatter_figure(Cloud.of(synthetic((9000, 50))), "x0", "x1")
    drawn = Counter()
    for line in figure.axes[0].lines:
        drawn[line.get_color(), line.get_marker()] += len(line.get_xdata())
    assert sorted(drawn.values()) == [50, 4950] and "5,000 of 9,050" in texts(figure)


def test_the_cloud_marks_misclassified_and_synthetic_rows(course):
    cell = course.cell("smote:percent=200", "tree")
    cloud = Cloud.of(course.study.datasets[0], cell, synthetic_rows(course.study, cell.key))
    assert np.array_equal(cloud.wrong, cell.predicted[0] != cell.holdout.actual)
    assert cloud.synthetic.counts.tolist() == [0, 72]
    made, parents = cloud.synthetic.numbers[:, 0], cloud.real.numbers[cloud.real.y == 1, 0]
    assert np.nanmin(parents) - 1e-5 <= np.nanmin(made) and np.nanmax(made) <= np.nanmax(parents) + 1e-5


def test_dollars_are_not_mathematics_and_long_names_keep_both_ends():
    figure = new_figure()
    figure.subplots().set_xticks([0], [r"$\nosuch$"])
    set_heading(figure, r"$\nosuch$")
    figure.canvas.draw()
    assert short("a" * 50 + "z" * 50, 10, 1) == "aaaaa…zzzz"
    assert short("smote:percent=200,k=3+tomek", 18) == "smote:percent=200,\nk=3+tomek"


@pytest.mark.parametrize(("suffix", "sign"), [(".png", b"\x89PNG"), (".svg", b"<svg"), (".pdf", b"/CIDFontType2")])
def test_a_figure_saves_in_each_format(course, tmp_path, suffix, sign):
    save_figure(heat.confusion_figure(course.cells[0]), tmp_path / f"f{suffix}")
    assert sign in (tmp_path / f"f{suffix}").read_bytes()


def test_stored_amounts_are_drawn_without_parsing_a_spec(tmp_path, monkeypatch):
    remedies = ["none", "smote:percent=[100,200],k=3", "random-under:ratio=[1,2]"]
    imb.export(imb.run(synthetic(), remedies, ["naive-bayes"], folds=2, jobs=1), tmp_path / "study.imbx")
    results = imb.open_results(tmp_path / "study.imbx")
    monkeypatch.delattr(Catalogue, "fields")
    figure = built(VIEWS["amount"], results, LIGHT)
    assert len([axes for axes in figure.axes if axes.lines]) == 2
    assert "SMOTE (k = 3)" in texts(figure) and "200%" in texts(figure)
