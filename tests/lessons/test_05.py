"""What lesson 05 says."""

import re

import numpy as np
import pytest
from scipy.special import expit

from lecturekit.exercises import descent as exercises
from tests.lessons.running import scene_with

LOWEST = 0.277


def losses(caption):
    return [float(value) for value in re.findall(r"The loss [a-z ]+ ([\d.]+)\.", caption)]


def test_batch_descent_slows_down_where_the_gradient_is_small(lesson):
    scene = scene_with(lesson.players["batch"], epochs=100)
    assert [losses(scene.captions[i])[0] for i in (0, 20, 100)] == [1.703, 0.355, 0.283]
    assert "gradient (0.35, −0.43)" in scene.panels[1].probe(0, 3, -1)
    assert "gradient (−0.02, 0.01)" in scene.panels[1].probe(0, 1, 4)


@pytest.mark.parametrize(
    ("cell", "settings", "expected"),
    [
        ("race", {}, [1.006, 0.297, 0.278]),
        ("race", {"eta": 2}, [0.34, 0.278, 0.298]),
        ("rates", {"solver": "batch"}, [1.552, 0.31]),
        ("scale", {"epochs": 500}, [0.484, LOWEST]),
    ],
)
def test_the_last_losses_in_the_answers(lesson, cell, settings, expected):
    assert losses(scene_with(lesson.players[cell], **settings).captions[-1]) == expected


def test_stochastic_is_nearly_down_before_batch_moves(lesson):
    captions = lesson.players["race"].scene.captions
    assert captions[19].startswith("95 examples seen")
    batch, mini, stochastic = losses(captions[19])
    assert batch == losses(captions[0])[0] > mini > stochastic
    assert stochastic < LOWEST + 0.02
    assert re.findall(r"Update (\d+)", captions[20]) == ["1", "10", "100"]


@pytest.mark.parametrize(("size", "twin"), [(100, 0), (1, 2)])
def test_mini_batch_has_the_others_as_special_cases(lesson, size, twin):
    for caption in scene_with(lesson.players["race"], batch_size=size).captions:
        assert losses(caption)[1] == losses(caption)[twin]


def test_a_large_rate_helps_batch_and_hurts_stochastic(lesson):
    small, large = losses(lesson.players["rates"].scene.captions[-1])
    assert small < LOWEST + 0.01 < large
    small, large = losses(scene_with(lesson.players["rates"], solver="batch").captions[-1])
    assert large < small


def test_a_rate_of_30_overshoots_on_the_frame_that_the_prompt_names(lesson):
    names = dict(lesson.names)
    exec(lesson.texts["rates"].replace("[0.1, 3]", "[0.1, 30]").split("explore")[0], names)
    captions = names["rates"]("batch").captions
    lesson.says("rates-notice-try-2", "choose batch again", "step forward once")
    assert [losses(captions[frame])[1] for frame in (0, 1)] == [1.703, 2.195]


def test_the_raw_run_stalls_and_the_scaled_one_ignores_the_unit(lesson):
    player = lesson.players["scale"]
    raw, scaled = losses(player.scene.captions[-1])
    assert raw > 0.55 and scaled == pytest.approx(LOWEST, abs=0.002)
    centimeters = scene_with(player, unit="centimeters").captions[-1]
    assert losses(centimeters)[1] == scaled
    rates = re.findall(r"− ([\d.]+) ·", player.scene.captions[-1] + centimeters)
    assert rates == ["1.043", "2", "0.000141", "2"]


def test_newton_ends_lowest(lesson):
    for eta in [0.5, 2]:
        *others, newton = losses(scene_with(lesson.players["newton"], eta=eta).captions[-1])
        assert newton == LOWEST < min(others)


def test_the_solvers_agree(lesson):
    assert lesson.printed["sklearn"].count("w = (1.141, 3.827)") == 5
    loop, default, *_ = map(int, re.findall(r"after (\d+)", lesson.printed["sklearn"]))
    assert loop > 10 * default


