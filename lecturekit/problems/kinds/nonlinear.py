"""Lessons 14 to 17: margins, trees, neighbors and networks."""

import numpy as np

from lecturekit.models import KNearestNeighbors
from lecturekit.models.logistic import sigmoid
from lecturekit.models.network import ACTIVATIONS, forward
from lecturekit.models.svm import hinge_loss
from lecturekit.models.tree import gini
from lecturekit.problems._problem import Choice, Number, Problem, Random, kind, need
from lecturekit.problems._working import (
    digits,
    dot,
    exp,
    given,
    sqrt,
    table,
    tanh,
    total,
    vector,
    worked,
)


@kind("14", points=3)
def hinge_and_margin(rng: Random) -> Problem:
    """The hinge loss and the margin."""
    w, X = rng.randint(-4, 5, 3) / 2, np.c_[np.ones(3), rng.randint(-2, 3, (3, 2))]
    y = rng.permutation([1, -1, 1])
    z, length = X @ w, np.hypot(*w[1:])
    need(w.all() and z.all() and np.any(y * z > 1) and np.any((y * z > 0) & (y * z < 1)))
    need(len(np.unique(X, axis=0)) == 3)
    losses, margin = hinge_loss(z, y), worked(1 / sqrt(total(given(v) ** 2 for v in w[1:])))
    slips = {
        "A loss is never below 0.": np.sum(1 - y * z),
        "A point inside the margin has a loss, even on the right side.": losses[y * z < 0].sum(),
    }
    widths = {
        "Leave the bias out of the length.": 1 / np.linalg.norm(w),
        "That is the band's whole width. The margin is half of it.": 2 / length,
    }
    return Problem(
        f"A linear SVM has the weights w = {vector(w)}, bias first."
        + table(["example", "x₁", "x₂", "y"], zip("ABC", X[:, 1], X[:, 2], y)),
        [
            Number("What is the sum of the three hinge losses?", losses.sum(), slips),
            Number("How far is it from the boundary to where the score is 1?", 1 / length, widths),
        ],
        [
            *(f"{name} scores {worked(dot(w, x))}." for name, x in zip("ABC", X)),
            f"So y z is {vector(y * z)}. Add what each lacks to reach 1: {worked(total(losses))}.",
            f"The margin is 1 / ‖w‖, without the bias: {margin}.",
        ],
    )


@kind("15", points=3)
def split_gini(rng: Random) -> Problem:
    """The Gini impurity of a split."""
    counts = rng.randint(1, 13, (2, 2))
    sizes, sides = counts.sum(axis=1), gini(counts)
    shown = [worked(1 - total((given(c) / own.sum()) ** 2 for c in own)) for own in counts]
    slips = {
        "Weight each side by its share of the examples.": sides.mean(),
        "That is the impurity before the split.": gini(counts.sum(axis=0)),
    }
    return Problem(
        "A tree's question sends these numbers of examples to its two sides."
        + table(["side", "class A", "class B"], zip(["yes", "no"], *counts.T)),
        [
            Number(
                "What is the Gini impurity of the yes side?",
                sides[0],
                {"Subtract the sum of the squared shares from 1.": 1 - sides[0]},
            ),
            Number("What impurity remains after the split?", sides @ sizes / sizes.sum(), slips),
        ],
        [
            f"The yes side has {shown[0]}.",
            f"The no side has {shown[1]}.",
            f"Weight them by their sizes: {worked(dot(sizes, shown) / sizes.sum())}.",
        ],
    )


@kind("16")
def neighbors_vote(rng: Random) -> Problem:
    """A vote of the nearest neighbors."""
    X, query = rng.randint(0, 9, (6, 2)), rng.randint(2, 7, 2)
    y, squares = rng.permutation(["fig", "pear"] * 3), np.sum((X - query) ** 2, axis=1)
    need(len(set(squares)) == 6 and squares.all())
    model, nearest = KNearestNeighbors(3).fit(X, y), np.argsort(squares)[:3]
    right, gaps = str(model.predict([query])[0]), X[nearest[0]] - query
    distance = worked(sqrt(total(given(gap) ** 2 for gap in gaps)))
    wrong = {"pear" if right == "fig" else "fig": "All three of the nearest points get a vote."}
    slips = {"Take the square root.": squares.min(), "Square the differences.": np.abs(gaps).sum()}
    return Problem(
        f"The query is q = {vector(query)}, and these are the training points."
        + table(["point", "x₁", "x₂", "label"], zip("ABCDEF", *X.T, y)),
        [
            Number("How far away is the nearest point?", model.kneighbors([query])[0][0, 0], slips),
            Choice("Which label does a vote with k = 3 give?", right, wrong),
        ],
        [
            f"The squared distances, from A to F, are {vector(squares)}.",
            f"The nearest is {'ABCDEF'[nearest[0]]}, at {distance}.",
            f"The three nearest have the labels {', '.join(y[nearest])}. So {right} wins.",
        ],
    )


@kind("17", points=3)
def forward_pass(rng: Random) -> Problem:
    """A forward pass."""
    W, v, x = rng.randint(-2, 3, (2, 3)) / 2, rng.choice([-2, -1, 1, 2], 3), rng.randint(-2, 3, 2)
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
    p, y, h = rng.randint(2, 9) / 10, rng.randint(2), rng.choice([-8, -6, -5, -4, 4, 5, 6, 8]) / 10
    v, x = rng.choice([-2, -1, 1, 2, 3], 2), rng.choice([-2, 2, 3])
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
