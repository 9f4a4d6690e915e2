"""What lesson 15b says."""

import ast

import numpy as np
from pytest import approx
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_score

from lecturekit import datasets
from lecturekit.exercises import ensembles
from lecturekit.models import DecisionTree, KNearestNeighbors
from tests.lessons.numbers import number_in, numbers_at
from tests.lessons.running import scene_with


def answers_of(lesson, X, y, seed):
    trees = lesson.names["bagged_trees"](X, y, 15, seed)
    return np.array([tree.predict(lesson.names["X_valid"]) for tree in trees])


def test_the_vote_beats_a_typical_tree_but_not_the_right_depth(lesson):
    names, captions = lesson.names, lesson.players["vote"].scene.captions
    typical = np.mean([number_in(text, "accuracy of #") for text in captions])
    vote = number_in(captions[-1], "so far has #")
    deep, shallow = (
        DecisionTree(max_depth=depth).fit(names["X"], names["y"]).score(*validation(lesson))
        for depth in (None, 2)
    )
    lesson.says("vote-heading", f"got {deep:.2f}")
    lesson.says("vote-notice", f"{typical:.2f} right", f"gets {vote:.2f}", f"got {shallow:.2f}")
    assert (deep + shallow) / 2 < vote < shallow


def validation(lesson):
    return lesson.names["X_valid"], lesson.names["y_valid"]


def test_the_vote_wins_on_other_samples_too(lesson):
    truth = lesson.names["y_valid"]
    for seed in range(3):
        answers = answers_of(lesson, *datasets.moons(120, 0.35, seed), seed)
        assert np.mean((answers.mean(axis=0) > 0.5) == truth) > np.mean(answers == truth) + 0.02


