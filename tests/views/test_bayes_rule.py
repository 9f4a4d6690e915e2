"""The picture that derives Bayes' rule."""

import numpy as np
import pytest

from lecturekit.views.bayes_rule import bayes_rule_scene

TEXTS = ["Free book", "free, free", "now", "free lunch", "freedom", "a book", "hello"]
LABELS = ["spam"] * 3 + ["ham"] * 4


@pytest.mark.parametrize(
    ("positive", "ending"),
    [("spam", "(3/7 · 2/3) / (3/7) = 2/3 = 0.67."), ("ham", "(4/7 · 1/4) / (3/7) = 1/3 = 0.33.")],
)
def test_messages_are_counted_and_not_tokens(positive, ending):
    assert bayes_rule_scene(TEXTS, LABELS, "FREE", positive=positive).captions[-1].endswith(ending)


@pytest.mark.parametrize("share", [0.05, 0.5, 1])
def test_no_marker_hides_another_and_the_lit_ones_are_those_counted(share):
    rng = np.random.default_rng(0)
    has_word, spam = rng.random(300) < share, rng.random(300) < 0.4
    scene = bayes_rule_scene(np.where(has_word, "a", "b"), spam, "a", positive=True)
    marks = [mark for mark in scene.panels[0].marks if mark.numbers]
    both = np.sum(spam & has_word)
    lit = [300, spam.sum(), spam.sum(), both, has_word.sum(), has_word.sum(), both, both]
    for frame, count in enumerate(lit):
        assert len({tuple(xy) for mark in marks for xy in mark.xy[frame]}) == 300
        assert sum(np.sum(mark.opacity[frame] == 1) for mark in marks) == count


@pytest.mark.parametrize(
    ("texts", "labels", "word", "positive", "words"),
    [
        (TEXTS, LABELS, "tulip", "spam", "No text holds"),
        (TEXTS, LABELS, "free", "junk", "two classes"),
        (TEXTS, LABELS[1:], "free", "spam", "one label for each"),
        (TEXTS * 50, LABELS * 50, "free", "spam", "at most 300"),
    ],
)
def test_refusals(texts, labels, word, positive, words):
    with pytest.raises(ValueError, match=words):
        bayes_rule_scene(texts, labels, word, positive=positive)
