"""The problems of lesson 02b, solved again from each printed statement `s`."""

import numpy as np


def averaged_weight(s):
    return [np.mean([value for value, examples in s.table for _ in range(int(examples))])]
