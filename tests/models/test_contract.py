"""What every model promises. New models in `lecturekit.models` are picked up by themselves."""

import inspect

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from lecturekit import datasets, models


def make(kind):
    wraps = "model" in inspect.signature(kind).parameters
    model = kind(models.LogisticRegression()) if wraps else kind()
    return model.set_params(random_state=0) if "random_state" in model.get_params() else model


# These take lists of words and no table, so their own test files have their contracts.
OF_WORDS = {"SkipGram", "TransformerClassifier"}
MODELS = [make(getattr(models, name)) for name in models.__all__ if name not in OF_WORDS]
CLASSIFIERS = [model for model in MODELS if is_classifier(model)]
NUMERIC = [model for model in CLASSIFIERS if not get_tags(model).input_tags.string]
X, y = datasets.blobs(30, [(3, 6), (6, 3)], noise=0.8)
X = X.round()


@parametrize_with_checks(MODELS)
def test_scikit_learn_estimator_checks(estimator, check):
    whole_numbers = get_tags(estimator).input_tags.categorical
    if whole_numbers and "positive_only" in repr(check) and sklearn.__version__.startswith("1.6."):
        pytest.skip("In 1.6 this check breaks on its own integers, before it calls the model.")
    check(estimator)


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
@pytest.mark.parametrize("names", [("no", "yes"), (False, True), (3, 70), (-1, 1)], ids=str)
def test_labels_come_back_as_given(model, names):
    predicted = clone(model).fit(X, [names[c] for c in y]).predict(X).tolist()
    assert predicted == [names[c] for c in clone(model).fit(X, y).predict(X)]
    assert type(predicted[0]) is type(names[0])


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_tables_and_sparse_matrices_fit_like_arrays(model):
    expected = clone(model).fit(X, y).predict(X)
    forms = [pd.DataFrame(X, columns=["a", "b"])]
    if get_tags(model).input_tags.sparse:
        forms += [sparse.csr_matrix(X), sparse.coo_array(X)]
    for form in forms:
        np.testing.assert_allclose(clone(model).fit(form, y).predict(form), expected, atol=1e-8)


@pytest.mark.parametrize("model", NUMERIC, ids=repr)
@pytest.mark.parametrize(
    ("features", "labels", "words"),
    [
        ([[1.0], [np.nan]], [0, 1], "NaN.*Drop"),
        ([[1], [2]], [0, None], "NaN.*Drop"),
        ([[1], [2]], ["a", "a"], "one class.*Add"),
        ([[1], [2], [3]], [0, 1], "3 rows but y has 2.*Give"),
        (["good film", "bad film"], [0, 1], "text.*vectorizer"),
        ([1, 2], [0, 1], "one row per example.*reshape"),
        ([1.0, 2.0], [0, 1], "one row per example.*reshape"),
    ],
)
@pytest.mark.parametrize("form", [list, np.array], ids=["lists", "arrays"])
def test_wrong_use_names_the_cause_and_the_remedy(model, features, labels, words, form):
    with pytest.raises(ValueError, match=words) as error:
        clone(model).fit(form(features), form(labels))
    assert len(str(error.value)) < 200


@pytest.mark.parametrize("kind", [models.Perceptron, models.SoftmaxRegression])
def test_plain_arrays_get_the_same_checks_as_tables(kind):
    model = kind().fit(pd.DataFrame(X, columns=["a", "b"]), y)
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, y), "feature_names_in_")
    assert model.fit(np.c_[X, X], y).n_features_in_ == 4
    with pytest.raises(ValueError, match="X has 2 features.*expecting 4"):
        model.predict(X)
    with pytest.raises(ValueError, match="NaN or inf"):
        model.predict(np.full((1, 4), np.inf))
    with pytest.raises(ValueError, match="Unknown label type"):
        model.fit(X, y + 0.5)


@pytest.mark.parametrize("kind", [models.Perceptron, models.LogisticRegression])
def test_a_binary_model_points_to_the_wrappers(kind):
    with pytest.raises(ValueError, match="3 classes.*OneVsRest"):
        kind().fit([[0], [1], [2]], ["a", "b", "c"])


def test_a_search_reaches_through_a_pipeline_and_a_wrapper():
    pipeline = make_pipeline(StandardScaler(), models.OneVsRest(models.LogisticRegression()))
    grid = {"onevsrest__model__C": [1e-4, 10]}
    search = GridSearchCV(pipeline, grid, scoring="neg_log_loss", error_score="raise").fit(X, y)
    assert search.best_params_ == {"onevsrest__model__C": 10}
