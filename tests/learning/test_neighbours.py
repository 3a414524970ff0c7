import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from imbexplorer.learning import neighbours
from imbexplorer.learning.neighbours import distance_floor, farthest, nearest, nearest_others

KINDS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "heavy tails": lambda rng, shape: (rng.standard_cauchy(shape) ** 3).clip(-1e12, 1e12),
    "duplicates": lambda rng, shape: rng.integers(0, 2, shape),
    "far from the origin": lambda rng, shape: 1e4 + rng.normal(size=shape),
    "tiny": lambda rng, shape: 1e-9 * rng.normal(size=shape),
    "sorted": lambda rng, shape: np.sort(rng.normal(size=shape), axis=0),
}


@given(
    kind=st.sampled_from(list(KINDS)),
    queries=st.sampled_from([1, 7, 150]),
    references=st.sampled_from([1, 2, 50, 3000]),
    columns=st.sampled_from([1, 3, 70]),
    k=st.sampled_from([1, 5, 60]),
    dtype=st.sampled_from([np.float32, np.float64]),
)
def test_distances_equal_scipys(kind, queries, references, columns, k, dtype):
    rng = np.random.default_rng(queries + references)
    asked, known = (KINDS[kind](rng, (rows, columns)).astype(dtype) for rows in (queries, references))
    true = cdist(asked, known)
    ranked = np.sort(true, axis=1)
    for search, expected in ((nearest, ranked[:, :k]), (farthest, ranked[:, ::-1][:, :k])):
        distances, indices = search(asked, known, k)
        np.testing.assert_allclose(distances, expected, rtol=1e-5)
        np.testing.assert_allclose(np.take_along_axis(true, indices, axis=1), expected, rtol=1e-5)
    assert (distance_floor(asked, known) <= ranked[:, 0]).all()
    assert (distance_floor(asked, known, k) <= ranked[:, :k].mean(axis=1)).all()


def test_of_equally_near_references_the_first_wins():
    points = np.random.default_rng(0).integers(0, 3, (4000, 5)).astype(np.float32)
    expected = cdist(points[:900], points, "sqeuclidean").argsort(axis=1, kind="stable")[:, :25]
    assert (nearest(points[:900], points, 25)[1] == expected).all()


def test_a_row_is_not_its_own_neighbour_even_among_duplicates():
    points = np.zeros((20, 2), np.float32)
    distances, indices = nearest(points, points, 3, skip_self=True)
    assert indices.shape == (20, 3)
    assert not distances.any()
    assert (indices != np.arange(20)[:, None]).all()
    assert nearest_others(points, np.array([0, 19]), 2)[1].tolist() == [[1, 2], [0, 1]]


@pytest.mark.parametrize(("queries", "references", "shape"), [(0, 5, (0, 3)), (4, 0, (4, 0)), (4, 2, (4, 2))])
def test_k_is_cut_to_what_there_is(queries, references, shape):
    assert nearest(np.ones((queries, 2)), np.ones((references, 2)), 3)[1].shape == shape


def test_the_tree_for_narrow_data_agrees(monkeypatch):
    points = np.random.default_rng(0).normal(size=(6000, 3)).astype(np.float32)
    sieved = nearest(points, points, 4, skip_self=True)
    monkeypatch.setattr(neighbours, "_TREE_PAIRS", 0)
    assert (nearest(points, points, 4, skip_self=True)[1] == sieved[1]).all()


@pytest.mark.parametrize(("numeric", "attributes", "labels", "pays"), [(6, 2, 60, True), (0, 12, 40, False)])
def test_one_hot_rows_are_sketched_where_that_pays_and_the_answer_is_the_same(numeric, attributes, labels, pays):
    rng = np.random.default_rng(0)
    hot = [np.eye(labels)[rng.integers(labels, size=20_000)] for _ in range(attributes)]
    points = np.hstack([3 * rng.standard_t(3, (20_000, numeric)), *hot]).astype(np.float32)
    assert (neighbours._paying_sketch(points[:1100], points, 4) is not None) == pays
    distances = nearest(points[:1100], points, 4)[0]
    np.testing.assert_allclose(distances[:60], np.sort(cdist(points[:60], points), axis=1)[:, :4], rtol=1e-5)


def test_memory_stays_bounded_when_every_pair_ties():
    references = np.ones((20_000, 10), np.float32)
    tracemalloc.start()
    indices = nearest(np.zeros((300, 10), np.float32), references, 3)[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (indices == [0, 1, 2]).all()
    assert peak < 30e6
