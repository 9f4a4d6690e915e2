"""The transformer against PyTorch, and on awkward input."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from lecturekit import datasets
from lecturekit.models import TransformerClassifier
from lecturekit.models.adam import adam_steps
from lecturekit.models.autodiff import cross_entropy
from lecturekit.models.transformer import class_scores
from tests.models.test_language_models import needs_extra

SENTENCES = datasets.two_clauses(60)
TEXTS, LABELS = SENTENCES["text"].str.split(), SENTENCES["sentiment"]


@pytest.fixture
def model():
    return TransformerClassifier(epochs=2, random_state=0).fit(TEXTS, LABELS)


@needs_extra
def test_loss_gradients_and_adams_steps_are_pytorchs(model):
    from tests.models.torch_twin import twin_loss, twin_of, twin_steps

    tokens, y = (
        model._padded(model._numbered(TEXTS)),
        (LABELS == "positive").to_numpy(int, copy=True),
    )
    w, twin = model.weights_, twin_of(model.weights_)
    ours, theirs = cross_entropy(class_scores(tokens, w), y), twin_loss(twin, tokens, y)
    ours.backward()
    theirs.backward()
    assert ours.data == approx(theirs.item(), rel=1e-12)
    for name in w:
        assert w[name].grad == approx(twin[name].grad.numpy(), abs=1e-12), name
    losses = adam_steps(
        lambda _: cross_entropy(class_scores(tokens, w), y), w.values(), range(9), 0.01
    )
    assert list(losses) == approx(list(twin_steps(twin, [(tokens, y)] * 9, 0.01)), rel=1e-7)


def test_fit_is_the_loop_that_the_lesson_shows(model):
    stepped = TransformerClassifier(epochs=2, random_state=0)
    assert len(list(stepped.steps(TEXTS, LABELS))) == 2
    assert (stepped.predict_proba(TEXTS) == model.predict_proba(TEXTS)).all()


def test_a_text_gets_the_same_answer_in_any_company(model):
    texts = [[], ["never", "seen"], ["other", "words"], TEXTS[0], ["good"] * 128]
    together = model.predict_proba(texts)
    assert together == approx(np.vstack([model.predict_proba([text]) for text in texts]))
    assert together.sum(axis=1) == approx(1) and together[1] == approx(together[2])
    assert model.attention_map(TEXTS[0]).sum(axis=1) == approx(1)
    assert model.attention_map([]).shape == (0, 0) and model.predict([]).shape == (0,)
    assert (pickle.loads(pickle.dumps(model)).predict_proba(texts) == together).all()


def test_three_classes_and_empty_texts_in_cross_validation():
    texts, y = pd.Series([["a"], ["b", "c"], []] * 12), [5, 7, 9] * 12
    model = TransformerClassifier(epochs=60, random_state=0)
    assert cross_val_score(model, texts, y, cv=2, error_score="raise").tolist() == [1, 1]


@pytest.mark.parametrize(
    ("settings", "texts", "y", "words"),
    [
        ({}, ["a b", "c"], [0, 1], "tokenize"),
        ({}, [["a"], ["b"]], [0, 0], "only one class"),
        ({}, [["a"], ["b"]], [0, 1, 1], "3"),
        ({}, [[], []], [0, 1], "No word"),
        ({"max_length": 2}, [["a"] * 3, ["b"]], [0, 1], "3 tokens, and max_length is 2"),
        ({"epochs": 0}, [["a"], ["b"]], [0, 1], "epochs"),
        ({"eta": 1e200}, [["a"], ["b"]], [0, 1], "Lower eta"),
    ],
)
def test_bad_input_names_its_cause(settings, texts, y, words):
    with pytest.raises(ValueError, match=words):
        TransformerClassifier(**settings).fit(texts, y)


@pytest.mark.parametrize("names", [("no", "yes"), (False, True), (3, 70), (-1, 1)], ids=str)
def test_labels_come_back_as_given(names):
    model = TransformerClassifier(epochs=30, random_state=0).fit([["a"], ["b"]], list(names))
    predicted = model.predict([["a"], ["b"]]).tolist()
    assert predicted == list(names) and type(predicted[0]) is type(names[0])


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        TransformerClassifier().predict([["a"]])
