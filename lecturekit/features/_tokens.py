"""Cutting a text into words and n-grams, in any script."""

import re
import unicodedata
from collections.abc import Sequence

import regex

# A word starts with a letter or digit. It may go on with accents and vowel signs (\p{M}), with the
# invisible joiners of Persian and Indic spelling, and across an apostrophe.
_PART = r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_\u200c\u200d]*"
_WORD = regex.compile(f"{_PART}(?:'{_PART})*")
_ASCII_WORD = re.compile(r"\w+(?:'\w+)*", re.ASCII)  # the same rule, several times faster


def tokenize(text: str) -> list[str]:
    """Return the words of a text in lower case, without the punctuation between them.

    >>> tokenize("Vitamin C isn’t 5 stars!")
    ['vitamin', 'c', "isn't", '5', 'stars']
    """
    return words(normalize(text))


def normalize(text: str, lowercase: bool = True) -> str:
    """Return one spelling for texts that a reader would call the same."""
    if not isinstance(text, str):
        raise ValueError(
            f"Expected a text, not {text!r:.40}. Drop empty cells with dropna(), and pass a "
            'single column, such as table["text"].'
        )
    if lowercase:
        text = text.lower()
    if text.isascii():
        return text
    # Lower-casing İ leaves a second dot on the i. A soft hyphen only marks a place to wrap.
    text = text.replace("i\u0307", "i").replace("’", "'").replace("\u00ad", "")
    return unicodedata.normalize("NFC", text)


def words(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def word_ngrams(tokens: Sequence[str], shortest: int, longest: int) -> list[str]:
    """Return every run of neighboring tokens, from the shortest length to the longest.

    >>> word_ngrams(["not", "very", "good"], 1, 2)
    ['not', 'very', 'good', 'not very', 'very good']
    """
    grams = list(tokens) if shortest == 1 else []
    for n in range(max(shortest, 2), min(longest, len(tokens)) + 1):
        grams += map(" ".join, zip(*(tokens[i:] for i in range(n))))
    return grams


def character_ngrams(text: str, shortest: int, longest: int) -> list[str]:
    """Return every run of neighboring characters, from the shortest length to the longest.

    >>> character_ngrams("rose", 2, 3)
    ['ro', 'os', 'se', 'ros', 'ose']
    """
    lengths = range(shortest, min(longest, len(text)) + 1)
    return [text[i : i + n] for n in lengths for i in range(len(text) - n + 1)]
