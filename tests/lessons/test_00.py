"""What lesson 00 says, and the views that it uses."""

import numpy as np
import pytest

from lecturekit.views.arrays import broadcast_scene, sum_scene
from lecturekit.views.probability import conditional_scene, log_scene
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("00")


def numbers_in(panel):
    return [float(text) for text in panel.marks[-1].text]


def test_logs_fall_evenly_and_survive_where_products_do_not(lesson):
    player = lesson.players["logs"]
    assert player.scene.captions[2].endswith("3 · (−0.693) = −2.08.")
    product, log = scene_with(player, p=0.1).captions[-1].split("\n")
    assert product.endswith("is 1e-06.") and log.endswith("6 · (−2.303) = −13.82.")
    assert player.scene.panels[1].probe(0, 2, 0) == "log 2 = 0.69"
    assert lesson.printed["underflow"] == "product: 0.0  its true log: -921\n"


@pytest.mark.parametrize(
    ("harmless", "share"), [(3, "15 = 0.8"), (12, "24 = 0.5"), (28, "40 = 0.3")]
)
def test_only_one_conditional_probability_depends_on_the_harmless_messages(lesson, harmless, share):
    captions = scene_with(lesson.players["given"], harmless_free=harmless).captions
    assert captions[0] == "P(spam) = 30 / 100 = 0.3."
    assert captions[1] == f"P(spam | “free”) = 12 / {share}."
    assert captions[3] == "P(“free” | spam) = 12 / 30 = 0.4."
    lesson.says("given-notes-2", "frame 3", "frame 1")


def test_the_summed_axis_disappears_or_stays_as_1(lesson):
    player = lesson.players["shapes"]
    assert numbers_in(player.scene.panels[1]) == [5, 4, 2, 8]
    assert numbers_in(scene_with(player, axis=1).panels[1]) == [10, 5, 4]
    assert scene_with(player, axis=1).captions[1].startswith("Row 0: 4 + 1 + 0 + 5 = 10.")
    assert scene_with(player, axis=1, keepdims=True).panels[1].title[-1].endswith("(3, 1)")


def test_row_totals_fit_only_as_a_column(lesson):
    player = lesson.players["broadcast"]
    assert "4 meets 3" in scene_with(player, axis=1).captions[0]
    result = scene_with(player, axis=1, keepdims=True).panels[2]
    assert numbers_in(result)[:4] == [0.4, 0.1, 0, 0.5]


@pytest.mark.parametrize("shape", [(), (1,), (2,), (3,), (2, 1), (3, 1), (1, 3), (2, 3), (3, 2)])
def test_the_picture_broadcasts_where_numpy_does(shape):
    X, divisor = np.arange(6).reshape(2, 3), np.random.default_rng(0).integers(1, 5, shape)
    scene = broadcast_scene(X, divisor)
    try:
        expected = X / divisor
    except ValueError:
        assert "cannot be repeated" in scene.captions[0]
    else:
        assert numbers_in(scene.panels[2]) == pytest.approx(expected.ravel(), abs=0.005)
        assert len(scene) - 1 == X.size / np.size(divisor)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: log_scene(0), "from 0.01 to 1"),
        (lambda: conditional_scene({"a": (1, 500), "b": (1, 1)}, "x"), "at most 120"),
        (lambda: conditional_scene({"a": (1, 5), "b": (0, 1)}, "x"), "must have the word"),
        (lambda: sum_scene(np.ones((9, 2)), 0), "1 to 6 rows"),
        (lambda: broadcast_scene(np.ones((2, 2)), [1, 0]), "holds a 0"),
    ],
)
def test_wrong_use_names_its_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "question-1": [20, 35],
    "glossary": [95, 0.05],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [0.5**3, 6 / 8, np.e]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


WRONG = {
    "log_product": [
        (lambda p: np.prod(p), "product itself"),
        (lambda p: np.log(p.prod()), "round to 0"),
        (lambda p: np.log(sum(p)), "log of the sum"),
    ],
    "spam_given_word": [
        (lambda spam, has_word: sum(spam & has_word) / sum(spam), "P(word | spam)"),
        (lambda spam, has_word: sum(spam & has_word) / len(spam), "all the messages"),
    ],
    "center_rows": [
        (lambda X: X - np.mean(X, axis=1), "keepdims"),
        (lambda X: X - np.mean(X, axis=0, keepdims=True), "means of the columns"),
    ],
}
