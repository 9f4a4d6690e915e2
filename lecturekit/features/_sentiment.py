"""Features for sentiment, designed by a person rather than collected from the data."""

import math
from collections.abc import Container
from typing import Any

import pandas as pd

from lecturekit._inputs import as_column
from lecturekit.features._tokens import tokenize

_PRONOUNS = {
    *("i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves"),
    *("you", "your", "yours", "yourself", "yourselves"),
}


def listed_words(texts: Any, lexicon: pd.DataFrame) -> pd.DataFrame:
    """Return the words of each text that a lexicon lists, in a column for each of its labels.

    `lexicon` has a column of words, then one of labels. To count them, write `.map(len)`.

    >>> lexicon = pd.DataFrame({"word": ["fun", "dull"], "polarity": ["positive", "negative"]})
    >>> listed_words(["Fun, fun, and never dull"], lexicon).to_dict("records")
    [{'positive words': ['fun', 'fun'], 'negative words': ['dull']}]
    """
    tokens = [tokenize(text) for text in as_column(texts, "texts").tolist()]
    columns = {}
    for label, words in lexicon.iloc[:, 0].groupby(lexicon.iloc[:, 1], sort=False):
        listed = set(words)
        columns[f"{label} words"] = [[word for word in text if word in listed] for text in tokens]
    return pd.DataFrame(columns, texts.index if isinstance(texts, pd.Series) else None)


def sentiment_features(
    text: str, positive: Container[str], negative: Container[str]
) -> dict[str, float]:
    """Describe a text by six numbers, given a set of positive words and one of negative words.

    >>> list(sentiment_features("No, I'm not bored!", {"fun"}, {"bored"}).values())
    [0, 1, 1, 1, 1, 1.3862943611198906]
    """
    tokens = tokenize(text)
    return {
        "positive words": sum(token in positive for token in tokens),
        "negative words": sum(token in negative for token in tokens),
        "has no": int("no" in tokens),
        "pronouns": sum(token.split("'")[0] in _PRONOUNS for token in tokens),  # also "you're"
        "has !": int("!" in text),
        "log length": math.log(max(len(tokens), 1)),
    }
