from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, SMOTE, SVMSMOTE, BorderlineSMOTE, RandomOverSampler
from scipy.spatial.distance import cdist
from scipy.stats import ks_2samp

from imbexplorer.core.errors import SpecError
from imbexplorer.data.dataset import Dataset
from imbexplorer.learning.rows import Origin
from imbexplorer.remedies import evolution
from imbexplorer.remedies.dummies import find_dummies
from imbexplorer.remedies.inner import inner_folds
from support import synthetic

DATA = synthetic((400, 60))
COURSE = synthetic((115, 36), labels=["high", "low"])
GROWERS = ["smote", "random-over", "adasyn", "borderline-smote", "svm-smote", "kmeans-smote", "rose", "ga-smote"]


def gaps(done):
    """Where each new row lies from its seed (0) to its partner (1); fails if it is off that line."""
    seeds, partners = (done.before.numbers[parent].astype(float) for parent in done.new.parents.T)
    step = partners - seeds
    found = ((done.new.numbers - seeds) * step).sum(axis=1) / (step**2).sum(axis=1)
    inside = ((done.new.numbers > done.before.numbers.min(0)) & (done.new.numbers < done.before.numbers.max(0))).all(1)
    np.testing.assert_allclose(done.new.numbers[inside], (seeds + found[:, None] * step)[inside], atol=1e-5)
    return found[inside]


def seeded_by(peer, rows):
    """The rows that one of imbalanced-learn's samplers hands to its row maker as seeds."""
    seeds, make = [], peer._make_samples
    peer._make_samples = lambda X, *args, **kwargs: (seeds.append(X), make(X, *args, **kwargs))[1]
    peer.fit_resample(rows.view, rows.y)
    return [set(cdist(part, rows.view).argmin(axis=1)) for part in seeds]


@pytest.mark.parametrize("name", GROWERS)
@pytest.mark.parametrize(
    ("amount", "counts"),
    [
        ("", [115, 115]),
        (":percent=200", [115, 108]),
        (":percent=50", [115, 54]),
        (":ratio=2", [115, 58]),
        (':counts={"low":200}', [115, 200]),
        (":percent=100,class=high", [230, 36]),
    ],
)
def test_amounts_are_exact(bench, name, amount, counts):
    done = bench.sample(COURSE, name + amount)
    assert done.counts == counts
    assert done.kept == list(range(151))


def test_an_amount_that_points_the_wrong_way_is_noted(bench):
    done = bench.sample(COURSE, 'smote:counts={"high":50}')
    assert done.counts == [115, 36]
    assert "'high' has more than the 50 rows asked" in done.notes


def test_an_absurd_amount_is_refused_before_memory_runs_out(bench):
    with pytest.raises(SpecError, match="too many to hold in memory"):
        bench.sample(COURSE, 'smote:counts={"low":1000000000}')


def test_smote_rows_lie_between_a_row_and_one_of_its_k_nearest(bench):
    done = bench.sample(DATA, "smote:percent=1000,k=3")
    members = np.flatnonzero(done.before.y == 1)
    near = members[cdist(done.before.view, done.before.view[members]).argsort(axis=1)[:, 1:4]]
    seeds, partners = done.new.parents.T
    assert (near[seeds] == partners[:, None]).any(axis=1).all()
    assert set(np.bincount(seeds)[members]) == {10}
    assert np.quantile(gaps(done), [0, 0.25, 0.5, 1]) == pytest.approx([0, 0.25, 0.5, 1], abs=0.06)


@pytest.mark.parametrize(
    ("spec", "peer"),
    [("smote", SMOTE()), ("rose", RandomOverSampler(shrinkage=1)), ("random-over", RandomOverSampler())],
)
def test_new_rows_are_distributed_like_imbalanced_learns(bench, spec, peer):
    done = bench.sample(DATA, spec + ':counts={"c1":4000}')
    theirs = peer.set_params(sampling_strategy={1: 4000}, random_state=0).fit_resample(done.before.view, done.before.y)
    for ours, expected in zip(done.new.view.T, theirs[0][460:].T, strict=True):
        assert ks_2samp(ours, expected.clip(ours.min(), ours.max())).statistic < 0.04


