import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
import scipy.special
from scipy.special import expit

from lecturekit.exercises.project_2 import _project
from tests.lessons import projects
from tests.lessons.driving import drive
from tests.lessons.running import exercises_checked_in, path_of

NUMBER = "project_2"


@pytest.fixture(scope="module")
def solved():
    yield projects.run_project(NUMBER)
    plt.close("all")


def test_untouched_it_waits(lesson):
    projects.assert_all_waiting(lesson, NUMBER)
    assert "Swedish" in lesson.players["goal"].scene.captions[-1]


def test_what_the_prose_notices(solved):
    n, printed = solved.names, solved.printed
    right, buggy = map(float, re.findall(r"difference (\S+)", printed["numeric"]))
    assert right < 1e-9 and 1e-3 <= buggy <= 1e-2
    for cell in ["penalty-check", "identifier"]:
        assert float(re.search(r"difference (\S+)", printed[cell])[1]) < 1e-9
    assert n["seen"][5]["easy"] > 3 * abs(n["seen"][5]["flimsy"])
    training, validation = (line.get_ydata() for line in n["curves"].lines)
    assert round(validation.argmin(), -1) == 80 and validation[-1] > validation.min() + 0.03
    assert training.argmin() == 400
    for words in ["batteries", "features", "Not bad", "uses a lot of ink", "little more memory"]:
        assert words in printed["strongest"]
    assert "137 of 147" in printed["identifier"]
    nordic = "(?:Danish|Norwegian|Swedish)"
    assert len(re.findall(f"{nordic}, called {nordic}", printed["identifier"])) == 9
    assert "Dutch" in solved.players["identifier"].scene.captions[-1]


def test_common_words_move_first_even_without_batches(solved):
    n = solved.names
    settings = {"eta": 1, "size": 3000, "epochs": 5}
    w = n["descend"](n["gradient"], n["zeros"], n["X_train"], n["y_train"], settings)[-1]
    easy, flimsy = (w[1 + n["all_words"].index(word)] for word in ["easy", "flimsy"])
    assert easy > 3 * abs(flimsy)


def test_two_neutral_words_come_mostly_in_one_class(solved):
    n = solved.names
    columns = [1 + n["all_words"].index(word) for word in ["batteries", "features"]]
    present = n["X_train"][:, columns].toarray()
    batteries, features = n["y_train"] @ present / present.sum(axis=0)
    assert batteries < 0.4 and features > 0.6


def test_a_slightly_wrong_gradient_still_lowers_the_loss(solved):
    n, settings = solved.names, {"eta": 1, "size": 50, "epochs": 5}

    def wrong(w, X, y):
        return n["gradient"](w, X, y) * len(y) / (len(y) - 1)

    history = n["descend"](wrong, n["zeros"], *n["few"], settings)
    assert (np.diff([n["mean_loss"](w, *n["few"]) for w in history]) < 0).all()


def test_the_weights_are_scikit_learns(solved):
    n = solved.names
    assert n["best"] == 0.3 and len(n["mine"]) == 1657
    assert np.abs(n["mine"] - n["theirs"]).max() < 0.01 < 3 < np.abs(n["mine"]).max()
    assert solved.printed["agree"].count("test accuracy 0.932") == 2


def test_the_examples_on_paper(solved):
    n, X, y, w = solved.names, np.array([[1, 1, 0], [1, 0, 1]]), np.array([1, 0]), np.r_[0, 2, 1.0]
    W, classes = np.array([[0, 1, 0], [0, 0, 1], [0, 0, 0]]), np.array([0, 2])
    twice = {"eta": 1, "size": 2, "epochs": 2}
    for got, stated in [
        (n["mean_loss"](w, X, y), 0.720),
        (n["gradient"](w, X, y), [0.306, -0.060, 0.366]),
        (n["descend"](n["gradient"], 0 * w, X, y, twice)[1], [0, 0.25, -0.25]),
        (np.hstack(n["penalty"](np.r_[5, 2, -1.0], 3, 10)), [1.5, 0, 1.2, -0.6]),
        (n["fit"](n["gradient"], 0 * w, X, y, 1, twice), [0, 0.219, -0.219]),
        (np.hstack(n["choose_lambda"]([0, 1], (X, y), (X, 1 - y), twice)), [1, 0.955, 0.809]),
        (n["softmax_loss"](W, X, classes), 1.051),
        (n["softmax_gradient"](W, X, classes)[0], [-0.106, -0.212, 0.106]),
    ]:
        np.testing.assert_allclose(got, stated, atol=5e-4)


