"""What lesson 02b says."""

import numpy as np
import pytest
from pytest import approx

from lecturekit.models import AveragedPerceptron
from lecturekit.models.matrices import with_bias
from lecturekit.models.perceptron import perceptron_steps
from tests.lessons.numbers import number_in, numbers_at


def run_on_penguins(lesson, seed):
    """Return the latest and the mean lead of the second class, after each example."""
    steps = AveragedPerceptron(epochs=2, random_state=seed).steps(*map(lesson.names.get, "Xy"))
    leads = np.array([(step.latest[1] - step.latest[0], step.w[1] - step.w[0]) for step in steps])
    return leads[:, 0], leads[:, 1]


def test_the_latest_line_keeps_jumping_while_the_mean_settles(lesson):
    X, is_male = with_bias(lesson.names["X"]), (lesson.names["y"] == "male").to_numpy()
    for seed in range(6):
        runs = run_on_penguins(lesson, seed)
        latest, mean = (((w[len(X) :] @ X.T > 0) != is_male).sum(axis=1) for w in runs)
        assert np.ptp(mean) < np.ptp(latest) / 4 and mean.mean() < latest.mean()
        jumps = np.linalg.norm(np.diff(runs[0], axis=0), axis=1)
        early, late = (part[part > 0].mean() for part in np.split(jumps, 2))
        assert late == approx(early, rel=0.2)
        if seed == 0:
            ranges = f"{latest.min()} to {latest.max()}", f"{mean.min()} to {mean.max()}"
            lesson.says("jumps-notice", *ranges)


def test_the_mean_depends_less_on_the_order(lesson):
    ends = np.array([[w[-1] for w in run_on_penguins(lesson, seed)] for seed in range(6)])
    directions = ends / np.linalg.norm(ends, axis=2, keepdims=True)
    latest, mean = directions.std(axis=0).sum(axis=1)
    assert mean < latest / 2


def test_with_seed_3_the_latest_line_ends_ahead_of_the_mean(lesson):
    X, is_male = with_bias(lesson.names["X"]), (lesson.names["y"] == "male").to_numpy()
    latest, mean = (np.sum((X @ w[-1] > 0) != is_male) for w in run_on_penguins(lesson, 3))
    assert latest < mean


def test_on_reviews_the_mean_leads_with_other_seeds_too(lesson):
    captions = lesson.players["words"].scene.captions
    latest = np.array([number_in(text, "accuracy of #") for text in captions])
    mean = np.array([number_in(text, "their mean #") for text in captions])
    assert np.mean(mean > latest) > 0.9
    assert np.abs(np.diff(mean)).mean() < np.abs(np.diff(latest)).mean() / 2
    lesson.says("words-notice", f"ends at {mean[-1]:.3f}", f"weights at {latest[-1]:.3f}")
    logistic = number_in(lesson.printed["logistic"], "accuracy #")
    assert (mean[-1] - latest[-1]) / (logistic - latest[-1]) == approx(0.5, abs=0.1)
    names = lesson.names
    held_out, is_positive = with_bias(names["X_test"]), names["y_test"] == "positive"
    for seed in (2, 3, 4):
        model = AveragedPerceptron(epochs=2, random_state=seed)
        *_, last = model.steps(names["X_train"], names["y_train"])
        one, other = (
            np.mean((held_out @ W.T).argmax(axis=1) == is_positive) for W in (last.latest, last.w)
        )
        assert one < other < logistic
        assert (other - one) / (logistic - one) == approx(0.5, abs=0.2)


def test_the_examples_on_paper_are_the_exercises_first_cases(lesson):
    exercises = lesson.names["exercises"]
    solutions = {"np": np}
    for one in (exercises.mean_weights, exercises.update_rows):
        exec(one.solution().data.strip("`").removeprefix("python"), solutions)
    X = np.array([[1, 2], [1, 3], [1, -1], [1, 1]])
    assert solutions["mean_weights"](X, [1, 1, -1, -1]).tolist() == [0.75, 1.75]
    W = solutions["update_rows"](np.array([[0, 2], [1, 0], [0, 1]]), X[0], 1)
    assert W.tolist() == [[-1, 0], [2, 2], [0, 1]] and (W @ X[0]).tolist() == [-1, 6, 2]


def test_half_the_margin_takes_nearly_four_times_the_updates(lesson):
    updates = np.array(numbers_at(lesson.printed["bound"], "# updates"))
    assert updates[1:] / updates[:-1] == approx(3.6, abs=0.4)
    bounds = np.floor(1 / np.array([0.4, 0.2, 0.1, 0.05]) ** 2 + 1e-9)
    assert bounds.tolist() == [6, 25, 100, 400] and (updates <= bounds).all()


@pytest.mark.parametrize("seed", range(1, 5))
def test_other_points_take_nearly_four_times_the_updates_too(lesson, seed):
    lines = []
    names = dict(lesson.names, print=lines.append)
    exec(lesson.texts["bound"].replace("default_rng(0)", f"default_rng({seed})"), names)
    updates = numbers_at("\n".join(lines), "# updates")
    assert 3.3 < (updates[-1] / updates[0]) ** (1 / 3) < 4


@pytest.mark.parametrize(("examples", "features"), [(20, 3), (2000, 10), (200, 500)])
def test_the_bound_holds_whatever_the_size_and_the_scale(examples, features):
    rng = np.random.default_rng(examples)
    others, y = rng.normal(size=(examples, features)), rng.choice([-1, 1], examples)
    others *= np.sqrt(1 - 0.2**2) / np.linalg.norm(others, axis=1, keepdims=True)
    X, start = np.column_stack([0.2 * y, others]), np.zeros(features + 1)
    plain, scaled = (
        len(list(perceptron_steps(scale * X, y, start, 1, lambda rows: rows[:1]))) - 1
        for scale in (1, 10)
    )
    assert plain == scaled <= 25


GIVEN = {"question-2": [90], "question-3": [20]}


def skips_the_sum(X, y):
    w = np.zeros(X.shape[1])
    for x, label in zip(X, y):
        w = w + label * x * ((w @ x > 0) != (label > 0))
    return w


WRONG = {
    "mean_weights": [
        (skips_the_sum, "latest weights"),
        (lambda X, y: np.mean(y[:, None] * X, axis=0), ""),
    ],
    "update_rows": [
        (lambda W, x, y: W + np.outer(np.eye(len(W))[y], x), "must also lose"),
        (lambda W, x, y: W - np.outer(np.eye(len(W))[(W @ x).argmax()], x), "must also gain"),
    ],
}
