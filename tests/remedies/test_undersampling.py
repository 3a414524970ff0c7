import numpy as np
import pytest
from imblearn import combine
from imblearn import under_sampling as peer
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

from imbexplorer.learning.rows import Origin
from support import synthetic

DATA = synthetic((500, 60))
THREE = synthetic((300, 200, 40), shift=1.5)
LOPSIDED = synthetic((6000, 25), numeric=10, shift=0.7)  # Large enough for the shortcuts of NearMiss and ENN.
COURSE = synthetic((115, 36), labels=["high", "low"])


@pytest.mark.parametrize("name", ["random-under", "nearmiss", "cluster-centroids", "instance-hardness:trees=3"])
@pytest.mark.parametrize(
    ("amount", "counts"),
    [("", [36, 36]), ("percent=50", [58, 36]), ("ratio=2", [72, 36]), ('counts={"high":50,"low":20}', [50, 20])],
)
def test_amounts_are_exact(bench, name, amount, counts):
    assert bench.sample(COURSE, name + ("," if ":" in name else ":") + amount).counts == counts


@pytest.mark.parametrize(
    ("spec", "counts"),
    [
        ("spread", [36, 36]),
        ("spread:ratio=1.5", [54, 36]),
        ("spread:max=50", [50, 36]),
        ("spread:ratio=2,max=30", [30, 30]),
    ],
)
def test_spread_caps(bench, spec, counts):
    assert bench.sample(COURSE, spec).counts == counts


def test_a_tiny_class_does_not_set_the_size_even_if_it_is_of_interest(bench):
    dataset = synthetic((100, 30, 2))
    done = bench.sample(dataset, "random-under")
    assert done.counts == [30, 30, 2]
    assert "'c2' is too small" in done.notes
    assert bench.sample(dataset, "random-under", positive="c2").counts == [30, 30, 2]


def test_removing_everything_keeps_a_row(bench):
    done = bench.sample(COURSE, "random-under:percent=100")
    assert done.counts == [1, 36]
    assert "would erase class 'high'" in done.notes


def test_of_equal_classes_percent_spares_the_small_class(bench):
    assert bench.sample(synthetic((20, 100)), "smote+random-under:percent=50").counts == [100, 50]


def test_only_replacement_repeats_rows(bench):
    assert not len(bench.sample(COURSE, "random-under").new)
    assert set(bench.sample(COURSE, "random-under:replace=true,ratio=3").new.origin) == {Origin.COPY}


@pytest.mark.filterwarnings("ignore:The number of the samples")
@pytest.mark.parametrize("dataset", [DATA, THREE, LOPSIDED], ids=["two classes", "three classes", "lopsided"])
@pytest.mark.parametrize(
    ("spec", "sampler"),
    [
        ("nearmiss", peer.NearMiss()),
        ("nearmiss:version=2", peer.NearMiss(version=2)),
        ("nearmiss:version=3", peer.NearMiss(version=3)),
        ("tomek", peer.TomekLinks()),
        ("tomek:clean=all", peer.TomekLinks(sampling_strategy="all")),
        ("enn", peer.EditedNearestNeighbours()),
        ("enn:k=7", peer.EditedNearestNeighbours(n_neighbors=7)),
    ],
)
def test_keeps_the_same_rows_as_imbalanced_learn(bench, dataset, spec, sampler):
    done = bench.sample(dataset, spec)
    sampler.fit_resample(done.before.view, done.before.y)
    assert done.kept == sorted(sampler.sample_indices_)


@pytest.mark.parametrize(
    ("spec", "sampler"),
    [
        ("enn:agree=most", peer.EditedNearestNeighbours(kind_sel="mode")),
        ("repeated-enn", peer.RepeatedEditedNearestNeighbours()),
        ("all-knn", peer.AllKNN()),
    ],
)
def test_cleans_two_classes_as_imbalanced_learn_does(bench, spec, sampler):
    done = bench.sample(DATA, spec)
    sampler.fit_resample(done.before.view, done.before.y)
    assert done.kept == sorted(sampler.sample_indices_)
    assert len(done.after) < 560


@pytest.mark.parametrize(
    ("spec", "combination"), [("smote-tomek", combine.SMOTETomek), ("smote-enn", combine.SMOTEENN)]
)
def test_combinations_clean_both_classes_about_as_imbalanced_learn_does(bench, spec, combination):
    done = bench.sample(synthetic((1000, 150), shift=0.6), spec)
    theirs = np.bincount(combination(random_state=0).fit_resample(done.before.view, done.before.y)[1])
    assert done.counts == pytest.approx(theirs, rel=0.04)
    assert max(done.counts) < 1000


def test_neighbourhood_cleaning_follows_the_paper(bench):
    done = bench.sample(DATA, "neighbourhood-cleaning")
    y, near = done.before.y, cdist(done.before.view, done.before.view).argsort(axis=1)[:, 1:4]
    wrong = (y[near] != y[:, None]).sum(axis=1) >= 2
    removed = (y == 0) & (wrong | np.isin(np.arange(560), near[wrong & (y == 1)]))
    assert done.kept == np.flatnonzero(~removed).tolist()
    # imbalanced-learn lets a row vote on itself, and so finds fewer that are misclassified.
    sampler = peer.NeighbourhoodCleaningRule()
    sampler.fit_resample(done.before.view, y)
    assert set(done.kept) <= set(sampler.sample_indices_)


