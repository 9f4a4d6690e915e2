import re

import numpy as np
import pytest
import scipy.stats
from sklearn.tree import DecisionTreeClassifier

from lecturekit import PointSet, animate, datasets
from lecturekit.exercises import tree as exercises
from lecturekit.features import tokenize
from lecturekit.models import DecisionTree, LogisticRegression
from lecturekit.models.tree import gini, scan
from lecturekit.scene import Polygons
from lecturekit.views.tree import tree_scene
from tests.lessons.driving import drive
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("15")


def test_three_questions_get_320_penguins_right(lesson):
    player = lesson.players["grow"]
    assert "320 of 342" in player.scene.captions[3]
    assert "324 of 342" in player.scene.captions[5]
    assert player.scene.captions[-1].endswith("Stopped at the depth limit of 3.")
    assert scene_with(player, max_depth=8).captions[-1].endswith("every leaf holds a single class.")
    assert player.scene.panels[0].probe(3, 50, 14) == (
        "Is bill length (mm) ≤ 42.35? No. Is bill depth (mm) ≤ 16.35? Yes. "
        "The leaf holds 111 × Gentoo, so the answer is Gentoo."
    )


def test_the_split_on_paper(lesson):
    assert lesson.names["thresholds"].tolist() == [0.5, 1.5, 2.5, 4, 6]
    np.testing.assert_allclose(lesson.names["remaining"], [0.4, 0.25, 4 / 9, 0.25, 0.4])
    tree = DecisionTree().fit(lesson.names["marks"], [0, 0, 1, 0, 1, 1])
    assert tree.nodes_[0].threshold == 1.5


@pytest.mark.parametrize(("criterion", "left"), [("gini", "0.325"), ("entropy", "0.792")])
def test_bill_length_wins_the_scan(lesson, criterion, left):
    last = scene_with(lesson.players["scan"], criterion=criterion).captions[-1]
    assert last.startswith("The best of 242: Is bill length (mm) ≤ 42.35?")
    assert last.endswith(f"= {left}.")


def test_depth_overfits(lesson):
    captions = lesson.players["depth"].scene.captions
    assert "0.875 on the training points, and 0.859" in captions[1]
    assert "1.000 on the training points, and 0.791" in captions[-1]


def test_deep_trees_change_more_with_their_data(lesson):
    def disagreement(depth):
        fits = [DecisionTree(max_depth=depth).fit(*datasets.moons(120, 0.35, s)) for s in (0, 1)]
        return np.mean(np.not_equal(*(fit.predict(lesson.names["X_valid"]) for fit in fits)))

    assert (round(disagreement(2), 2), round(disagreement(10), 2)) == (0.07, 0.21)


def test_scikit_learn_agrees_and_a_linear_model_wins_on_text(lesson):
    assert "same predictions: True" in lesson.printed["sklearn"]
    shallow, deep, linear = (float(line[-4:]) for line in lesson.printed["text"].splitlines())
    assert shallow + 0.05 < deep < linear - 0.05
    asked, *missed = lesson.printed["text-errors"].splitlines()
    assert len(words := set(asked.partition(":")[2].split())) == 6
    assert [line.partition(":")[0] for line in missed] == ["truly positive"] * 3
    assert not any(words & set(tokenize(line)) for line in missed)


def test_the_threshold_exercise_has_no_ties():
    for x, y in exercises.best_threshold.cases:
        best, second = np.sort(scan(x, np.eye(3)[y], gini)[1])[:2]
        assert second - best > 1e-6


def test_a_large_tree_is_thinned_and_its_last_boxes_agree_with_predict():
    X, y = datasets.blobs(600, [(0, 0), (1, 0), (0, 1)], noise=1)
    data = PointSet(X, y)
    scene, tree = tree_scene(DecisionTree(), data), DecisionTree().fit(X, y)
    assert len(scene) <= 37
    assert "splits are shown" in scene.note
    area = 0
    for mark in (mark for mark in scene.panels[0].marks if isinstance(mark, Polygons)):
        corners = mark.paths[-1]
        assert (tree.predict(corners.mean(axis=1)) == mark.color).all()
        area += np.ptp(corners, axis=1).prod(axis=1).sum()
    assert area == pytest.approx(np.prod([a.high - a.low for a in (data.x_axis, data.y_axis)]))


@pytest.mark.parametrize("max_depth", [0, 1, None])
@pytest.mark.parametrize(
    ("X", "y"),
    [
        (1.7e9 + np.arange(12), [3, 70] * 6),
        (np.ones((3, 2)), [True, False, True]),
        datasets.blobs(40, [(c, c % 3) for c in range(10)]),
        ([[0, 0], [1, 5000], [2, 1]], ["$5", "_x", "</script>"]),
    ],
)
def test_animate_survives_odd_data_and_edits(max_depth, X, y):
    drive(animate(DecisionTree(max_depth=max_depth), X, y))


def test_deep_trees_lose_to_shallow_ones_on_other_samples_too(lesson):
    validation = lesson.names["X_valid"], lesson.names["y_valid"]
    for seed in range(5):
        training = datasets.moons(120, 0.35, seed)
        shallow, deep = (DecisionTree(max_depth=d).fit(*training) for d in (2, None))
        assert deep.score(*validation) < shallow.score(*validation) - 0.02


def test_inches_give_the_same_tree(lesson):
    X, y = lesson.names["X"], lesson.names["y"]
    one, other = (DecisionTree().fit(X / [unit, 1], y).nodes_ for unit in (1, 25.4))
    assert [node.counts.tolist() for node in one] == [node.counts.tolist() for node in other]


