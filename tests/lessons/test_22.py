"""What lesson 22 says."""

import numpy as np
from pytest import approx
from scipy.special import expit

from lecturekit.models.adam import adam_steps
from lecturekit.scene import Arrows
from tests.lessons.numbers import number_in, numbers_at
from tests.lessons.running import scene_with


def slope_along_w(player, **values):
    return number_in(scene_with(player, **values).captions[-1], "the slope is #")


def test_the_graph_finds_error_times_input(lesson):
    player, p = lesson.players["graph"], expit(0.5)
    assert slope_along_w(player) == approx(2 * (p - 1), abs=1e-3)
    lesson.says("graph-notice", f"{p - 1:.3f}", f"{p:.3f}", f"{2 * (p - 1):.3f}")
    assert slope_along_w(player, x=0) == 0
    lesson.says("graph-try-2", f"only {np.exp(1.5 - 3 * 2):.3f}")
    assert (
        len(set(lesson.printed["logistic"].replace("automatic: ", "by hand:   ").splitlines())) == 1
    )


def test_two_paths_add(lesson):
    player = lesson.players["twice"]
    assert [slope_along_w(player, w=w) for w in (1, 1.6, 2)] == approx([-6, 0, 4], abs=1e-9)
    assert any("= 2 + (−4) · 2 ≈ −6" in caption for caption in player.scene.captions)
    assert numbers_at(lesson.printed["arrays"], r"#\.") == [3, 3]


def test_adam_is_far_ahead_unless_plain_descent_gets_a_better_rate(lesson):
    plain, adam, weights = (
        lesson.names["plain"][-1],
        lesson.names["with_adam"][-1],
        lesson.names["start"](),
    )
    for _ in range(150):
        (loss := lesson.names["network_loss"](*weights)).backward()
        for w in weights:
            w.data = w.data - w.grad
    assert adam < loss.data < plain / 5
    assert loss.data < 0.02


def test_adams_steps_are_longer_here_and_ignore_the_scale_of_the_loss(lesson):
    start, loss_of = lesson.names["start"], lesson.names["network_loss"]
    weights = start()
    loss_of(*weights).backward()
    assert np.median(np.abs(np.concatenate([w.grad for w in weights], axis=None))) < 0.3
    scaled = list(adam_steps(lambda _: 100 * loss_of(*weights), weights, range(150), eta=0.1))
    assert np.divide(scaled, 100) == approx(lesson.names["with_adam"], rel=0.01)


def test_the_arrows_point_backward_in_the_backward_pass(lesson):
    for scene in (player.scene for player in lesson.players.values()):
        turn = next(i for i, text in enumerate(scene.captions) if text.startswith("Backward"))
        arrows = [mark for mark in scene.panels[0].marks if isinstance(mark, Arrows)]
        for frame in range(len(scene)):
            (shown,) = (np.array(mark.paths) for mark in arrows if mark.visible[frame])
            points_right = shown[:, 1, 0] > shown[:, 0, 0]
            assert (points_right == (frame < turn)).all()


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "adam-try-1": [100],
    "torch-table": [0.1],
    "exercise-pass-back": [0.5],
    "task-intro": [100, 0.1],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [np.exp(-4.5), 2 * 1.6, 4**2, 3 * 5, 0.5 * 3]


def forward_order(edges, last):
    slopes = {last: 1}
    for result, source, local in reversed(edges):
        slopes[source] = slopes[result] * local
    return slopes


WRONG = {
    "quotient_slopes": [
        (lambda a, b, g: (g / b, g * a / b / b), "minus sign"),
        (lambda a, b, g: (1 / b, -a / b / b), "local slopes"),
    ],
    "pass_back": [(forward_order, "used twice"), (lambda edges, last: {last: 1}, "")],
    "product_slopes": [
        (lambda X, W, G: (X.T @ G, G @ W.T), "first"),
        (lambda X, W, G: (G * W.T, X.T * G), ""),
    ],
}
