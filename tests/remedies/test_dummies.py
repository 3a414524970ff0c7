import numpy as np
import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.learning.rows import Origin
from imbexplorer.pipeline.resampling import resample
from imbexplorer.remedies.dummies import find_dummies
from support import real_file, synthetic

MAKERS = [
    "smote",
    "smote:nominal=vote",
    "adasyn:jitter=1",
    "borderline-smote:version=2",
    "svm-smote:step=3",
    "kmeans-smote",
    "rose:smoothing=3",
    "ga-smote:generations=1,population=2",
    "cluster-centroids",
    "smote-tomek",
    "smote:percent=50+rose+cluster-centroids:percent=80",
]


def coded(dtype, drop_first, named=True, rows=240):
    """A frame with two sets of dummies, and the columns of each."""
    rng = np.random.default_rng(0)
    jobs = rng.choice(list("abcdef"), rows, p=[0.3, 0.25, 0.2, 0.14, 0.1, 0.01])
    towns = rng.choice(list("pqrs"), rows, p=[0.5, 0.01, 0.29, 0.2])
    sets = [
        pd.get_dummies(values, prefix=name if named else None, dtype=dtype, drop_first=drop_first)
        for name, values in (("job", jobs), ("town", towns))
    ]
    y = np.arange(rows) % 5 == 0
    frame = pd.concat([pd.DataFrame({"x": rng.normal(y, 1)}), *sets], axis=1)
    return frame.assign(**{"class": np.where(y, "yes", "no")}), [list(each) for each in sets]


def assert_valid(dataset, sets, drop_first):
    for columns in sets:
        values = dataset.frame[columns].astype(str)
        assert values.isin(["True", "False", "1.0", "0.0"]).all(axis=None)
        assert set(values.isin(["True", "1.0"]).sum(axis=1)) == ({0, 1} if drop_first else {1})


@pytest.mark.parametrize("spec", MAKERS)
@pytest.mark.parametrize(
    ("dtype", "drop_first", "named"),
    [(bool, False, True), (bool, True, False), (int, True, True), (float, False, False)],
)
def test_saved_rows_hold_valid_sets(spec, dtype, drop_first, named):
    frame, sets = coded(dtype, drop_first, named)
    assert_valid(resample(imb.load(frame), spec).dataset, sets, drop_first)


@pytest.mark.parametrize("dtype", [bool, int])
def test_sets_survive_a_csv_file_and_any_order_of_columns(tmp_path, dtype):
    frame, sets = coded(dtype, True, named=False)
    mixed = [name for pair in zip(sets[0], [*sets[1][::-1], "x", "x"], strict=True) for name in pair]
    frame[[*dict.fromkeys(mixed), "class"]].to_csv(tmp_path / "coded.csv", index=False)
    for spec in ("smote", "rose:smoothing=3"):
        assert_valid(resample(imb.load(tmp_path / "coded.csv"), spec).dataset, sets, True)


@pytest.mark.parametrize("spec", ["adasyn:jitter=1", "rose", "cluster-centroids"])
def test_a_fold_holds_valid_sets(bench, spec):
    frame, sets = coded(int, False)
    new = bench.sample(imb.load(frame), spec, train=150).new
    values = pd.DataFrame(new.encoding.unscale(new.numbers), columns=new.encoding.schema.numeric)
    assert all(set(values[columns].sum(axis=1)) == {1} for columns in sets)


def test_a_single_centroid_has_the_commonest_level(bench):
    frame, (jobs, towns) = coded(int, False)
    new = bench.sample(imb.load(frame.drop(columns=towns)), 'cluster-centroids:counts={"no":1}').new
    commonest = frame[frame["class"] == "no"][jobs].sum().argmax()
    assert new.encoding.unscale(new.numbers)[0, 1:].argmax() == commonest


def test_rose_on_dummies_alone_says_that_it_copies(bench):
    done = bench.sample(imb.load(coded(int, False)[0].drop(columns="x")), "rose")
    assert set(done.new.origin) == {Origin.COPY}
    assert "duplicated" in done.notes


def test_rare_levels_are_known_by_their_prefix(bench):
    frame = synthetic().frame.assign(kind_b=np.arange(120) < 5, kind_c=np.arange(120) > 115)
    assert len(find_dummies(bench.rows(imb.load(frame, class_name="class"))[0])) == 2


@pytest.mark.parametrize(("columns", "density"), [(10, 0.3), (10, 0.01), (400, 0.02)])
def test_independent_flags_are_no_set(bench, columns, density):
    flags = pd.DataFrame(np.random.default_rng(0).random((300, columns)) < density).add_prefix("word").astype(int)
    assert not find_dummies(bench.rows(imb.load(flags.assign(c=["a", "b", "b"] * 100)))[0])


@pytest.mark.parametrize(("dtype", "spec"), [(bool, "smote"), (int, "rose")])
def test_every_new_bank_customer_has_one_job(dtype, spec):
    bank = pd.read_csv(real_file("bank-additional.csv"), sep=";")
    frame = pd.get_dummies(bank.drop(columns="y"), dtype=dtype).assign(y=bank["y"])
    sets = [[name for name in frame if name.startswith(f"{each}_")] for each in ("job", "default", "month")]
    assert_valid(resample(imb.load(frame), spec).dataset, sets, False)