def test_the_link_shows_the_lowest_point_of_the_second_curve(lesson):
    frame = int(re.search(r"frame=(\d+)", lesson.texts["scan-notice-try-2"])[1])
    assert "bill depth (mm) ≤ 16.45?" in lesson.players["scan"].scene.captions[frame]


def test_six_words_are_too_few_for_a_linear_model_too(lesson):
    names = lesson.names
    asked = np.flatnonzero(names["shallow"].feature_importances_)
    linear = LogisticRegression().fit(names["bags_train"][:, asked], names["train"]["sentiment"])
    truth = names["test"]["sentiment"]
    accuracy = linear.score(names["bags_test"][:, asked], truth)
    lesson.says("text-notice", f"just {accuracy:.2f}")


def test_the_strips_claim_territory_of_the_other_class(lesson):
    names = lesson.names
    trees = (DecisionTree(max_depth=d).fit(names["X_train"], names["y_train"]) for d in (4, 10))
    before, after = (tree.predict(names["X_valid"]) for tree in trees)
    assert np.mean((after == names["y_valid"])[before != after]) < 0.35


def test_with_only_the_words_on_its_path_a_linear_model_is_no_better_than_the_tree(lesson):
    names = lesson.names
    training = names["bags_train"], names["train"]["sentiment"]
    bags, truth = names["bags_test"], names["test"]["sentiment"]
    tree = DecisionTreeClassifier(random_state=0).fit(*training)
    rows, nodes = tree.decision_path(bags).nonzero()
    words = tree.tree_.feature[nodes]  # negative at a leaf
    asked = np.zeros(bags.shape, bool)
    asked[rows[words >= 0], words[words >= 0]] = True
    accuracy = LogisticRegression().fit(*training).score(bags.multiply(asked).tocsr(), truth)
    assert accuracy == pytest.approx(tree.score(bags, truth), abs=0.02)


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "grow-notice-try-1": [50, 14],
    "exercise-classify": [42],
    "question-2": [1000],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    shallow = lesson.names["penguins"].query("bill_depth_mm <= 16.45")["species"]
    ginis = [2 * a * b / (a + b) ** 2 for a, b in [(3, 1), (2, 3), (4, 3)]]
    entropy = scipy.stats.entropy([3, 1], base=2)
    X = lesson.names["penguins"][["bill_length_mm", "bill_depth_mm"]]
    y = lesson.names["penguins"]["species"]
    leaves = [node for node in DecisionTree(max_depth=8).fit(X, y).nodes_ if node.feature is None]
    depth_cut = DecisionTree(max_depth=1).fit(X[["bill_depth_mm"]], y).nodes_[0].threshold
    return [
        3 / 4,
        *ginis,
        7 / 8 * ginis[2],
        entropy,
        sum(shallow == "Gentoo"),
        sum(y == "Gentoo"),
        len(leaves),
        depth_cut,
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def mixed(y):
    return 1 - sum(np.mean(y == c) ** 2 for c in set(y))


def unweighted(x, y):
    values = sorted(set(x))
    middles = [(a + b) / 2 for a, b in zip(values, values[1:])]
    return min(middles, key=lambda t: mixed(y[x <= t]) + mixed(y[x > t]))


def on_a_value(x, y):
    return min(
        sorted(set(x))[:-1],
        key=lambda t: sum(x <= t) * mixed(y[x <= t]) + sum(x > t) * mixed(y[x > t]),
    )


def by_error_rate(x, y):
    def mistakes(t):
        return sum(len(side) - np.bincount(side).max() for side in (y[x <= t], y[x > t]))

    values = np.unique(x)
    return min((values[1:] + values[:-1]) / 2, key=mistakes)


def strict(tree, x):
    if isinstance(tree, str):
        return tree
    return strict(tree[2] if x[tree[0]] < tree[1] else tree[3], x)


def one_question(tree, x):
    if isinstance(tree, str):
        return tree
    return tree[2] if x[tree[0]] <= tree[1] else tree[3]


WRONG = {
    "impurity": [
        (lambda y: sum((np.bincount(y) / len(y)) ** 2), "Take it from 1"),
        (lambda y: 1 - np.mean(y) ** 2 - (1 - np.mean(y)) ** 2, "more classes"),
        (lambda y: 1 - sum(np.bincount(y) / len(y)) ** 2, "Square each share"),
    ],
    "best_threshold": [
        (by_error_rate, "counts the mistakes"),
        (unweighted, "Weight each side"),
        (on_a_value, "halfway"),
    ],
    "classify": [(strict, "equal to the threshold"), (one_question, "one question")],
}

EQUIVALENT = {
    "best_threshold": {
        **dict.fromkeys(
            [
                "no, yes = (np.bincount(y[x <= t]), np.bincount(y[x > t]))",
                "yes, no = (np.bincount(y[x > t]), np.bincount(y[x <= t]))",
            ],
            "The two sides are treated alike.",
        ),
        **dict.fromkeys(
            [
                "yes, no = (np.bincount(y[x < t]), np.bincount(y[x > t]))",
                "yes, no = (np.bincount(y[x <= t]), np.bincount(y[x >= t]))",
            ],
            "No value lies on a midpoint.",
        ),
        **dict.fromkeys(
            [
                "remaining.append((yes.sum() * gini(yes) + no.sum() * gini(no)) * len(y))",
                "remaining.append((yes.sum() * gini(yes) + no.sum() * gini(no)) / (len(y) + 1))",
                "remaining.append((yes.sum() * gini(yes) + no.sum() * gini(no)) / (len(y) - 1))",
                "remaining.append(yes.sum() * gini(yes) + no.sum() * gini(no))",
            ],
            "A common factor keeps the order.",
        ),
    }
}
