"""The problems of lesson 15b, solved again from each printed statement `s`."""


def boosted_leaf(s):
    labels, chances = s.table.sum(axis=0)
    answer = (labels - chances) / len(s.table)
    return [answer, s.number("the score #") + s.number("learning rate #") * answer]
