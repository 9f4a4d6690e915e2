from itertools import repeat

import pytest

from lecturekit.views.language import learning_scene, reading_scene, writing_scene


def predict(text):
    return [0.2, 0.8] if text.endswith("a") else [0.9, 0.1]


def test_each_symbol_is_judged_by_the_text_before_it():
    scene = reading_scene("aa", predict, "ab")
    assert "“a”, which had a probability of 0.9." in scene.captions[0]
    assert scene.captions[1].endswith("0.2. The favorite was “b”.")
    assert scene.captions[scene.start].endswith("are “b” (0.80) and “a” (0.20).")


def test_a_long_text_keeps_its_end_and_says_so():
    scene = reading_scene("a" * 1000 + "b", predict, "ab")
    assert (len(scene), scene.note) == (301, "Frames show the last 300 symbols.")
    assert scene.panels[0].marks[0].text[-1][-1].endswith("ab|")


def test_a_draw_and_a_perplexity_are_worded():
    assert writing_scene([("a ", [0.75, 0.25])], "a ").captions == [
        "Draw 1 is a space, which had a probability of 0.25."
    ]
    assert (
        "cross-entropy is 1.39 and the perplexity 4.0" in learning_scene([(1, 4, "")]).captions[0]
    )


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: reading_scene("A", predict, "ab"), "Clean the text"),
        (lambda: reading_scene("a", predict, "abc"), "each of the 3 symbols"),
        (lambda: writing_scene(repeat(("a", [1, 0])), "ab"), "1 to 300 steps"),
        (lambda: learning_scene([(0, 28, "")]), "from update 1"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises(ValueError, match=words):
        make()
