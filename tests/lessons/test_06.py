import re

import numpy as np
import pytest
import scipy.special
from scipy.special import expit, logsumexp, softmax
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from lecturekit.models import SoftmaxRegression
from lecturekit.scene import Arrows, Bars, Points
from tests.lessons.running import run_lesson, scene_with


def test_the_softmax_on_paper_ignores_a_shift():
    player = run_lesson("06").players["bars"]
    assert player.scene.captions == ["(7.39, 2.72, 0.37) / 10.48 = (0.71, 0.26, 0.04)."]
    shifted = scene_with(player, Adelie=3, Chinstrap=2, Gentoo=0)
    assert shifted.captions[0].endswith("= (0.71, 0.26, 0.04).")


def test_the_equivalent_forms_print_the_same_numbers():
    printed = run_lesson("06").printed
    for cell in ("two", "long-vector"):
        first, second = (line.split(":")[1].strip() for line in printed[cell].splitlines())
        assert first == second
    rows = re.findall(r"ours (\[.*\])  scikit-learn (\[.*\])", printed["sklearn"])
    assert [ours == theirs for ours, theirs in rows] == [True] * 3


def test_inner_classes_get_hills_and_each_wins_somewhere():
    marks = run_lesson("06").players["curves"].scene.panels[0].marks
    curves = np.array([mark.paths[-1][:, 1] for mark in marks[:4]])
    np.testing.assert_allclose(curves.sum(axis=0), 1)
    winners = curves.argmax(axis=0)
    assert set(winners) == {0, 1, 2, 3}
    assert (np.diff(winners) >= 0).all()


def test_the_answers_about_seeds_bars_and_hills(lesson):
    for seed, first, last in [(1, "1.167", "0.158"), (5, "1.688", "0.155")]:
        captions = scene_with(lesson.players["regions"], random_state=seed).captions
        assert f"loss starts at {first}." in captions[0] and f" {last}. Mistakes" in captions[-1]
    bars = lesson.players["bars"]
    assert scene_with(bars, Gentoo=3).captions[0].endswith("(0.24, 0.09, 0.67).")
    assert "0.0025, 0.0025" in scene_with(bars, Adelie=3, Chinstrap=-3, Gentoo=-3).captions[0]
    probe = lesson.players["curves"].scene.panels[0].probe
    assert "Probabilities (0.01, 0.52, 0.47, 0.01)" in probe(-1, 4.4, 0.5)


def test_a_nudge_to_each_score_moves_the_loss_by_p_minus_y():
    z = np.array([2, 1, -1])
    rises = [logsumexp(z + d) - d[1] - logsumexp(z) for d in 0.01 * np.eye(3)]
    assert np.round(np.array(rises) / 0.01, 2).tolist() == [0.71, -0.74, 0.04]


def test_letter_counts_confuse_the_scandinavian_languages(lesson):
    assert "accuracy 0.92" in lesson.printed["languages"]
    pairs = re.findall(r"(\w+) taken for (\w+) +(\d+)", lesson.printed["languages"])
    north = {"Danish", "Norwegian", "Swedish"}
    assert sum(int(count) for *_, count in pairs) == 12
    assert sum(int(count) for a, b, count in pairs if {a, b} <= north) == 9
    errors = lesson.values["languages-errors"]
    assert errors["text"].iloc[0].startswith("Resolution 217")
    (swedish,) = errors[errors["true"] == "Swedish"].itertuples()
    assert swedish.predicted == "Danish" and {"ä", "ö"} <= set(swedish.text)


def test_five_more_letters_mend_the_swedish_errors_and_on_this_split_not_the_accuracy(lesson):
    names = lesson.names
    more = names["letters"].assign(**{c: names["lower"].str.count(c) for c in "äöåæø"})
    y_train, y_test = names["y_train"], names["y_test"]
    model = SoftmaxRegression().fit(more.loc[y_train.index], y_train)
    missed = y_test[model.predict(more.loc[y_test.index]) != y_test]
    assert "Swedish" not in set(missed)
    assert len(missed) >= 10


@pytest.mark.parametrize("seed", range(1, 4))
def test_on_other_splits_the_same_languages_are_confused_and_five_letters_help(lesson, seed):
    names = lesson.names
    more = names["letters"].assign(**{c: names["lower"].str.count(c) for c in "äöåæø"})
    X, X_test, y, y_test = train_test_split(more, names["sentences"]["language"], random_state=seed)
    few, many = (
        SoftmaxRegression().fit(X.iloc[:, :n], y).predict(X_test.iloc[:, :n]) for n in (26, 31)
    )
    north = ["Danish", "Norwegian", "Swedish"]
    assert (y_test.isin(north) & np.isin(few, north))[few != y_test].mean() > 2 / 3
    assert np.sum(many != y_test) < np.sum(few != y_test)