def test_on_spam_one_epoch_of_mini_batches_beats_ten_of_batch(lesson):
    batch, mini, best = (np.array(line.get_ydata()) for line in lesson.names["ax"].lines)
    after_one = mini[len(mini) // 10 :]
    assert (round(batch[-1], 2), round(after_one[0], 2)) == (0.57, 0.53)
    assert best[0] < after_one.min() and after_one.max() < best[0] + 0.03


def test_the_spam_filter_is_fooled_by_replies_and_capitals(lesson):
    assert "accuracy 0.75" in lesson.printed["spam-errors"]
    assert round((lesson.names["y_test"] == "ham").mean(), 2) == 0.65
    errors = lesson.values["spam-errors"]
    spam, ham = (errors["text"][errors["true"] == label] for label in ("spam", "ham"))
    assert spam.str.startswith("Re:").tolist() == [True] * 3
    assert ham.str.isupper().tolist() == [True]


def test_the_comparison_names_the_rows_of_each_batch():
    captions = exercises.train.check(exercises.train.reference).player.scene.captions
    rows = [re.search(r"on (rows? .*?), w", caption)[1] for caption in captions[1:5]]
    assert rows == ["rows 0, 1 and 2", "rows 3, 4 and 5", "row 6", "rows 0, 1 and 2"]


def run_of(lesson, solver, **settings):
    """Return the loss at the start and after each update."""
    X, y = lesson.names["data"].X, lesson.names["data"].codes
    W = np.array([step.w for step in lesson.names["model"](solver, **settings).steps(X, y)])
    z = W[:, :1] + W[:, 1:] * X.T
    return np.mean(np.logaddexp(0, z) - y * z, axis=1)


@pytest.mark.parametrize("seed", range(1, 5))
def test_the_races_go_the_same_way_under_other_shuffles(lesson, seed):
    small, usual, large, largest = (
        run_of(lesson, "stochastic", eta=eta, random_state=seed) for eta in (0.1, 0.5, 2, 3)
    )
    mini = run_of(lesson, "minibatch", batch_size=10, random_state=seed)
    assert usual[100] < LOWEST + 0.05 < mini[10] < run_of(lesson, "batch")[1]
    assert usual[-100:].mean() < large[-100:].mean()
    assert largest[:30].min() < small[:30].min() and small[-100:].max() < largest[-100:].mean()
    assert run_of(lesson, "newton")[-1] < min(usual[-1], large[-1], mini[-1])


def test_the_first_five_steps_have_nearly_one_direction(lesson):
    run = lesson.names["model"]("batch").steps(lesson.names["X"], lesson.names["y"])
    angles = np.angle(np.diff([complex(*step.w) for step in run]), deg=True)
    assert np.ptp(angles) < 15


def test_no_rate_gets_the_raw_run_down_the_ravine(lesson):
    X, y = np.c_[np.ones(100), lesson.names["height"] / 100], lesson.names["data"].codes
    for eta in [0.3, 1, 2, 3, 10, 30]:
        w = np.array([-5, 0])
        for _ in range(60):
            w = w - eta * (expit(X @ w) - y) @ X / 100
        assert lesson.names["logistic_loss"](w, X, y) > 0.45


def test_standardizing_makes_the_bowl_rounder(lesson):
    X, meters = lesson.names["X"].to_numpy(), lesson.names["height"].to_numpy() / 100
    p = lesson.names["solvers"]["our default, L-BFGS"].predict_proba(lesson.names["X"])[:, 1]
    raw, scaled = (
        np.linalg.cond(A.T * p * (1 - p) @ A) for A in (np.c_[np.ones(100), x] for x in (meters, X))
    )
    assert scaled < 10 and raw > 1000


def test_with_more_epochs_batch_descent_comes_to_rest_and_stochastic_does_not(lesson):
    stochastic = run_of(lesson, "stochastic", max_iter=20)
    batch = run_of(lesson, "batch", max_iter=2000)
    assert np.ptp(batch[-100:]) < 1e-4 and np.ptp(stochastic[-100:]) > 0.01


def test_no_rate_lets_our_loop_keep_up_with_lbfgs(lesson):
    default = lesson.names["solvers"]["our default, L-BFGS"]
    best = np.append(default.intercept_, default.coef_)
    for eta in [4, 8, 12, 16, 20, 30]:
        loop = lesson.names["model"]("batch", eta=eta, init="zeros", max_iter=2 * default.n_iter_)
        *_, end = loop.steps(lesson.names["X"], lesson.names["y"])
        assert np.abs(end.w - best).max() > 0.001


def test_on_spam_one_epoch_of_mini_batches_is_enough_under_other_shuffles(lesson):
    names = lesson.names
    for seed in range(1, 5):
        mini = names["model"](
            "minibatch", init="zeros", batch_size=32, max_iter=1, random_state=seed
        )
        *_, end = mini.steps(names["X_train"], names["y_train"])
        assert names["logistic_loss"](end.w, names["with_ones"], names["is_spam"]) < 0.55


def test_on_spam_batch_descent_catches_up_with_a_rate_of_its_own(lesson):
    names = lesson.names
    batch = names["model"]("batch", eta=4, init="zeros", max_iter=10)
    *_, end = batch.steps(names["X_train"], names["y_train"])
    assert names["logistic_loss"](end.w, names["with_ones"], names["is_spam"]) < 0.53


def test_the_bug_flattens_the_curve_and_the_mended_loop_gets_below_the_target(lesson):
    X, y = np.c_[np.ones(100), lesson.names["X"]], lesson.names["data"].codes
    assert expit(X @ lesson.names["run"][-1]) == pytest.approx(y.mean(), abs=0.05)
    assert "still there" in exercises.mended.check(lesson.names["learn"]).message
    names = dict(lesson.names)
    exec(lesson.texts["bug"].replace("= y[", "= y[order][").split("explore")[0], names)
    assert exercises.mended.check(names["learn"]).outcome == "right"
    assert names["logistic_loss"](names["run"][-1], X, y) < 0.3


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "batch-notice-try-1": [20],
    "rates-notice-try-2": [30],
    "task-intro": [500],
    "question-1": [1000, 50, 20],
    "question-3": [50_000],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    terms = np.array([(-0.5, -1), (0.5, -0.5), (0.5, 0.5), (-0.5, 0)])
    return [100 - 20, 100 * 50, terms.mean(axis=0), terms[:2].mean(axis=0)]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def drops_leftovers(X, y, w, eta, size, epochs):
    for _ in range(epochs):
        for batch in range(len(y) // size):
            rows = slice(batch * size, (batch + 1) * size)
            w = w - eta * X[rows].T @ (expit(X[rows] @ w) - y[rows]) / size
            yield w


def divides_by_size(X, y, w, eta, size, epochs):
    for _ in range(epochs):
        for i in range(0, len(y), size):
            pairs = zip(X[i : i + size], y[i : i + size])
            w = w - eta * sum((expit(x @ w) - label) * x for x, label in pairs) / size
            yield w


def ignores_the_batch(X, y, w, eta, size, epochs):
    for _ in range(epochs):
        for _first in range(0, len(y), size):
            w = w - eta * X.T @ (expit(X @ w) - y) / len(y)
            yield w


def last(X, y, w, eta, size):
    for i in range(0, len(y), size):
        w = w - eta * (X.T * (expit(X @ w) - y))[:, i : i + size].mean(axis=1)
    return w


def with_orders(orders):
    def learn(X, y):
        rng, w = np.random.default_rng(0), np.array([3, -1])
        for _ in range(5):
            of_X, of_y = orders(rng.permutation(len(y)))
            *_, w = run = list(exercises.train.reference(X[of_X], y[of_y], w, 0.5, 10, 1))
            yield from run

    return learn


WRONG = {
    "mended": [
        (with_orders(lambda order: (order, np.sort(order))), "still there"),
        (with_orders(lambda order: (np.sort(order), np.sort(order))), "nothing is shuffled"),
    ],
    "shuffled_epoch": [
        (lambda X, y, w, eta, size, order: last(X, y, w, eta, size), "as they stand"),
        (lambda X, y, w, eta, size, order: last(X[order], y, w, eta, size), "lost their labels"),
    ],
    "count_updates": [
        (lambda m, size, epochs: epochs * int(m / size), "dropped"),
        (lambda m, size, epochs: epochs * m / size, "fraction"),
    ],
    "train": [
        (drops_leftovers, "leftover rows"),
        (divides_by_size, "its own length"),
        (ignores_the_batch, "all the examples"),
    ],
}
