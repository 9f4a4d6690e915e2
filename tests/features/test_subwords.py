"""Byte-pair encoding."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecturekit import datasets
from lecturekit.features import BytePairEncoder

ENCODER = BytePairEncoder(80).fit([*datasets.load("languages")["text"][:40], "我喜欢 😀😀 "] * 2)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters() | st.sampled_from(" \n\t\r\x1c\u0301\ud800aeinr我😀")))
def test_any_text_comes_back_unchanged(text):
    assert ENCODER.decode(ENCODER.encode(text)) == text


def test_the_merges_on_paper():
    encoder = BytePairEncoder(3).fit(["aaab"] * 2 + ["ab", "cab"])
    assert encoder.merges_ == [(b"a", b"a"), (b"a", b"b"), (b"aa", b"ab")]
    assert encoder.encode("aaaaab c") == [b"aa", b"aaab", b" ", b"c"]
    assert encoder.encode("aab", merges=0) == [b"a", b"a", b"b"]


def test_merging_ends_when_every_word_is_whole():
    assert BytePairEncoder(500).fit(["to be", ""]).encode("to be") == [b"to", b" be"]
    assert BytePairEncoder().fit([]).encode("é") == [b"\xc3", b"\xa9"]


def test_a_word_that_was_encoded_before_follows_the_merges_of_now():
    encoder = BytePairEncoder(merges=1).fit(["ab ab"])
    assert encoder.encode("abc") == [b"ab", b"c"]
    assert encoder.encode("abc", merges=0) == [b"a", b"b", b"c"]
    assert encoder.fit(["bc bc"]).encode("abc") == [b"a", b"bc"]


def test_half_a_character_is_marked():
    assert ENCODER.decode([b"a", b"\xc3"]) == "a\ufffd"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: BytePairEncoder().fit("one text"), "single"),
        (lambda: BytePairEncoder().fit(["a", None]), "dropna"),
        (lambda: BytePairEncoder(-1).fit(["a"]), "merges"),
        (lambda: BytePairEncoder().encode("a"), "not fitted"),
        (lambda: ENCODER.encode(["a"]), "one text at a time"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises((ValueError, TypeError), match=words):
        call()
