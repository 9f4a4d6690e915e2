import numpy as np


def _losses(scores, y):
    return {C: np.log(1 + np.exp(-(2 * y - 1) * z)).mean() for C, z in scores.items()}


WRONG = {
    "penalty": [
        (lambda w, lam, kind: lam * (w @ w if kind == "L2" else sum(abs(w))), "bias"),
        (lambda w, lam, kind: lam * (w[1:] @ w[1:] if kind == "L2" else sum(w[1:])), "cancel"),
    ],
    "shrink": [
        (lambda w, amount: [w[0]] + [v - amount * np.sign(v) for v in w[1:]], "past 0"),
        (lambda w, a: [w[0]] + [v - a if v > 0 else v + a for v in w[1:]], "must stay 0"),
        (lambda w, amount: np.sign(w) * np.clip(abs(w) - amount, 0, None), "bias"),
    ],
    "choose_C": [
        (lambda scores, y: list(scores)[1], "differs"),
        (lambda scores, y: min(scores, key=lambda C: abs(C - 1)), "differs"),
        (lambda scores, y: min(scores, key=lambda C: abs(np.log(C))), "differs"),
        (lambda scores, y: min(_losses(scores, y).values()), "loss itself"),
        (lambda scores, y: sorted(scores, key=_losses(scores, y).get)[-1], "highest loss"),
    ],
}

_SUMMED = "return min(scores, key=lambda C: cross_entropy(scores[C], y).sum())"
EQUIVALENT = {"choose_C": {_SUMMED: "A common factor keeps the order."}}
