"""The averaged perceptron, against a plain list of all its weights and against scikit-learn."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from lecturekit import datasets
from lecturekit.models import AveragedPerceptron
from lecturekit.models.averaged_perceptron import averaged_steps
from lecturekit.models.runs import last_weights


@pytest.mark.parametrize("seed", range(10))
def test_the_mean_is_that_of_the_weights_after_every_example(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-2, 3, (12, 5)) * (rng.random((12, 5)) < 0.5), rng.integers(3, size=12)
    order, W, history = rng.integers(12, size=40), np.zeros((3, 5)), []
    for i in order:
        guess = (W @ X[i]).argmax()
        W = W + np.outer(np.eye(3)[y[i]] - np.eye(3)[guess], X[i])
        history.append(W)
    steps = averaged_steps(sparse.csr_array(X), y, np.zeros((3, 5)), order)
    means = [step.w for step in steps]
    expected = np.cumsum(history, axis=0) / np.arange(1, 41)[:, None, None]
    np.testing.assert_allclose(means[1:], expected, atol=1e-12)


def test_with_two_classes_each_row_is_scikit_learns_averaged_perceptron():
    X, y = datasets.blobs(40, noise=2)
    X, y = X[np.argsort(-y, kind="stable")], np.sort(y)[::-1]  # Both call the first a mistake.
    theirs = SGDClassifier(
        loss="perceptron",
        penalty=None,
        learning_rate="constant",
        eta0=1,
        average=True,
        fit_intercept=False,
        shuffle=False,
        max_iter=3,
        tol=None,
    ).fit(X, y)
    W = last_weights(averaged_steps(sparse.csr_array(X), y, np.zeros((2, 2)), [*range(40)] * 3))
    np.testing.assert_allclose(W, [-theirs.coef_[0], theirs.coef_[0]])


def test_a_word_listed_twice_in_a_sparse_row_counts_twice():
    twice = sparse.csr_array(([1.0, 1, 1], [0, 0, 1], [0, 2, 3]), shape=(2, 2))
    model = AveragedPerceptron(random_state=0)
    expected = model.fit([[2, 0], [0, 1]], [1, 0]).coef_
    np.testing.assert_array_equal(model.fit(twice, [1, 0]).coef_, expected)


def test_no_epoch_is_refused():
    with pytest.raises(ValueError, match="epochs"):
        AveragedPerceptron(epochs=0).fit([[0], [1]], [0, 1])
