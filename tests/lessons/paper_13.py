"""The problems of lesson 13, solved again from each printed statement `s`."""


def reading_an_ablation(s):
    drops = dict(zip(s.names, s.number("#% accurate") - s.table[:, 0]))
    (pair,) = (n for n in s.names[4:] if drops[n] > 2 + drops[n[0]] + drops[n[-1]])
    return [*(drops[name] for name in "ABCD" if f"of {name}," in s.questions[0]), pair]
