"""What lesson 03 says."""

import numpy as np
import pytest
from scipy.stats import linregress
from sklearn.linear_model import QuantileRegressor

from lecturekit.exercises import regression as exercises
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("03")


def test_the_example_on_paper(lesson):
    assert "gradient [-4. -6.]  new loss 2.04" in lesson.printed["source"]
    X, y = lesson.names["X_paper"], lesson.names["y_paper"]
    best = exercises.best_line.reference(X[:, 1], y)
    assert best == pytest.approx([0.5, 2.5])
    assert [np.mean((y - X @ w) ** 2) for w in ([0, 1], best)] == pytest.approx([6, 0.5])


def test_three_methods_find_the_same_line(lesson):
    assert lesson.printed["sklearn"].count("w0 = 84.36, w1 = 13.62") == 3
    assert " 408.066." in scene_with(lesson.players["fit"], eta=0.5).captions[-1]


def test_a_bad_line_can_have_no_mean_residual(lesson):
    (caption,) = lesson.names["line_scene"]((70, 48), lesson.names["data"]).captions
    x, y = lesson.names["data"].X[:, 0], lesson.names["data"].y
    residuals = y - 70 - 48 * x
    assert abs(residuals.mean()) < 0.5 and np.mean(residuals**2) > 3 * 408
    assert f"error {np.mean(residuals**2):.1f}." in caption


def test_only_the_walk_with_two_valleys_depends_on_its_start(lesson):
    def ends(**settings):
        panels = scene_with(lesson.players["slope"], **settings).panels
        return [panel.marks[-1].xy[-1][0] for panel in panels]

    lowest, _hill, local = np.sort(np.roots([0.5, 0, -1.5, 0.5]))
    assert ends() == pytest.approx([2.5 * 0.8**15, local], abs=0.02)
    assert ends(start=-1) == pytest.approx([-(0.8**15), lowest], abs=0.02)
    assert ends(eta=0.5)[0] == pytest.approx(0, abs=1e-6)
    assert ends(eta=1)[0] == pytest.approx(-2.5)
    assert "left the picture" in scene_with(lesson.players["slope"], eta=1.1).captions[-1]


def test_the_bold_run_diverges_says_so_and_still_plays(lesson):
    player = lesson.players["rates"]
    careful, bold = player.scene.captions[-1].split("\n")
    assert "Update 30" in careful and "diverged" not in careful
    assert "diverged" in bold and "diverged" not in player.scene.captions[5]
    assert "diverged" in scene_with(player, eta=0.75).captions[-1]
    assert "diverged" not in scene_with(player, eta=0.7).captions[-1]
    assert "Converged" in scene_with(player, eta=0.5).captions[-1]
    assert "Update 26:" in scene_with(player, eta=0.5).captions[-1]
    assert "Converged" not in scene_with(player, eta=0.7).captions[-1]


