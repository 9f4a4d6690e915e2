from collections import Counter

import numpy as np


def counts(text, context):
    starts = range(len(text) - len(context))
    return dict(Counter(text[i + len(context)] for i in starts if text.startswith(context, i)))


def all_after_the_first(text, context):
    return {text[text.find(context) + len(context)]: 1.0}


def not_normalized(p, share):
    return np.array([q * (p[p > q].sum() < share) for q in p])


def past_the_share(p, share):
    kept = np.array([q * (p[p > q].sum() <= share) for q in p])
    return kept / kept.sum()


WRONG = {
    "followers": [(counts, "Those are the counts"), (all_after_the_first, "")],
    "nucleus": [(not_normalized, "divide by their sum"), (past_the_share, "`>=`")],
    "word_perplexity": [
        (lambda value, text: value * len(text) / text.count(" "), "multiply"),
        (lambda value, text: value ** np.mean([len(w) for w in text.split()]), "spaces"),
    ],
}

EQUIVALENT = {
    "followers": {
        "return {symbol: found.count(symbol) / len(found) for symbol in found}": (
            "A dictionary keeps each key once."
        )
    }
}
