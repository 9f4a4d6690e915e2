"""Lesson 17: a pass forward, and a step back."""

import numpy as np

from lecturekit.models.logistic import sigmoid
from lecturekit.models.network import ACTIVATIONS, forward
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    digits,
    dot,
    exp,
    given,
    kind,
    need,
    table,
    tanh,
    vector,
    worked,
)


@kind("17", points=3)
def forward_pass(rng: Random) -> Problem:
    """A forward pass."""
    W = rng.randint(-2, 3, (2, 3)) / 2
    v = rng.choice([-2, -1, 1, 2], 3)
    x = rng.randint(-2, 3, 2)
    scores = [worked(dot(w, [1, *x])) for w in W]
    need(x.all() and all(0 < abs(score.value) <= 2 for score in scores))
    h = [worked(tanh(score)) for score in scores]
    z = worked(dot(v, [1, *h]))
    (_, hidden), ((true_z,),) = forward([W, v[None]], x[None], ACTIVATIONS["tanh"])
    slips = {
        "That is the output's score. Put it through the sigmoid.": true_z,
        "Each hidden score goes through tanh first.": sigmoid(v @ [1, *(W @ [1, *x])]),
    }
    return Problem(
        f"A network has two hidden tanh units and a sigmoid output. Its input is x = {vector(x)}."
        + table(
            ["unit", "bias", "first weight", "second weight"],
            zip(["h₁", "h₂", "output"], *np.vstack([W, v]).T),
        ),
        [
            Number("What is h₁?", hidden[0, 0], {"Put the score through tanh.": scores[0].value}),
            Number("What probability does the output give?", sigmoid(true_z), slips),
        ],
        [
            *(f"h{j} has the score {s}, and the value {u}." for j, s, u in zip("₁₂", scores, h)),
            f"The output's score is {z}.",
            f"The sigmoid makes it {worked(1 / (1 + exp(-z.value)))}.",
        ],
    )


@kind("17")
def hidden_error(rng: Random) -> Problem:
    """One step of backpropagation."""
    p = rng.randint(2, 9) / 10
    y = rng.randint(2)
    h = rng.choice([-8, -6, -5, -4, 4, 5, 6, 8]) / 10
    v = rng.choice([-2, -1, 1, 2, 3], 2)
    x = rng.choice([-2, 2, 3])
    errors = np.array([1 - p, p]) - np.eye(2)[y]
    delta = errors @ v * ACTIVATIONS["tanh"].slope(h)
    shown = worked(dot(errors, v) * (1 - given(h) ** 2))
    slips = {"Multiply by the slope of tanh, 1 − h².": errors @ v, "An error is p − y.": -delta}
    return Problem(
        f"A hidden tanh unit has the value h = {digits(h)}, and an input x = {digits(x)}. "
        f"It feeds a softmax over two classes, and the true class is {y}."
        + table(["class", "probability", "weight from the unit"], zip("01", [1 - p, p], v)),
        [
            Number("What is the unit's error δ?", delta, slips),
            Number(
                "What is the slope of the loss along the weight of that input?",
                delta * x,
                {"Multiply δ by the weight's input x, not by the unit's value.": delta * h},
            ),
        ],
        [
            f"The outputs' errors p − y are {vector(errors)}.",
            f"Pass them back through the weights, and through tanh: {shown}.",
            f"A slope is error times input: {worked(shown * x)}.",
        ],
    )
