"""The problems of lesson 23, solved again from each printed statement `s`."""

import re
import statistics
from itertools import pairwise

import numpy as np


def byte_pair_merges(s):
    text = " | ".join(" ".join(word) for word in np.repeat(s.names, s.table[:, 0].astype(int)))
    merged = []
    for _ in range(2):
        pairs = [pair for pair in pairwise(text.split()) if "|" not in pair]
        (best,) = statistics.multimode(pairs)
        text = re.sub(rf"\b{best[0]} {best[1]}\b", "".join(best), text)
        merged.append(" + ".join(best))
    return [merged[0], len(re.findall(r"\w+", text))]
