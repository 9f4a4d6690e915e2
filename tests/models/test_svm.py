import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import approx_fprime
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from lecturekit import datasets
from lecturekit.models import OneVsOne, SupportVectorMachine
from lecturekit.models.svm import hinge_gradient, hinge_loss

X, y = datasets.moons(150, noise=0.3)
DAYS = 1.7e9 + 86400 * np.arange(6.0)[:, None]


def duality_gap(model, X, y):
    """Return the cost less its lower bound, as a share. It is 0 at the optimum and only there."""
    signs, a, w = np.where(y == model.classes_[1], 1, -1), model.dual_coef_[0], model.coef_[0]
    pushes = a * signs[model.support_]
    assert 0 < pushes.min() <= pushes.max() <= model.C
    assert abs(a.sum()) < 1e-9 * pushes.sum()
    cost = w @ w / 2 + model.C * np.maximum(0, 1 - signs * model.decision_function(X)).sum()
    return abs(cost - (pushes.sum() - w @ w / 2)) / cost


@pytest.mark.parametrize("C", [0.05, 1, 30])
@pytest.mark.parametrize(("kernel", "gamma"), [("linear", "scale"), ("rbf", "scale"), ("rbf", 5)])
def test_support_vectors_and_margin_match_scikit_learn(C, kernel, gamma):
    ours = SupportVectorMachine(C=C, kernel=kernel, gamma=gamma).fit(X, y)
    theirs = SVC(C=C, kernel=kernel, gamma=gamma, tol=1e-9).fit(X, y)
    order = np.argsort(theirs.support_)
    assert ours.support_.tolist() == theirs.support_[order].tolist()
    np.testing.assert_allclose(ours.dual_coef_, theirs.dual_coef_[:, order], atol=1e-3 * C)
    np.testing.assert_allclose(
        ours.decision_function(2 * X), theirs.decision_function(2 * X), atol=1e-3
    )
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-3)
    if kernel == "linear":
        assert ours.margin_ == pytest.approx(1 / np.linalg.norm(theirs.coef_), rel=1e-4)
    else:
        assert not hasattr(ours, "coef_")


@given(seed=st.integers(0, 10_000), C=st.sampled_from([0.01, 1, 1000]), n=st.integers(1, 5))
def test_the_optimum_is_reached_among_repeated_and_contradicting_points(seed, C, n):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-2, 3, size=(30, n)), np.r_[0, 1, rng.integers(2, size=28)]
    assert duality_gap(SupportVectorMachine(C=C).fit(X, y), X, y) < 1e-6


def test_the_optimum_is_reached_on_unscaled_penguins():
    penguins = datasets.load("penguins").dropna()
    X, y = penguins.select_dtypes("number"), penguins["sex"]
    assert duality_gap(SupportVectorMachine().fit(X, y), X, y) < 1e-6


def test_timestamps_lose_nothing_to_their_offset():
    # On paper: days 1 and 4 lie on the edges, and days 2 and 3 on the wrong side.
    labels = [0, 0, 1, 0, 1, 1]
    model = SupportVectorMachine().fit(DAYS, labels)
    np.testing.assert_allclose(model.decision_function(DAYS), (np.arange(6) - 2.5) / 1.5, atol=1e-5)
    far, near = (SupportVectorMachine(kernel="rbf").fit(x, labels) for x in (DAYS, np.c_[0:6]))
    np.testing.assert_allclose(far.decision_function(DAYS), near.decision_function(np.c_[0:6]))


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_a_hard_margin_scales_with_the_data(scale):
    points = scale * np.array([[0, 1], [1, 1], [3, 3], [5, 3]])
    model = SupportVectorMachine(C=np.inf).fit(points, [0, 0, 1, 1])
    assert model.margin_ / scale == pytest.approx(2**0.5)
    assert model.support_.tolist() == [1, 2]


def test_a_small_feature_counts_beside_a_huge_constant_one():
    model = SupportVectorMachine().fit([[1e15, -1], [1e15, 3], [1e15, 4]], [0, 1, 1])
    np.testing.assert_allclose(model.coef_, [[0, 0.5]])


