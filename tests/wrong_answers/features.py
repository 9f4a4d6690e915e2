from collections import Counter


def grows(value, known):
    return [int(value == entry) for entry in known] + ([] if value in known else [1])


def stops_early(text, n):
    return [text[end - n : end] for end in range(n, len(text))]


def by_tokens(texts, min_df):
    counts = Counter(word for text in texts for word in text)
    kept = sorted(word for word in counts if counts[word] >= min_df)
    return dict(zip(kept, range(len(kept))))


def numbers_first(texts, min_df):
    df = Counter(word for text in texts for word in set(text))
    return {word: j for j, word in enumerate(sorted(df)) if df[word] >= min_df}


WRONG = {
    "build_vocabulary": [(by_tokens, "You count tokens"), (numbers_first, "gaps")],
    "one_hot": [
        (lambda v, k: [int(entry.find(v) >= 0) for entry in k], "piece of a word"),
        (lambda v, k: [int(entry in v) for entry in k], "differs"),
        (grows, "must not add a column"),
        (lambda v, k: list(k).index(v), "position"),
    ],
    "bag_of_words": [
        (lambda t, v: [Counter(t)[w] for w in t], "Loop over the vocabulary"),
        (lambda t, v: [min(Counter(t)[w], 1) for w in v], "presence"),
    ],
    "character_ngrams": [
        (stops_early, "last n-gram"),
        (lambda text, n: [text[i:][:n] for i, _ in enumerate(text)], "too short"),
    ],
}
