"""Lessons 10 to 13, 18 and 19: judging a model, and choosing one."""

import numpy as np

from lecturekit import metrics
from lecturekit.problems._problem import Choice, Number, Problem, Random, kind, need
from lecturekit.problems._working import digits, given, table, total, vector, worked


def _labels_of(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return true and predicted labels that have this confusion matrix."""
    true, predicted = np.divmod(np.repeat(np.arange(matrix.size), matrix.ravel()), len(matrix))
    return true, predicted


@kind("10", points=3)
def precision_and_recall(rng: Random) -> Problem:
    """Precision, recall and the F-score."""
    (tn, fp), (fn, tp) = matrix = rng.randint([[30, 2], [2, 5]], [[90, 25], [25, 40]])
    y, said = _labels_of(matrix)
    P, R = metrics.precision(y, said), metrics.recall(y, said)
    accuracy = {"That is the accuracy.": metrics.accuracy(y, said)}
    return Problem(
        "A spam filter has this confusion matrix. Spam is the positive class."
        + table(["", "called not spam", "called spam"], [["not spam", tn, fp], ["spam", fn, tp]]),
        [
            Number("What is its precision?", P, {"That is the recall.": R} | accuracy),
            Number("What is its recall?", R, {"That is the precision.": P} | accuracy),
            Number(
                "What is its F-score?",
                metrics.f_score(y, said),
                {"That is the plain mean. F is 2 P R / (P + R).": (P + R) / 2},
            ),
        ],
        [
            f"Precision divides by all that was called spam: {worked(tp / (given(tp) + fp))}.",
            f"Recall divides by all that is spam: {worked(tp / (given(tp) + fn))}.",
            f"F is 2 TP / (2 TP + FP + FN): {worked(2 * given(tp) / (2 * given(tp) + fp + fn))}.",
        ],
    )


@kind("10", points=3)
def macro_and_micro(rng: Random) -> Problem:
    """Macro and micro averages."""
    matrix = rng.randint(0, 7, (3, 3)) + np.diag(rng.permutation([2, 9, 25]))
    y, said = _labels_of(matrix)
    macro, micro = (metrics.recall(y, said, average=how) for how in ("macro", "micro"))
    recalls = [worked(row[c] / total(row)) for c, row in enumerate(matrix)]
    slips = {
        "That is the micro average. Take each class's recall first.": micro,
        "That is the macro precision. Recall divides by a row's sum.": metrics.precision(
            y, said, average="macro"
        ),
    }
    return Problem(
        "This confusion matrix has the true classes in its rows."
        + table(["", "called A", "called B", "called C"], zip("ABC", *matrix.T)),
        [
            Number("What is the macro-averaged recall?", macro, slips),
            Number("What is the micro-averaged recall?", micro, {"That is the macro one.": macro}),
        ],
        [
            *(f"The recall of {name} is {recall}." for name, recall in zip("ABC", recalls)),
            f"The macro average is their mean: {worked(total(recalls) / 3)}.",
            f"The micro average pools the counts: {worked(total(matrix.diagonal()) / len(y))}.",
        ],
    )


@kind("10b", points=3)
def roc_point(rng: Random) -> Problem:
    """A point on the ROC curve, and its area."""
    scores = np.sort(rng.choice(range(1, 20), 8, replace=False))[::-1] / 20
    y, k = rng.permutation([1] * 3 + [0] * 5), rng.randint(3, 7)
    curve, area = metrics.roc_curve(y, scores), metrics.roc_auc(y, scores)
    tp, fp, beaten = y[:k].sum(), k - y[:k].sum(), np.cumsum(1 - y[::-1])[::-1][y == 1]
    need(area > 0.5)
    return Problem(
        "A model gives eight examples these scores."
        + table(["example", *"ABCDEFGH"], [["score", *scores], ["label", *y]])
        + f"The threshold is {digits(scores[k - 1 : k + 1].mean())}, and the label 1 is positive.",
        [
            Number("What is the recall?", curve.recall[k], {"That is the precision.": tp / k}),
            Number(
                "What is the false positive rate?",
                curve.false_positive_rate[k],
                {"Divide by all the negative examples.": fp / k},
            ),
            Number(
                "What is the area under the ROC curve?",
                area,
                {"That is the area above the curve.": 1 - area},
            ),
        ],
        [
            f"The first {k} examples are called positive: {tp} rightly, and {fp} wrongly.",
            f"The recall is {worked(given(tp) / 3)}.",
            f"The false positive rate is {worked(given(fp) / 5)}.",
            "The area is the share of the pairs of a positive and a negative that are in the right "
            "order. There are 3 · 5 pairs. Count the negatives below each positive: "
            f"{worked(total(beaten) / 15)}.",
        ],
    )


@kind("11")
def penalties(rng: Random) -> Problem:
    """The L2 and L1 penalties."""
    w, strength = rng.choice([-3, -2, -1.5, -0.5, 0.5, 1, 2, 3], 4), rng.choice([0.1, 0.2, 0.5, 2])
    l2, l1 = strength * w[1:] @ w[1:], strength * np.abs(w[1:]).sum()
    bias, squares = "The bias is not penalized.", total(given(v) ** 2 for v in w[1:])
    return Problem(
        f"A model has the weights w = {vector(w)}, bias first, and λ = {digits(strength)}.",
        [
            Number("What is the L2 penalty?", l2, {bias: strength * w @ w, "That is L1.": l1}),
            Number(
                "What is the L1 penalty?",
                l1,
                {bias: strength * np.abs(w).sum(), "Drop the signs.": strength * w[1:].sum()},
            ),
            Number(
                "Which C gives this L2 penalty?", 0.5 / strength, {"That is L1's.": 1 / strength}
            ),
        ],
        [
            f"Leave out the bias. L2 adds the squares: {worked(strength * squares)}.",
            f"L1 adds the sizes: {worked(strength * total(np.abs(w[1:])))}.",
            f"For L2, C is 1 / (2 λ): {worked(1 / (2 * given(strength)))}.",
        ],
    )


@kind("11", points=1)
def choosing_c(rng: Random) -> Problem:
    """Choosing a penalty."""
    names, best = ["C = 0.01", "C = 0.1", "C = 1", "C = 10", "C = 100"], rng.randint(1, 4)
    train = 99 - np.cumsum(rng.randint(2, 6, 5))[::-1]
    away = np.abs(np.arange(5) - best)
    validation = (
        train[best]
        - rng.randint(2, 5)
        - away * rng.randint(3, 6)
        - (away > 0) * rng.randint(0, 2, 5)
    )
    need(np.all(validation < train))
    others = dict.fromkeys(np.delete(names, best).tolist(), "Go by the validation accuracy.")
    end = rng.choice([0, 4])
    verdicts = ["It underfits.", "It overfits."][:: -1 if end else 1]
    reason = (
        "A large C is a weak penalty: it does best in training, and worse on new data."
        if end
        else "A small C is a strong penalty: it does poorly even on its training data."
    )
    return Problem(
        "These are the accuracies of five models, in percent."
        + table(["model", "training", "validation"], zip(names, train, validation)),
        [
            Choice("Which model should you keep?", names[best], others),
            Choice(f"What is wrong at {names[end]}?", verdicts[0], {verdicts[1]: reason}),
        ],
        [f"The validation accuracy is highest at {names[best]}.", f"{reason} {verdicts[0]}"],
    )


@kind("13")
def reading_an_ablation(rng: Random) -> Problem:
    """Reading an ablation."""
    full, (twin, other, needed, idle) = rng.randint(78, 93), rng.permutation([*"ABCD"])
    drops = {twin: rng.randint(2), other: rng.randint(2), needed: rng.randint(4, 9), idle: 0}
    pairs = [" and ".join(sorted(pair)) for pair in [(twin, other), (twin, idle), (needed, idle)]]
    drops |= dict(zip(pairs, [rng.randint(7, 13), drops[twin], drops[needed]]))
    rows = [[name, full - drops[name]] for name in sorted(drops, key=lambda s: (len(s), s))]
    others = {
        pairs[1]: "Removing both costs next to nothing, so neither stands in for the other.",
        pairs[2]: f"{needed} is missed even alone, so nothing stands in for it.",
    }
    return Problem(
        f"A model is {full}% accurate with all its features. It is trained again without some."
        + table(["removed", "accuracy, in percent"], rows),
        [
            Number(
                f"What is the drop of {needed}, in points?",
                drops[needed],
                {"Subtract the accuracy without it from the full one.": -drops[needed]},
                places=0,
            ),
            Choice("Which two features stand in for each other?", pairs[0], others),
        ],
        [
            f"The drop of {needed} is {worked(given(full) - (full - drops[needed]))}.",
            f"{pairs[0]} can each go at little cost, but together they cost {drops[pairs[0]]} "
            "points. So they carry the same information.",
        ],
    )


@kind("18", points=1)
def baseline(rng: Random) -> Problem:
    """A baseline."""
    train, test = rng.choice(range(20, 90), 3, replace=False), rng.randint(5, 40, 3)
    y, common = np.repeat(range(3), test), train.argmax()
    slips = {
        "The baseline picks its class on the training rows.": test.max() / test.sum(),
        "That is its accuracy on the training rows.": train.max() / train.sum(),
    }
    return Problem(
        "A table was split into these numbers of rows."
        + table(["class", "training", "test"], zip("ABC", train, test)),
        [
            Number(
                "What is the baseline's test accuracy?", metrics.accuracy(y, 0 * y + common), slips
            )
        ],
        [
            f"The most common training label is {'ABC'[common]}, so the baseline always says that.",
            f"Its share of the test rows is {worked(test[common] / total(test))}.",
        ],
    )


@kind("19")
def paired_resample(rng: Random) -> Problem:
    """One resample of the paired bootstrap."""
    (a, b), rows = 1 * (rng.rand(2, 8) < 0.7), np.sort(rng.randint(8, size=8))
    gains, right = a - b, np.ones(8, int)
    lead = metrics.accuracy(right, a[rows]) - metrics.accuracy(right, b[rows])
    slips = {
        "That is the lead on the test set itself.": gains.mean(),
        "An example that is drawn twice counts twice.": gains[np.unique(rows)].mean(),
    }
    return Problem(
        "A 1 says that a model is right on an example."
        + table(["example", *"ABCDEFGH"], [["model a", *a], ["model b", *b]])
        + f"A resample draws {', '.join('ABCDEFGH'[i] for i in rows)}.",
        [Number("What is the accuracy of a minus that of b on this resample?", lead, slips)],
        [
            f"For the drawn examples, a minus b is {vector(gains[rows])}.",
            f"Their mean is {worked(total(gains[rows]) / 8)}.",
        ],
    )


@kind("19")
def reading_an_interval(rng: Random) -> Problem:
    """Reading a confidence interval."""
    lead, reach, factor = rng.randint(3, 40) / 10, rng.randint(6, 21) / 5, rng.randint(2, 5)
    m = rng.choice([200, 300, 500, 800])
    need(abs(lead - reach) > 0.25)
    advice = {
        "Model a is better.": "The interval includes 0.",
        "The difference is not settled.": "The interval excludes 0.",
        "The models are equally good.": "No interval this wide shows that two models are equal.",
    }
    right = list(advice)[int(lead < reach)]
    del advice[right]
    slips = {"The width shrinks with the square root of the size.": 2 * reach / factor**2}
    return Problem(
        f"On {m} test examples, model a leads model b. The 95% interval of its lead runs from "
        f"{digits(lead - reach)} to {digits(lead + reach)} points.",
        [
            Choice("What should you report?", right, advice),
            Number(
                f"How many points wide would you expect it to be with {m * factor**2} examples?",
                2 * reach / factor,
                slips,
                places=1,
            ),
        ],
        [
            f"The interval {'includes' if lead < reach else 'excludes'} 0. {right}",
            f"With {factor**2} times the examples, the width is divided by {factor}: "
            f"{worked((given(lead + reach) - (lead - reach)) / factor, 2)}.",
        ],
    )
