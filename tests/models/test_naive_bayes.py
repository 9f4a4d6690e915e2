import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import softmax
from sklearn import naive_bayes

from lecturekit import datasets
from lecturekit.features import CountVectorizer
from lecturekit.models import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB

HAM = ["good book", "technology advanced book"]
SPAM = ["now book free", "medication lose weight", "now advanced technology"]
COUNTS = arrays(int, (7, 4), elements=st.integers(0, 5))
LABELS = list("abcabca")
either_form = pytest.mark.parametrize("form", [np.array, sparse.csr_array])


@pytest.mark.parametrize(
    ("model", "text", "joint", "p"),
    [
        (MultinomialNB(alpha=0), "book technology", [0.032, 0.007407], 0.81203),
        (MultinomialNB(), "book technology", [0.012245, 0.007407], 0.62308),
        (MultinomialNB(), "good medication", [0.004082, 0.003704], 0.52427),
        (BernoulliNB(), "book technology", None, 0.78837),
        (BernoulliNB(), "good medication", None, 0.52467),
    ],
)
def test_spam_on_paper(model, text, joint, p):
    vectorizer = CountVectorizer()
    model.fit(vectorizer.fit_transform(HAM + SPAM), [0, 0, 1, 1, 1])
    x = vectorizer.transform([text])
    assert model.predict_proba(x)[0, 0] == pytest.approx(p, abs=5e-6)
    if joint:
        assert_allclose(np.exp(model.predict_joint_log_proba(x)), [joint], atol=5e-7)


@pytest.mark.parametrize("kind", [MultinomialNB, BernoulliNB])
@either_form
@given(X=COUNTS, queries=COUNTS, alpha=st.floats(0.01, 10))
def test_counting_models_match_scikit_learn(kind, form, X, queries, alpha):
    ours = kind(alpha=alpha).fit(form(X), LABELS)
    theirs = getattr(naive_bayes, kind.__name__)(alpha=alpha).fit(X, LABELS)
    for name in ["class_count_", "class_log_prior_", "feature_count_", "feature_log_prob_"]:
        assert_allclose(getattr(ours, name), getattr(theirs, name))
    for method in ["predict_joint_log_proba", "predict_log_proba"]:
        assert_allclose(
            getattr(ours, method)(form(queries)), getattr(theirs, method)(queries), atol=1e-9
        )


def test_categorical_and_gaussian_match_scikit_learn_on_the_penguins():
    penguins = datasets.load("penguins").dropna()
    words, y = penguins[["island", "sex"]], penguins.species
    codes = words.apply(lambda column: pd.factorize(column)[0])
    assert_allclose(
        CategoricalNB(alpha=0.5).fit(words, y).predict_joint_log_proba(words),
        naive_bayes.CategoricalNB(alpha=0.5).fit(codes, y).predict_joint_log_proba(codes),
    )
    X = penguins.select_dtypes("number")
    ours, theirs = GaussianNB().fit(X, y), naive_bayes.GaussianNB(var_smoothing=0).fit(X, y)
    assert_allclose([ours.theta_, ours.var_], [theirs.theta_, theirs.var_])
    assert_allclose(ours.predict_joint_log_proba(X), theirs.predict_joint_log_proba(X))


def test_a_long_text_does_not_underflow():
    model = MultinomialNB().fit([[1, 0], [0, 1]], ["a", "b"])
    assert_allclose(model.predict_proba([[1001, 999]]), [[0.8, 0.2]])


@pytest.mark.parametrize("kind", [MultinomialNB, BernoulliNB])
@either_form
def test_without_smoothing_zero_times_log_zero_is_zero(kind, form):
    model = kind(alpha=0).fit(form([[3, 0], [0, 3]]), ["a", "b"])
    assert model.predict_proba(form([[0, 2]])).tolist() == [[0, 1]]
    assert model.predict_joint_log_proba(form([[1, 1]])).tolist() == [[-np.inf, -np.inf]]
    for method in [model.predict, model.predict_proba]:
        with pytest.raises(ValueError, match="Row 1.*undefined.*smoothing"):
            method(form([[0, 2], [1, 1]]))


def test_an_unseen_category_is_skipped():
    model = CategoricalNB().fit([["oak"], ["elm"], ["elm"]], list("abb"))
    assert_allclose(model.predict_proba([["fir"]]), [[1 / 3, 2 / 3]])
    mixed = CategoricalNB().fit([["oak", 1], ["elm", 2], ["elm", 2]], list("abb"))
    assert_allclose(mixed.predict_proba([["fir", 1.0]]), [[4 / 7, 3 / 7]])


@pytest.mark.parametrize("value", [7, 0.1, 0])
def test_a_constant_feature_gives_the_prior(value):
    model = GaussianNB().fit([[value]] * 4, list("abbb"))
    assert_allclose(model.predict_proba([[value], [1e6]]), [[0.25, 0.75]] * 2)


def test_a_feature_that_is_constant_within_each_class_decides():
    model = GaussianNB().fit([[1], [1], [2], [2]], list("aabb"))
    assert_allclose(model.predict_proba([[1], [1.5], [9]]), [[1, 0], [0.5, 0.5], [0, 1]])


@pytest.mark.parametrize(
    ("scale", "offset"), [(86400, 1.7e9), (1e-200, 0), (1e200, 0), ([1e9, 1e-9], 0), (1, 1e12)]
)
def test_gaussian_probabilities_do_not_depend_on_the_units(scale, offset):
    X, y = np.c_[np.arange(6.0), [2, 0, 5, 1, 4, 7]], [0, 0, 1, 0, 1, 1]
    expected = naive_bayes.GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X)
    moved = X * scale + offset
    assert_allclose(GaussianNB().fit(moved, y).predict_proba(moved), expected, atol=1e-7)


@given(COUNTS, COUNTS)
def test_linear_weights_predict_the_same(X, queries):
    W = MultinomialNB().fit(X, LABELS).linear_weights()
    expected = naive_bayes.MultinomialNB().fit(X, LABELS).predict_proba(queries)
    assert_allclose(softmax(np.c_[np.ones(7), queries] @ W.T, axis=1), expected)


def test_samples_follow_the_class_s_word_probabilities():
    model = MultinomialNB().fit([[5, 2, 0], [0, 0, 7]], ["a", "b"])
    for label, expected in [("a", [0.6, 0.3, 0.1]), ("b", [0.1, 0.1, 0.8])]:
        assert_allclose(np.bincount(model.sample(label, 20_000, 0)) / 20_000, expected, atol=0.01)
    assert list(model.sample("a", 30, 1)) == list(model.sample("a", 30, random_state=1))
    assert list(model.sample("a", 30, 1)) != list(model.sample("a", 30, 2))


@pytest.mark.parametrize(
    ("use", "words"),
    [
        (lambda: MultinomialNB().fit([[-1], [1]], [0, 1]), "Negative.*GaussianNB"),
        (lambda: BernoulliNB(alpha=-1).fit([[0], [1]], [0, 1]), "alpha must be"),
        (lambda: MultinomialNB(alpha=0).fit([[0], [1]], [0, 1]), "Class 0 has no words.*Smooth"),
        (lambda: MultinomialNB().fit([[0], [1]], [0, 1]).sample("x", 3), "no class 'x'.*Choose"),
        (lambda: CategoricalNB().fit([["a"], [None]], [0, 1]), "NaN.*Drop"),
        (lambda: CategoricalNB().fit([["a"], ["b"]], [0, 0]), "one class.*Add"),
    ],
)
def test_wrong_use_names_the_cause_and_the_remedy(use, words):
    with pytest.raises(ValueError, match=words):
        use()