def test_rose_noise_follows_silvermans_rule(bench):
    done = bench.sample(DATA, "rose:percent=5000,smoothing=0.2")
    noise = done.new.numbers - done.before.numbers[done.new.parents[:, 0]]
    expected = 0.2 * (4 / (6 * 60)) ** (1 / 8) * done.before.numbers[done.before.y == 1].std(axis=0)
    assert noise.std(axis=0) == pytest.approx(expected, rel=0.06)


def test_random_over_without_replacement_takes_turns(bench):
    done = bench.sample(COURSE, "random-over:percent=150,replace=false")
    assert set(done.new.origin) == {Origin.COPY}
    assert set(np.unique(done.new.parents[:, 0], return_counts=True)[1]) == {1, 2}


def test_adasyn_shares_equal_imbalanced_learns(bench):
    done = bench.sample(DATA, "adasyn")
    peer = ADASYN(random_state=0)
    peer.fit_resample(done.before.view, done.before.y)
    members = np.flatnonzero(done.before.y == 1)
    near = peer.nn_.fit(done.before.view).kneighbors(done.before.view[members], return_distance=False)[:, 1:]
    hardness = (done.before.y[near] == 0).mean(axis=1)
    shares = np.bincount(done.new.parents[:, 0], minlength=460)[members]
    assert np.abs(shares - 340 * hardness / hardness.sum()).max() < 1
    assert gaps(done).min() >= 0


def test_adasyn_jitter_moves_rows_a_little(bench):
    with pytest.raises(AssertionError):
        gaps(bench.sample(DATA, "adasyn:jitter=0.05"))
    plain, jittered = (bench.sample(DATA, spec).new.numbers.std() for spec in ("adasyn", "adasyn:jitter=0.05"))
    assert jittered == pytest.approx(plain, rel=0.05)


def test_borderline_seeds_equal_imbalanced_learns(bench):
    done = bench.sample(DATA, "borderline-smote")
    assert [set(done.new.parents[:, 0])] == seeded_by(BorderlineSMOTE(random_state=0), done.before)
    assert done.before.y[done.new.parents[:, 1]].all()


def test_borderline_2_goes_at_most_halfway_to_another_class(bench):
    done = bench.sample(DATA, "borderline-smote:version=2")
    foreign = (done.after.origin == Origin.SYNTHETIC) & (done.before.y[done.after.parents[:, 1]] == 0)
    assert foreign.sum() > 50
    assert 0.4 < gaps(replace(done, after=done.after.take(foreign))).max() <= 0.5001


def test_svm_smote_seeds_equal_imbalanced_learns_and_safe_ones_go_outwards(bench):
    done = bench.sample(DATA, "svm-smote")
    crowded, safe = seeded_by(SVMSMOTE(random_state=0), done.before)
    assert set(done.new.parents[:, 0]) == crowded | safe
    for seeds, low, high in ((crowded, 0, 1), (safe, -0.5, 0)):
        found = gaps(replace(done, after=done.after.take(np.isin(done.after.parents[:, 0], list(seeds)))))
        assert low - 1e-4 <= found.min() < found.max() <= high + 1e-4


def test_kmeans_smote_stays_inside_clusters_and_favours_the_sparse_one(bench):
    rng = np.random.default_rng(0)
    blobs = [(0, 1, 200), (-12, 0.2, 4), (12, 1, 4)]
    frame = pd.DataFrame(np.concatenate([rng.normal(at, sd, (n, 3)) for at, sd, n in blobs]), columns=list("xyz"))
    dataset = Dataset("blobs", frame.assign(c=pd.Categorical(["a"] * 200 + ["b"] * 8)), "c")
    clustered, plain = (bench.sample(dataset, spec).new for spec in ("kmeans-smote:clusters=3,k=3", "smote"))
    x, plain_x = (rows.encoding.unscale(rows.numbers)[:, 0] for rows in (clustered, plain))
    assert np.abs(x).min() > 8 > np.abs(plain_x).min()
    assert (x > 0).mean() > 0.7


