"""The numbers that a lesson's prose quotes, and those that something vouches for."""

import re
from typing import NamedTuple

from tests.lessons.running import plain

_NUMBER = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(e-?\d+)?")
_NO_CLAIM = re.compile(
    r"\]\(.*?\)|\[\d\db? ·|^# .*|[Ll]essons? \d\db?((,| and| to| or) \d\db?)*|\((19|20)\d\d\)"
    r"|[Ss]teps? \d\d\b|About \d+ minutes.*|Further reading.*|^%pip .*|\{#\w{6}\}",
    re.M,
)
_PERCENT = re.compile(r"( (to|and|or) [\d.]+)?(\\?%| (percentage )?points?\b)")
_SMALL = 12  # Counts up to this are in every lesson, so finding them would prove nothing.


class Quote(NamedTuple):
    """A number, and the place of its last digit: 0.01 for 0.84, and 100 for 4,500."""

    value: float
    place: float
    is_percentage: bool

    def rounds_from(self, result):
        results = (result, 100 * result) if self.is_percentage else (result,)
        return any(abs(one - self.value) <= 0.5001 * self.place for one in results)


def quoted(text):
    text = _NO_CLAIM.sub("", text.replace("{,}", ","))
    for found in _NUMBER.finditer(text):
        whole, part, power = found.groups("")
        digits = whole.replace(",", "")
        value = float(digits + part + power)
        zeros = min(len(digits) - len(digits.rstrip("0")), max(len(digits) - 2, 0))
        place = 10.0 ** (1 - len(part) if part else zeros)
        if part or value > _SMALL:
            yield Quote(value, place, bool(_PERCENT.match(text, found.end())))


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


def unsupported(text, results):
    """Return the quoted numbers to which no result rounds."""
    return [quote.value for quote in quoted(text) if not any(map(quote.rounds_from, results))]
