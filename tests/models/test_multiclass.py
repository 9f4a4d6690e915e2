import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, multiclass, tree
from sklearn.base import BaseEstimator, ClassifierMixin

from lecturekit import datasets
from lecturekit.models import LogisticRegression, OneVsOne, OneVsRest, Perceptron

X, y = datasets.blobs(120, [(0, 0), (2, 0), (1, 2), (3, 3)], noise=0.8)
SPOTS = np.random.default_rng(0).uniform(-3, 6, (2000, 2))
BASE = linear_model.LogisticRegression()


def with_scores(wrapper, scores, names="abc"):
    """Return a fitted wrapper whose three classifiers give these scores at x = 0."""
    model = wrapper.fit([[0], [1], [2]], list(names))
    for part, score in zip(model.estimators_, scores):
        part.intercept_[0] = score
    return model


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(OneVsRest, multiclass.OneVsRestClassifier), (OneVsOne, multiclass.OneVsOneClassifier)],
)
def test_predictions_match_scikit_learn(ours, theirs):
    assert_array_equal(ours(BASE).fit(X, y).predict(SPOTS), theirs(BASE).fit(X, y).predict(SPOTS))


def test_tiny_probabilities_keep_their_ratios():
    model = with_scores(OneVsRest(LogisticRegression()), [-802, -800, -801])
    assert_allclose(model.predict_proba([[0]]), [[0.09003, 0.66524, 0.24473]], atol=1e-5)
    assert not model.claims([[0]]).any()


def test_a_tied_vote_goes_to_the_largest_summed_confidence():
    model = with_scores(OneVsOne(LogisticRegression()), [-0.5, 2, -1])
    assert model.pairs_ == [("a", "b"), ("a", "c"), ("b", "c")]
    assert model.votes([[0]]).tolist() == [[1, 1, 1]]
    assert model.summed_confidence([[0]]).tolist() == [[-1.5, 0.5, 1]]
    assert model.predict([[0]]) == ["c"]


def test_renaming_the_classes_changes_no_prediction_even_in_a_tie():
    names = np.array(["pear", "fig", "plum"])
    X, y = datasets.blobs(30, [(0, 0), (1, 0), (2, 0.2)], noise=1.5)
    model = OneVsOne(LogisticRegression()).fit(X, y)
    votes = np.sort(model.votes(SPOTS))
    assert (votes[:, -1] == votes[:, -2]).any()
    renamed = OneVsOne(LogisticRegression()).fit(X, names[y])
    assert_array_equal(renamed.predict(SPOTS), names[model.predict(SPOTS)])


def test_weighted_votes_on_paper():
    model = with_scores(OneVsOne(LogisticRegression(), voting="weighted"), [-2, 0.5, -1])
    assert model.votes([[0]]).round(2).tolist() == [[1.26, 0.85, 0.89]]


def test_multilabel_keeps_every_claim():
    Y = np.c_[X[:, 0] > 1, X[:, 1] > 1]
    predicted = OneVsRest(LogisticRegression()).fit(X, Y).predict([[4, 4], [4, -2], [-2, -2]])
    assert predicted.tolist() == [[1, 1], [1, 0], [0, 0]]


class NearerMean(ClassifierMixin, BaseEstimator):
    """A classifier with neither scores nor probabilities."""

    def fit(self, X, y):
        self.means_ = np.array([X[y == c].mean(axis=0) for c in (0, 1)])
        return self

    def predict(self, X):
        return np.linalg.norm(X[:, None] - self.means_, axis=2).argmin(axis=1)


def test_any_binary_classifier_can_be_wrapped():
    X, y = datasets.blobs(60, [(0, 0), (2, 0), (1, 2)], noise=0.2)
    for base in [Perceptron(), tree.DecisionTreeClassifier()]:
        assert OneVsOne(base).fit(X, y).score(X, y) == 1
    assert OneVsRest(tree.DecisionTreeClassifier()).fit(X, y).score(X, y) == 1
    assert OneVsOne(NearerMean()).fit(X, y).score(X, y) == 1
    with pytest.raises(ValueError, match="scores or probabilities.*OneVsOne"):
        OneVsRest(NearerMean()).fit(X, y)
