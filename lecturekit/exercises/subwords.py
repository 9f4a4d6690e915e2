"""Exercises for lesson 23."""

from typing import Any

from lecturekit.exercises import exercise, task

_Word = tuple[str, ...]


@exercise(
    cases=[
        ({("l", "o", "w"): 5},),
        ({("l", "o", "w"): 5, ("s", "l", "o"): 2},),
        ({("a", "b", "a", "b"): 3, ("c",): 4, ("lo", "w"): 1},),
        ({("a", "a", "a"): 2},),
    ],
    hints=[
        "`zip(word, word[1:])` gives the pairs of neighbors in a word.",
        "For each pair, set `pairs[pair] = pairs.get(pair, 0) + count`.",
    ],
    slips={
        "A pair counts as often as its word occurs. Add the word's count, not 1.": (
            "+ count",
            "+ 1",
        ),
        "A pair may occur in several places. Add to its count so far.": (
            "pairs.get(pair, 0) + ",
            "",
        ),
    },
)
def pair_counts(words: dict[_Word, int]) -> dict[tuple[str, str], int]:
    pairs: dict = {}
    for word, count in words.items():
        for pair in zip(word, word[1:]):
            pairs[pair] = pairs.get(pair, 0) + count
    return pairs


@exercise(
    cases=[
        (["l", "o", "w"], [("l", "o")]),
        (list("slower"), [("l", "o"), ("e", "r"), ("lo", "w")]),
        (list("abc"), [("b", "c"), ("a", "b")]),
        (list("aaabaa"), [("a", "a")]),
        (list("oxlol"), [("l", "o"), ("x", "y")]),
        (list("abc"), [("a", "b"), ("a", "bc")]),
        (list("olo"), [("l", "o")]),
    ],
    hints=[
        "For each merge, build a new list from left to right. Glue a token to the last one in the "
        "new list if the two are the pair, and else append it.",
        "The test is `if joined and (joined[-1], token) == pair`. Then `joined[-1] += token`.",
    ],
    slips={
        "Apply the merges in the order in which they were learned.": (
            "in merges",
            "in merges[::-1]",
        ),
        "Apply every merge, each to the result of the one before.": ("in merges", "in merges[:1]"),
        "Compare the two tokens, not their letters joined: (ab, c) is not the pair (a, bc).": (
            "(joined[-1], token) == pair",
            'joined[-1] + token == "".join(pair)',
        ),
    },
)
def apply_merges(tokens: list[str], merges: list[tuple[str, str]]) -> list[str]:
    for pair in merges:
        joined: list = []
        for token in tokens:
            if joined and (joined[-1], token) == pair:
                joined[-1] += token
            else:
                joined.append(token)
        tokens = joined
    return tokens


@task(
    hints=[
        'Fit `BytePairEncoder(300)` on `table["text"].str.lower()`.',
        "For each of the two languages, join its lower-case sentences with spaces, and take the "
        "length of `encode` of that. Divide the Finnish length by the English one.",
    ],
    slips={
        "That encoder has seen only English. Fit it on all the languages.": (
            'fit(table["text"].str.lower())',
            'fit([joined["English"]])',
        )
    },
    tolerance=0.02,
)
def fairer_price() -> Any:
    from lecturekit import datasets
    from lecturekit.features import BytePairEncoder

    table = datasets.load("languages")
    joined = table.groupby("language")["text"].agg(" ".join).str.lower()
    for_all = BytePairEncoder(300).fit(table["text"].str.lower())
    return len(for_all.encode(joined["Finnish"])) / len(for_all.encode(joined["English"]))
