import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lecturekit import datasets
from lecturekit.models import Perceptron

XOR = datasets.xor()


def path(model, X, y):
    return [step.w.tolist() for step in model.steps(X, y)]


def test_updates_worked_on_paper():
    X, y = [[2, 1], [-1, 3]], [1, -1]
    start = {"eta": 0.5, "init": [1, -3, 1]}
    assert path(Perceptron(**start), X, y)[:3] == [[1, -3, 1], [1.5, -2, 1.5], [2, -1, 2]]
    assert path(Perceptron(mode="batch", **start), X, y)[1] == [1, -1.5, 0]


def test_a_score_of_zero_predicts_the_first_class():
    assert Perceptron(max_updates=0).fit([[1], [2]], ["a", "b"]).predict([[5]]) == ["a"]


@pytest.mark.parametrize(
    ("settings", "rule", "updates", "words"),
    [
        ({"max_updates": 50}, "max_updates", 50, "limit of 50"),
        ({"max_mistakes": 1}, "max_mistakes", 2, "few enough"),
        ({"patience": 5}, "patience", 7, "no improvement in 5"),
    ],
)
def test_xor_stops_by_its_rule_and_says_which(settings, rule, updates, words):
    model = Perceptron(init=[0.5, 1.5, -0.5], **settings).fit(*XOR)
    assert (model.ending_.rule, model.n_updates_) == (rule, updates)
    assert words in model.ending_.message


@given(st.integers(0, 1000), st.sampled_from(["online", "batch"]), st.booleans())
def test_separable_data_is_separated_within_novikoffs_bound(seed, mode, shuffle):
    rng = np.random.default_rng(seed)
    X, normal = rng.normal(size=(60, 3)), rng.normal(size=3)
    margins = X @ normal / np.linalg.norm(normal)
    X, y = X[abs(margins) > 0.3], margins[abs(margins) > 0.3] > 0
    model = Perceptron(mode=mode, shuffle=shuffle, random_state=seed).fit(X, y)
    assert model.score(X, y) == 1
    assert mode == "batch" or model.n_updates_ <= (1 + (X**2).sum(axis=1).max()) / 0.3**2
