"""What comes out of a student's process, and that it gets the verdict that a lesson would give."""

import json
import random
import sys
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction
from unittest.mock import ANY

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from lecturekit.exercises import exercise, naive_bayes, perceptron, project_2, project_3, project_4
from lecturekit.exercises._checker.comparing import same
from lecturekit.exercises.judging import remote
from lecturekit.exercises.judging.plain import Opaque, decoded, encoded
from lecturekit.exercises.judging.verdicts import Judge
from lecturekit.exercises.judging.verdicts import Test as Asked

LEAVES = [None, True, -3, 2**70, 0.1, float("inf"), 1j, "é", Fraction(1, 3), Decimal("0.1"), ...]


def reported(value):
    return decoded(json.loads(json.dumps(encoded(value))))


def nested(rng, depth=3):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(LEAVES)
    items = [nested(rng, depth - 1) for _ in range(rng.randrange(4))]
    keys = rng.sample(LEAVES, len(items))
    return rng.choice([items, tuple(items), set(keys), dict(zip(keys, items))])


def test_pythons_own_values_arrive_equal():
    rng = random.Random(0)
    for value in (nested(rng) for _ in range(500)):
        assert reported(value) == value and type(reported(value)) is type(value)


@pytest.mark.parametrize("kind", [bool, "i1", ">u4", "f4", float, complex, "U3", object])
@pytest.mark.parametrize("shape", [(), (0,), (0, 4), (3,), (2, 3)])
def test_an_array_keeps_its_shape_and_type(kind, shape):
    array = np.arange(np.prod(shape, dtype=int)).reshape(shape).astype(kind).T
    np.testing.assert_array_equal(reported(array), array, strict=True)


def test_other_containers_compare_as_they_did():
    table = pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}, index=[7, 5])
    pd.testing.assert_frame_equal(reported(table), table)
    pd.testing.assert_series_equal(reported(table["a"]), table["a"], check_names=False)
    for value in [Counter("aab"), deque([1]), range(3), sparse.eye(2), pd.Index([1]), np.int8(3)]:
        assert same(reported(value), value) and type(reported(value)) is not np.ndarray


def test_what_is_no_plain_data_equals_nothing():
    loop = []
    loop.append(loop)
    for value in [ANY, pd.NA, len, loop, range(10**12), np.broadcast_to(1.0, (10**6, 10**6))]:
        assert isinstance(reported(value), Opaque)
        assert not any(same(reported(value), other) for other in [0, "", [], None])


@pytest.mark.parametrize(
    "data",
    [
        {"a": 1},
        ["module", "os"],
        ["array", [1], "O", "AAAAAAAAAAA="],
        ["array", [10**12, 0], "<f8", ""],
        ["array", [2], "<f8", "AAAAAAAAAAA="],
    ],
)
def test_anything_else_is_refused(data):
    with pytest.raises(ValueError):
        decoded(data)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    with remote.connected([], folder, folder / "key", {}) as connection:
        yield connection


def verdicts(kernel, asked, code):
    """Return the verdict on some code in the student's process, and that of a lesson's check."""
    code = f"import numpy as np\nfrom lecturekit.models.autodiff import Node\n{code}"
    assert kernel.run_cell(code, 600)[0] == []
    judge = Judge(kernel, {"test": Asked(asked, asked.name)})
    judge.keep("test")
    names = {}
    exec(code, names)
    return judge.verdicts()["test"], asked.check(names[asked.name])


def with_earlier(step, old="", new=""):
    assert old in step.code
    return "\n".join([*(one.code for one in step.earlier.values()), step.code.replace(old, new)])


FITS_ON_ALL = 'from sklearn.base import clone\n    clone(model).fit(train["text"], train["label"])'
WRONG = {
    "slip": (naive_bayes.posterior, "def posterior(a, b): return a * b", "joint"),
    "error": (naive_bayes.posterior, "def posterior(a, b): return a @ [1]", "do not fit"),
    "no name": (naive_bayes.posterior, "def posterior(a, b): return c", "Check the spelling"),
    "set": (naive_bayes.posterior, "def posterior(a, b): return set(a)", "a set"),
    "endless yield": (perceptron.train, "def train(X, y, w, eta):\n while 1: yield w", "cut off"),
    "changed input": (
        project_2.sigmoid,
        "def sigmoid(z):\n p = 1 / (1 + np.exp(-z))\n z *= 0\n return p",
        "changed its input",
    ),
    "function as input": (
        project_4.nudged_slopes,
        with_earlier(project_4.nudged_slopes, "(2 * h)", "h"),
        "2 h apart",
    ),
    "plot": (project_2.plot_losses, with_earlier(project_2.plot_losses, "ax.legend()"), "legend"),
    "rule": (project_4.multiply, with_earlier(project_4.multiply, "g * a.data", "g"), "along `b`"),
    "graph": (project_4.backward, with_earlier(project_4.backward, "+=", "="), "should be"),
    "method": (
        project_3.score_folds,
        with_earlier(project_3.score_folds, "return", f"{FITS_ON_ALL}\n    return"),
        "learned from all the rows",
    ),
    "models": (
        project_3.make_candidates,
        with_earlier(project_3.make_candidates, "TfidfVectorizer(), "),
        "cannot learn",
    ),
}


@pytest.mark.subprocess
@pytest.mark.parametrize(("asked", "code", "words"), WRONG.values(), ids=WRONG)
def test_a_wrong_answer_is_told_the_same_as_in_a_lesson(kernel, asked, code, words):
    outside, inside = verdicts(kernel, asked, code)
    assert outside[:3] == (inside.outcome, inside.message, inside.slip)
    assert outside.outcome == "not yet" and words in outside.message


@pytest.mark.subprocess
def test_the_students_process_loads_no_solution(kernel):
    @exercise(cases=[(lambda x: x + 1, 2), (np.sqrt, 16)])
    def twice(f, x):
        return f(f(x))

    assert verdicts(kernel, twice, "def twice(f, x): return f(f(x))")[0].is_right
    cell = "from lecturekit.exercises import tree\ntree.gini.check(1)\ntree.gini.reference"
    (_, note), (_, error, _) = kernel.run_cell(cell, 600)[0]
    assert "left out" in note and error == "AttributeError"


@pytest.mark.subprocess
@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("print('[' * 10**6)", "broke the connection"),
        ("print('1' * 2**25)", "over 16 MB"),
        ('print(\'["call", 0, 5, ["tuple"], ["dict"]]\')', "broke the connection"),
        ("import time; time.sleep(600)", "could not be stopped"),
    ],
)
def test_a_process_that_does_not_reply_is_given_up(tmp_path, monkeypatch, program, words):
    monkeypatch.setattr(remote, "COMMAND", [sys.executable, "-c", program])
    if "sleep" in program:
        monkeypatch.setattr(remote, "SPARE_SECONDS", 0.1)
    with (
        remote.connected([], tmp_path, tmp_path, {}) as kernel,
        pytest.raises(remote.Lost, match=words),
    ):
        kernel.request("cell")
