"""The numbers that a lesson's prose quotes, and those that something vouches for."""

import re

from tests.lessons.running import plain

_NUMBER = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(e-?\d+)?")
_NO_CLAIM = re.compile(
    r"\]\(.*?\)|\[\d\db? ·|^# .*|[Ll]essons? \d\db?((,| and| to| or) \d\db?)*|\b(18|19|20)\d\d\b"
    r"|About \d+ minutes.*|Further reading.*|^%pip .*|\{#\w{6}\}",
    re.M,
)
_SMALL = 12  # Counts up to this are in every lesson, so finding them would prove nothing.


def quoted(text):
    """Yield each number with the place of its last digit: 0.01 for 0.84, and 100 for 4,500."""
    for whole, part, power in _NUMBER.findall(_NO_CLAIM.sub("", text.replace("{,}", ","))):
        digits = whole.replace(",", "")
        value = float(digits + part + power)
        zeros = min(len(digits) - len(digits.rstrip("0")), max(len(digits) - 2, 0))
        if part or value > _SMALL:
            yield value, 10.0 ** (1 - len(part) if part else zeros)


def numbers_in(*texts):
    found = (match for text in texts for match in _NUMBER.findall(plain(text)))
    return {float(whole.replace(",", "") + part + power) for whole, part, power in found}


def numbers_at(text, pattern):
    """Return the numbers that stand where the pattern has a #, such as in "loss is #"."""
    found = re.findall(pattern.replace("#", r"(-?[\d,]*\.?\d+)"), plain(text))
    return [float(number.replace(",", "")) for number in found]


def number_in(text, pattern):
    (number,) = numbers_at(text, pattern)
    return number


def unsupported(text, known):
    """Return the quoted numbers to which no known one rounds, as it is or as a percentage."""
    return [
        value
        for value, place in quoted(text)
        if not any(
            abs(scale * one - value) <= 0.5001 * place for one in known for scale in (1, 100)
        )
    ]
