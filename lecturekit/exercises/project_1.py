"""The steps of project 1: naive Bayes from nothing."""

# A slip calls the step that it belongs to, whose type mypy does not know yet at that point.
# mypy: disable-error-code="has-type, misc"

import re
from typing import Any

import numpy as np

from lecturekit.exercises._checker.project import Project

_project = Project()
ready = _project.ready
summary = _project.summary

_Vocabulary = dict[str, int]
_Model = dict[str, Any]
_TEXTS = ["good good fun", "dull", "not good"]
_LABELS = np.array([1, 0, 0])
_WORDS = {"dull": 0, "fun": 1, "good": 2, "not": 3}
_MODEL = {
    "vocabulary": _WORDS,
    "log_priors": np.log([2 / 3, 1 / 3]),
    "log_probs": np.log([[2 / 7, 1 / 7, 2 / 7, 2 / 7], [1 / 6, 2 / 6, 2 / 6, 1 / 6]]),
}
_EVEN = {
    "vocabulary": {"!": 0, "bad": 1, "fine": 2, "so": 3},
    "log_priors": np.log([0.5, 0.5]),
    "log_probs": np.log([[0.1, 0.6, 0.2, 0.1], [0.2, 0.05, 0.45, 0.3]]),
}
_REVIEWS = ["Fun!", "dull plot", "good fun", "so dull", "good plot", "not good", "fun plot"]
_REVIEWS += ["not fun", "so good!", "bad, bad", "so bad!", "not bad", "dull fun", "good, so good"]
_TWICE = (["dull", "fun", "dull", "", "fun"], np.array([1, 1, 0, 0, 0]))  # People disagree.
_VERDICTS = np.array([1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0, 1])


@_project.step(
    cases=[
        ("Not bad, really!",),
        ("It's a so-so film (I think)...",),
        ('Who said:"no;never"?Me',),
        ("  two\tgaps \n here here",),
        ("",),
        ("R&B and/or jazz: $5 *café* [50%] #1",),
    ],
    hints=[
        "If every mark had a space on both sides, `text.split()` would do the rest.",
        'Loop over the marks: `text = text.replace(mark, " " + mark + " ")`. Strings never '
        "change in place, so keep the result of `lower` and of `replace`.",
    ],
    slips={
        "Make the text lower case first.": (".lower()", ""),
        "The marks still cling to the words. Put spaces around each, and keep what `replace` "
        "returns: `text = text.replace(…)`.": lambda text: text.lower().split(),
        "The pattern of lesson 08 also cuts at hyphens. Use `replace` and `split` here.": (
            lambda text: re.findall(r"""[\w']+|[.,!?;:()"]""", text.lower())
        ),
        "Signs such as `/`, `&` and `$` are lost. They stay in their tokens: cut only at spaces "
        "and at the marks.": lambda text: re.findall(r"""[\w'-]+|[.,!?;:()"]""", text.lower()),
        "The marks are gone. Keep each as a token.": ('f" {mark} "', '" "'),
        "A mark needs a space after it too.": ('{mark} "', '{mark}"'),
        '`split(" ")` leaves empty strings. Use `split()`, with no argument.': (
            "split()",
            'split(" ")',
        ),
    },
)
def tokenize(text: str) -> list[str]:
    text = text.lower()
    for mark in '.,!?;:()"':
        text = text.replace(mark, f" {mark} ")
    return text.split()


@_project.step(
    cases=[(_TEXTS,), (["Wow, wow!", "A film"],), (_REVIEWS,), (["", "a", "a"],), ([],)],
    hints=[
        "First collect the tokens of all the texts in one `set`. Then sort it, and number it.",
        "`words.update(tokenize(text))` adds a text's tokens to a set. "
        "`enumerate(sorted(words))` gives pairs of a number and a word.",
    ],
    slips={
        "Sort the words before you number them.": (
            "sorted(words)",
            'dict.fromkeys(tokenize(" ".join(texts)))',
        ),
        "Columns start at 0.": ("(words))", "(words), 1)"),
        "Use your `tokenize`, not `split`.": ("tokenize(text)", "text.split()"),
        "Those are letters. Pass each text through `tokenize` first.": ("tokenize(text)", "text"),
        "The words are the keys, and the numbers the values.": (
            lambda texts: dict(enumerate(build_vocabulary(texts)))
        ),
    },
)
def build_vocabulary(texts: list[str]) -> _Vocabulary:
    words = set()
    for text in texts:
        words.update(tokenize(text))
    return {word: j for j, word in enumerate(sorted(words))}


