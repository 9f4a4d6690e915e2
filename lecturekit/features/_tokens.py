"""Cutting a text into words and n-grams, in any script."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from lecturekit.features._texts import not_a_text


def tokenize(text: str, emoji: bool = False) -> list[str]:
    """Return the words of a text. With `emoji`, each emoji and emoticon counts as a word.

    >>> tokenize("Vitamin C isn’t 5 stars! :(")
    ['vitamin', 'c', "isn't", '5', 'stars']
    >>> tokenize("great😀film :)", emoji=True)
    ['great', '😀', 'film', ':)']
    """
    text = normalize(text)  # one way to write é, and one apostrophe
    text = lower_case(text)
    return find_words(text, emoji)  # runs of letters and digits; punctuation is dropped


def ngrams(items: Sequence[str], shortest: int, longest: int, glue: str = " ") -> list[str]:
    """Return every run of neighboring items, from the shortest length to the longest.

    >>> ngrams(["not", "very", "good"], 1, 2)
    ['not', 'very', 'good', 'not very', 'very good']
    >>> ngrams("rose", 2, 3, glue="")
    ['ro', 'os', 'se', 'ros', 'ose']
    """
    grams: list[str] = []
    for n in range(shortest, min(longest, len(items)) + 1):
        copies = [items[start:] for start in range(n)]  # each starts one item later
        grams += map(glue.join, zip(*copies))
    return grams


def normalize(text: str) -> str:
    """Return one spelling for texts that look the same."""
    if not isinstance(text, str):
        raise not_a_text(text)
    if text.isascii():
        return text
    # A soft hyphen only marks a place to wrap.
    return unicodedata.normalize("NFC", text.replace("’", "'").replace("\u00ad", ""))


def lower_case(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Lower-casing İ leaves a second dot on the i, and J with a caron composes only as ǰ.
    return unicodedata.normalize("NFC", text.lower().replace("i\u0307", "i"))


# A word starts with a letter or digit. It may go on with accents and vowel signs (\p{M}), with the
# invisible joiners of Persian and Indic spelling, and across an apostrophe.
_PART = r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_\u200c\u200d]*"
_WORD = regex.compile(f"{_PART}(?:'{_PART})*")

# \X is what a reader sees as one sign, with its skin tone, or a whole flag or family.
_EMOJI = r"(?![©®™](?!\ufe0f))(?=\p{Extended_Pictographic}|\p{RI}|[#*\d]\ufe0f?\u20e3)\X"
# Most faces must end there, or "http://" and "note:(see" would each hold one.
_EMOTICON = r"[:;]['-]?\)|(?:[:;]['-]?[(\]\[/|*DPOdpo]|=[()]|(?<!\d)</?3|\^_*\^|-_+-)(?![\w/])"
_WORD_OR_EMOJI = regex.compile(f"{_EMOJI}|{_EMOTICON}|{_WORD.pattern}")

# For ASCII there is a faster way to the same words: blank out everything else, then split.
_BLANKS = bytes(c if chr(c).isalnum() or chr(c) in "_'" else ord(" ") for c in range(256))
_QUOTE = re.compile(r"'(?:(?!\w)|(?<!\w'))")  # an apostrophe that is not inside a word


def find_words(text: str, emoji: bool = False) -> list[str]:
    if emoji:
        return _WORD_OR_EMOJI.findall(text)
    if not text.isascii():
        return _WORD.findall(text)
    if "'" in text:
        text = _QUOTE.sub(" ", text)
    return text.encode().translate(_BLANKS).decode().split()