def test_other_seeds_head_for_the_regions_of_the_best_weights(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    best = SoftmaxRegression(C=np.inf).fit(X, y).predict(X)
    for seed in (0, 1, 5):
        *_, end = clone(lesson.names["model"]).set_params(random_state=seed).steps(X, y)
        winners = (end.w[:, 0] + X.to_numpy() @ end.w[:, 1:].T).argmax(axis=1)
        assert np.mean(np.unique(y)[winners] == best) > 0.95


@pytest.mark.parametrize("seed", range(5))
def test_the_arrows_turn_to_their_species_and_then_mostly_grow(lesson, seed):
    X, y = lesson.names["X"], lesson.names["y"]
    model = clone(lesson.names["model"]).set_params(random_state=seed)
    W = np.array([step.w for step in model.steps(X, y)])
    early, late = W[20, :, 1:], W[150, :, 1:]
    means = X.groupby(y).mean().to_numpy()
    assert ((late * means).sum(axis=1) > 0).all()
    assert np.linalg.norm(late) > 1.3 * np.linalg.norm(early)
    P_early, P_late = (softmax(w[:, 0] + X.to_numpy() @ w[:, 1:].T, axis=1) for w in W[[20, 150]])
    assert np.mean(P_early.argmax(axis=1) == P_late.argmax(axis=1)) > 0.8
    assert P_late.max(axis=1).mean() > P_early.max(axis=1).mean() + 0.05


def test_the_bar_holds_the_probabilities_of_the_ringed_penguin(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    marks = lesson.players["regions"].scene.panels[0].marks
    (ring,) = (mark for mark in marks if isinstance(mark, Points) and mark.hollow)
    (bar,) = (mark for mark in marks if isinstance(mark, Bars))
    assert set(y[(ring.xy == X).all(axis=1)]) == {"Chinstrap"}
    model = clone(lesson.names["model"]).set_params(random_state=0)
    W = np.array([step.w for step in model.steps(X, y)])
    lengths = np.subtract(bar.values, bar.base)
    P = softmax(W @ [1, *ring.xy], axis=1)
    np.testing.assert_allclose(lengths / lengths.sum(axis=1, keepdims=True), P)
    assert (np.diff(P[20:, 1]) > 0).all()

    arrows = np.array([m.paths for m in marks if isinstance(m, Arrows) and m.label])
    drawn = (arrows[:, :, 1] - arrows[:, :, 0]).swapaxes(0, 1)
    np.testing.assert_allclose(drawn / drawn.max(), W[..., 1:] / W[..., 1:].max())


def test_the_signs_of_the_weights_describe_the_bills(lesson):
    assert np.sign(lesson.names["ours"].coef_).tolist() == [[-1, 1], [1, 1], [1, -1]]


def test_the_bug_freezes_the_borders_and_the_mended_loop_moves_them(lesson):
    X, y = lesson.names["X"].to_numpy(), lesson.names["y"].to_numpy()
    exercise = lesson.names["exercises"].mended

    def mistakes(learn):
        winners = [(W[:, 0] + X @ W[:, 1:].T).argmax(axis=1) for W in learn(X, y)]
        return (np.unique(y)[winners] != y).sum(axis=1).tolist()

    assert set(mistakes(lesson.names["learn"])) == {32}
    assert mistakes(exercise.reference)[-1] == 17
    assert "still there" in exercise.check(lesson.names["learn"]).message


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "curves-notice-try-1": [4.4],
    "question-2": [500],
    "regions-predict": [20],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [
        *expit([2, 1, -1]),
        scipy.special.softmax([3, -3, -3])[0],
        -np.log(0.26),
        10 * 501,
        lesson.names["letters"].shape[1],
        500 + 1,
        10 * 500 + 1,
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def climbs(X, Y, W, eta, epochs):
    for _ in range(epochs):
        W = W - eta * (Y - softmax(X @ W.T, axis=1)).T @ X / len(X)
        yield W


def sums(X, Y, W, eta, epochs):
    for _ in range(epochs):
        W -= eta * (softmax(X @ W.T, axis=1) - Y).T @ X
        yield W


def descends(sign, is_stale):
    def learn(X, y):
        X = np.c_[np.ones(len(X)), X]
        Y = np.equal.outer(y, np.unique(y))
        W = start = np.zeros((Y.shape[1], X.shape[1]))
        for _ in range(40):
            P = softmax(X @ (start if is_stale else W).T, axis=1)
            W = W + sign * (P - Y).T @ X / len(X)
            yield W

    return learn


WRONG = {
    "mended": [(descends(-1, True), "still there"), (descends(+1, False), "sign is flipped")],
    "softmax_rows": [
        (lambda Z: np.exp(Z) / np.exp(Z).sum(axis=0), "wrong axis"),
        (lambda Z: np.exp(Z) / np.exp(Z).sum(axis=1)[:, None], "overflow"),
        (lambda Z: np.exp(Z) / np.sum(np.exp(Z)), "whole table"),
    ],
    "class_features": [
        (lambda x, c, K: list(x) * K, "Every block"),
        (lambda x, c, K: [x if k == c else 0 * x for k in range(K)], "Flatten"),
    ],
    "true_class_loss": [
        (lambda P, labels: np.mean(-np.log(P)[:, labels]), "every row"),
        (lambda P, labels: -np.mean(np.eye(P.shape[1])[labels] * np.log(P)), "every cell"),
    ],
    "train": [(climbs, "sign is flipped"), (sums, "summed")],
}
