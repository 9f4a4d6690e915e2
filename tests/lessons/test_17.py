import re

import numpy as np
import pytest
from sklearn.base import clone

from lecturekit import animate
from lecturekit.exercises import network
from lecturekit.models import NeuralNetwork
from lecturekit.models.network import ACTIVATIONS, backpropagate, forward
from lecturekit.views.backpropagation import backpropagation_scene
from lecturekit.views.network import layers_scene
from tests.lessons.lines import fewest_mistakes
from tests.lessons.numbers import number_in, numbers_at
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("17")


def test_two_hidden_units_solve_what_one_neuron_cannot(lesson):
    player = lesson.players["xor"]
    assert fewest_mistakes(lesson.names["X_xor"], lesson.names["y_xor"]) == 20
    assert " 0 mistakes" in player.scene.captions[-1]
    assert " 20 mistakes" in scene_with(player, hidden_layer_sizes=1, random_state=1).captions[-1]
    assert "Loss 0.36, 39 mistakes" in scene_with(player, random_state=4).captions[-1]
    points = player.scene.panels[1].marks[-1]
    triangles = points.xy[-1][points.color == 1]
    assert triangles.std(axis=0).max() < 0.15  # two clouds, 2.8 apart in the features


def test_the_paper_table(lesson):
    W, V, corners = (lesson.names[name] for name in ["W", "V", "corners"])
    (_, H), Z = forward([W, V], corners, ACTIVATIONS["tanh"])
    assert H.round(2).tolist() == [[-0.96, -1], [0.96, -0.96], [0.96, -0.96], [1, 0.96]]
    assert Z[:, 1].round(2).tolist() == [-1.93, 1.86, 1.86, -1.93]
    assert "[0.13 0.86 0.86 0.13]" in lesson.printed["forward"]


def test_one_update_in_numbers(lesson):
    captions = lesson.players["back"].scene.captions
    assert "tanh(0 + 2 · 1 + 1 · (−1)) = 0.76" in captions[1]
    assert "= 1.8. Its slope is 1 − 0.76² = 0.42, so δ = 1.8 · 0.42 = 0.76." in captions[4]
    assert "2 − 0.2 · 0.76 = 1.85. The loss goes from 2.32 to 0.86." in captions[6]
    assert "= (−0.1, 0.1)" in scene_with(lesson.players["back"], true_class=0).captions[3]
    saturated = [[[0, 5, 1], [0, -1, -0.5]], lesson.names["layers"][1]]
    assert backpropagation_scene(saturated, [1, -1], 1, 0.2).captions[4].endswith("= 0.0025.")


def test_the_diagram_refuses_layers_that_do_not_fit():
    with pytest.raises(ValueError, match="its bias, then its weights"):
        backpropagation_scene([np.ones((2, 2)), np.ones((2, 3))], [1, -1], 1, 0.2)


def test_starts_differ_and_spare_units_help(lesson):
    player = lesson.players["starts"]
    assert player.scene.captions[0].count("80 of 80") == 2
    assert "Seed 4 gets 41" in player.scene.captions[0]
    first, second, _ = (panel.probe(0, 0, 0) for panel in player.scene.panels)
    assert ("is 1." in first, "is 0." in second) == (True, True)
    assert scene_with(player, units=8).captions[0].count("80 of 80") == 3


def test_it_takes_three_units_to_enclose_the_ring(lesson):
    turn = np.linspace(0, 2 * np.pi, 360)
    far = 50 * np.c_[np.cos(turn), np.sin(turn)]
    X, y = lesson.names["X_rings"], lesson.names["y_rings"]
    two, three = (NeuralNetwork(u, eta=1.0, max_iter=250, random_state=0).fit(X, y) for u in (2, 3))
    assert two.predict(far).any()
    assert not three.predict(far).any()
    assert " 0 mistakes" in lesson.players["rings"].scene.captions[-1]


def test_the_hidden_layer_gains_next_to_nothing_on_the_real_data(lesson):
    penguins, reviews = (numbers_at(lesson.printed[cell], ": #%") for cell in ("sklearn", "text"))
    assert penguins == pytest.approx([96] * 3, abs=1.1)
    assert reviews == pytest.approx([93.5] * 2, abs=1.1)
    missed = lesson.printed["errors"]
    assert "negative: good looking" in missed and "positive: no contracts" in missed


def test_spare_units_help_from_other_starts_too(lesson):
    X, y = lesson.names["X_xor"], lesson.names["y_xor"]
    two, eight = (
        [NeuralNetwork(units, max_iter=250, random_state=s).fit(X, y).score(X, y) for s in range(8)]
        for units in (2, 8)
    )
    assert min(two) < max(two) == min(eight) == 1


def test_without_the_curve_the_boundary_is_straight_and_equal_units_stay_equal(lesson):
    names = lesson.names
    straight = ACTIVATIONS["tanh"]._replace(f=lambda z: z)
    _, Z = forward([names["W"], names["V"]], names["corners"], straight)
    assert Z[0] + Z[3] == pytest.approx(Z[1] + Z[2])
    W, V = np.full((2, 3), 0.5), np.array([[0, 1, 1], [0, -1, -1]])
    for _ in range(20):
        W, V = network.mended.reference(names["with_ones"], names["one_hot"], W, V)
    assert W[0] == pytest.approx(W[1])


