"""Lessons 00 to 03: shares, scores, the perceptron and linear regression."""

from itertools import islice

import numpy as np

from lecturekit.models.linear_regression import squared_gradient, squared_loss
from lecturekit.models.perceptron import perceptron_steps, threshold
from lecturekit.problems._problem import Choice, Number, Problem, Random, kind, need
from lecturekit.problems._working import digits, dot, given, table, total, vector, worked


@kind("00")
def conditional_share(rng: Random) -> Problem:
    """A conditional probability."""
    (both, spam_only), (word_only, neither) = counts = rng.randint(2, 40, (2, 2))
    word = rng.choice(["free", "offer", "winner"])
    rows = [["spam", both, spam_only], ["not spam", word_only, neither]]
    slips = {
        f'That is P("{word}" | spam). Divide by the mails that have the word.': both
        / counts[0].sum(),
        "That is a share of all the mails. Keep only those with the word.": both / counts.sum(),
    }
    return Problem(
        "A folder holds these numbers of mails."
        + table(["", f'with "{word}"', f'without "{word}"'], rows),
        [Number(f'What is P(spam | "{word}")?', both / counts[:, 0].sum(), slips)],
        [
            f"Keep the mails that have the word. There are {worked(given(both) + word_only)}.",
            f"The share of spam among them is {worked(given(both) / (both + word_only))}.",
        ],
    )


@kind("01")
def linear_score(rng: Random) -> Problem:
    """A score and its label."""
    w, x = rng.randint(-8, 9, 3) / 2, np.r_[1, rng.randint(-4, 6, 2)]
    need(w.all() and x.all() and w @ x)
    labels = ["positive", "negative"][:: int(threshold(w @ x))]
    slips = {"You left out the bias w₀.": w[1:] @ x[1:], "The bias is added.": w @ x - 2 * w[0]}
    return Problem(
        f"A linear classifier has the weights w = {vector(w)}, bias first. "
        f"An example has the features x = {vector(x[1:])}.",
        [
            Number("What is its score?", w @ x, slips),
            Choice("Which label does it get?", labels[0], {labels[1]: "Look at the score's sign."}),
        ],
        [
            f"Put x₀ = 1 in front, which gives {vector(x)}.",
            f"The score is {worked(dot(w, x))}.",
            f"That is {'above' if w @ x > 0 else 'below'} 0, so the label is {labels[0]}.",
        ],
    )


@kind("01")
def boundary_from_weights(rng: Random) -> Problem:
    """A boundary from its weights."""
    w0, w1, w2 = w = np.r_[rng.randint(-9, 10, 2), rng.choice([-5, -4, -2, 2, 4, 5])]
    need(w.all())
    sign = "A term changes its sign when it moves to the other side."
    return Problem(
        f"A linear classifier has the weights w = {vector(w)}, bias first. "
        "Its decision boundary is a line, x₂ = a · x₁ + b.",
        [
            Number(
                "What is the slope a?",
                -w1 / w2,
                {sign: w1 / w2, "Solve for x₂, so divide by w₂.": -w2 / w1},
            ),
            Number("What is b?", -w0 / w2, {sign: w0 / w2, "Divide the bias by w₂ too.": -w0}),
        ],
        [
            "On the boundary the score is zero: w₀ + w₁ x₁ + w₂ x₂ = 0.",
            f"Solve for x₂. The slope is −w₁ / w₂, or {worked(-given(w1) / w2)}.",
            f"The line meets the x₂ axis at −w₀ / w₂, or {worked(-given(w0) / w2)}.",
        ],
    )


@kind("02", points=3)
def perceptron_updates(rng: Random) -> Problem:
    """Two perceptron updates."""
    X, y = np.c_[np.ones(3), rng.randint(-3, 4, (3, 2))], rng.permutation([1, -1, 1])
    start, eta = rng.randint(-2, 3, 3), rng.choice([0.5, 1, 2])
    run = [step for step, _ in islice(perceptron_steps(X, y, start, eta, lambda rows: rows[:1]), 3)]
    need(len(run) == 3 and len(np.unique(X, axis=0)) == 3)
    need(all((X @ step.w).all() for step in run[:2]))
    steps = []
    for before in run[:2]:
        i = np.flatnonzero(threshold(X @ before.w) != y)[0]
        scores = (f"{name} scores {worked(dot(before.w, x))}" for name, x in zip("ABC", X[: i + 1]))
        new = (worked(w + given(eta) * y[i] * x) for w, x in zip(before.w, X[i]))
        steps += [
            f"With w = {vector(before.w)}, {'; '.join(scores)}. The first mistake is {'ABC'[i]}.",
            "Add η y x. " + "; ".join(f"w{j} = {w}" for j, w in zip("₀₁₂", new)) + ".",
        ]
    once, twice = run[1].w, run[2].w
    slips = {
        "That is the weight after one update.": once,
        "The update adds η y x. Check the signs.": 2 * start - twice,
    }
    return Problem(
        f"A perceptron starts at w = {vector(start)}, bias first, with η = {digits(eta)}. "
        "Each update uses the topmost example that is then misclassified. Make two updates."
        + table(["example", "x₁", "x₂", "y"], zip("ABC", X[:, 1], X[:, 2], y)),
        [
            Number(f"What is w{name} then?", twice[j], {s: w[j] for s, w in slips.items() if j})
            for j, name in enumerate("₀₁₂")
        ],
        steps,
    )


