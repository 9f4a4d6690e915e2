"""What lesson 01 says, and the views that it uses."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecturekit import PointSet
from lecturekit.scene import Arrows, Polygons, Text
from lecturekit.views.linear import boundary_scene, plane_scene, threshold_scene, two_point_scene
from lecturekit.views.tally import tally_scene
from tests.lessons.numbers import numbers_at
from tests.lessons.running import run_lesson, scene_with

PAIR = PointSet([[1, 0], [0, 1]], ["no", "yes"])


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("01")


def fewest(scene):
    return numbers_at(scene.captions[-1], "fewest so far is #")


def test_the_reviews_share_28_points_and_the_rule_gets_83_percent(lesson):
    player, counts = lesson.players["reviews"], lesson.names["counts"]
    assert len(counts.drop_duplicates()) == 28
    assert player.scene.captions[-2] == "5,000 texts share 28 points."
    assert len(lesson.names["wrong"]) == 5000 - 4148
    assert player.scene.captions[-1].endswith("4,148 of 5,000 right: accuracy 0.83.")
    assert scene_with(player, lead=0).captions[-1].endswith("accuracy 0.73.")
    tied = lesson.names["reviews"]["sentiment"][lesson.names["lead"] == 0]
    assert tied.value_counts().to_dict() == {"negative": 881, "positive": 385}
    said = player.scene.panels[0].probe(len(player.scene) - 1, 0.2, 0.1)
    assert "(0, 0): 668 negative" in said and "314 positive" in said


def test_two_mistakes_have_no_listed_word_and_three_have_a_not(lesson):
    printed = lesson.printed["reviews-errors"]
    assert printed.count("is positive. Positive words: none. Negative words: none.") == 2
    assert printed.count("not ") == 3 == printed.count("Positive words") - 2


def test_reversing_the_word_after_not_mends_those_three(lesson):
    first = lesson.names["wrong"].head(5)
    for text, sentiment, positive, negative in first[first["text"].str.contains("not ")].values:
        signs = dict.fromkeys(positive, 1) | dict.fromkeys(negative, -1)
        negated = next(word for word in re.findall(r"\w+", text.split("not ")[1]) if word in signs)
        signs[negated] *= -1
        assert (sum(signs.values()) >= 1) == (sentiment == "positive")


def test_measurements_pile_up_less_than_counts(lesson):
    largest_pile = lesson.names["counts"].value_counts(normalize=True).max()
    for column in ["flipper_length_mm", "bill_length_mm"]:
        shares = lesson.names["penguins"][column].value_counts(normalize=True)
        assert shares.max() < largest_pile / 2


def test_a_tally_numbers_each_class_at_each_point():
    scene = tally_scene([[1, 0], [0, 2], [1, 0], [1, 0]], list("baab"), "wxyz", [0, 1, -1])
    first, second = (mark.text for mark in scene.panels[0].marks if isinstance(mark, Text))
    assert (first[0], second[0]) == (["", ""], ["", "1"])
    assert (first[-1], second[-1]) == (["1", "1"], ["", "2"])
    assert "3 of 4 right" in scene.captions[-1]
    assert scene.panels[0].probe(0, 0, 2) == "At (0, 2): no text yet."


def test_the_best_threshold_for_bills(lesson):
    captions = lesson.players["sweep"].scene.captions
    cuts = re.findall(r"Bill: “Gentoo above ([\d.]+)” makes 3 ", "".join(captions))
    assert {round(float(cut)) for cut in cuts} == {43}


def test_flippers_separate_a_few_penguins_but_not_many(lesson):
    assert fewest(lesson.players["sweep"].scene) == [0, 3]
    assert fewest(scene_with(lesson.players["sweep"], per_species=120)) == [2, 12]


def test_a_perfect_training_line_misses_a_held_out_penguin(lesson):
    test = lesson.names["test"]
    assert np.sum((test.X[:, 0] > test.X[:, 1]) == (test.y == "Gentoo")) == 233
    for ends in [((-2, -2), (2, 2)), ((2, 2), (-2, -2))]:
        (caption,) = lesson.names["by_hand"](*ends, show_held_out=True).captions
        assert "Training: 40 of 40" in caption and "Held out: 233 of 234" in caption
    assert "Held out" not in lesson.players["drag"].scene.captions[0]


def test_the_score_on_paper(lesson):
    assert "dot product: 3.0" in lesson.printed["arrays"]
    probe = boundary_scene([-1, 2, -1], lesson.names["train"]).panels[0].probe
    assert probe(0, 1.5, -1).endswith("= 3, so the answer is Gentoo.")


def test_the_plane_separates_all_the_penguins(lesson):
    assert "274 of 274" in lesson.players["plane"].scene.captions[0]
    scores = lesson.names["three"] @ (1, -1, 1) + 3
    species = lesson.names["penguins"]["species"]
    assert set(species[(scores > 0) != (species == "Gentoo")]) == {"Adelie"}


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 500), st.booleans()), max_size=25))
def test_the_sweep_never_skips_the_best_threshold(pairs):
    x, y = np.transpose([*pairs, (0, False), (500, True)])
    best = min(np.sum((x > cut) != y) for cut in [-1, *x])
    assert fewest(threshold_scene({"x": PointSet(x, y)})) == [best]


def test_the_arrow_stands_on_the_line_at_a_right_angle():
    marks = boundary_scene([0.5, 2, -1], PAIR).panels[0].marks
    ((foot, tip),) = (mark.paths for mark in marks if isinstance(mark, Arrows))
    a, b = next(mark.paths for mark in marks if mark.label == "boundary")
    assert 0.5 + foot @ (2, -1) == pytest.approx(0)
    assert tip - foot == pytest.approx([2, -1])
    assert (tip - foot) @ (b - a) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("w", [(0, 1, -1, 1), (0.1, 0, 0, 1), (0, -3, 0, 0), (0.2, 0.1, 0.2, -4)])
def test_the_plane_ends_edge_on(w):
    X = np.random.default_rng(0).normal(size=(20, 3))
    marks = plane_scene(w, X, np.arange(20) % 2).panels[0].marks
    (outlines,) = (mark.paths for mark in marks if isinstance(mark, Polygons))
    first, last = (np.linalg.matrix_rank(o - o[0], tol=1e-9) for o in (outlines[0], outlines[-1]))
    assert (first, last) == (2, 1)


def test_a_missing_line_is_said_to_be_missing():
    assert "no line" in boundary_scene([1, 0, 0], PAIR).captions[0]
    assert "no line" in two_point_scene((1, 1), (1, 1), PAIR).captions[0]
    assert "No plane" in plane_scene([1, 0, 0, 0], np.eye(3), [0, 1, 1]).captions[0]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: boundary_scene([1, 2], PAIR), "3 ordinary numbers"),
        (lambda: threshold_scene({"x": PAIR}), "1 feature"),
        (lambda: threshold_scene({"x": PointSet([1, 2, 3], [0, 1, 2])}), "3 classes"),
        (lambda: plane_scene([0, 1, 1, 1], PAIR.X, PAIR.y), "three features"),
        (lambda: two_point_scene((0, 0), (1, 1), PAIR, PointSet(PAIR.X, [0, 1])), "same two"),
        (lambda: tally_scene(PAIR.X / 2, PAIR.y, "ab", [0, 1, 1]), "whole counts"),
        (lambda: tally_scene(PAIR.X, PAIR.y, "a", [0, 1, 1]), "for each text"),
    ],
)
def test_wrong_use_names_its_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "plane-notice": [50_000],
    "split-intro": [43],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [43 + 2 * 5]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


WRONG = {
    "accuracy": [
        (lambda y, y_hat: np.sum(y == y_hat), "number of right answers"),
        (lambda y, y_hat: sum(a != b for a, b in zip(y, y_hat)) / len(y), "share of mistakes"),
        (lambda y, y_hat: print(np.mean(y == y_hat)), "returned nothing"),
    ],
    "scores": [
        (lambda X, w: [np.dot(row, w[1:]) for row in X], "bias is missing"),
        (lambda X, w: np.c_[X, np.ones(len(X))] @ w, "comes first"),
        (lambda X, w: X @ w, "do not fit"),
    ],
    "fewest_mistakes": [
        (lambda x, y: min(sum((x > t) != (y == 1)) for t in x), "below all the values"),
        (lambda x, y: min(sum((x >= t) != (y == 1)) for t in x), "says −1 for every"),
        (lambda x, y: min(np.mean((x > t) != (y == 1)) for t in [-99, *x]), "share"),
    ],
}
