import re

import numpy as np

from lecturekit.exercises.project_1 import _project

ours = {name: step._solution for name, step in _project.steps.items()}


def counts_repeats(texts, labels, vocabulary):
    counts = np.zeros((2, len(vocabulary)))
    for text, label in zip(texts, labels):
        for word in ours["tokenize"](text):
            if word in vocabulary:
                counts[label, vocabulary[word]] += 1
    return counts


def shares_one_row(texts, labels, vocabulary):
    counts = [[0] * len(vocabulary)] * 2
    for text, label in zip(texts, labels):
        for j in ours["find_columns"](text, vocabulary):
            counts[label][j] += 1
    return np.array(counts)


def fills_a_copy(counts, alpha):
    logs = counts.copy()
    for c, row in enumerate(counts):
        logs[c] = np.log((row + alpha) / (row.sum() + alpha * len(row)))
    return logs


def keeps_the_sign(texts, labels, model):
    joints = np.array([ours["log_joints"](text, model) for text in texts])
    return [i for i in np.argsort(joints[:, 0] - joints[:, 1]) if joints[i].argmax() != labels[i]]


def adds_to_the_model(text, model):
    total = model["log_priors"]
    for j in ours["find_columns"](text, model["vocabulary"]):
        total += model["log_probs"][:, j]
    return total


def trains_once(texts, labels, k, seed, alpha):
    guesses = ours["predict"](texts, ours["train"](texts, labels, alpha))
    folds = ours["make_folds"](len(texts), k, seed)
    return [ours["measure"](ours["confusion"](labels[f], guesses[f])) for f in folds]


def swapped(matrix):
    (tn, fn), (fp, tp) = matrix
    accuracy = np.trace(matrix) / matrix.sum()
    return {"accuracy": accuracy, "precision": tp / (tp + fp), "recall": tp / (tp + fn)}


WRONG = {
    "tokenize": [
        (lambda text: re.findall(r'[a-z\']+|[.,!?;:()"]', text.lower()), "hyphens"),
        (lambda text: text.lower().split(), "cling"),
        (lambda text: [t for t in ours["tokenize"](text) if t not in '.,!?;:()"'], "gone"),
    ],
    "build_vocabulary": [
        (lambda texts: {w: j for j, w in enumerate(sorted(set().union(*texts)))}, "letters"),
        (lambda texts: {w: j + 1 for w, j in ours["build_vocabulary"](texts).items()}, "at 0"),
        (lambda texts: list(ours["build_vocabulary"](texts)), "a dict is expected"),
    ],
    "find_columns": [
        (lambda text, v: ours["find_columns"](text, v).sort(), "`.sort()`"),
        (lambda text, v: sorted(v[w] for w in ours["tokenize"](text) if w in v), "counts once"),
        (lambda text, v: sorted({v[w] for w in ours["tokenize"](text) if v.get(w)}), "Column 0"),
    ],
    "count_words": [
        (shares_one_row, "same list twice"),
        (counts_repeats, "once in each text"),
        (lambda *case: ours["count_words"](*case).tolist(), "need an array"),
    ],
    "smooth": [
        (lambda c, a: np.log((c + a) / (c.sum(axis=1, keepdims=True) + a * len(c))), "columns"),
        (fills_a_copy, "drops all decimals"),
        (lambda c, a: np.log((c + a) / c.sum(axis=1, keepdims=True)), "must grow"),
        (lambda c, a: (c + a) / (c + a).sum(axis=1, keepdims=True), "their logs"),
    ],
    "train": [
        (lambda t, y, a: ours["train"](t, y, a) | {"log_priors": np.bincount(y) / len(y)}, "log"),
        (lambda t, y, a: ours["train"](t, y, 1), "`alpha`"),
        (lambda t, y, a: {"vocabulary": ours["build_vocabulary"](t)}, "keys"),
        (lambda t, y, a: ours["train"](t, y, a) | {"log_priors": np.zeros(2)}, '"log_priors"'),
    ],
    "log_joints": [
        (adds_to_the_model, "changed its input `model`"),
        (lambda text, m: ours["log_joints"](text, m) - m["log_priors"], "prior is missing"),
    ],
    "predict": [
        (lambda ts, m: [np.argmin(ours["log_joints"](t, m)) for t in ts], "larger"),
        (lambda ts, m: list(ours["predict"](ts, m)), "need an array"),
        (lambda ts, m: ours["predict"](ts, m) * 1.0, "integers"),
        (lambda ts, m: ours["predict"](ts, m) == 1, "integers"),
    ],
    "confusion": [
        (lambda y, p: ours["confusion"](y, p).T, "in rows"),
        (lambda y, p: ours["confusion"](y, p)[::-1, ::-1], "Class 0"),
    ],
    "measure": [(swapped, "swapped"), (lambda m: swapped(np.flip(m).T), "class 0")],
    "make_folds": [
        (lambda m, k, s: np.array_split(np.random.default_rng(s).permutation(m), k), "cards"),
        (lambda m, k, s: [range(i, m, k) for i in range(k)], "Shuffle"),
    ],
    "cross_validate": [
        (trains_once, "has seen the fold"),
        (lambda t, y, k, s, a: ours["cross_validate"](t, y, k, s, 1), "`alpha`"),
    ],
    "rank_errors": [
        (keeps_the_sign, "`abs`"),
        (lambda *case: ours["rank_errors"](*case)[::-1], "backward"),
        (lambda t, y, m: np.flatnonzero(ours["predict"](t, m) != y), "sort them"),
    ],
}

EQUIVALENT = {
    "rank_errors": {"positive, negative = log_joints(texts[i], model)": "The gap has no sign."},
}