@kind("02")
def perceptron_criterion(rng: Random) -> Problem:
    """The perceptron criterion."""
    z, y = rng.randint(-9, 10, 5) / 2, rng.choice([-1, 1], 5)
    wrong = threshold(z) != y
    need(z.all() and 2 <= wrong.sum() <= 3)
    slips = {
        "Add up the mistakes only.": -y @ z,
        "That is the number of mistakes. Add up their −y z.": wrong.sum(),
        "Each mistake adds −y z, which is positive.": y[wrong] @ z[wrong],
    }
    return Problem(
        "A perceptron gives five examples these scores."
        + table(["example", *"ABCDE"], [["score z", *z], ["label y", *y]]),
        [Number("What is the perceptron criterion E(w)?", -y[wrong] @ z[wrong], slips)],
        [
            f"Score and label differ in sign for {', '.join(np.array([*'ABCDE'])[wrong])}.",
            f"Add −y z for those: {worked(dot(-y[wrong], z[wrong]))}.",
        ],
    )


@kind("03")
def mean_squared_error(rng: Random) -> Problem:
    """The mean squared error of a line."""
    x, w = np.sort(rng.choice(8, 4, replace=False)), rng.randint(1, 5, 2)
    X = np.c_[np.ones(4), x]
    y = X @ w + rng.randint(-3, 4, 4)
    residuals, loss = y - X @ w, squared_loss(w, X, y)
    slips = {
        "That is the sum. Divide by the number of examples.": 4 * loss,
        "Square each residual before you take the mean.": np.abs(residuals).mean(),
    }
    return Problem(
        f"A line has the weights w = {vector(w)}, bias first."
        + table(["example", *"ABCD"], [["x", *x], ["y", *y]]),
        [Number("What is its mean squared error on these examples?", loss, slips)],
        [
            f"The predictions w₀ + w₁ x are {vector(X @ w)}.",
            f"The residuals y − ŷ are {vector(residuals)}.",
            f"The mean of their squares is {worked(total(given(r) ** 2 for r in residuals) / 4)}.",
        ],
    )


@kind("03", points=3)
def regression_step(rng: Random) -> Problem:
    """A step of gradient descent for a line."""
    x, y = np.sort(rng.choice(range(1, 5), 2, replace=False)), rng.randint(0, 9, 2)
    X, w, eta = np.c_[np.ones(2), x], rng.randint(-1, 3, 2), rng.choice([0.05, 0.1, 0.2])
    gradient, errors = squared_gradient(w, X, y), X @ w - y
    slopes = [worked(2 * total(errors) / 2), worked(2 * dot(errors, x) / 2)]
    shares = {"Step against the gradient.": -1, "Take the mean of 2 (ŷ − y) x, not the sum.": 2}
    return Problem(
        f"A line has the weights w = {vector(w)}, bias first. Take one step of gradient descent "
        f"on the mean squared error of both examples, with η = {digits(eta)}."
        + table(["example", "x", "y"], zip("AB", x, y)),
        [
            Number(
                f"What is the new w{j}?", old - step, {s: old - k * step for s, k in shares.items()}
            )
            for j, old, step in zip("₀₁", w, eta * gradient)
        ],
        [
            f"The predictions are {vector(X @ w)}, so the errors ŷ − y are {vector(errors)}.",
            f"The slope is the mean of 2 (ŷ − y) x. Along w₀, where x₀ is 1, it is {slopes[0]}.",
            f"Along w₁ it is {slopes[1]}.",
            *(f"w{j} = {worked(old - eta * g)}." for j, old, g in zip("₀₁", w, slopes)),
        ],
    )
