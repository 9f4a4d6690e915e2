import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

from lecturekit import datasets
from lecturekit.models import NeuralNetwork

X, y = datasets.blobs(30, [(0, 0), (1, 1), (0, 2)], noise=0.7)
X = scale(X)
ACTIVATIONS = pytest.mark.parametrize("activation", ["tanh", "relu", "logistic"])


def reference(layers, activation):
    """Return scikit-learn's network with the given weights."""
    model = MLPClassifier([len(W) for W in layers[:-1]], activation=activation)
    model.partial_fit(X, y, classes=[0, 1, 2])
    model.coefs_, model.intercepts_ = [W[:, 1:].T for W in layers], [W[:, 0] for W in layers]
    return model


@ACTIVATIONS
@pytest.mark.parametrize("sizes", [(), (3,), (4, 2)], ids=str)
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_an_update_follows_finite_differences_of_the_penalized_loss(activation, sizes, form):
    model = NeuralNetwork(sizes, activation=activation, C=0.5, eta=0.1, random_state=0)
    run = model.steps(form(X), y)
    start, after = next(run).w, next(run).w

    def loss(w):
        H, layers = X, model.layers_of(w)
        f = {"tanh": np.tanh, "relu": lambda z: z.clip(0), "logistic": lambda z: 1 / (1 + np.e**-z)}
        for W in layers:
            Z = np.insert(H, 0, 1, axis=1) @ W.T
            H = f[activation](Z)
        data = np.sum(np.log(np.exp(Z).sum(axis=1)) - Z[np.arange(30), y])
        return (data + sum(np.sum(W[:, 1:] ** 2) for W in layers) / (2 * 0.5)) / 30

    slopes = [(loss(start + d) - loss(start - d)) / 2e-6 for d in 1e-6 * np.eye(len(start))]
    np.testing.assert_allclose((start - after) / 0.1, slopes, atol=1e-8)


@ACTIVATIONS
def test_scikit_learn_predicts_the_same_from_our_weights(activation):
    raw = X * [3, 0.1] + [40, -2]
    model = NeuralNetwork((4, 3), activation=activation, max_iter=30, random_state=0).fit(raw, y)
    theirs = reference(model.layers_, activation)
    np.testing.assert_allclose(model.predict_proba(raw), theirs.predict_proba(raw))


def test_without_a_hidden_layer_it_is_softmax_regression():
    model = NeuralNetwork((), C=0.5, tol=1e-9, random_state=0).fit(X, y)
    theirs = LogisticRegression(C=0.5, tol=1e-10).fit(X, y)
    assert model.ending_.rule == "converged"
    np.testing.assert_allclose(model.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


def test_fit_ends_where_the_steps_do():
    model = NeuralNetwork(3, batch_size=8, max_iter=5, random_state=0)
    steps = list(model.steps(X + 7, y))
    model.fit(X + 7, y)
    assert (len(steps), model.n_iter_) == (1 + 5 * 4, 5)
    np.testing.assert_array_equal(steps[-1].w, np.concatenate(model.layers_, axis=None))


@pytest.mark.parametrize(
    ("factor", "offset"), [(86400, 1.7e9), (1e200, 0), (1e-200, 0), ([1e-9, 1e9], [1e-7, 0])]
)
def test_no_scale_or_offset_changes_the_fit(factor, offset):
    model, moved = NeuralNetwork(max_iter=50, random_state=0), X * factor + offset
    expected = model.fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.fit(moved, y).predict_proba(moved), expected, atol=1e-8)


def test_constant_features_leave_the_prior():
    model = NeuralNetwork(random_state=0).fit([[0.1, 0]] * 4, list("abbb"))
    np.testing.assert_allclose(model.predict_proba([[0.1, 0]]), [[0.25, 0.75]], atol=1e-3)


def test_repeated_rows_leave_the_path_of_batch_descent_unchanged():
    model = NeuralNetwork(C=np.inf, batch_size=3000, max_iter=10, random_state=0)
    once, repeated = (
        [s.w for s in model.steps(np.tile(X, (n, 1)), np.tile(y, n))] for n in (1, 100)
    )
    np.testing.assert_allclose(once, repeated, atol=1e-10)


@ACTIVATIONS
def test_a_rate_far_too_large_stops_and_says_so(activation):
    with pytest.warns(ConvergenceWarning, match="diverged.*smaller learning rate"):
        model = NeuralNetwork(activation=activation, eta=1e4, random_state=0).fit(X, y)
    assert model.n_iter_ < 10
    assert np.isfinite(model.predict_proba(X)).all()


@pytest.mark.parametrize("settings", [{"C": 1e-4}, {"batch_size": 1}, {"hidden_layer_sizes": 400}])
def test_the_automatic_rate_descends(settings):
    model = NeuralNetwork(max_iter=20, random_state=0, **settings)
    start = next(model.steps(X, y)).w
    before = log_loss(y, reference(model.layers_of(start), "tanh").predict_proba(X))
    assert log_loss(y, model.fit(X, y).predict_proba(X)) < before


def test_the_defaults_learn_measurements_and_sparse_counts():
    reviews = datasets.load("product_reviews")
    counts = CountVectorizer().fit_transform(reviews["text"]), reviews["sentiment"].to_numpy()
    for features, labels in [load_breast_cancer(return_X_y=True), counts, datasets.circles(200)]:
        held = np.arange(len(labels)) % 4 == 0
        model = NeuralNetwork(random_state=0).fit(features[~held], labels[~held])
        assert model.score(features[held], labels[held]) > 0.9


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"hidden_layer_sizes": (4, 0)}, "whole numbers above 0"),
        ({"hidden_layer_sizes": "8"}, "whole numbers above 0"),
        ({"hidden_layer_sizes": (10**5, 10**5)}, "limit is 20,000,000"),
        ({"activation": "step"}, "'tanh' or 'relu'"),
        ({"eta": 0}, "eta must be"),
        ({"C": -1}, "C must be"),
        ({"max_iter": 0}, "max_iter must be"),
    ],
)
def test_a_bad_setting_is_refused_at_once(settings, words):
    with pytest.raises(ValueError, match=words):
        NeuralNetwork(**settings).steps(X, y)
