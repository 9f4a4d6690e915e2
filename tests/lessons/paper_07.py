"""The problems of lesson 07, solved again from each printed statement `s`."""

import math


def one_vs_one_votes(s):
    votes = [second if float(z) > 0 else first for first, second, z in s.rows]
    (winner,) = {v for v in votes if votes.count(v) == max(map(votes.count, votes))}
    return [winner, math.comb(int(s.number("# classes")), 2)]


def one_vs_rest_claims(s):
    assert len(set(s.table[:, 0])) == 4
    return [sum(s.table[:, 0] > 0), s.names[s.table.argmax()]]
