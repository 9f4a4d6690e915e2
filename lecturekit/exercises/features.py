"""Exercises for lesson 08."""

from lecturekit.exercises import exercise


@exercise(
    cases=[
        ("verb", ["noun", "verb"]),
        ("a", ["a", "b", "c"]),
        ("x", ["z", "x", "y"]),
        ("adverb", ["noun", "verb"]),
        ("verb", ["adverb", "verb", "verbs"]),
    ],
    hints=[
        "The result has one number for each known value, in the order given.",
        "Go through `known`, and write 1 where the entry equals `value` and 0 elsewhere. "
        "An unseen value then gives all zeros, where `known.index` would fail.",
    ],
    slips={
        "That is the value's position. One-hot needs a whole list, with a 1 at that position.": (
            lambda value, known: known.index(value)
        ),
        "Keep the columns in the order of `known`, without sorting.": (
            lambda value, known: [int(entry == value) for entry in sorted(known)]
        ),
        "An unseen value must not add a column: the model has no weight for it.": (
            lambda value, known: [int(entry == value) for entry in dict.fromkeys([*known, value])]
        ),
        "`in` also finds a piece of a word, like the “verb” in “adverb”. Compare with `==`.": (
            lambda value, known: [int(value in entry) for entry in known]
        ),
    },
)
def one_hot(value: str, known: list[str]) -> list[int]:
    return [int(entry == value) for entry in known]


@exercise(
    cases=[
        (["a", "rose", "a"], ["a", "is", "rose"]),
        (["to", "be", "or", "not", "to", "be"], ["to", "be", "do"]),
        (["tea"], ["a", "rose"]),
        ([], ["a", "rose"]),
    ],
    hints=[
        "The result has one number for each word of the vocabulary, however long the text is.",
        "`tokens.count(word)` tells how often a word occurs.",
    ],
    slips={
        "You record only presence. A word that occurs twice should count 2.": (
            lambda tokens, vocabulary: [int(word in tokens) for word in vocabulary]
        ),
        "You have a number for each token. Loop over the vocabulary instead.": (
            lambda tokens, vocabulary: [tokens.count(token) for token in tokens]
        ),
        "You count pieces of words too, like the “a” in “tea”. Count in the list of tokens.": (
            lambda tokens, vocabulary: [" ".join(tokens).count(word) for word in vocabulary]
        ),
    },
)
def bag_of_words(tokens: list[str], vocabulary: list[str]) -> list[int]:
    return [tokens.count(word) for word in vocabulary]


@exercise(
    cases=[("rose", 2), ("banana", 3), ("a b", 1), ("en", 2), ("en", 3)],
    hints=[
        "Each n-gram is a slice, `text[i : i + n]`. Which is the last `i` that leaves room?",
        "A text of length L has L − n + 1 of them, so `i` runs over `range(len(text) - n + 1)`.",
    ],
    slips={
        "The last n-gram is missing. `range` stops one short of its end, so add 1.": (
            lambda text, n: [text[i : i + n] for i in range(len(text) - n)]
        ),
        "The last pieces are too short. Stop when fewer than `n` characters are left.": (
            lambda text, n: [text[i : i + n] for i in range(len(text))]
        ),
        "N-grams overlap: move on by one character each time, not by `n`.": (
            lambda text, n: [text[i : i + n] for i in range(0, len(text), n)]
        ),
    },
)
def character_ngrams(text: str, n: int) -> list[str]:
    return [text[i : i + n] for i in range(len(text) - n + 1)]
