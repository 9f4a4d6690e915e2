"""The checker, met as a struggling student meets it."""

import numpy as np
import pytest

from lecturekit import PointSet
from lecturekit.exercises import exercise, loop_exercise, perceptron, project_2, task
from lecturekit.exercises._checker import running
from lecturekit.models import Perceptron
from lecturekit.views.perceptron import perceptron_quiz


def first_mistake(X, y, w):
    return next((i for i in range(len(y)) if (X[i] @ w > 0) != (y[i] == 1)), None)


def forgets_eta(X, y, w, eta):
    while (i := first_mistake(X, y, w)) is not None:
        w += y[i] * X[i]
        yield w


@pytest.fixture(autouse=True)
def short_budget(monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 0.5)


def only_pass(X, w):
    pass


def not_implemented(X, w):
    raise NotImplementedError


@pytest.mark.parametrize("stub", [only_pass, not_implemented, lambda X, w: ...])
def test_an_empty_function_is_not_attempted(stub):
    assert perceptron.predict.check(stub).outcome == "not attempted"


def prints(X, w):
    print(np.where(X @ w > 0, 1, -1))


def misspells(X, w):
    scores = X @ w  # noqa: F841
    return np.where(score > 0, 1, -1)  # noqa: F821


def returns_in_the_loop(X, w):
    for x in X:
        return 1 if x @ w > 0 else -1


def spins(X, w):
    while True:
        try:  # noqa: SIM105
            w = w + 0
        except Exception:
            pass


def interrupted(X, w):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (prints, "`return` missing"),
        (misspells, "return np.where(score > 0, 1, -1)"),
        (returns_in_the_loop, "a single number (an int), but an array of shape (2,)"),
        (spins, "run for ever"),
        (interrupted, "was stopped"),
        (lambda X, w: np.where(X @ w > 0, -1, 1), "sign is flipped"),
        (lambda X, w: w @ X, "Print each `.shape`"),
        (lambda X, w: "yes", "a string, but an array"),
        (lambda X: X, "def predict(X, w):"),
        (np.array([1, -1]), "uncalled"),
    ],
)
def test_a_wrong_answer_gets_help_and_none_of_our_internals(answer, words):
    feedback = perceptron.predict.check(answer)
    assert feedback.outcome == "not yet"
    assert words in repr(feedback)
    assert "lecturekit" not in repr(feedback)


def test_not_yet_shows_the_input_the_result_and_the_expectation():
    assert perceptron.predict.check(lambda X, w: [1, 1]).evidence == {
        "Input": "X = [[1.0, 2.0, 0.0], [1.0, 0.0, 3.0]]\nw = [0.5, 1.0, -1.0]",
        "You returned": "[1, 1]",
        "Expected": "[1, -1]",
    }


def in_place_from_the_start(X, y, w, eta):
    yield w
    while (i := first_mistake(X, y, w)) is not None:
        w += eta * y[i] * X[i]
        yield w


def plain_lists(X, y, w, eta):
    history = []
    while (i := first_mistake(X, y, w)) is not None:
        w = [a + eta * y[i] * b for a, b in zip(w, X[i])]
        history.append(w)
    return history


@pytest.mark.parametrize("loop", [in_place_from_the_start, plain_lists])
def test_any_correct_loop_passes(loop):
    feedback = perceptron.train.check(loop)
    assert feedback.outcome == "right"
    assert len(feedback.player.scene) > 3


def never_ends(X, y, w, eta):
    while True:
        if (i := first_mistake(X, y, w)) is not None:
            w = w + eta * y[i] * X[i]
        yield w


def yields_last(X, y, w, eta):
    yield plain_lists(X, y, w, eta)[-1]


def one_step(X, y, w, eta):
    yield plain_lists(X, y, w, eta)[0]


def explodes(X, y, w, eta):
    while True:
        w = w * 1e200
        yield w


@pytest.mark.parametrize(
    ("loop", "words"),
    [
        (never_ends, "cut off"),
        (yields_last, "Indent"),
        (one_step, "stops too early"),
        (explodes, "part at step 1"),
        (lambda X, y, w, eta: iter([(w, 0)]), "weights alone"),
        (lambda X, y, w, eta: spins(X, w), "run for ever"),
    ],
)
def test_a_faulty_loop_is_explained(loop, words):
    assert words in perceptron.train.check(loop).message


def late_slip(X, y, w, eta):
    for number, step in enumerate(plain_lists(X, y, w, eta), start=1):
        yield np.add(step, number >= 3)


def test_the_player_opens_where_the_runs_part_with_both_updates():
    assert perceptron.train.check(late_slip).player.frame == 3
    player = perceptron.train.check(forgets_eta).player
    yours, ours = player.scene.captions[player.frame].split("\n")
    assert yours.endswith("(1, −2, 1.5) + (1, 2, 1) = (2, 0, 2.5).")
    assert ours.endswith("(1, −2, 1.5) + 0.5 · (+1) · (1, 2, 1) = (1.5, −1, 2).")


def test_the_feedback_holds_the_slip_that_matched():
    for feedback in [
        perceptron.predict.check(lambda X, w: X @ w),
        perceptron.train.check(forgets_eta),
        project_2.sigmoid.check(lambda z: 1 / (1 + np.exp(z))),
        task(slips={"Too few.": lambda: 1})(count).check(1),
    ]:
        assert feedback.slip and feedback.message.startswith(feedback.slip)
    assert perceptron.predict.check(lambda X, w: [7, 7]).slip == ""
    assert perceptron.train.check(plain_lists).slip == ""


def count():
    return 2


def test_hints_and_slips_are_optional():
    double = exercise(cases=[(1,), (3,)])(lambda x: 2 * x)
    assert [double.check(f).outcome for f in (lambda x: x + x, abs)] == ["right", "not yet"]
    assert double.hint().data == "`.solution()` shows an answer."
    assert [task()(count).check(answer).outcome for answer in (2, 3)] == ["right", "not yet"]
    loop = loop_exercise(perceptron.train.cases)(perceptron.train.reference)
    assert "beside yours" in loop.check(forgets_eta).player.scene.captions[1]


def test_hints_come_one_at_a_time():
    first, second, third = (perceptron.update.hint().data for _ in range(3))
    assert ("Hint 2" in first, "Hint 2" in second, second == third) == (False, True, True)


def test_quiz_answers_come_from_the_run():
    data = PointSet([[2, 1], [-1, 3], [-2, -2]], [1, -1, -1])

    def answers(start):
        scene = perceptron_quiz(Perceptron(eta=0.5, init=start), data)
        return [question.answer for question in scene.questions[0]]

    assert answers([1, -3, 1]) == ["0, 1 and 2", "(1.5, −2, 1.5)"]
    assert answers([0, 1, 1]) == ["1", "(−0.5, 1.5, −0.5)"]