@pytest.mark.parametrize(("unit", "C"), [(1e3, 1e-4), (1e9, 1e-18), (1e9, 1e-16), (1e15, 1e-31)])
def test_huge_units_give_the_optimum_of_the_rescaled_problem(unit, C):
    # Features that are s times as large have the same scores at a C that is s² times as small.
    expected = SVC(kernel="linear", C=C * unit**2, tol=1e-9).fit(X, y).decision_function(X)
    model = SupportVectorMachine(C=C).fit(unit * X, y)
    np.testing.assert_allclose(model.decision_function(unit * X), expected, atol=2e-3)


@pytest.mark.parametrize("units", [1e6, 1e9, [1e9, 1]])
def test_where_rounding_hides_the_optimum_it_refuses_and_names_a_C_that_works(units):
    with pytest.raises(ValueError, match="C=1 and .* Standardize") as refusal:
        SupportVectorMachine().fit(X * units, y)
    C = float(str(refusal.value).split()[-1].rstrip("."))
    assert duality_gap(SupportVectorMachine(C=C).fit(X * units, y), X * units, y) < 1e-4


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_constant_column_gives_the_larger_class(kernel):
    model = SupportVectorMachine(kernel=kernel).fit([[0.1]] * 3, ["a", "b", "b"])
    assert model.predict([[0.1], [9]]).tolist() == ["b", "b"]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_swapped_names_and_sparse_rows_give_the_same_scores(kernel):
    model = SupportVectorMachine(kernel=kernel)
    z = model.fit(X, y).decision_function(X)
    np.testing.assert_allclose(model.decision_function(sparse.csr_array(X)), z)
    np.testing.assert_allclose(model.fit(X, 1 - y).decision_function(X), -z, atol=1e-6)
    np.testing.assert_allclose(model.fit(sparse.csr_array(X), y).decision_function(X), z, atol=1e-6)


def test_three_classes_go_through_a_wrapper():
    X, y = datasets.blobs(60, [(0, 0), (2, 0), (1, 2)], noise=0.7)
    with pytest.raises(ValueError, match="3 classes.*OneVsRest"):
        SupportVectorMachine().fit(X, y)
    ours = OneVsOne(SupportVectorMachine()).fit(X, y)
    assert (ours.predict(X) == SVC(kernel="linear", break_ties=True).fit(X, y).predict(X)).all()


def test_hinge_gradient_matches_finite_differences():
    w, rows, signs = np.array([0.1, 0.7, -1.2]), np.c_[np.ones(len(X)), X], 2 * y - 1
    expected = approx_fprime(w, lambda w: hinge_loss(rows @ w, signs).mean())
    np.testing.assert_allclose(hinge_gradient(w, rows, signs), expected, atol=1e-6)


@pytest.mark.parametrize("C", [0.1, 3])
def test_smo_reaches_the_same_optimum_as_descent_on_the_hinge_loss(C):
    rows, signs, w = np.c_[np.ones(len(X)), X], 2 * y - 1, np.zeros(3)
    for update in range(1, 8000):  # At the hinge's corner, only a shrinking rate settles.
        slopes = hinge_gradient(w, rows, signs) + np.r_[0, w[1:]] / (C * len(y))
        w = w - 2 / update**0.5 * slopes
    model = SupportVectorMachine(C=C).fit(X, y)
    np.testing.assert_allclose(w, np.r_[model.intercept_, model.coef_[0]], atol=0.02)


def test_running_out_of_updates_warns():
    with pytest.warns(ConvergenceWarning, match="in 3 updates"):
        SupportVectorMachine(max_iter=3).fit(X, y)


@pytest.mark.parametrize(
    ("settings", "data", "words"),
    [
        ({}, (np.c_[:100_000], np.arange(100_000) % 2), "100,000 rows.*at most 6,000.*sample"),
        ({"C": np.inf}, (X, y), "hard margin.*finite C"),
        ({"C": np.inf}, ([[1], [1]], [0, 1]), "hard margin.*finite C"),
        ({"C": 0}, (X, y), "C must be"),
        ({"kernel": "poly"}, (X, y), "'linear' or 'rbf'"),
        ({"gamma": "auto"}, (X, y), 'gamma, if not "scale"'),
        ({}, (1e200 * X, y), "too large.*Scale"),
    ],
)
def test_refusals_name_the_remedy(settings, data, words):
    with pytest.raises(ValueError, match=words):
        SupportVectorMachine(**settings).fit(*data)
