"""What a notebook shows."""

from dataclasses import replace
from html import unescape

import pytest

import imbexplorer as imb
from imbexplorer.reports.figures.gallery import VIEWS
from imbexplorer.reports.figures.view import DATASETS
from imbexplorer.reports.notebook import ShownResults
from support import synthetic


@pytest.fixture(scope="module")
def results():
    return imb.run(synthetic(nominal=1), ["none", "smote"], ["tree", "logistic"], folds=3)


def test_results_show_the_verdict_and_the_table(results):
    page = results._repr_html_()
    assert imb.verdict(results) in unescape(page).replace("</strong>", "") and "<table" in page and "smote" in page
    assert repr(results) == "<Results: 4 results on synthetic>"


def test_cautions_lead_and_failures_show():
    data = replace(synthetic((40, 6)), already_resampled=True)
    with pytest.warns(UserWarning, match="saved after resampling"):
        results = imb.run(data, ["none", "imblearn.over_sampling.SMOTE"], "tree", folds=2)
    page = unescape(results._repr_html_())
    assert page.index(results.cautions[0].text) < page.index("<table") < page.rindex(results.cells[1].error)


def test_labels_stay_text(awkward, several):
    page = ShownResults.of(awkward)._repr_html_()
    assert "<i>" not in page and "<script" not in page
    assert "set 5" in ShownResults.of(several)._repr_html_()


@pytest.mark.parametrize("name", VIEWS)
def test_every_figure_can_be_named(name, results, several):
    if name in ("windows", "subgroups"):
        results = imb.run(synthetic(nominal=1), "none", "logistic", folds=3, time="x0", by="n0")
    assert imb.figure(several if VIEWS[name].group == DATASETS else results, name).axes


def test_a_figure_follows_its_choices_and_displays(results):
    figure = imb.figure(results, "confusion", remedy="smote", classifier="tree")
    assert "Decision tree with SMOTE" in figure.get_label() and figure._repr_png_().startswith(b"\x89PNG")
    assert "macro" in imb.figure(results, "bars", metric="f1", label="macro").get_label()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "rocs"}, "Did you mean 'roc'"),
        ({"name": "ranks"}, "this study has one"),
        ({"name": "tree", "classifier": "logistic"}, "None of these results"),
        ({"remedy": "smot"}, "Did you mean 'smote'"),
        ({"name": "scatter", "x": "x9"}, "no attribute 'x9'"),
    ],
)
def test_a_wrong_choice_is_named(results, arguments, message):
    with pytest.raises(imb.ImbexplorerError, match=message):
        imb.figure(results, **arguments)
