"""Lessons 04 to 07: the sigmoid, its loss and its descent, and more than two classes."""

from itertools import combinations

import numpy as np

from lecturekit.models.linear_regression import squared_gradient, squared_loss
from lecturekit.models.logistic import cross_entropy, logistic_gradient, sigmoid
from lecturekit.models.softmax import log_softmax, softmax, softmax_gradient
from lecturekit.problems._problem import Choice, Number, Problem, Random, kind, need
from lecturekit.problems._working import digits, dot, exp, given, log, table, total, vector, worked

_TOPICS = np.array(["art", "health", "sport", "travel"])
_NATURAL = "Use the natural logarithm, ln."


@kind("04")
def odds_and_logit(rng: Random) -> Problem:
    """Odds and the logit."""
    m = rng.choice([20, 25, 40, 50, 60, 80])
    spam = rng.randint(m // 6, m - m // 6)
    p = spam / m
    odds = worked(given(spam) / (m - spam))
    z = np.log(p / (1 - p))
    slips = {"That is the probability.": p, "Those are the odds against spam.": (1 - p) / p}
    return Problem(
        f"Of {m} mails that look alike to a model, {spam} are spam. "
        "The model's probability of spam is just this share.",
        [
            Number("What are the odds of spam?", p / (1 - p), slips),
            Number(
                "What is the model's score, the logit?",
                z,
                {_NATURAL: z / np.log(10), "Take the log of the odds, not of p.": np.log(p)},
            ),
        ],
        [
            f"The odds p / (1 − p) compare spam with the rest: {odds}.",
            f"The logit is their natural logarithm: {worked(log(odds))}.",
        ],
    )


@kind("04")
def sigmoid_probability(rng: Random) -> Problem:
    """A sigmoid's probability and midpoint."""
    w0, w1, x = -rng.randint(2, 13) / 2, rng.choice([0.2, 0.4, 0.5, 0.8, 2]), rng.randint(1, 16)
    z = worked(w0 + given(w1) * x)
    need(0 < abs(z.value) < 3)
    slips = {
        "That is the other class's probability. The exponent is −z.": sigmoid(-z.value),
        "That is the score. Put it through the sigmoid.": z.value,
    }
    return Problem(
        f"Logistic regression with one feature has the weights w = {vector([w0, w1])}, bias first. "
        f"An example has x = {x}.",
        [
            Number("What is its probability of class 1?", sigmoid(w0 + w1 * x), slips),
            Number(
                "At which x is the probability one half?",
                -w0 / w1,
                {"Check the sign: w₁ x = −w₀.": w0 / w1, "Solve for z = 0.": (0.5 - w0) / w1},
            ),
        ],
        [
            f"The score is {z}.",
            f"The sigmoid makes it {worked(1 / (1 + exp(-z.value)))}.",
            f"The probability is one half where the score is 0, at {worked(-given(w0) / w1)}.",
        ],
    )


@kind("04b")
def likelihood_and_loss(rng: Random) -> Problem:
    """Likelihood and cross-entropy."""
    p, y = rng.randint(2, 19, 3) / 20, rng.permutation([0, 1, rng.randint(2)])
    true = np.where(y == 1, p, 1 - p)
    loss = cross_entropy(np.log(p / (1 - p)), y).mean()
    flip = "An example with y = 0 has the probability 1 − p."
    slips = {flip: -np.log(p).mean(), "Take the mean.": 3 * loss, _NATURAL: loss / np.log(10)}
    return Problem(
        "A model gives three examples these probabilities of class 1."
        + table(["example", "p", "label y"], zip("ABC", p, y)),
        [
            Number("What is the likelihood?", np.exp(-3 * loss), {flip: p.prod()}, places=3),
            Number("What is the mean cross-entropy?", loss, slips),
        ],
        [
            f"The true label gets p if y is 1, and 1 − p if it is 0: {vector(true)}.",
            f"The likelihood is their product, {worked(given(true[0]) * true[1] * true[2], 4)}.",
            f"The mean of their negative logs is {worked(-total(map(log, true)) / 3)}.",
        ],
    )


@kind("05", points=3)
def logistic_step(rng: Random) -> Problem:
    """A step of stochastic gradient descent."""
    w, x = rng.randint(-3, 4, 3) / 2, np.r_[1, rng.choice([-3, -2, 2, 3], 2)]
    y, eta = rng.randint(2), rng.choice([0.2, 0.5, 1])
    z = worked(dot(w, x))
    need(0 < abs(z.value) <= 2)
    p = worked(1 / (1 + exp(-z.value)))
    error, step = worked(p - y), eta * logistic_gradient(w, x[None], np.array([y]))
    slips = {
        "Step against the gradient.": w + step,
        "The error is p − y. Put the score through the sigmoid.": w - eta * (z.value - y) * x,
    }
    return Problem(
        f"Logistic regression has the weights w = {vector(w)}, bias first. Make one update with "
        f"η = {digits(eta)}, on the example x = {vector(x[1:])} with the label y = {y}.",
        [
            Number(f"What is the new w{name}?", (w - step)[j], {s: v[j] for s, v in slips.items()})
            for j, name in enumerate("₀₁")
        ],
        [
            f"With x₀ as 1, the score is {z}, and p is {p}.",
            f"The error p − y is {error}.",
            f"Subtract η times error times input. w₀ = {worked(w[0] - eta * error * 1)}.",
            f"w₁ = {worked(w[1] - eta * error * x[1])}.",
        ],
    )


@kind("05", points=1)
def updates_in_a_run(rng: Random) -> Problem:
    """Epochs and updates."""
    size, batches, epochs = rng.choice([8, 16, 20, 32, 50]), rng.randint(6, 31), rng.randint(3, 13)
    m = size * batches
    slips = {
        "That is one epoch's number of updates.": batches,
        "That would be batch descent, with one update in each epoch.": epochs,
        "That would be stochastic descent, with an update for every example.": m * epochs,
    }
    return Problem(
        f"Mini-batch descent runs for {epochs} epochs on {m} examples, in batches of {size}.",
        [Number("How many updates does it make?", batches * epochs, slips, places=0)],
        [
            f"An epoch reads every example once, in {worked(given(m) / size)} batches.",
            f"Each batch gives one update, so there are {worked(given(batches) * epochs)}.",
        ],
    )


@kind("05", points=1)
def reading_loss_curves(rng: Random) -> Problem:
    """Three learning rates."""
    X, y = np.ones((2, 1)), rng.randint(4, 10) + np.array([-1, 1]) * rng.randint(2, 9) / 10
    rates = [rng.randint(1, 4) / 100, rng.randint(20, 36) / 100, rng.randint(102, 111) / 100]
    curves = []
    for eta in rates:
        w, losses = np.zeros(1), []
        for _ in range(5):
            losses.append(digits(squared_loss(w, X, y), 1))
            w = w - eta * squared_gradient(w, X, y)
        curves.append(losses)
    slow, good, wild = names = [f"run {name}" for name in rng.permutation([*"ABC"])]
    falls = "Its loss falls quickly and levels off, so that rate is fine."
    crawls, grows = "Its loss falls, though slowly.", "Its loss grows, so its steps overshoot."
    return Problem(
        "Three runs of batch descent differ only in their learning rate. These are their losses."
        + table(["updates", *"01234"], sorted([n, *curve] for n, curve in zip(names, curves))),
        [
            Choice("Which run's rate is too large?", wild, {slow: crawls, good: falls}),
            Choice("Which run's rate is too small?", slow, {wild: grows, good: falls}),
        ],
        [f"Look at {wild}. {grows}", f"Look at {slow}. {crawls} A larger rate would save time."],
    )


@kind("06")
def softmax_probability(rng: Random) -> Problem:
    """Softmax and its loss."""
    z, c = rng.choice(range(-3, 6), 3, replace=False) / 2, rng.randint(3)
    need(softmax(z)[c] > 0.08)
    powers = [worked(exp(score)) for score in z]
    p, loss = worked(powers[c] / total(powers), 4), -log_softmax(z)[c]
    slips = {
        "Take e to the power of each score before you divide.": z[c] / z.sum(),
        "That is the sigmoid of one score. Softmax compares all three.": sigmoid(z[c]),
    }
    return Problem(
        f"Softmax regression gives a text these scores. Its true class is {_TOPICS[c]}."
        + table(["class", "score"], zip(_TOPICS, z)),
        [
            Number("What probability does the true class get?", softmax(z)[c], slips),
            Number(
                "What is the cross-entropy of this text?",
                loss,
                {_NATURAL: loss / np.log(10), "The loss is minus the log.": -loss},
            ),
        ],
        [
            f"Take the exponentials: {'; '.join(map(str, powers))}.",
            f"Divide that of {_TOPICS[c]} by their sum: {p}.",
            f"The loss is minus its log: {worked(-log(p))}.",
        ],
    )


@kind("06")
def softmax_slopes(rng: Random) -> Problem:
    """The gradient of softmax regression."""
    p, x = (1 + rng.multinomial(17, [1 / 3] * 3)) / 20, rng.randint(2, 6)
    true, other, _ = rng.permutation(3)
    slopes = softmax_gradient(np.log(p)[:, None] / x, np.array([[x]]), np.eye(3)[[true]])[:, 0]
    return Problem(
        f'A text has the true class {_TOPICS[true]}, and the word "new" {x} times. '
        "Softmax regression gives it these probabilities."
        + table(["class", "p"], zip(_TOPICS, p))
        + "Find the slope of this text's loss along the weight of that word.",
        [
            Number(
                f"What is it for the class {_TOPICS[c]}?",
                slopes[c],
                {"The error is p − y.": -slopes[c], "Multiply by the word's count.": slopes[c] / x},
            )
            for c in (true, other)
        ],
        [
            "Each slope is the class's error p − y times the input. Only the true class has y = 1.",
            f"For {_TOPICS[true]} it is {worked((given(p[true]) - 1) * x)}.",
            f"For {_TOPICS[other]} it is {worked((given(p[other]) - 0) * x)}.",
        ],
    )


@kind("07")
def one_vs_one_votes(rng: Random) -> Problem:
    """One-vs-one votes."""
    pairs, z = np.array(list(combinations(range(4), 2))), rng.randint(-25, 26, 6) / 10
    winners, K = np.where(z > 0, pairs[:, 1], pairs[:, 0]), rng.randint(5, 13)
    votes = np.bincount(winners, minlength=4)
    need(z.all() and np.sum(votes == votes.max()) == 1)
    others = {str(t): f"It wins {n} of its three duels." for t, n in zip(_TOPICS, votes) if n < 3}
    slips = {"Each pair needs only one classifier.": K * (K - 1), "That is one-vs-rest.": K}
    return Problem(
        "One-vs-one gives a text these scores. A positive score is a vote for the second class."
        + table(["first", "second", "score"], zip(*_TOPICS[pairs.T], z)),
        [
            Choice("Which class wins?", str(_TOPICS[votes.argmax()]), others),
            Number(f"How many classifiers would {K} classes need?", K * (K - 1) / 2, slips, 0),
        ],
        [
            f"From the top, the votes go to {', '.join(_TOPICS[winners])}.",
            f"So {_TOPICS[votes.argmax()]} has the most, {votes.max()}.",
            f"There is a classifier for each pair of classes: {worked(given(K) * (K - 1) / 2)}.",
        ],
    )


@kind("07")
def one_vs_rest_claims(rng: Random) -> Problem:
    """One-vs-rest claims."""
    z = rng.choice(range(-30, 16), 4, replace=False) / 10
    best, claims = z.argmax(), np.sum(z > 0)
    need(z.all() and claims != 1 and np.abs(z).argmax() != best)
    others = {str(t): "Take the highest score, with its sign." for t in np.delete(_TOPICS, best)}
    return Problem(
        "The four classifiers of one-vs-rest give a text these scores."
        + table(["class", "score"], zip(_TOPICS, z)),
        [
            Number(
                "How many of them claim the text for their class?",
                claims,
                {"Each classifier answers by itself, by the sign of its score.": 1},
                places=0,
            ),
            Choice("Which class is predicted?", str(_TOPICS[best]), others),
        ],
        [
            f"A classifier claims the text if its score is above 0. Count those: {claims}.",
            f"The highest score decides in any case: {digits(z[best])}, for {_TOPICS[best]}.",
        ],
    )
