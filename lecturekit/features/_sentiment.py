"""Six features for sentiment, designed by a person rather than collected from the data."""

import math
from collections.abc import Container

from lecturekit.features._tokens import tokenize

_PRONOUNS = {
    *("i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "ourselves"),
    *("you", "your", "yours", "yourself", "yourselves"),
}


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
