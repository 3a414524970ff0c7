"""The analyst's questions where they meet remedies, tuning and saved models."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss

import imbexplorer as imb
from imbexplorer.evaluation import learning_curve, validation
from imbexplorer.evaluation.amounts import catches, loss_risks, risks_of
from imbexplorer.evaluation.measure import Measure, pooled
from imbexplorer.evaluation.row_test import score_interval
from imbexplorer.reports.figures.curves import reliability
from imbexplorer.reports.figures.style import caption_of
from imbexplorer.reports.reproduce import as_command
from imbexplorer.reports.tables.comparisons import leak_table
from support import scored, synthetic

pytestmark = pytest.mark.filterwarnings("ignore::imbexplorer.CautionWarning")


@pytest.fixture(scope="module")
def halves():
    return imb.run(synthetic((1500, 1501), numeric=2, shift=1.5), "none", "logistic", positive="c1", folds=3, jobs=1)


def with_money(counts):
    frame = synthetic(counts, numeric=2).frame
    frame.insert(0, "money", np.random.default_rng(0).lognormal(3, 1, len(frame)).round(2))
    return frame


def test_probabilities_are_judged_at_the_real_share(halves):
    (cell,) = imb.ask(halves, prevalence="5%").cells
    hit, scores = cell.holdout.is_of_interest, cell.scores[0, :, 1]
    odds = scores / (1 - scores) * (0.05 / 0.95) * (1500 / 1501)
    expected = brier_score_loss(hit, odds / (1 + odds), sample_weight=np.where(hit, 0.05 / 1501, 0.95 / 1500))
    assert pooled(cell, "brier") == pytest.approx(expected) and expected < 0.05 * 0.95
    assert np.abs(np.subtract(*reliability(cell, 1))).mean() < 0.1


def test_the_majority_is_that_at_the_real_share(halves):
    assert halves.cells[0].holdout.majority == 1
    assert imb.ask(halves, prevalence="5%").cells[0].holdout.majority_accuracy == pytest.approx(0.95)


def test_resampling_does_not_inflate_expected_loss():
    results = imb.run(with_money((1800, 200)), ["none", "random-under"], ["logistic", "svm"], amount="money", jobs=1)
    checked = [catches(cell, 10)["worth_checking"].rows for cell in results.cells]
    assert checked == pytest.approx([checked[0]] * 4, rel=0.15)
    assert risks_of(results.cell("random-under", "logistic")).mean() > 0.25
    assert [loss_risks(cell).mean() for cell in results.cells] == pytest.approx([0.1] * 4, abs=0.005)
    real = imb.ask(results, prevalence="1%").cells[-1]
    assert np.average(loss_risks(real)[0], weights=real.holdout.weights) == pytest.approx(0.01, abs=0.001)


def test_no_later_row_calibrates_an_earlier_one():
    (cell,) = imb.run(with_money((400, 100)), "none", "logistic", amount="x1", time="money", folds=3, jobs=1).cells
    assert np.array_equal(loss_risks(cell), cell.scores[:, :, 1])


@pytest.mark.parametrize(
    ("before", "after", "metric"), [(None, 20, "balanced_accuracy"), (20, None, "average_precision")]
)
def test_a_later_budget_leaves_the_tuning_as_it_was(tmp_path, before, after, metric):
    with_money((90, 30)).to_csv(tmp_path / "rows.csv", index=False)
    results = imb.run(tmp_path / "rows.csv", "none", "knn", tune=True, budget=before, folds=2, jobs=1)
    asked = imb.ask(results, budget=after)
    assert f"--tune-by {metric}" in as_command(asked.study)
    assert {each.metric for each in imb.train(asked, "none", "knn").trained.fitted.tuned} == {metric}


def test_a_model_of_several_classes_is_tested_as_it_is_tuned(monkeypatch):
    tested = []
    monkeypatch.setattr(validation, "validation_of", lambda results, cell: tested.extend(cell.tuned))
    model = imb.train(synthetic((60, 30, 20), numeric=2), "none", "knn", tune=True, folds=2)
    assert [each.metric for each in tested] == [each.metric for each in model.trained.fitted.tuned] != []


def test_the_learning_curve_of_large_data_keeps_the_class_of_interest(monkeypatch):
    monkeypatch.setattr(learning_curve, "_LARGE_DATA", 100)
    results = imb.run(synthetic((200, 40, 4), numeric=2), "none", "naive-bayes", folds=5, jobs=1)
    assert "'c1' rows" in imb.answers(results, "learning").attrs["notes"][0]


def test_a_project_keeps_the_test_files_amounts_after_a_correction_to_the_datas(tmp_path):
    data = imb.load(with_money((90, 30)), edits=["role:names=[money],to=id", "set-cell:row=1,name=money,value=5"])
    results = imb.run(data, "none", "logistic", test=with_money((40, 20)), amount="money", jobs=1)
    imb.export(results, tmp_path / "study.imbx")
    assert imb.answers(imb.open_results(tmp_path / "study.imbx"), "amount").equals(imb.answers(results, "amount"))


def test_a_budget_for_every_row_says_nothing_of_the_remedies():
    verdict = imb.verdict(imb.run(with_money((90, 30)), ["none", "smote"], "logistic", budget=200, folds=3, jobs=1))
    assert "covers every tested row" in verdict and "not worth" not in verdict


def test_the_leak_check_says_that_it_ignores_time():
    results = imb.run(with_money((90, 30)), "smote", "logistic", time="money", leak_check=True, folds=2, jobs=1)
    assert any("'money'" in note for note in leak_table(results).notes)


def test_a_flawless_recall_of_the_largest_class_keeps_its_doubt():
    actual = np.repeat([0, 1], 10)
    cell = scored(actual, actual, np.eye(2)[actual], probabilities=True)
    cell = replace(cell, holdout=replace(cell.holdout, positive=1, majority=1))
    assert score_interval(cell, Measure("recall"))[0] < 0.8


def test_training_rows_are_not_marked_as_at_the_real_share(halves):
    real = imb.ask(halves, prevalence="5%")
    assert "real share" in caption_of(imb.figure(real, "pr"))
    assert not any("real share" in caption_of(imb.figure(real, name)) for name in ("counts", "importance"))
