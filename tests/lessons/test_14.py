import math
import re

import numpy as np
import pytest

from lecturekit import PointSet, animate, datasets
from lecturekit.models import LogisticRegression, Perceptron, SupportVectorMachine
from tests.lessons.driving import drive
from tests.lessons.lines import fewest_mistakes
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("14")


def margins(caption):
    return [float(text) for text in re.findall(r"margin (\d\.\d+)", caption)]


def test_perceptrons_vary_and_the_margin_then_only_widens(lesson):
    captions = lesson.players["many"].scene.captions
    widths = [float(re.search(r"0\.\d+", caption)[0]) for caption in captions]
    assert (min(widths[:8]), max(widths[:8]), widths[-1]) == (0.09, 0.63, 0.91)
    assert (np.diff(widths[7:]) > 0).all()


def test_the_example_on_paper(lesson):
    assert lesson.printed["paper"].splitlines() == [
        "bias [-2.] weights [0.5 0.5] margin 1.41",
    ]


def test_three_points_decide_everything(lesson):
    X, y = lesson.names["X_toy"], lesson.names["y_toy"]
    full = SupportVectorMachine(C=100).fit(X, y)
    rows = full.support_
    assert len(rows) == 3
    alone = SupportVectorMachine(C=100).fit(X[rows], y[rows])
    np.testing.assert_allclose(alone.decision_function(X), full.decision_function(X), atol=1e-6)
    for row in rows:
        fewer = SupportVectorMachine(C=100).fit(np.delete(X, row, 0), np.delete(y, row))
        assert fewer.margin_ > full.margin_


def test_one_gentoo_squeezes_the_margin(lesson):
    captions = lesson.players["penguins"].scene.captions
    assert re.match(r"C = 1: .* 1 mistake,.*= 0\.49\.", captions[4], re.DOTALL)
    assert re.match(r"C = 100: .* 0 mistakes,.*= 0\.15\.", captions[-1], re.DOTALL)
    assert " 114 support vectors" in captions[0] and " 3 support vectors" in captions[-1]
    X, y = lesson.names["X"], lesson.names["y"]
    rows = X.index[SupportVectorMachine(C=100).fit(X, y).support_]
    (odd,) = rows[y[rows] == "Gentoo"]
    assert round(SupportVectorMachine(C=100).fit(X.drop(odd), y.drop(odd)).margin_, 2) == 0.36
    assert y[SupportVectorMachine().fit(X, y).predict(X) != y].tolist() == ["Gentoo"]


def test_the_three_learners_start_together_and_end_apart(lesson):
    player = lesson.players["race"]
    assert player.scene.captions[0].count("14 mistakes") == 3
    assert margins(player.scene.captions[-1]) == [0.34, 0.87, 0.91]
    ends = [margins(scene_with(player, eta=eta).captions[-1]) for eta in (0.1, 0.2, 0.6, 1.0)]
    assert np.ptp(ends, axis=0).argmax() == 0
    assert (ends[0][0], ends[-1][0]) == (0.22, 0.36)


def test_the_kernel_bends_the_boundary_and_can_overfit(lesson):
    player = lesson.players["rings"]
    assert "19 support vectors among 80 points, 2 mistakes" in player.scene.captions[0]
    assert "78 support vectors" in scene_with(player, gamma=100).captions[0]
    assert "36 mistakes" in scene_with(player, kernel="linear").captions[0]


def test_scikit_learn_agrees(lesson):
    ours, theirs = lesson.printed["sklearn"].splitlines()
    assert ours == theirs


def test_the_drawn_edges_and_the_probe_agree_with_the_scores():
    player = animate(SupportVectorMachine(), [[1, 1], [3, 3]], ["no", "yes"])
    panel = player.scene.panels[0]
    (edges,) = (mark for mark in panel.marks if mark.label == "margin's edge")
    scores = np.array(edges.paths[0]) @ [0.5, 0.5] - 2
    np.testing.assert_allclose(np.sort(scores.ravel()), [-1, -1, 1, 1])
    assert "z = 0.5: yes" in panel.probe(0, 2, 3)
    assert "1.5 as no, and of 0.5 as yes" in panel.probe(0, 2, 3)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    ("X", "y"),
    [
        (1.7e9 + 86400 * np.arange(6), [3, 3, 70, 3, 70, 70]),
        (np.ones((4, 2)), [True, False, True, False]),
        datasets.xor(),
        ([[0, 0], [1, 5000]], ["$5", "_x"]),
    ],
)
def test_animate_survives_odd_data_and_edits(kernel, X, y):
    drive(animate(SupportVectorMachine(kernel=kernel), X, y))


