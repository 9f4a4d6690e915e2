"""Linear, logistic and softmax regression, against paper, finite differences and scikit-learn."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import approx_fprime
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from lecturekit import datasets
from lecturekit.models import LinearRegression, LogisticRegression, SoftmaxRegression
from lecturekit.models.descent import descent_steps
from lecturekit.models.logistic import cross_entropy, sigmoid
from lecturekit.models.matrices import with_bias
from lecturekit.models.runs import finish
from lecturekit.models.softmax import softmax

# The reference warns about its own `C` from scikit-learn 1.10 on.
pytestmark = pytest.mark.filterwarnings("error", "ignore:'C' was deprecated:FutureWarning")
PENGUINS = datasets.load("penguins").dropna()
RAW = PENGUINS.iloc[:, 1:5].to_numpy()
SCALED = (RAW - RAW.mean(axis=0)) / RAW.std(axis=0)
TASKS = [(LogisticRegression, PENGUINS["sex"]), (SoftmaxRegression, PENGUINS["species"])]
each_classifier = pytest.mark.parametrize(("kind", "y"), TASKS, ids=["logistic", "softmax"])
SIX = [0, 0, 1, 0, 1, 1]
SIX_P = [0.0459, 0.1393, 0.3527, 0.6473, 0.8607, 0.9541]


def test_huge_scores_neither_saturate_nor_overflow():
    assert_allclose(cross_entropy(np.array([40.0, 800]), 0), [40, 800])
    assert_allclose(softmax([900, 901, 902]), [0.09003, 0.24473, 0.66524], atol=1e-5)


@given(st.lists(st.floats(-500, 500), min_size=2, max_size=6), st.floats(-1e3, 1e3))
def test_softmax_sums_to_one_and_ignores_a_shift(z, shift):
    assert softmax(z).sum() == pytest.approx(1)
    assert_allclose(softmax(np.add(z, shift)), softmax(z), atol=1e-9)


@pytest.mark.parametrize(
    "model", [LogisticRegression(C=0.1), SoftmaxRegression(C=0.1), LinearRegression()], ids=repr
)
def test_derivatives_match_finite_differences_with_the_penalty_on(model):
    y = {LogisticRegression: TASKS[0][1], SoftmaxRegression: TASKS[1][1]}.get(type(model))
    X, targets, J = model.problem(SCALED, SCALED[:, 0] ** 2 if y is None else y)
    X, w = with_bias(X), np.random.default_rng(0).normal(size=(*targets.shape[1:], 5))

    def numeric(function):
        flat = lambda v: np.ravel(function(v.reshape(w.shape), X, targets))  # noqa: E731
        return approx_fprime(w.ravel(), flat, 1e-7)

    assert_allclose(J.gradient(w, X, targets).ravel(), numeric(J.value), atol=1e-5)
    if y is not None:
        assert J.l2.any()
        assert_allclose(J.hessian(w, X, targets), numeric(J.gradient), atol=1e-5)


@each_classifier
@pytest.mark.parametrize("solver", ["lbfgs", "newton"])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_unscaled_data_reaches_scikit_learns_optimum(kind, y, solver, form):
    reference = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(RAW, y)
    model = kind(solver=solver).fit(form(RAW), y)
    assert_allclose(model.coef_, reference.coef_, atol=2e-3)
    assert_allclose(model.predict_proba(RAW), reference.predict_proba(RAW), atol=1e-4)


@each_classifier
@pytest.mark.parametrize("solver", ["lbfgs", "batch"])
@pytest.mark.parametrize("l1_ratio", [0.5, 1])
def test_l1_gives_scikit_learns_weights_and_its_exact_zeros(kind, y, solver, l1_ratio):
    settings = {"C": 0.03, "l1_ratio": l1_ratio, "max_iter": 50_000}
    reference = linear_model.LogisticRegression(solver="saga", tol=1e-9, random_state=0, **settings)
    if reference.get_params().get("penalty") == "l2":  # Before 1.8, that overruled `l1_ratio`.
        reference.set_params(penalty="elasticnet")
    reference.fit(SCALED, y)
    model = kind(solver=solver, **settings).fit(SCALED, y)
    assert_allclose(model.coef_, reference.coef_, atol=1e-3)
    assert ((model.coef_ == 0) == (reference.coef_ == 0)).all()
    assert (model.coef_ == 0).any()


@each_classifier
def test_lbfgs_reaches_the_same_optimum_as_the_lessons_loop(kind, y):
    fast = kind(C=0.1).fit(SCALED, y)
    X, targets, J = fast.problem(SCALED, y)
    best = np.c_[fast.intercept_, fast.coef_].squeeze()
    loop = descent_steps(J, with_bias(X), targets, 0 * best, 1.0, len(y), np.random.default_rng(0))
    assert_allclose(next(islice(loop, 2000, None)).w, best, atol=1e-5)


def test_the_formulas_take_lists_and_huge_scores():
    assert_allclose(sigmoid([-800, 0, 800]), [0, 0.5, 1])
    assert_allclose(cross_entropy(z=[0, 800], y=[1, 0]), [np.log(2), 800])


@each_classifier
@pytest.mark.parametrize("solver", ["stochastic", "minibatch"])
def test_noisy_descent_gets_near_the_optimum_and_admits_it(kind, y, solver):
    with pytest.warns(ConvergenceWarning, match="limit of 30 epochs"):
        model = kind(C=0.1, solver=solver, max_iter=30, random_state=0).fit(SCALED, y)
    best = kind(C=0.1).fit(SCALED, y)
    assert model.n_iter_ == 30
    assert np.abs(model.predict_proba(SCALED) - best.predict_proba(SCALED)).mean() < 0.03


@pytest.mark.parametrize(("size", "solver"), [(1, "stochastic"), (len(RAW), "batch")])
def test_batch_and_stochastic_are_special_cases_of_minibatch(size, solver):
    def last(**settings):
        model = LogisticRegression(eta=0.1, max_iter=2, random_state=0, **settings)
        return finish(model.steps(SCALED, TASKS[0][1]))[0]

    assert_allclose(last(solver="minibatch", batch_size=size), last(solver=solver))


@pytest.mark.parametrize("kind", [LogisticRegression, SoftmaxRegression])
@pytest.mark.parametrize("solver", ["lbfgs", "newton", "batch"])
def test_separable_data_without_a_penalty_warns(kind, solver):
    with pytest.warns(ConvergenceWarning, match="separable"):
        kind(C=np.inf, solver=solver).fit([[-3], [-1], [1], [3]], [0, 0, 1, 1])


def test_one_separable_class_among_three_warns_too():
    with pytest.warns(ConvergenceWarning, match="separable"):
        SoftmaxRegression(C=np.inf).fit(RAW[:, 1:3], PENGUINS["species"])


def test_a_penalty_gives_separable_data_an_optimum():
    model = LogisticRegression(C=1).fit([[-3], [-1], [1], [3]], [0, 0, 1, 1])
    assert model.coef_[0, 0] == pytest.approx(0.922929, abs=1e-6)


@pytest.mark.parametrize(("offset", "unit"), [(1.7e9, 86400), (0, 1e-30), (1e12, 1), (0, 1e100)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_scale_and_offset_cost_no_precision(offset, unit, form):
    X = form(np.c_[offset + unit * np.arange(6.0), np.full(6, 0.1)])
    for kind in (LogisticRegression, SoftmaxRegression):
        for solver in ("lbfgs", "newton"):
            p = kind(C=np.inf, solver=solver).fit(X, SIX).predict_proba(X)[:, 1]
            assert_allclose(p, SIX_P, atol=1e-4)
    line = LinearRegression().fit(X, 2 * np.arange(6) + 1)
    assert_allclose(line.predict(X), 2 * np.arange(6) + 1, atol=1e-3)


@each_classifier
def test_mixed_scales_give_the_same_probabilities(kind, y):
    X = RAW[:, :2]
    mixed = X * [1e-9, 1e9]
    expected = kind(C=np.inf).fit(X, y).predict_proba(X)
    assert_allclose(kind(C=np.inf).fit(mixed, y).predict_proba(mixed), expected, atol=1e-4)


@pytest.mark.parametrize(
    "model",
    [LogisticRegression(C=np.inf), SoftmaxRegression(C=np.inf), LinearRegression()],
    ids=repr,
)
def test_repeating_the_rows_leaves_the_path_of_batch_descent(model):
    model.set_params(solver="batch", eta=0.05, max_iter=20)
    X = np.arange(6.0)[:, None]
    once, often = ([s.w for s in model.steps(np.tile(X, (k, 1)), SIX * k)] for k in (1, 100))
    assert len(once) == 21
    assert_allclose(once, often, atol=1e-12)


@pytest.mark.parametrize("kind", [LogisticRegression, SoftmaxRegression, LinearRegression])
@pytest.mark.parametrize("solver", ["batch", "stochastic"])
@pytest.mark.parametrize("eta", [1e4, 1e300])
def test_a_huge_learning_rate_stops_and_says_so(kind, solver, eta):
    with pytest.warns(ConvergenceWarning, match="diverged.*smaller learning rate"):
        model = kind(solver=solver, eta=eta, random_state=0).fit(np.arange(6.0)[:, None], SIX)
    assert np.isfinite(model.coef_).all()


@pytest.mark.parametrize("solver", ["analytic", "batch"])
def test_linear_regression_matches_scikit_learn(solver):
    X, y = SCALED[:, :3], RAW[:, 3]
    model, reference = LinearRegression(solver=solver), linear_model.LinearRegression().fit(X, y)
    assert_allclose(model.fit(X, y).coef_, reference.coef_, rtol=1e-5)
    assert model.intercept_ == pytest.approx(reference.intercept_)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"solver": "sgd"}, "unknown.*'stochastic'"),
        ({"C": 0}, "C must be a number above 0"),
        ({"l1_ratio": 2}, "from 0"),
        ({"solver": "newton", "l1_ratio": 1}, "lbfgs"),
        ({"init": [1, 2, 3]}, "bias first"),
    ],
)
def test_bad_settings_are_explained(settings, words):
    with pytest.raises(ValueError, match=words):
        LogisticRegression(**settings).fit([[0], [1]], [0, 1])
