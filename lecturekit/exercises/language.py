"""Exercises for lesson 21."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task


@exercise(
    cases=[
        ("the cat ate", "t"),
        ("banana band", "an"),
        ("aaab aa", "aa"),
        ("abca", ""),
        ("abc", "x"),
        ("to be or to bet or to beg", "to be"),
    ],
    hints=[
        "Go through every place i in the text. If the symbols just before it are the context, "
        "note `text[i]`. Then turn the counts into shares.",
        "With `n = len(context)`, test `text[i - n : i] == context` for i from n up to the end. "
        "Divide each symbol's count by the number of symbols noted.",
    ],
    slips={
        "Those are the counts. Divide each by their sum.": (" / len(found)", ""),
        "Two places where the context occurs may overlap, as in “aaa”. Try every place.": (
            "range(n, len(text)) if text[i - n : i] == context",
            '[m.end() for m in __import__("re").finditer(context, text[:-1])]',
        ),
    },
)
def followers(text: str, context: str) -> dict[str, float]:
    n = len(context)
    found = [text[i] for i in range(n, len(text)) if text[i - n : i] == context]
    return {symbol: found.count(symbol) / len(found) for symbol in set(found)}


@exercise(
    cases=[
        (np.array([0.1, 0.6, 0.3]), 0.8),
        (np.array([0.05, 0.2, 0.4, 0.1, 0.25]), 0.7),
        (np.array([0.3, 0.7]), 0.2),
        (np.array([0.25, 0.0625, 0.5, 0.1875]), 0.75),
        (np.array([0.27, 0.33, 0.4]), 0.95),
    ],
    hints=[
        "Start from an array of zeros, and copy probabilities into it, the largest first, until "
        "its sum is enough.",
        "`np.argsort(-p)` lists the positions from the likeliest down. Leave the loop once "
        "`kept.sum() >= share`, and return `kept / kept.sum()`.",
    ],
    slips={
        "The right symbols are kept. Now divide by their sum, so that it is 1 again.": (
            " / kept.sum()",
            "",
        ),
        "You stop one too early. The symbol that takes the sum to `share` is kept too.": (
            "            break",
            "            kept[c] *= np.count_nonzero(kept) == 1\n            break",
        ),
        "Stop as soon as the sum equals `share`, too: compare with `>=`.": (">=", ">"),
    },
    keeps=["p"],
)
def nucleus(p: np.ndarray, share: float) -> np.ndarray:
    kept = np.zeros(len(p))
    for c in np.argsort(-p):
        kept[c] = p[c]
        if kept.sum() >= share:
            break
    return kept / kept.sum()


_AB = {"a": {"a": 0.5, "b": 0.5}, "b": {"a": 0.125, "b": 0.875}}
_NO = {"n": {"n": 0.1, "o": 0.9}, "o": {"n": 0.3, "o": 0.7}}


@exercise(
    cases=[
        (_AB, "aba"),
        (_AB, "bbaab"),
        (_NO, "no"),
        (_NO, "noon"),
        (_NO, "n" * 400),
        (_NO, "nonono"),
    ],
    hints=[
        "Each symbol but the first has a loss: −log of its probability after the one before it. "
        "The perplexity is the exponential of the mean loss.",
        "`zip(text, text[1:])` gives each `previous, symbol`. Collect "
        "`-np.log(P[previous][symbol])` in a list.",
    ],
    slips={
        "That is the cross-entropy. Take its exponential.": ("np.exp(", "("),
        "The minus sign is missing: a loss is −log p.": ("-np.log", "np.log"),
        "The first symbol is not predicted, so there are only `len(text) - 1` losses.": (
            "np.mean(losses)",
            "np.sum(losses) / len(text)",
        ),
        "The context comes first: `P[previous][symbol]`.": (
            "[previous][symbol]",
            "[symbol][previous]",
        ),
        "`np.exp` undoes only the natural logarithm, `np.log`.": ("np.log", "np.log2"),
        "In a long text, the product of the probabilities rounds to 0. Add up their logs.": (
            "np.mean(losses)",
            "-np.log(np.prod(np.exp(-np.array(losses)))) / len(losses)",
        ),
    },
)
def bigram_perplexity(P: dict[str, dict[str, float]], text: str) -> float:
    losses = []
    for previous, symbol in zip(text, text[1:]):
        losses.append(-np.log(P[previous][symbol]))
    return np.exp(np.mean(losses))


@exercise(
    cases=[(2.0, "to be "), (4.4, "it is a truth "), (1.5, "a "), (3.1, "so very very sorry ")],
    hints=[
        "The text's total loss, −Σ log p, is the same however you cut the text up. Only the "
        "number that it is divided by changes.",
        "The total is `len(text) * np.log(per_symbol)`. Divide by the number of words, and take "
        "`np.exp`.",
    ],
    slips={
        "Losses add up over a word's symbols, so perplexities multiply. Go by way of the log.": (
            lambda per_symbol, text: per_symbol * len(text) / len(text.split())
        ),
        "That is the cross-entropy per word. Take its exponential.": (
            lambda per_symbol, text: np.log(per_symbol) * len(text) / len(text.split())
        ),
        "The model had to predict the spaces too. Count them among the symbols.": (
            lambda per_symbol, text: per_symbol ** (len(text) / len(text.split()) - 1)
        ),
    },
)
def word_perplexity(per_symbol: float, text: str) -> float:
    total_loss = len(text) * np.log(per_symbol)
    return np.exp(total_loss / len(text.split()))


@task(
    hints=[
        '`clean(" ".join(authors["text"][authors["author"] == name]))` is one author\'s text.',
        "`counting(count(text, 2), 2, 0.02)` is the model. Give `ax.bar` the three names and "
        "their values of `perplexity`, and label both axes.",
    ],
    slips={
        "Those are cross-entropies. Plot their exponentials.": ("np.exp", ""),
        "Your context is one symbol long. Use two.": [
            ("i + 3", "i + 2"),
            ("- 2)", "- 1)"),
            ("(triple[:2]", "(triple[:1]"),
            ("[triple[:2]", "[triple[:1]"),
        ],
        "You smooth with α = 1. Use 0.02.": [("+ 0.02", "+ 1"), ("* 0.02", "")],
    },
    tolerance=0.005,
)
def other_authors() -> Any:
    import re
    from collections import Counter

    import matplotlib.pyplot as plt
    import numpy as np

    from lecturekit import datasets

    authors = datasets.load("authors")
    triples = {}  # two symbols of context, and the next one
    for name, own in authors.groupby("author"):
        symbols = re.sub("[^a-z.]+", " ", " ".join(own["text"]).lower())
        triples[name] = [symbols[i : i + 3] for i in range(len(symbols) - 2)]
    known = triples.pop("Chesterton")
    counts = Counter(known)
    totals = Counter(triple[:2] for triple in known)

    _, ax = plt.subplots()
    for name, own in triples.items():
        p = [(counts[triple] + 0.02) / (totals[triple[:2]] + 28 * 0.02) for triple in own]
        ax.bar(name, np.exp(-np.mean(np.log(p))))
    ax.set(xlabel="author", ylabel="perplexity under Chesterton's model")
    return ax