@_project.step(
    cases=[
        ("Good, good fun", _WORDS),
        ("not dull!", _WORDS),
        ("zzz", _WORDS),
        ("", _WORDS),
        ("c b a", {"a": 1, "b": 8, "c": 64, "d": 0}),
    ],
    hints=[
        "Tokenize, skip what the vocabulary lacks, look up the rest, drop repeats, and sort.",
        "`word in vocabulary` tells whether a word is known. A `set` drops repeats, and `sorted` "
        "turns it into a list.",
    ],
    slips={
        "A repeated word counts once. Collect the columns in a `set`.": (
            lambda text, words: sorted(words[w] for w in tokenize(text) if w in words)
        ),
        "Nothing came back. End with `return sorted(…)`: a list's `.sort()` returns `None`.": (
            lambda text, words: [words[w] for w in tokenize(text) if w in words].sort()
        ),
        "Column 0 is missing: `if 0` is false. Test `word in vocabulary`.": (
            lambda text, words: [j for j in find_columns(text, words) if j]
        ),
        "Use your `tokenize`, not `split`.": (
            lambda text, words: sorted({words[w] for w in text.split() if w in words})
        ),
    },
)
def find_columns(text: str, vocabulary: _Vocabulary) -> list[int]:
    return sorted({vocabulary[word] for word in tokenize(text) if word in vocabulary})


@_project.step(
    cases=[(_TEXTS, _LABELS, _WORDS), (_REVIEWS, _VERDICTS, _WORDS), (*_TWICE, _WORDS)],
    hints=[
        "Start from `np.zeros((2, len(vocabulary)))`, and go through `zip(texts, labels)`.",
        "For each `j` in `find_columns(text, vocabulary)`, add 1 to `counts[label, j]`.",
    ],
    slips={
        "A word counts once in each text, however often it occurs. Use `find_columns`.": (
            "find_columns(text, vocabulary)",
            "[vocabulary[w] for w in tokenize(text) if w in vocabulary]",
        ),
        "Classes go in rows, and words in columns.": lambda *case: count_words(*case).T,
        "`texts.index` finds only the first copy of a repeated text. Use `zip(texts, labels)`.": (
            "counts[label, j]",
            "counts[labels[texts.index(text)], j]",
        ),
        "Row 0 is for label 0.": lambda *case: count_words(*case)[::-1],
        "Both rows count all the texts. Use the label, and start from `np.zeros`: "
        "`[row] * 2` holds the same list twice.": lambda *c: [count_words(*c).sum(axis=0)] * 2,
        "No count passes 1. Add with `+=`.": lambda *case: count_words(*case).clip(0, 1),
    },
)
def count_words(texts: list[str], labels: np.ndarray, vocabulary: _Vocabulary) -> np.ndarray:
    counts = np.zeros((2, len(vocabulary)))
    for text, label in zip(texts, labels):
        for j in find_columns(text, vocabulary):
            counts[label, j] += 1
    return counts


@_project.step(
    cases=[
        (np.array([[1.0, 0, 1, 1], [0, 1, 1, 0]]), 1),
        (np.array([[5.0, 0, 2], [1, 1, 9]]), 0.5),
        (np.array([[3, 1], [0, 8]]), 2),
    ],
    hints=[
        "Add `alpha` to every count. Then divide each row by its new sum, and take the log.",
        "`table.sum(axis=1, keepdims=True)` is a column of row sums, which `table` can be divided "
        "by.",
    ],
    slips={
        "Those are the probabilities. Return their logs.": (
            lambda counts, alpha: np.exp(smooth(counts, alpha))
        ),
        "The total must grow too: by α for each of the n words.": (
            lambda counts, alpha: np.log((counts + alpha) / counts.sum(axis=1)[:, None])
        ),
        "The total grows by α·n, not by α.": (
            lambda counts, alpha: np.log((counts + alpha) / (counts.sum(axis=1)[:, None] + alpha))
        ),
        "n is the number of columns, `counts.shape[1]`. `len(counts)` is the number of rows.": (
            lambda counts, alpha: np.log((counts + alpha) / (counts.sum(1)[:, None] + 2 * alpha))
        ),
        "A copy of an array of integers drops all decimals. Fill `np.zeros(counts.shape)`.": (
            lambda counts, alpha: smooth(counts, alpha).astype(counts.dtype)
        ),
        "Each class has its own total. Sum along each row, with `axis=1`.": (
            lambda counts, alpha: np.log((counts + alpha) / (counts + alpha).sum())
        ),
        "You divide by each column's sum. Sum along each row, with `axis=1`.": (
            lambda counts, alpha: smooth(counts.T, alpha).T
        ),
        "Add `alpha`, which is not always 1.": lambda counts, alpha: smooth(counts, 1),
    },
)
def smooth(counts: np.ndarray, alpha: float) -> np.ndarray:
    totals = counts.sum(axis=1, keepdims=True)
    n = counts.shape[1]
    return np.log((counts + alpha) / (totals + alpha * n))