def test_borrowed_it_reaches_the_same_end(solved):
    borrowed = projects.run_project(NUMBER, borrow=True)
    projects.assert_borrowing_gives_the_same(borrowed, solved, NUMBER)


def test_solved_every_step_is_own_and_every_player_works(solved):
    projects.assert_all_own(solved, NUMBER)
    assert list(solved.players) == ["goal", "plane", "words", "strongest", "identifier"]
    for player in solved.players.values():
        drive(player)


def test_among_all_strong_words_the_common_ones_get_there_first(solved):
    n = solved.names
    counts, final = np.ravel(n["X_train"].sum(axis=0))[1:], n["mine"][1:]
    progress, strong = n["early"][5][1:] / final, abs(final) > 1
    common, rare = (np.median(progress[strong & kind]) for kind in (counts >= 100, counts < 20))
    assert common > 3 * rare > 0


def test_it_is_the_full_batches_that_calm_the_jitter(solved):
    n = solved.names
    settings = n["long_run"] | {"epochs": 30}  # as many updates as the full batches get
    small = n["fit"](n["gradient"], n["rough"], *n["training_set"], n["best"], settings)
    assert abs(small - n["theirs"]).max() > 2 * abs(n["mine"] - n["theirs"]).max()


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "step-numeric": [5],
    "step-strongest": [0.5],
    "step-softmax": [1000],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    p, P = expit([2, 1]), scipy.special.softmax([1, 0, 0])
    losses = [*-np.log([p[0], 1 - p[1], 0.5]), 1.1**2 + 15, 0.9**2 + 15]
    return [
        *p,
        *(1 - p),
        *losses,
        *P,
        1 - P[0],
        1 / 3,
        expit(0),
        len(lesson.names["y_validation"]),
        len(exercises_checked_in(path_of("project_2"))),
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


ours = {name: step.reference for name, step in _project.steps.items()}
sigmoid = ours["sigmoid"]


def textbook_loss(w, X, y):
    p = sigmoid(X @ w)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def nudges_one_array(f, w, h):
    slopes = np.zeros(len(w))
    for j in range(len(w)):
        up = down = w
        up[j] += h
        down[j] -= h
        slopes[j] = (f(up) - f(down)) / (2 * h)
    return slopes


def descends_in_place(slope, w, X, y, settings):
    rng, w = np.random.default_rng(0), w.copy()
    history = [w]
    for _ in range(settings["epochs"]):
        for rows in ours["make_batches"](rng.permutation(len(y)), settings["size"]):
            w -= settings["eta"] * slope(w, X[rows], y[rows])
        history.append(w)
    return history


def unlabeled(history, train, validation):
    _, ax = plt.subplots()
    ax.plot([ours["mean_loss"](w, *train) for w in history], label="training")
    ax.plot([ours["mean_loss"](w, *validation) for w in history], label="validation")
    return ax


def zeroes_the_bias(w, lam, m):
    w[..., 0] = 0
    return lam / m * np.sum(w**2), 2 * lam / m * w


def sums_only_rows(w, lam, m):
    v = w.copy()
    v[..., 0] = 0
    return lam / m * sum(v**2), 2 * lam / m * v


def ignores_the_batch(slope, w, X, y, lam, settings):
    def both(w, X_batch, y_batch):
        return slope(w, X, y) + ours["penalty"](w, lam, len(y))[1]

    return ours["descend"](both, w, X, y, settings)[-1]


def penalizes_by_batch(slope, w, X, y, lam, settings):
    def both(w, X, y):
        return slope(w, X, y) + ours["penalty"](w, lam, len(y))[1]

    return ours["descend"](both, w, X, y, settings)[-1]


WRONG = {
    "sigmoid": [(lambda z: 1 / (1 + np.exp(z)), "−z"), (lambda z: 1 / 1 + np.exp(-z), "parenth")],
    "mean_loss": [
        (textbook_loss, "rounds to 0"),
        (lambda w, X, y: -np.log(sigmoid((2 * y - 1) * (X @ w))).sum(), "the sum"),
    ],
    "gradient": [
        (lambda w, X, y: (y - sigmoid(X @ w)) @ X / len(y), "sign is flipped"),
        (lambda w, X, y: (sigmoid(X @ w) - y) @ X / len(X), "sparse"),
    ],
    "numeric_gradient": [
        (nudges_one_array, "second name"),
        (lambda f, w, h: [(f(w + d) - f(w - d)) / h for d in h * np.eye(len(w))], "2h apart"),
        (lambda f, w, h: [(f(w + d) - f(w)) / h for d in h * np.eye(len(w))], "both ways"),
    ],
    "make_batches": [
        (lambda o, n: [o[i * n : i * n + n] for i in range(len(o) // n + 1)], "empty"),
        (lambda o, n: [o[i * n : i * n + n] for i in range(len(o) // n)], "last batch"),
        (lambda o, n: (o[i : i + n] for i in range(0, len(o), n)), "in a list"),
    ],
    "descend": [
        (descends_in_place, "same array"),
        (lambda _, *rest: ours["descend"](ours["gradient"], *rest), "argument `slope`"),
    ],
    "plot_losses": [
        (unlabeled, "label both axes"),
        (lambda history, train, _: ours["plot_losses"](history, train, train), "validation line"),
    ],
    "penalty": [
        (sums_only_rows, "`np.sum`"),
        (zeroes_the_bias, "changed its input `w`"),
        (lambda w, lam, m: (lam * (w**2).sum() / m, 2 * lam * w / m), "bias out"),
    ],
    "fit": [
        (ignores_the_batch, "Pass the batch"),
        (penalizes_by_batch, "not of those in the batch"),
        (lambda f, w, X, y, lam, s: ours["descend"](f, w, X, y, s)[-1], "no effect"),
    ],
    "choose_lambda": [
        (lambda lams, t, v, s: ours["choose_lambda"](lams, t, t, s), "training set"),
        (lambda lams, t, v, s: ours["choose_lambda"](lams, v, v, s), "train on the validation"),
    ],
    "strongest_words": [
        (lambda w, words, n: ours["strongest_words"](-w, words, n), "come first"),
        (lambda w, words, n: ours["strongest_words"](np.roll(w, 1), words, n), "the bias"),
    ],
    "softmax": [
        (lambda Z: np.exp(Z) / np.exp(Z).sum(axis=1)[:, None], "overflowed"),
        (lambda Z: np.exp(Z) / np.exp(Z).sum(), "sum to 1"),
    ],
    "softmax_loss": [
        (lambda W, X, y: -np.log(ours["softmax"](X @ W.T)[:, y]).mean(), "whole columns"),
        (lambda W, X, y: -ours["softmax_loss"](W, X, y), "sign is flipped"),
    ],
    "softmax_gradient": [
        (lambda W, X, y: (sigmoid(X @ W.T) - np.eye(len(W))[y]).T @ X / len(y), "sigmoid"),
        (lambda W, X, y: ours["softmax_gradient"](W, X, y).T, "shape of `W`"),
        (lambda W, X, y: (ours["softmax"](X @ W.T) - np.eye(len(W))[y]).T @ X, "the sum"),
    ],
}