def test_cleaning_that_turns_the_imbalance_round_is_noted(bench):
    done = bench.sample(synthetic((60, 50), shift=0), "enn")
    assert f"left class 'c0' only {done.counts[0]} of its 60 rows" in done.notes


def test_a_cleaner_after_smote_still_spares_the_small_class(bench):
    done = bench.sample(COURSE, "smote:percent=300+enn")
    assert done.counts[0] < 115
    assert done.counts[1] == 144


def test_the_larger_class_is_cleaned_even_if_it_is_of_interest(bench):
    assert bench.sample(DATA, "enn", positive="c0").kept == bench.sample(DATA, "enn").kept


@pytest.mark.parametrize("dataset", [synthetic((1500, 100)), THREE])
def test_condensing_keeps_few_rows_that_label_all_the_others(bench, dataset):
    done = bench.sample(dataset, "condensed-nn")
    larger = done.before.take(done.before.y != len(done.counts) - 1)
    assert (KNeighborsClassifier(1).fit(done.after.view, done.after.y).predict(larger.view) == larger.y).all()
    assert done.counts[0] < done.before.counts[0] / 3


def test_one_sided_selection_drops_what_its_seeds_explain(bench):
    done = bench.sample(DATA, "one-sided:seeds=30")
    sampler = peer.OneSidedSelection(n_seeds_S=30, random_state=0)
    theirs = np.bincount(sampler.fit_resample(done.before.view, done.before.y)[1])
    assert done.counts == pytest.approx(theirs, rel=0.3)
    to_minority = cdist(done.before.view, done.before.view[done.before.y == 1]).min(axis=1)
    kept = np.isin(np.arange(560), done.kept)
    assert to_minority[kept & (done.before.y == 0)].mean() < 0.7 * to_minority[~kept].mean()


def test_instance_hardness_keeps_the_easy_rows(bench):
    done = bench.sample(DATA, "instance-hardness:ratio=5")
    sampler = peer.InstanceHardnessThreshold(
        estimator=RandomForestClassifier(30), sampling_strategy={0: 300}, random_state=0
    )
    sampler.fit_resample(done.before.view, done.before.y)
    assert np.isin(done.kept, sampler.sample_indices_).mean() > 0.87  # A random choice shares about 0.7.


def test_centroids_cover_the_class_as_well_as_scikit_learns(bench):
    done = bench.sample(DATA, "cluster-centroids")
    large = done.before.view[done.before.y == 0]
    inertia = cdist(large, done.after.view[done.after.y == 0], "sqeuclidean").min(axis=1).sum()
    assert inertia < 1.12 * KMeans(60, random_state=0).fit(large).inertia_
    assert (done.new.parents == -1).all()
    assert not len(bench.sample(DATA, "cluster-centroids:keep=nearest").new)


def test_a_single_centroid_is_the_mean_and_the_mode(bench):
    done = bench.sample(synthetic((101, 20), nominal=2, missing=0.2, shift=0.5), 'cluster-centroids:counts={"c0":1}')
    large = done.before.take(done.before.y == 0)
    assert done.new.numbers[0] == pytest.approx(np.nanmean(large.numbers, axis=0), abs=1e-5)
    assert done.new.codes[0].tolist() == [np.bincount(codes[codes >= 0]).argmax() for codes in large.codes.T]


@pytest.mark.parametrize("sizes", [(300, 200, 40), (300, 90, 60), (200, 120, 70, 50), (90, 60)])
@pytest.mark.parametrize("shift", [0.7, 1.0, 1.5])
@pytest.mark.parametrize(
    ("spec", "sampler"), [("repeated-enn", peer.RepeatedEditedNearestNeighbours()), ("all-knn", peer.AllKNN())]
)
def test_repeated_editing_stops_where_imbalanced_learn_does(bench, sizes, shift, spec, sampler):
    done = bench.sample(synthetic(sizes, shift=shift), spec)
    sampler.fit_resample(done.before.view, done.before.y)
    assert done.kept == sorted(sampler.sample_indices_)


def test_passes_that_reuse_neighbours_remove_what_separate_passes_do(bench):
    dataset = synthetic((1500, 250), numeric=3, shift=1.2)
    assert bench.sample(dataset, "repeated-enn:passes=4").kept == bench.sample(dataset, "enn+enn+enn+enn").kept
    assert bench.sample(dataset, "all-knn").kept == bench.sample(dataset, "enn:k=1+enn:k=2+enn:k=3").kept


def test_screening_synthetic_rows_changes_nothing(bench):
    dataset = synthetic((5000, 400), numeric=6, shift=0.8)
    grown, cleaned = bench.sample(dataset, "smote").after, bench.sample(dataset, "smote+enn:clean=all").after
    editor = peer.EditedNearestNeighbours(sampling_strategy="all")
    editor.fit_resample(grown.view, grown.y)
    assert np.array_equal(cleaned.view, grown.view[np.sort(editor.sample_indices_)])