def test_a_race_on_overlapping_classes_never_settles_the_perceptron(lesson):
    last = lesson.names["race"](PointSet(*datasets.xor(20, noise=0.2))).captions[-1]
    assert last.count("mistakes") == 3
    assert "stopped" not in last


def test_the_limit_on_rows_is_the_one_that_the_text_states():
    with pytest.raises(ValueError) as refusal:
        SupportVectorMachine().fit(np.zeros((10_000, 1)), [0, 1] * 5000)
    assert "at most 6,000" in str(refusal.value)


def test_the_perceptrons_disagree_between_the_groups(lesson):
    between = np.random.default_rng(0).uniform(-0.5, 0.5, (200, 2))
    answers = np.array([run.predict(between) for run in lesson.names["runs"]])
    assert np.mean(np.ptp(answers, axis=0) > 0) > 0.5


def test_the_hinge_loss_ends_wide_at_every_rate_and_the_logistic_margin_creeps_up(lesson):
    player = lesson.players["race"]
    hinge = [margins(scene_with(player, eta=eta).captions[-1])[2] for eta in (0.1, 0.5, 1.0)]
    assert 0.87 <= min(hinge) <= max(hinge) <= 0.91
    logistic = [margins(caption)[1] for caption in player.scene.captions[-30::10]]
    assert (np.diff(logistic) > 0).all()


def test_a_relabeled_point_stays_wrong_and_usually_turns_both_lines(lesson):
    X, y = lesson.names["X_toy"], lesson.names["y_toy"]
    deep = np.argsort(-y * SupportVectorMachine().fit(X, y).decision_function(X))[2:10]
    for model in [SupportVectorMachine(C=3), LogisticRegression(C=1e4)]:
        before = complex(*model.fit(X, y).coef_[0])
        turns = []
        for row in deep:
            labels = np.where(np.arange(len(y)) == row, -y, y)
            assert model.fit(X, labels).predict(X[[row]]) == y[row]
            turns.append(abs(np.angle(complex(*model.coef_[0]) / before, deg=True)))
        assert np.median(turns) > 10
    assert Perceptron(max_updates=500).fit(X, labels).n_updates_ == 500


def test_the_best_line_through_the_rings_beats_the_linear_kernel(lesson):
    assert fewest_mistakes(lesson.names["X_rings"], lesson.names["y_rings"]) == 26


def test_a_large_gamma_does_worse_on_new_points():
    fresh = datasets.circles(500, noise=0.14, seed=9)
    for seed in range(3):
        training = datasets.circles(80, noise=0.14, seed=seed)
        smooth, ragged = (
            SupportVectorMachine(C=10, kernel="rbf", gamma=gamma).fit(*training).score(*fresh)
            for gamma in (1, 100)
        )
        assert ragged < smooth


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "task-intro": [2000, 0.01],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    length = np.hypot(0.5, 0.5)
    similar = np.exp([-1, -4])
    return [
        length,
        1.5 / length,
        2 / length,
        24 - 3,
        0.5**2,
        *similar,
        2 * (similar[0] - similar[1]),
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def perceptron_cost(X, y, w, C):
    return 0.5 * np.dot(w[1:], w[1:]) - C * sum(min(0, label * (x @ w)) for x, label in zip(X, y))


def unsquared(x, vectors, a, bias, gamma):
    return bias + sum(ai * math.exp(-gamma * math.dist(x, v)) for ai, v in zip(a, vectors))


def unbiased(x, vectors, a, bias, gamma):
    return sum(ai * math.exp(-gamma * math.dist(x, v) ** 2) for ai, v in zip(a, vectors))


WRONG = {
    "margin": [
        (lambda X, y, w: min(y * X.dot(w)), "not yet a distance"),
        (lambda X, y, w: min(y * X.dot(w)) / math.hypot(*w), "bias is no part"),
        (lambda X, y, w: min(abs(X.dot(w))) / math.hypot(*w[1:]), "wrong side"),
    ],
    "cost": [
        (perceptron_cost, "perceptron's loss"),
        (lambda X, y, w, C: sum(w**2) / 2 + C * sum((1 - X @ w * y).clip(0)), "bias"),
        (lambda X, y, w, C: sum(w[1:] ** 2) / 2 + C * (1 - X @ w * y).clip(0).mean(), "mean"),
    ],
    "kernel_score": [(unsquared, "squared"), (unbiased, "bias is missing")],
}