def test_a_deeper_network_does_no_better_on_the_penguins(lesson):
    deep = NeuralNetwork((8, 2), max_iter=60, random_state=0)
    scenes = lesson.players["penguins"].scene, animate(deep, *map(lesson.names.get, "Xy")).scene
    assert all("Loss 0.079, 10 mistakes" in scene.captions[-1] for scene in scenes)


def test_the_bug_presses_the_units_to_minus_1_and_the_mended_step_learns(lesson):
    names = lesson.names
    X, Y = names["with_ones"], names["one_hot"]
    assert number_in(lesson.players["bug"].scene.captions[-1], "Loss #") > 0.5
    H = np.tanh(X @ names["history"][-1][0].T)
    assert np.mean(H.min(axis=1) < -0.95) > 0.7
    history = names["history"][:1]
    for _ in range(100):
        history.append(network.mended.reference(X, Y, *history[-1]))
    assert " 0 mistakes" in layers_scene(history, names["clouds"]).captions[-1]
    assert network.mended.check(names["step"]).message.count("still there") == 1


@pytest.mark.parametrize(
    ("history", "words"),
    [
        ([], "empty"),
        ([[np.ones((2, 2)), np.ones((2, 3))]], "its bias, then its weights"),
        ([np.ones((2, 2, 3)), np.full((2, 2, 3), np.nan)], "After 1 update the weights"),
    ],
)
def test_a_run_that_cannot_be_drawn_is_explained(lesson, history, words):
    with pytest.raises(ValueError, match=words):
        layers_scene(history, lesson.names["clouds"])


def test_the_review_that_denies_is_missed_without_its_denials_too(lesson):
    (review,) = re.findall("positive: (no contracts.*)", lesson.printed["errors"])
    assert lesson.names["pipeline"].predict([review.replace("no ", "")]) == ["negative"]


def test_the_hidden_layer_does_no_better_on_text_from_another_start(lesson):
    train, test = lesson.names["train"], lesson.names["test"]
    other = clone(lesson.names["pipeline"]).set_params(neuralnetwork__random_state=1)
    other.fit(train["text"], train["sentiment"])
    linear, _ = numbers_at(lesson.printed["text"], ": #%")
    assert 100 * other.score(test["text"], test["sentiment"]) <= linear


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "task-intro": [2000],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [
        lesson.players["xor"].scene.captions[-1],
        len(lesson.names["test"]),
        3 * 3 + 3 * 4,
        3 * 2 + 3 * 3,
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def train_network(X, Y, W, V, eta, epochs, output_first=False, slope=lambda h: 1 - h**2):
    W, V = W.copy(), V.copy()
    for x, y in [*zip(X, Y)] * epochs:
        h = np.tanh(W @ x)
        odds = np.exp(V[:, 0] + V[:, 1:] @ h)
        errors = odds / odds.sum() - y
        new_V = V - eta * errors[:, None] * np.r_[1, h]
        back = (new_V if output_first else V).T[1:] @ errors
        W, V = W - eta * (back * slope(h))[:, None] * x, new_V
    return W, V


def test_the_exercises_training_loop_follows_the_packages_gradients():
    X, Y, W, V, eta, _ = case = network.train_network.cases[0]
    slopes = backpropagate([W, V], X[:, 1:], Y, ACTIVATIONS["tanh"])
    for new, old, slope in zip(network.train_network.reference(*case), [W, V], slopes):
        np.testing.assert_allclose(new, old - eta * slope)
    assert network.train_network.check(train_network).outcome == "right"


def batch_step(X, Y, W, V, slope):
    activation = ACTIVATIONS["tanh"]._replace(slope=slope)
    slopes = backpropagate([W, V], X[:, 1:], Y, activation)
    return W - slopes[0], V - slopes[1]


def test_the_mended_step_follows_the_packages_gradients():
    feedback = network.mended.check(lambda *case: batch_step(*case, ACTIVATIONS["tanh"].slope))
    assert feedback.outcome == "right"


WRONG = {
    "mended": [
        (lambda *case: batch_step(*case, ACTIVATIONS["logistic"].slope), "still there"),
        (lambda *case: batch_step(*case, np.ones_like), "still need a slope"),
    ],
    "train_network": [
        (lambda *case: train_network(*case, output_first=True), "already changed"),
        (lambda *case: train_network(*case, slope=np.ones_like), "slope of tanh"),
        (lambda *case: train_network(*case[:-1], 1), "one epoch"),
    ],
    "ramp": [
        (lambda x, low, high: np.maximum(0, x - low) - np.maximum(0, x - high), "Divide"),
        (lambda x, low, high: (x - low).clip(0) / (high - low), "levels off"),
    ],
    "weight_count": [
        (lambda sizes: sum(a * b for a, b in zip(sizes, sizes[1:])), "biases are missing"),
        (lambda sizes: sum(a * b + a for a, b in zip(sizes, sizes[1:])), "each unit"),
    ],
    "hidden_errors": [
        (lambda errors, V, h: (V.T @ errors)[1:], "not yet multiplied"),
        (lambda errors, V, h: (V.T @ errors)[1:] / np.cosh(h) ** 2, "already been through"),
    ],
}
