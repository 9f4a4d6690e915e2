"""Cutting a text into words and n-grams, in any script."""

import re
import unicodedata
from collections.abc import Sequence

import regex

# A word starts with a letter or digit. It may go on with accents and vowel signs (\p{M}), with the
# invisible joiners of Persian and Indic spelling, and across an apostrophe.
_PART = r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_\u200c\u200d]*"
_WORD = regex.compile(f"{_PART}(?:'{_PART})*")

# For ASCII there is a faster way to the same words: blank out everything else, then split.
_BLANKS = bytes(c if chr(c).isalnum() or chr(c) in "_'" else ord(" ") for c in range(256))
_QUOTE = re.compile(r"'(?:(?!\w)|(?<!\w'))")  # an apostrophe that is not inside a word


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
    if not text.isascii():
        return _WORD.findall(text)
    if "'" in text:
        text = _QUOTE.sub(" ", text)
    return text.encode().translate(_BLANKS).decode().split()


def ngrams(items: Sequence[str], shortest: int, longest: int, glue: str = " ") -> list[str]:
    """Return every run of neighboring items, from the shortest length to the longest.

    >>> ngrams(["not", "very", "good"], 1, 2)
    ['not', 'very', 'good', 'not very', 'very good']
    >>> ngrams("rose", 2, 3, glue="")
    ['ro', 'os', 'se', 'ros', 'ose']
    """
    grams = list(items) if shortest == 1 else []
    for n in range(max(shortest, 2), min(longest, len(items)) + 1):
        grams += map(glue.join, zip(*[items[i:] for i in range(n)]))
    return grams
