"""Values in their own units, in WEKA's order."""

from dataclasses import replace

import numpy as np
import pytest

from imbexplorer.learning.java_random import JavaRandom
from imbexplorer.learning.preparation import Preparation
from imbexplorer.learning.rows import Origin
from imbexplorer.pipeline.catalogues import remedy_spec
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.pipeline import Pipeline
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.splits import Splits, hold_out
from support import synthetic


def splits_of(dataset, **protocol):
    matrix = replace(Conditions().matrix(dataset), groups=None)
    fold = hold_out(matrix, Protocol(**protocol), 1, len(dataset))
    return Splits(matrix, fold, Conditions().context(matrix), len(dataset))


@pytest.mark.parametrize("select", [None, 2])
@pytest.mark.parametrize(
    "remedy", ["none", "smote+enn", "rose", "cluster-centroids", "resample", "imblearn.over_sampling.SMOTE"]
)
def test_real_rows_keep_their_exact_values_through_any_sampler(remedy, select):
    splits = splits_of(synthetic(nominal=1, missing=0.1))
    pipeline = Pipeline(Preparation(select=select), remedy_spec(remedy).steps)
    train, _, context = splits.prepared(pipeline, 0, 3)
    rows = pipeline.resample(train, context)
    real = rows.origin != Origin.SYNTHETIC
    expected = splits.matrix.numbers[rows.parents[real, 0]][:, rows.encoding.numeric_columns]
    np.testing.assert_array_equal(rows.raw.numbers[real], expected)
    np.testing.assert_allclose(rows.raw.numbers, rows.encoding.unscale(rows.numbers), atol=1e-5)
    assert (np.diff(rows.origin[rows.order] != Origin.ORIGINAL) != 0).sum() <= 1


def test_a_new_row_between_equal_values_has_exactly_that_value():
    dataset = synthetic()
    dataset = replace(dataset, frame=dataset.frame.assign(x0=np.where(dataset.frame["class"] == "c1", 0.3, 7.7)))
    pipeline = Pipeline(Preparation(), remedy_spec("smote").steps)
    train, _, context = splits_of(dataset).prepared(pipeline, 0, 0)
    assert set(pipeline.resample(train, context).raw.numbers[:, 0]) == {0.3, 7.7}


def test_training_rows_are_the_other_folds_shuffled_by_one_generator():
    splits, pipeline = splits_of(synthetic((17, 6)), folds=4), Pipeline(Preparation())
    folds = [splits.prepared(pipeline, 0, fold) for fold in range(4)]
    trained = [train.raw_in_order.positions for train, _, _ in reversed(folds)][::-1]  # Asked for out of turn.
    tested = [test.raw_in_order.positions for _, test, _ in folds]
    random = JavaRandom(1)
    random.shuffled(23)
    for fold in range(4):
        others = np.concatenate(tested[:fold] + tested[fold + 1 :])
        np.testing.assert_array_equal(trained[fold], others[random.shuffled(len(others))])
    inner, _ = folds[0][0].prepared_anew(np.arange(10), np.arange(10, 15))
    assert inner.raw_in_order.positions.tolist() == [row for row in trained[0] if row in inner.places]


def test_a_split_keeps_the_files_order():
    train, _, _ = splits_of(synthetic(), split=66).prepared(Pipeline(Preparation()), 0, 0)
    assert (np.diff(train.raw_in_order.positions) > 0).all()


def test_the_generator_is_javas_in_arrays_and_in_compiled_loops():
    from imbexplorer.learning.java_loops import next_double, next_int

    assert JavaRandom(42).doubles(2).tolist() == [0.7275636800328681, 0.6832234717598454]
    assert JavaRandom(42).ints(np.full(5, 10)).tolist() == [0, 3, 8, 4, 0]
    many, single = JavaRandom(-7), JavaRandom(-7)
    bounds = np.tile([5, 64, 2**30 + 1], 30)  # The last is redrawn half the time.
    assert many.ints(bounds).tolist() == [next_int(single.state, bound) for bound in bounds]
    assert many.doubles(3).tolist() == [next_double(single.state) for _ in range(3)]
