"""The problems of lesson 15, solved again from each printed statement `s`."""


def split_gini(s):
    sides = [2 * a * b / (a + b) ** 2 for a, b in s.table]  # Two draws differ in class.
    return [sides[0], s.table.sum(axis=1) @ sides / s.table.sum()]
