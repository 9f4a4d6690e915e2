"""What lesson 08 says is what its cells compute."""

import pytest

from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("08")


def last_caption(lesson, cell, **values):
    return scene_with(lesson.players[cell], **values).captions[-1]


def test_numbering_works_only_in_a_lucky_order(lesson, monkeypatch):
    assert "numbering gets 3 of 5 right; one-hot gets 5 of 5" in last_caption(lesson, "coding")
    assert "numbering gets 5 of 5" in last_caption(lesson, "coding", content_first=True)
    monkeypatch.setitem(lesson.names["kind"], "verb", "function")
    assert "numbering gets 5" not in lesson.names["compare"]().captions[-1]


def test_dictionaries(lesson):
    table = lesson.values["dictionaries"]
    assert " ".join(table.columns) == "f1=a f1=b f1=c f2=x f2=z f3 f4"
    assert table.to_numpy().tolist() == [
        [1, 0, 0, 0, 1, 1, 5],
        [0, 1, 0, 0, 1, 0, 2],
        [0, 0, 1, 1, 0, 0, 4],
        [0, 0, 0, 1, 0, 1, 1],
    ]


def test_only_bigrams_see_the_order(lesson):
    assert "[0, 2, 1, 0, 2]" in last_caption(lesson, "bag")
    assert "[0, 1, 1, 0, 1]" in last_caption(lesson, "bag", binary=True)
    assert "[0, 1, 0, 0, 0]. Dropped: 1 unknown" in last_caption(lesson, "bag", text="en tulipan")
    for bigrams in [False, True]:
        vectors = {
            last_caption(lesson, "bag", text=text, bigrams=bigrams).split(".")[0]
            for text in ["en rose er en fiol", "en fiol er en rose"]
        }
        assert len(vectors) == 1 + bigrams


@pytest.mark.parametrize(
    ("word", "language"),
    [("Freundlichkeit", "German"), ("thoughtfully", "English"), ("vriendelijkheid", "Dutch")],
)
def test_characters_place_a_word_that_training_never_saw(lesson, word, language):
    caption = last_caption(lesson, "characters", text=word)
    assert "words, 0 known features: Finnish" in caption
    assert caption.endswith(f"{language}.")
    assert {"ich", "eit"} <= set(lesson.names["vectorizers"]["characters"].vocabulary_)


def test_memory(lesson):
    X = lesson.names["words"]
    assert "Dense: 1.62 GB. Sparse: 2.27 MB." in last_caption(lesson, "memory")
    assert X.data.nbytes + X.indices.nbytes + X.indptr.nbytes == pytest.approx(2.27e6, abs=5e3)
    assert lesson.names["reviews"].text.str.len().sum() == pytest.approx(1.2e6, abs=5e4)


def test_six_features_on_paper_and_against_the_bag(lesson):
    assert lesson.printed["worked"] == "z = 0.8112, P(positive) = 0.6924\n"
    accuracies = [line.split()[-1] for line in lesson.printed["sklearn"].splitlines()]
    assert accuracies == ["0.65", "0.76", "0.76"]