@_project.step(
    cases=[(_TEXTS, _LABELS, 1), (_REVIEWS[:5], _VERDICTS[:5], 0.5), (*_TWICE, 2)],
    hints=[
        "Three of your functions do most of it. Only the priors are new.",
        "The labels are 0 and 1, so `np.mean(labels)` is the share of class 1. The keys must be "
        'spelled `"vocabulary"`, `"log_priors"` and `"log_probs"`.',
    ],
    slips={
        "Take the log of the priors.": ("np.log", "np.array"),
        "The prior of class 0 comes first.": ("1 - share, share", "share, 1 - share"),
        "The priors are shares of the texts, not always a half.": ("np.mean(labels)", "0.5"),
        "Pass `alpha` on to `smooth`.": lambda texts, labels, alpha: train(texts, labels, 1),
    },
)
def train(texts: list[str], labels: np.ndarray, alpha: float) -> _Model:
    vocabulary = build_vocabulary(texts)
    counts = count_words(texts, labels, vocabulary)
    share = np.mean(labels)
    return {
        "vocabulary": vocabulary,
        "log_priors": np.log([1 - share, share]),
        "log_probs": smooth(counts, alpha),
    }


@_project.step(
    cases=[("good fun", _MODEL), ("So bad, so BAD!", _EVEN), ("zzz", _MODEL)],
    hints=[
        "Each class starts from its log prior, and adds one log probability for each column. "
        'If you add with `+=`, start from `model["log_priors"].copy()`.',
        '`model["log_probs"][:, columns]` keeps those columns of both rows. Sum each row.',
    ],
    slips={
        "The log prior is missing.": ('model["log_priors"] + ', ""),
        "Logs are added where probabilities are multiplied.": [(" + ", " * "), (".sum", ".prod")],
        "Each class needs its own sum. Use `axis=1`.": ("axis=1", ""),
    },
)
def log_joints(text: str, model: _Model) -> np.ndarray:
    columns = find_columns(text, model["vocabulary"])
    return model["log_priors"] + model["log_probs"][:, columns].sum(axis=1)


@_project.step(
    cases=[(["good fun", "dull"], _MODEL), (["so fine", "zzz", "fine, bad", "!"], _EVEN)],
    hints=[
        "Call `log_joints` for each text, and see which of its two numbers is larger.",
        "`np.argmax` gives the position of the largest number, and the first in a tie.",
    ],
    slips={
        "The larger log joint wins: −2 beats −5.": (
            lambda texts, model: [log_joints(text, model).argmin() for text in texts]
        ),
        "A tie goes to class 0.": (
            lambda texts, model: [1 - log_joints(text, model)[::-1].argmax() for text in texts]
        ),
    },
)
def predict(texts: list[str], model: _Model) -> np.ndarray:
    return np.array([np.argmax(log_joints(text, model)) for text in texts])


