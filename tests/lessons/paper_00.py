"""The problems of lesson 00, solved again from each printed statement `s`."""


def conditional_share(s):
    return [s.table[0, 0] / s.table[:, 0].sum()]
