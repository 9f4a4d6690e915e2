"""Exercises for lesson 08."""

from lecturekit.exercises import exercise, task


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


@exercise(
    cases=[
        ([["rose", "a"], ["a", "violet"]], 1),
        ([["so", "so", "dull"], ["fun", "film"], ["fun", "dull", "film"], ["film"]], 2),
        ([["b", "a", "c"], ["c", "b"], [], ["c", "b", "a", "a"]], 3),
        ([["a", "cat"], ["cats"], ["a", "cats"]], 2),
    ],
    hints=[
        "First list the words to keep, in order. Then give each its position in that list.",
        "`sum(word in text for text in texts)` counts the texts that hold a word. "
        "`{word for text in texts for word in text}` is the set of all words.",
    ],
    slips={
        "The columns must be in alphabetical order. Sort the words before you number them.": [
            ("sorted(kept)", "kept"),
            ("in words if", "in dict.fromkeys(sum(texts, [])) if"),
        ],
        "You count tokens. A word that one text repeats is still in only one text.": (
            "word in text for text",
            "text.count(word) for text",
        ),
        "A word in exactly `min_df` texts is kept: compare with `>=`.": (">=", ">"),
        "Your columns have gaps. Drop the rare words first, and number what is left.": (
            "sorted(kept))",
            "sorted(words)) if word in kept",
        ),
    },
)
def build_vocabulary(texts: list[list[str]], min_df: int) -> dict[str, int]:
    words = {word for text in texts for word in text}
    kept = [word for word in words if sum(word in text for text in texts) >= min_df]
    return {word: j for j, word in enumerate(sorted(kept))}


@task(
    hints=[
        "`transform` takes a list of texts, so put the one text in a list. `.toarray()[0]` then "
        "gives its row.",
        "A word's weight is `row[vectorizer.vocabulary_[word]]`.",
    ],
    slips={
        "You fitted the vectorizer on the new text. Fit on the reviews, then only `transform`.": (
            "weigher.transform",
            "weigher.fit_transform",
        ),
        "Those are the idf values alone. Read the weights from the transformed row.": (
            "weigher.transform([text]).toarray()[0]",
            "weigher.idf_",
        ),
    },
)
def review_weights() -> dict[str, float]:
    from sklearn.feature_extraction import text as sklearn_text

    from lecturekit import datasets

    weigher = sklearn_text.TfidfVectorizer().fit(datasets.load("product_reviews")["text"])
    text = "the battery is good but the strap is flimsy"
    row = weigher.transform([text]).toarray()[0]
    return {word: float(row[weigher.vocabulary_[word]]) for word in text.split()}
