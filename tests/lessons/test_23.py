"""What lesson 23 says."""

import re
from collections import Counter
from itertools import pairwise

from lecturekit.features import BytePairEncoder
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


def test_finnish_pays_more_than_its_bytes_explain(lesson):
    tokens, sizes = numbers_at(lesson.printed["languages"], "'Finnish': #")
    lesson.says(
        "languages-notice", f"{tokens} times as many tokens", f"{sizes} times as many bytes"
    )


def test_subwords_survive_the_spoiling(lesson):
    clean, spoiled = (numbers_at(lesson.printed["typos"], f"{k} #") for k in ("clean", "spoiled"))
    assert round(100 * (clean[0] - clean[1])) == 3 and clean[1] > clean[2] + 0.1
    assert spoiled[0] < 0.6 < 0.75 < spoiled[1] and abs(spoiled[2] - clean[2]) < 0.02


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "encode-notice": [100_000],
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