@_project.step(
    cases=[
        (np.array([0, 0, 0, 1, 1]), np.array([0, 1, 1, 1, 1])),
        (np.array([1, 0, 1, 1, 0, 0, 1]), np.array([0, 0, 0, 1, 1, 0, 0])),
        (np.array([1, 1]), np.array([1, 1])),
    ],
    hints=[
        "Start from a 2 × 2 table of zeros. Each example adds 1 to one cell.",
        "For `true, guess` in `zip(labels, predicted)`, that cell is `matrix[true, guess]`.",
    ],
    slips={
        "True classes go in rows, and predictions in columns.": lambda y, guess: confusion(
            guess, y
        ),
        "Class 0 comes first, in rows and in columns.": lambda y, guess: confusion(
            1 - y, 1 - guess
        ),
    },
)
def confusion(labels: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    matrix = np.zeros((2, 2))
    for true, guess in zip(labels, predicted):
        matrix[true, guess] += 1
    return matrix


@_project.step(
    cases=[(np.array([[1, 2], [0, 2]]),), (np.array([[11, 9], [3, 7]]),)],
    hints=[
        "Name the four cells first. Which is TP, if true classes are in rows?",
        "`(tn, fp), (fn, tp) = matrix`. Precision divides TP by all that were predicted positive, "
        "and recall by all that are positive.",
    ],
    slips={
        "Precision and recall are swapped. True classes are in rows.": lambda m: measure(m.T),
        "Those are for class 0. The positive class is 1.": lambda m: measure(m[::-1, ::-1]),
    },
)
def measure(matrix: np.ndarray) -> dict[str, float]:
    (tn, fp), (fn, tp) = matrix
    return {
        "accuracy": (tp + tn) / matrix.sum(),
        "precision": tp / (tp + fp),
        "recall": tp / (tp + fn),
    }


@_project.step(
    cases=[(5, 2, 0), (11, 3, 1), (8, 4, 7)],
    hints=[
        "Shuffle once. Fold 0 takes places 0, k, 2k, … of the order, and fold 1 starts at place 1.",
        "`order[start::k]` takes every k-th entry, beginning at `start`.",
    ],
    slips={
        "Deal the rows out one at a time, as with cards, rather than in blocks.": (
            lambda m, k, seed: np.array_split(np.random.default_rng(seed).permutation(m), k)
        ),
        "Shuffle the rows first.": lambda m, k, seed: [np.arange(m)[i::k] for i in range(k)],
        "Use the `seed` that is given.": lambda m, k, seed: make_folds(m, k, 0),
    },
)
def make_folds(m: int, k: int, seed: int) -> list[np.ndarray]:
    order = np.random.default_rng(seed).permutation(m)
    return [order[start::k] for start in range(k)]


@_project.step(
    cases=[
        (_REVIEWS, _VERDICTS, 2, 0, 1),
        (_REVIEWS, _VERDICTS, 3, 4, 0.1),
        (_REVIEWS * 2, np.r_[_VERDICTS, 1, 1, _VERDICTS[2:]], 3, 1, 30),
    ],
    hints=[
        "For each fold: find the other rows, `train` on them, `predict` the fold, and pass the "
        "`confusion` matrix to `measure`.",
        "`rest = np.setdiff1d(np.arange(len(texts)), fold)` holds the other rows. `labels[rest]` "
        "works on an array, but a list needs `[texts[i] for i in rest]`.",
    ],
    slips={
        "The model has seen the fold that it is tested on. Train on the other rows only.": (
            "(texts)), fold)",
            "(texts)), [])",
        ),
        "You train on the fold itself. Train on all the other rows.": (
            "np.setdiff1d(np.arange(len(texts)), fold)",
            "fold",
        ),
        "Pass `alpha` on to `train`.": lambda *case: cross_validate(*case[:-1], 1),
    },
)
def cross_validate(texts: list[str], labels: np.ndarray, k: int, seed: int, alpha: float) -> Any:
    results = []
    for fold in make_folds(len(texts), k, seed):
        rest = np.setdiff1d(np.arange(len(texts)), fold)
        model = train([texts[i] for i in rest], labels[rest], alpha)
        predicted = predict([texts[i] for i in fold], model)
        results.append(measure(confusion(labels[fold], predicted)))
    return results


@_project.step(
    cases=[
        (["fun", "good", "dull", "not dull"], np.array([1, 1, 0, 1]), _MODEL),
        (["fine", "bad", "so fine!", "zzz", "so bad", "so"], np.array([0, 1, 0, 0, 1, 1]), _EVEN),
        (["good fun", "!", "fun"], np.array([1, 0, 1]), _MODEL),
        (["dull", "good", "dull", "good"], np.array([0, 1, 1, 0]), _MODEL),
    ],
    hints=[
        "List the rows where `predict` differs from the label. Then sort them by the gap between "
        "their two log joints.",
        "Keep a dictionary from row number to gap, `abs(joints[1] - joints[0])`. Then "
        "`sorted(gaps, key=gaps.get, reverse=True)` lists its keys, the widest gap first.",
    ],
    slips={
        "The order is backward. The surest error comes first.": lambda *c: rank_errors(*c)[::-1],
        "A gap counts in either direction. Take its `abs`.": ("abs(", "("),
        "A gap is never negative. Take its `abs`, and put the widest first.": ("abs(", "-("),
        "Those are the right rows. Now sort them by the size of the gap.": (
            lambda *case: sorted(rank_errors(*case))
        ),
    },
)
def rank_errors(texts: list[str], labels: np.ndarray, model: _Model) -> list[int]:
    gaps = {}
    for i in np.flatnonzero(predict(texts, model) != labels).tolist():
        negative, positive = log_joints(texts[i], model)
        gaps[i] = abs(positive - negative)
    return sorted(gaps, key=lambda i: -gaps[i])