def test_the_bold_line_jumps_from_side_to_side(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    steps = list(lesson.names["descent"](0.8).steps(X, y))[1:]
    misses = np.array([step.w @ (1, X.to_numpy().mean()) - y.mean() for step in steps])
    assert (misses[1:] / misses[:-1] < -1).all()


def test_the_answers_about_rings_gradients_and_one_heavy_man(lesson):
    x, y = lesson.names["data"].X[:, 0], lesson.names["data"].y.copy()
    for bias, miss in [(64, 20), (105, -20)]:
        residuals = y - bias - 14 * x
        assert residuals.mean() == pytest.approx(miss, abs=1)
        assert 800 < np.mean(residuals**2) < 850
    probe = lesson.players["fit"].scene.panels[1].probe
    assert "(101.32, 95.37)" in probe(0, 120, 50) and "(1.59, 1.22)" in probe(0, 85, 14)
    y[x.argmax()] = lesson.players["fit"].scene.panels[0].y.high
    assert 195 < y[x.argmax()] < 200
    assert np.polyfit(x, y, 1)[0] == pytest.approx(17, abs=0.2)


def test_one_heavy_man_needs_the_lever_and_the_square_to_keep_tilting_the_line(lesson):
    X, y = lesson.names["data"].X, lesson.names["data"].y

    def rise(model, man):
        lighter, heavier = (np.where(np.arange(100) == man, kg, y) for kg in (140, 200))
        return model.fit(X, heavier).coef_[0] - model.fit(X, lighter).coef_[0]

    squared, unsquared = lesson.names["LinearRegression"](), QuantileRegressor(alpha=0)
    assert rise(squared, X.argmax()) > 1
    assert rise(unsquared, X.argmax()) == pytest.approx(0, abs=1e-6)
    assert rise(squared, np.abs(X - X.mean()).argmin()) == pytest.approx(0, abs=0.05)


def test_the_guess_misses_other_men_by_about_as_much(lesson):
    people = lesson.names["people"]
    others = people[people["sex"] == "male"][100:]
    best = lesson.names["best"]
    misses = others["weight_kg"] - best.intercept_ - best.coef_ * (others["height_cm"] - 170) / 10
    assert np.sqrt(np.mean(misses**2)) == pytest.approx(20, abs=2)


def test_each_bold_step_is_longer_than_the_last(lesson):
    run = lesson.names["descent"](0.8).steps(lesson.names["X"], lesson.names["y"])
    lengths = np.linalg.norm(np.diff([step.w for step in run], axis=0), axis=1)
    assert (np.diff(lengths[1:]) > 0).all()


def test_the_bug_gives_both_weights_one_step_and_the_mended_loop_finds_the_best_line(lesson):
    X, y = lesson.names["data"].X, lesson.names["data"].y
    run = np.array(list(lesson.names["learn"](X, y)))
    assert run[:, 0] - 90 == pytest.approx(run[:, 1] + 25)
    assert run[-1] == pytest.approx(run[-2]) and (run[:, 1] < 0).all()
    assert "still there" in exercises.mended.check(lesson.names["learn"]).message
    names = {"np": np}
    exec(lesson.texts["bug"].replace("* X)", "* X, axis=0)").split("animate")[0], names)
    assert exercises.mended.check(names["learn"]).outcome == "right"
    *_, w = names["learn"](X, y)
    assert round(np.mean((w[0] + X @ w[1:] - y) ** 2)) == 408


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "title": [180],
    "hand-heading": [170],
    "slope-notes": [0.001],
    "fit-notice-try-2": [200],
    "answer": [180],
    "question-2": [900, 1400, 2300, 3900],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    steep = lesson.names["line_scene"]((70, 48), lesson.names["data"]).captions[-1]
    step, losses = np.array([0, 1]) - 0.1 * np.array([-4, -6]), np.array([1, 1, 4]) ** 2
    return [10**5, 84.36 + 13.62, *losses, sum(losses), 3.001**2, *step, steep]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def forgets_the_two(X, y, w, eta, epochs):
    for _ in range(epochs):
        w = w - eta * X.T.dot(X.dot(w) - y) / len(X)
        yield w


def uses_the_residual(X, y, w, eta, epochs):
    for _ in range(epochs):
        w -= eta * np.mean([2 * (yi - xi @ w) * xi for xi, yi in zip(X, y)], axis=0)
        yield w


def keeps_nudging(X, y, w, h):
    before = np.mean((X @ w - y) ** 2)
    slopes = []
    for j in range(len(w)):
        w[j] += h
        slopes.append((np.mean((X @ w - y) ** 2) - before) / h)
    return slopes


def with_gradient(gradient):
    def learn(X, y):
        X, w = np.c_[np.ones(len(X)), X], np.array([90, -25])
        for _ in range(30):
            w = w - 0.15 * gradient(2 * (X @ w - y) @ X, len(y))
            yield w

    return learn


WRONG = {
    "mended": [
        (with_gradient(lambda sums, m: sums.mean() / m), "still there"),
        (with_gradient(lambda sums, m: sums), "the sum"),
    ],
    "nudged_gradient": [
        (keeps_nudging, "earlier nudges"),
        (lambda X, y, w, h: 2 * X.T @ (X @ w - y) / len(y), "exact gradient"),
    ],
    "best_line": [
        (lambda x, y: linregress(x, y)[:2], "swapped"),
        (lambda x, y: [np.mean(y), linregress(x, y).slope], "The slope is right"),
    ],
    "train": [(forgets_the_two, "factor 2"), (uses_the_residual, "sign is flipped")],
}

EQUIVALENT = {
    "best_line": dict.fromkeys(
        [
            "dx, dy = (x - x.mean(), y + y.mean())",
            "dx, dy = (x - x.mean(), y)",
            "dx, dy = (x - x.mean(), y - y.max())",
            "dx, dy = (x - x.mean(), y - y.sum())",
            "dx, dy = (x - x.mean(), y - x.mean())",
        ],
        "dx sums to 0, so a shift of y drops out of dx @ dy.",
    )
}
