"""The problems of lesson 12, solved again from each printed statement `s`."""

import math


def bayes_weight(s):
    one = s.number("# in class 1")
    zero = s.number("# in class 0")
    copies = int(s.number("# times"))
    return [math.log(one / zero), one**copies / (one**copies + zero**copies)]
