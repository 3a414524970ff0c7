from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from imbexplorer.learning.encoding import MAX_ONE_HOT, Encoding
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.preparation import Preparation
from support import synthetic

TRAIN, ALL = np.arange(80), np.arange(120)


def encoded(dataset, train=TRAIN, **preparation):
    matrix = to_matrix(dataset)
    return Encoding.fit(matrix, train, Preparation(**preparation)).rows(matrix, np.arange(len(matrix)))


def with_columns(dataset, **columns):
    return replace(dataset, frame=dataset.frame.assign(**columns))


@pytest.mark.parametrize("impute", ["mean", "median"])
@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler), ("range", MinMaxScaler), ("robust", RobustScaler)]
)
def test_numbers_match_scikit_learn_up_to_a_shift(impute, scale, scaler):
    dataset = synthetic(missing=0.1)
    values = dataset.frame.iloc[:, :-1].to_numpy()
    filled = SimpleImputer(strategy=impute).fit(values[TRAIN]).transform(values)
    expected = scaler().fit(values[TRAIN]).transform(filled)
    view = encoded(dataset, impute=impute, scale=scale).view
    assert view - view[0] == pytest.approx(expected - expected[0], abs=1e-5)


def test_test_rows_change_nothing_about_training_rows():
    dataset = synthetic(nominal=2, missing=0.1)
    frame = dataset.frame.copy()
    frame.iloc[80:, :4] *= 1000
    frame.iloc[80:, 4:6] = "c"
    frame.iloc[80:, 6] = "c1"
    changed = encoded(replace(dataset, frame=frame), select=3)
    assert np.array_equal(encoded(dataset, select=3).view[TRAIN], changed.view[TRAIN])


def test_large_offsets_and_outliers_keep_their_precision():
    stamps, spiked = 1.7e12 + np.arange(120.0), np.append(1e12, np.arange(119) / 1000)
    rows = encoded(with_columns(synthetic(), stamps=stamps, spiked=spiked))
    assert [len(np.unique(column)) for column in rows.view.T[-2:]] == [120, 120]
    assert np.array_equal(rows.encoding.unscale(rows.numbers)[:, -2], stamps)


def test_constant_empty_and_infinite_values_are_harmless():
    odd = with_columns(synthetic(), same=0.1, empty=np.nan, wild=np.where(ALL % 9, ALL, np.inf))
    view = encoded(odd).view
    assert np.isfinite(view).all()
    assert not view[:, -3:-1].any()


def test_any_two_labels_are_equally_far_apart():
    labels = {"two": pd.Categorical(np.array(["a", "b"])[ALL % 2]), "three": pd.Categorical(list("abc") * 40)}
    view = encoded(with_columns(synthetic(numeric=0), **labels)).view
    assert [((view[0] - view[row]) ** 2).sum() for row in (3, 2, 1, 6)] == pytest.approx([2, 2, 4, 0])


def test_one_hot_columns_are_limited():
    many = pd.Categorical([f"v{number % 500}" for number in range(1000)])
    assert (
        encoded(with_columns(synthetic((900, 100), numeric=0), many=many), np.arange(900)).view.shape[1] == MAX_ONE_HOT
    )


def test_selection_finds_the_informative_attributes():
    dataset = synthetic((300, 100), shift=0, numeric=6, nominal=2)
    y = dataset.frame["class"].cat.codes.to_numpy()
    near_id = pd.Categorical([f"v{number % 200}" for number in range(400)])
    rare = (y == 1) & (np.arange(400) % 3 == 0)
    dataset = with_columns(dataset, strong=dataset.frame["x0"] + 2 * y, rare=rare.astype(float), near_id=near_id)
    schema = encoded(dataset, np.arange(400), select=2).encoding.schema
    assert (schema.numeric, schema.nominal) == (("strong", "rare"), ())
