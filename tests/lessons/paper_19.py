"""The problems of lesson 19, solved again from each printed statement `s`."""

import math


def paired_resample(s):
    rows = [s.header.index(name) - 1 for name in s.text.split("draws ")[1][:22].split(", ")]
    a, b = s.table[:, rows]
    return [(a.sum() - b.sum()) / 8]


def reading_an_interval(s):
    low = s.number("from #")
    high = s.number("to # points")
    verdict = "Model a is better." if low > 0 else "The difference is not settled."
    return [verdict, (high - low) * math.sqrt(s.number("On #") / s.number("with #"))]
