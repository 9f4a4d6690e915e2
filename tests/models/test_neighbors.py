import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import neighbors

from lecturekit import datasets
from lecturekit.models import KNearestNeighbors, KNearestNeighborsRegressor
from lecturekit.models._solvers.distances import nearest_by_partial_sort
from lecturekit.models.neighbors import nearest

X, y = datasets.blobs(90, [(0, 0), (1, 1), (0, 2)], noise=0.8)
QUERIES = np.random.default_rng(1).normal(size=(200, 2))
FORMS = pytest.mark.parametrize("form", [np.array, sparse.csr_array])


@pytest.mark.parametrize("k", [1, 4, 15, 90])
def test_neighbors_shares_and_means_match_scikit_learn(k):
    ours, theirs = KNearestNeighbors(k).fit(X, y), neighbors.KNeighborsClassifier(k).fit(X, y)
    for mine, reference in zip(ours.kneighbors(QUERIES), theirs.kneighbors(QUERIES)):
        np.testing.assert_allclose(mine, reference)
    np.testing.assert_allclose(ours.predict_proba(QUERIES), theirs.predict_proba(QUERIES))
    assert (ours.predict_proba(QUERIES).argmax(axis=1) == ours.predict(QUERIES)).all()
    np.testing.assert_allclose(
        KNearestNeighborsRegressor(k).fit(X, X[:, 0] ** 2).predict(QUERIES),
        neighbors.KNeighborsRegressor(k).fit(X, X[:, 0] ** 2).predict(QUERIES),
    )


@pytest.mark.parametrize(("near", "far"), [("pear", "fig"), ("fig", "pear"), (70, 3)])
def test_a_tied_vote_goes_to_the_nearer_whatever_its_name(near, far):
    model = KNearestNeighbors(2).fit([[0], [10]], [near, far])
    assert model.predict([[1], [9]]).tolist() == [near, far]


def test_a_tie_is_settled_among_the_leaders_only():
    model = KNearestNeighbors(5).fit([[1], [2], [3], [4], [5]], list("bcaac"))
    assert model.predict([[0]]) == ["c"]


@FORMS
@given(seed=st.integers(0, 999), k=st.integers(1, 20))
def test_equally_near_examples_come_in_training_order(form, seed, k):
    rng = np.random.default_rng(seed)
    points, queries = rng.integers(0, 3, (20, 3)), rng.integers(0, 3, (5, 3))
    _, rows = KNearestNeighborsRegressor(k).fit(form(points), np.zeros(20)).kneighbors(queries)
    for q, found in zip(queries, rows):
        assert list(found) == sorted(range(20), key=lambda i: sum((points[i] - q) ** 2))[:k]


@FORMS
@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (86400, 1.7e9), (1e200, 0), (1e-200, 0)])
def test_no_scale_or_offset_costs_precision(form, scale, offset):
    points = form(offset + scale * np.arange(6.0)[:, None])
    model = KNearestNeighbors(3).fit(points, [0, 0, 1, 0, 1, 1])
    distances, rows = model.kneighbors(form([[offset + scale * 2.25]]))
    assert rows.tolist() == [[2, 3, 1]]
    np.testing.assert_allclose(distances / scale, [[0.25, 0.75, 1.25]], rtol=1e-12)


@FORMS
def test_a_tiny_feature_still_counts_beside_a_huge_constant(form):
    model = KNearestNeighbors(1).fit(form([[1e9, 1e-9], [1e9, 5e-9]]), ["a", "b"])
    assert model.predict(form([[1e9, 4e-9], [1e9, 2e-9]])).tolist() == ["b", "a"]


@FORMS
def test_memory_stays_bounded_on_a_large_query(form):
    rng = np.random.default_rng(0)
    points, queries = rng.normal(size=(2000, 2)), rng.normal(size=(10_000, 2))
    model = KNearestNeighborsRegressor().fit(form(points), points[:, 0])
    tracemalloc.start()
    predicted = model.predict(form(queries))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 40e6  # all the distances at once would be 160 MB
    reference = neighbors.KNeighborsRegressor().fit(points, points[:, 0])
    np.testing.assert_allclose(predicted, reference.predict(queries), atol=1e-12)


def test_the_stored_examples_are_a_copy():
    points, values = np.array([[0.0], [10]]), np.array([1.0, 2])
    model = KNearestNeighborsRegressor(1).fit(points, values)
    points[0], values[0] = 99, 99
    assert model.predict([[1]]) == [1]


@pytest.mark.parametrize(("k", "words"), [(0, "1 or more"), (2.5, "whole"), (91, "90.*Lower")])
def test_an_impossible_k_is_refused(k, words):
    with pytest.raises(ValueError, match=words):
        KNearestNeighbors(k).fit(X, y)


@pytest.mark.parametrize("k", [1, 4, 40])
def test_the_partial_sort_finds_what_the_lessons_full_sort_does(k):
    queries, examples = np.random.default_rng(k).integers(4, size=(2, 40, 2))  # full of ties
    fast, plain = (search(queries, examples, k) for search in (nearest_by_partial_sort, nearest))
    np.testing.assert_array_equal(fast, plain)
