"""What comes from Python goes back with its index and types."""

import inspect
import warnings

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import imbexplorer as imb
from imbexplorer.study.study import SETTINGS

RNG = np.random.default_rng(0)
HIT = RNG.random(200) < 0.25
FRAME = pd.DataFrame(
    {
        "x": (RNG.normal(size=200) + 3 * HIT).astype("float32"),
        "count": RNG.integers(0, 9, 200),
        "gaps": pd.array(np.where(RNG.random(200) < 0.1, None, RNG.integers(0, 9, 200)), "Int16"),
        "flag": RNG.random(200) < 0.5,
        "size": pd.Categorical(RNG.choice([3, 1, 2], 200), [3, 2, 1], ordered=True),
        "town": RNG.choice(["a", "b", "c"], 200),
        "seen": pd.date_range("2024-01-01", periods=200, tz="Europe/Lisbon", unit="s"),
        7: RNG.normal(size=200),
        "target": HIT.astype(int),
    },
    index=pd.Index(RNG.permutation(200) + 1000, name="case"),
)


@pytest.mark.parametrize(
    "index", [FRAME.index, FRAME.index.astype(str), FRAME.index % 7], ids=["numbers", "text", "repeats"]
)
def test_predictions_stay_on_their_rows(index):
    new = FRAME.drop(columns="target").set_axis(index)
    predicted = imb.predict(FRAME, new, "none", "logistic")
    assert_frame_equal(predicted[new.columns], new, check_column_type=False)
    new["risk"] = predicted["score:1"]
    assert np.mean((new["risk"] > 0.5).to_numpy() == HIT) > 0.9


@pytest.mark.parametrize("labels", [HIT.astype(int), HIT, HIT * 0.5, np.where(HIT, "yes", "no")])
def test_labels_come_back_in_their_type(labels):
    train = FRAME.assign(target=labels)
    predicted = imb.predict(train, train, "none", "tree:leaf=1", positive=labels[HIT][0])["predicted"]
    assert (predicted == labels).all()
    assert labels.dtype.kind == "U" or predicted.dtype == labels.dtype


def test_a_files_numeric_labels_are_numbers(tmp_path):
    FRAME[["x", "target"]].to_csv(tmp_path / "d.csv", index=False)
    assert (imb.predict(tmp_path / "d.csv", FRAME, "none", "tree:leaf=1")["predicted"] == FRAME["target"]).all()


def test_an_edited_data_set_keeps_the_index_of_its_rows():
    kept = imb.load(FRAME, edits="filter:name=town,value=a")
    assert imb.predict(FRAME, kept, "none", "tree").index.equals(FRAME.index[FRAME["town"] == "a"])


@pytest.mark.parametrize("remedy", ["smote", "random-over", "random-under"])
def test_resampled_rows_keep_their_index_and_types(remedy):
    frame = imb.resample(FRAME, remedy, shuffle=True).dataset.frame
    assert_series_equal(frame.dtypes, FRAME.dtypes)
    real = frame[frame.index.isin(FRAME.index)]
    assert_frame_equal(real, FRAME.loc[real.index], check_freq=False)
    assert len(frame) - len(real) == (200 - 2 * HIT.sum() if remedy == "smote" else 0)
    assert remedy == "random-over" or frame.index.is_unique


@pytest.mark.parametrize("index", [FRAME.index.astype(str), pd.MultiIndex.from_arrays([FRAME.index, FRAME["town"]])])
def test_a_synthetic_row_takes_no_real_rows_name(index):
    frame = imb.resample(FRAME.set_axis(index), "smote").dataset.frame
    assert frame.index[:200].equals(index)
    assert frame.index[200:].to_frame().isna().all(axis=None)


def test_resampled_data_can_be_saved_and_resampled_again(tmp_path):
    first = imb.resample(FRAME, "random-under:ratio=2").dataset
    imb.save(first, tmp_path / "out.arff")
    assert imb.load(tmp_path / "out.arff").class_counts == first.class_counts
    second = imb.resample(first, "random-under").dataset.frame
    assert_frame_equal(second, FRAME.loc[second.index], check_freq=False)


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (FRAME.drop(columns="x"), "Absent .* 'x'"),
        (FRAME.assign(town="z"), "'z' .* never occurs"),
        (FRAME.assign(count=9999), r"Far outside .* 'count' has 9999 \(trained on 0 to 8\)"),
    ],
)
def test_rows_unlike_the_training_rows_warn(new, message):
    with pytest.warns(UserWarning, match=message):
        imb.predict(FRAME, new, "none", "naive-bayes")


def test_familiar_rows_do_not_warn():
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert len(imb.predict(FRAME.iloc[:150], FRAME.iloc[150:], "smote", "naive-bayes")) == 50


def test_arrays_give_the_same_as_a_frame():
    x, y = FRAME[["x", "count"]].to_numpy(float), FRAME["target"].to_numpy()
    from_arrays, from_frame = (imb.run(data, "none", "logistic") for data in ((x, y), FRAME[["x", "count", "target"]]))
    assert np.array_equal(from_arrays.cells[0].scores, from_frame.cells[0].scores)
    assert (imb.train((x, y), "none", "tree:leaf=1").predict(x)["predicted"] == y).all()


@pytest.mark.parametrize("y", [HIT[:10], FRAME["target"].sort_index()])
def test_labels_that_do_not_fit_the_rows_are_refused(y):
    with pytest.raises(imb.ImbexplorerError, match=r"one label for each|different indexes"):
        imb.load((FRAME[["x"]], y))


def test_costs_may_name_classes_by_their_values():
    results = imb.run(FRAME.assign(target=HIT), "none", "zero-r", costs={True: {False: 5}})
    assert results.cells[0].holdout.costs.tolist() == [[0, 1], [5, 0]]


def test_every_setting_is_a_documented_keyword():
    assert SETTINGS.keys() <= inspect.signature(imb.run).parameters.keys()
    for function in filter(inspect.isfunction, (getattr(imb, name) for name in imb.__all__)):
        assert "Examples" in function.__doc__
        assert all(name in function.__doc__ for name in inspect.signature(function).parameters), function
    with pytest.raises(imb.ImbexplorerError, match="Did you mean 'folds'"):
        imb.run(FRAME, fold=3)