def test_the_vote_depends_less_on_the_resamples_and_without_them_trees_are_copies(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    runs = np.array([answers_of(lesson, X, y, seed) for seed in range(4)])
    assert (runs.mean(axis=1) > 0.5).var(axis=0).mean() < runs[:, -1].var(axis=0).mean() / 2
    one, other = (DecisionTree().fit(X, y).predict(lesson.names["X_valid"]) for _ in range(2))
    assert (one == other).all()


def test_random_features_make_trees_that_differ_more_and_are_worse(lesson):
    free, drawn = (
        ast.literal_eval(line.partition(": ")[2]) for line in lesson.printed["roots"].splitlines()
    )
    assert max(free.values()) > 25 > max(drawn.values())
    assert len(drawn) == 4
    X, y = lesson.names["sizes"].to_numpy(), (lesson.names["sex"] == "male").to_numpy()
    accuracies, spreads = [], []
    for allowed in (4, 1):
        forest = RandomForestClassifier(50, max_features=allowed, random_state=1)
        answers = np.array([tree.predict(X[2::3]) for tree in forest.fit(X[::3], y[::3])])
        accuracies.append(np.mean(answers == y[2::3]))
        spreads.append(answers.var(axis=0).mean())
    assert accuracies[1] < accuracies[0] and spreads[1] > spreads[0]


def test_stumps_add_up_and_deeper_trees_overfit(lesson):
    player = lesson.players["boost"]
    first, _, third, *_, last = (
        number_in(text, "# in validation") for text in player.scene.captions
    )
    lesson.says("boost-notice", f"from {first:.2f}", f"to {third:.2f}")
    assert last == approx(third, abs=0.005)
    deep = scene_with(player, depth=4).captions[-1]
    training, held_out = number_in(deep, "# in training"), number_in(deep, "# in validation")
    lesson.says("boost-try-1", f"rises to {training:.2f}", f"falls to {held_out:.2f}")
    assert held_out < last


def test_boosting_does_so_on_other_samples_too(lesson):
    boosted, chances = lesson.names["boosted_trees"], lesson.names["chances_of_1"]
    X_valid, y_valid = validation(lesson)
    for seed in range(3):
        X, y = datasets.moons(120, 0.35, seed)
        stumps, deep = boosted(X, y, 20, 1, 2), boosted(X, y, 20, 4, 2)
        one, many, overfitted = (
            np.mean((chances(trees, 2, X_valid)[-1] > 0.5) == y_valid)
            for trees in (stumps[:1], stumps, deep)
        )
        assert many > max(one, overfitted)
        losses = [log_loss(y, p) for p in chances(stumps, 2, X)[::4]]
        assert (np.diff(losses) < 0).all()


def test_the_examples_on_paper(lesson):
    answers = np.array([[0, 1, 1, 1, 0], [1, 0, 1, 1, 0], [1, 1, 0, 1, 0]])
    assert ensembles.majority.reference(answers) == [1, 1, 1, 1, 0]
    x, y = np.arange(1.0, 7), np.array([0, 0, 1, 1, 1, 0])
    stumps = lesson.names["boosted_trees"](x[:, None], y, 2, 1, 2)
    assert [stump.tree_.threshold[0] for stump in stumps] == [2.5, 5.5]
    assert stumps[0].predict([[1], [6]]).tolist() == [-0.5, 0.25]
    z = ensembles.boost_once.reference(x, y, np.zeros(6), 2.5, 2)
    assert z == approx(2 * stumps[0].predict(x[:, None]))
    assert (y - expit(z)).round(2).tolist() == [-0.27, -0.27, 0.38, 0.38, 0.38, -0.62]


def test_on_penguins_only_the_single_tree_stands_apart(lesson):
    names = lesson.names
    tree, *others = numbers_at(lesson.printed["compare"], r"# \(folds")
    assert np.mean(others[:3]) - tree == approx(0.05, abs=0.01)
    assert len(names["sex"]) == 333
    assert np.ptp(others) * len(names["sex"]) < 5
    folds = StratifiedKFold(5, shuffle=True, random_state=2)
    scores = np.array(
        [
            cross_val_score(m, names["sizes"], names["sex"], cv=folds)
            for m in names["models"].values()
        ]
    )
    tree, *others = scores.mean(axis=1)
    assert tree < min(others) - 0.02
    assert np.ptp(others) < np.ptp(scores[1:], axis=1).mean() / 2


def test_the_later_rounds_keep_the_answers_and_make_them_surer(lesson):
    names = lesson.names
    stumps = names["boosted_trees"](names["X"], names["y"], 20, 1, 2)
    third, last = names["chances_of_1"](stumps, 2, names["X_valid"])[[3, 20]] - 0.5
    assert np.mean(third * last > 0) > 0.99
    assert abs(last).mean() > abs(third).mean() + 0.1


def test_the_strays_stay_wrong_longest_and_without_them_deep_boosting_does_well(lesson):
    boosted, chances = lesson.names["boosted_trees"], lesson.names["chances_of_1"]
    X_valid, y_valid = validation(lesson)
    judge = KNearestNeighbors(51).fit(*datasets.moons(3000, 0.35, 9))
    for seed in range(1, 4):
        X, y = datasets.moons(120, 0.35, seed)
        stray = judge.predict(X) != y
        trees, cleaned = boosted(X, y, 20, 4, 2), boosted(X[~stray], y[~stray], 20, 4, 2)
        rounds_wrong = np.sum((chances(trees, 2, X)[1:] > 0.5) != y, axis=0)
        assert rounds_wrong[stray].mean() > 5 * rounds_wrong[~stray].mean()
        with_them, without = (
            np.mean((chances(run, 2, X_valid)[-1] > 0.5) == y_valid) for run in (trees, cleaned)
        )
        assert without > with_them + 0.01


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {"task-intro": [50], "question-1": [100], "question-2": [0.1], "question-3": [50]}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [1 - 0.1]


def own_residuals(x, y, z, threshold, eta):
    return z + eta * (y - expit(z))


def without_rate(x, y, z, threshold, eta):
    sides = [(x <= threshold) == (value <= threshold) for value in x]
    return z + [np.mean((y - expit(z))[side]) for side in sides]


WRONG = {
    "majority": [
        (lambda answers: np.round(np.mean(answers, axis=0)), "rounded mean"),
        (lambda answers: [np.bincount(row).argmax() for row in answers], "a column"),
    ],
    "boost_once": [(own_residuals, "whole side"), (without_rate, "learning rate")],
}
