"""Training on the past and testing on what follows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score

import imbexplorer as imb
from imbexplorer.core.errors import StudyError
from imbexplorer.pipeline import auto, tuning
from imbexplorer.remedies import inner
from imbexplorer.reports.documents.methods import methods_text
from imbexplorer.study.planning import plan_splits
from support import synthetic

pytestmark = pytest.mark.filterwarnings("ignore::imbexplorer.CautionWarning")


def dated(days=30, counts=(300, 90)):
    frame = synthetic(counts, numeric=2).frame
    day = np.random.default_rng(0).integers(0, days, len(frame))
    frame.insert(0, "day", pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D"))
    return frame


@pytest.mark.parametrize("settings", [{"folds": 4}, {"folds": 50}, {"split": 70}])
def test_each_window_is_trained_on_all_earlier_rows_and_no_others(settings):
    frame = dated()
    frame.loc[:4, "day"] = pd.NaT
    results = imb.run(frame, "none", "logistic", time="day", jobs=1, **settings)
    (cell,), windows = results.cells, imb.answers(results, "windows")
    splits, _ = plan_splits(results.study, results.study.datasets[0])
    assert "day" not in splits.matrix.schema.order
    assert "Left out for having no day: 5 rows." in cell.notes
    for (_, fold), (_, window) in zip(splits.turns, windows.iterrows(), strict=True):
        own = cell.holdout.fold[0] == fold
        days = frame.day[cell.holdout.positions[own]]
        assert list(splits.training_rows(0, fold)) == list(np.flatnonzero(frame.day < days.min()))
        assert window["Tested"] == frame.day.between(days.min(), days.max()).sum()
        assert (window["From"], window["Trained on"]) == (str(days.min().date()), (frame.day < days.min()).sum())
        if window["Of interest"]:
            assert window["Recall (c1)"] == pytest.approx(
                recall_score(cell.holdout.actual[own], cell.predicted[0, own])
            )
    assert "stratified 1" not in methods_text(results) and "ordered by day" in methods_text(results)


@pytest.mark.parametrize(
    ("remedy", "classifier"),
    [
        ("smote+calibrate+threshold", "logistic"),
        ("smote", "knn:k=tune[3,9]"),
        ("instance-hardness:trees=5", "naive-bayes"),
    ],
)
def test_no_inner_fold_sees_the_future(monkeypatch, remedy, classifier):
    frame, gaps, real = dated(), [], inner.inner_folds

    def watched(rows, *args):
        splits, days = real(rows, *args), frame.day.to_numpy()[rows.parents[:, 0]]
        gaps.extend(days[held].min() - days[train].max() for train, held in splits)
        return splits

    for module in (inner, tuning, auto):
        monkeypatch.setattr(module, "inner_folds", watched)
    imb.train(frame, remedy, classifier, time="day")
    assert gaps and min(gaps) >= np.timedelta64(1, "D")


def test_time_shows_a_drift_that_shuffled_folds_hide():
    rng, when = np.random.default_rng(0), np.arange(900) * 7.5
    hit = rng.random(900) < 0.2
    campaign = np.arange(900) // 100  # Each has a mark of its own, which says nothing of the next.
    frame = pd.DataFrame({"when": when, "mark": np.where(hit, campaign, -1 - campaign) * np.where(campaign % 2, 1, -1)})
    frame = frame.assign(mark=frame.mark + rng.normal(0, 0.05, 900), noise=rng.random(900), y=np.where(hit, "a", "b"))
    shuffled, rolling = (
        imb.scores(imb.run(frame, "none", "tree", folds=6, jobs=1, **more))["ROC AUC (a)"][0]
        for more in ({}, {"time": "when"})
    )
    assert rolling < 0.6 < 0.8 < shuffled


def test_a_group_that_was_trained_on_is_not_tested():
    frame = dated().assign(person=[f"p{row // 2}" for row in range(390)])
    results = imb.run(frame, "none", "logistic", class_name="class", time="day", group="person", folds=3, jobs=1)
    splits, _ = plan_splits(results.study, results.study.datasets[0])
    for _, fold in splits.turns:
        assert not set(frame.person[splits.training_rows(0, fold)]) & set(frame.person[splits.fold[0] == fold])
    assert any("their group is among the earlier rows" in note for note in results.cells[0].notes)


def test_a_test_file_that_is_not_later_is_marked():
    frame = dated()
    results = imb.run(frame[:300], "threshold", "logistic", test=frame[300:], time="day", jobs=1)
    assert "not all later" in results.cells[0].holdout.marks


@pytest.mark.parametrize(
    ("days", "settings", "message"), [(1, {}, "no row to test"), (30, {"repeats": 2}, "cannot be repeated")]
)
def test_what_time_cannot_do_is_refused(days, settings, message):
    with pytest.raises(StudyError, match=message):
        imb.run(dated(days), "none", "logistic", time="day", jobs=1, **settings)
