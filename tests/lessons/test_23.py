"""What lesson 23 says."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from lecturekit import datasets
from lecturekit.features import BytePairEncoder, CountVectorizer
from lecturekit.models import LogisticRegression
from tests.lessons.numbers import numbers_at
from tests.lessons.running import scene_with


def tokens_made(scene):
    return re.findall("the token “(.*?)”", " ".join(scene.captions))


def test_the_merges_on_paper(lesson):
    player = lesson.players["merge"]
    assert tokens_made(player.scene) == ["ig", "igh", "ight", "light", "sl", "slo", "slow", "er"]
    assert tokens_made(scene_with(player, slower=12))[2:5] == ["slow", "er", "slower"]
    texts = ["light"] * 6 + ["lighter"] * 2 + ["slow"] * 4 + ["slower"] * 3 + ["bright"]
    assert BytePairEncoder(8).fit(texts).encode("slight") == [b"s", b"light"]


def test_common_words_are_whole_and_others_are_spelled(lesson):
    encode = lesson.names["encoder"].encode
    assert [len(encode(f" {word}")) for word in ["battery", "small", "camera"]] == [1, 1, 1]
    assert len(encode(" unbelievably")) > 5 and b" battery" not in encode(" batery")
    assert [list(token) for token in encode("öß")] == [[195], [182], [195], [159]]
    assert 30 <= numbers_at(lesson.printed["unknown"], "#%")[0] <= 36


def test_the_tokens_of_a_long_text_are_all_counted(lesson):
    caption = lesson.names["cut"]("茶" * 36).captions[0]
    assert "is 108 tokens" in caption and "shows the first 90" in caption


def test_a_letter_stands_over_its_bytes_and_only_merged_tokens_have_a_color(lesson):
    boxes, tokens, _, letters = lesson.names["cut"]("die größe 茶 the").panels[0].marks
    assert letters.text[-1] == ["ö", "ß", "茶"]
    colors = dict(zip(tokens.text[-1], boxes.color[-1]))
    assert colors["195"] == "muted" != colors["_the"] and set(boxes.color[0]) == {"muted"}


def test_the_vocabulary_covers_new_reviews_only_slowly(lesson):
    split, train, test = (lesson.names[name] for name in ["tokenize", "train", "test"])
    known = {word for text in train["text"][:2000] for word in split(text)}
    with_half = 100 * np.mean([not known.issuperset(split(text)) for text in test["text"]])
    assert 1 < with_half / numbers_at(lesson.printed["unknown"], "#%")[0] < 1.5


def test_turkish_pays_more_unless_the_merges_are_turkish(lesson):
    tokens, sizes = numbers_at(lesson.printed["languages"], "'Turkish': #")
    lesson.says(
        "languages-notice", f"{tokens} times as many tokens", f"{sizes} times as many bytes"
    )
    turkish, english = lesson.names["texts"][["Turkish", "English"]]
    encode = BytePairEncoder(100).fit([turkish]).encode
    assert len(encode(english)) > len(encode(turkish))


def test_the_texts_that_are_left_out_are_those_with_a_preface(lesson):
    sentences = datasets.load("languages")
    on_the_vote = sentences[sentences["text"].str.contains(r"\b48\b")]
    assert set(on_the_vote["language"]) == set(sentences["language"]) - {
        *lesson.names["texts"].index
    }


def test_subwords_survive_the_spoiling_and_character_n_grams_do_better(lesson):
    clean, spoiled, at_median = (
        numbers_at(lesson.printed["typos"], f"{name} #") for name in ("clean", "spoiled", "median")
    )
    lesson.says(
        "typos-notice", f"to {spoiled[0]}", f"have {at_median[0]:.2f}", f"with {at_median[1]}"
    )
    assert at_median[0] < at_median[1] < at_median[2]
    assert clean[2] > clean[1] + 0.02 and spoiled[2] > spoiled[1] + 0.05
    train = lesson.names["train"]
    words = make_pipeline(CountVectorizer(), LogisticRegression())
    said = words.fit(train["text"], train["sentiment"]).predict(lesson.names["spoiled"])
    assert np.mean(said == "negative") > 0.9


def test_the_first_merges_save_most_and_letters_that_never_occur_get_none(lesson):
    counts = numbers_at(" ".join(lesson.players["encode"].scene.captions), "is # tokens")
    assert counts[0] - counts[3] > 10 > 2 > counts[-2] - counts[-1]  # 20 merges, and the last 100
    assert not lesson.names["train"]["text"].str.contains("[öß]").any()


def test_on_clean_text_runs_of_three_are_no_better_than_words(lesson):
    words, _, characters = numbers_at(lesson.printed["typos"], "clean #")
    assert abs(words - characters) < 0.015
    films = datasets.load("film_reviews").sample(3000, random_state=0)
    train, test = films[:2000], films[2000:]
    words, characters = (
        make_pipeline(clone(lesson.names["features"][name]), LogisticRegression())
        .fit(train["text"], train["sentiment"])
        .score(test["text"], test["sentiment"])
        for name in ["words", "3 characters"]
    )
    assert words > characters + 0.01


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "encode-heading": [255],
    "encode-notice": [100_000],
    "task-intro": [300],
    "summary-terms": [255],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [len(lesson.names["test"]), ord("a"), 256 + 300, 256 + 1000, 2**8]


def first_only(tokens, merges):
    return " ".join(tokens).replace(" ".join(merges[0]), "".join(merges[0]), 1).split()


WRONG = {
    "pair_counts": [
        (lambda words: dict(Counter(p for word in words for p in pairwise(word))), "word's count"),
        (lambda words: {p: n for word, n in words.items() for p in pairwise(word)}, "several"),
    ],
    "apply_merges": [(first_only, ""), (lambda tokens, merges: tokens, "")],
}