def test_labels_come_from_the_parents_or_a_vote(bench):
    dataset = synthetic((200, 40), nominal=3)
    done = bench.sample(dataset, "smote")
    seeds, partners = (done.before.codes[parent] for parent in done.new.parents.T)
    assert ((done.new.codes == seeds) | (done.new.codes == partners)).all()
    assert (done.new.codes != seeds).any()
    voted = bench.sample(dataset, "smote:nominal=vote,k=39")
    assert (voted.new.codes == pd.DataFrame(done.before.codes[done.before.y == 1]).mode().to_numpy()[0]).all()


def test_a_copy_of_a_synthetic_row_stays_synthetic(bench):
    done = bench.sample(COURSE, "smote:percent=100+random-over")
    made = done.new.take(done.new.parents[:, 1] >= 0)
    assert len(made) > 36
    assert set(made.origin) == {Origin.SYNTHETIC}


def test_ga_smote_improves_and_stops_when_fitness_stalls(bench):
    best, mean = np.transpose(bench.sample(DATA, "ga-smote:generations=500,patience=4").facts["fitness"])
    assert (np.diff(best) >= 0).all()
    assert best[-1] > best[0]
    assert mean[-1] > mean[0]
    assert best[-1] == best[-5] > best[-6]
    assert len(bench.sample(DATA, "ga-smote:generations=2").facts["fitness"]) == 3


def test_ga_smote_learns_to_starve_mislabelled_seeds(bench):
    dataset = synthetic((500, 60), numeric=2, shift=4)
    wrong = np.flatnonzero(dataset.frame["class"] == "c0")[:15]
    dataset.frame.loc[wrong, "class"] = "c1"
    evolved, plain = (bench.sample(dataset, spec).new for spec in ("ga-smote:fitness=f1,patience=30", "smote"))
    assert np.isin(evolved.parents[:, 0], wrong).mean() < 0.6 * np.isin(plain.parents[:, 0], wrong).mean()


def test_ga_smote_judges_as_5_nn_would_on_rows_made_without_the_judges(bench, monkeypatch):
    from sklearn.metrics import confusion_matrix
    from sklearn.neighbors import KNeighborsClassifier

    rows, _, context = bench.rows(DATA)
    genome = evolution.Genome.of(rows, {1: 340})
    train, held = inner_folds(rows, 3, context)[0]
    made, extended = [], evolution.extended
    monkeypatch.setattr(evolution, "extended", lambda *args: made.append(extended(*args)) or made[-1])
    fold = evolution.validation_fold(rows, genome, train, held, 5, find_dummies(rows), context)
    pool = made[0].take(made[0].origin == Origin.SYNTHETIC)
    assert not np.isin(pool.parents, held).any()

    individual = genome.repaired(context.rng.integers(genome.caps + 1), context.rng)
    assert individual.sum() == 340
    wanted = np.arange(len(pool)) % genome.caps[0] < individual[genome.seeds.searchsorted(pool.parents[:, 0])]
    knn = KNeighborsClassifier(5).fit(
        np.vstack([rows.view[train], pool.view[wanted]]), [*rows.y[train], *pool.y[wanted]]
    )
    assert (fold.confusion(individual, rows) == confusion_matrix(rows.y[held], knn.predict(rows.view[held]))).all()


@pytest.mark.parametrize("name", ["kmeans-smote:clusters=4", "borderline-smote"])
def test_new_rows_from_few_seeds_are_noted(bench, name):
    rng = np.random.default_rng(0)
    blobs = {"kmeans-smote:clusters=4": [(0, 400), (0, 52), (30, 8)], "borderline-smote": [(0, 400), (30, 52), (1, 8)]}
    frame = pd.DataFrame(np.concatenate([rng.normal(at, 1, (n, 3)) for at, n in blobs[name]]), columns=list("xyz"))
    dataset = Dataset("blobs", frame.assign(c=pd.Categorical(["a"] * 400 + ["b"] * 60)), "c")
    assert "of its 60 rows, so they cover only part" in bench.sample(dataset, name).notes
    assert not bench.sample(dataset, "smote").notes


def test_kmeans_smote_does_not_fill_a_class_from_a_few_outliers(bench):
    frame = DATA.frame.copy()
    outliers = np.flatnonzero(frame["class"] == "c1")[:3]
    frame.loc[outliers, "x0"] += 50
    done = bench.sample(replace(DATA, frame=frame), "kmeans-smote")
    assert len(done.new) == 340
    assert not np.isin(done.new.parents, outliers).any()
