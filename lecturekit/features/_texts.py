"""Take texts out of whatever holds them, and say what is wrong with anything else."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd


def listed_texts(texts: Any) -> list[Any]:
    """Return the items of a list, an array, a column or a table of one column."""
    if isinstance(texts, str | bytes):
        raise ValueError("Expected a list of texts, but got a single one. Write [text].")
    if isinstance(texts, Mapping):
        raise ValueError("Expected a list of texts, but got a dictionary. Pass its .values().")
    if isinstance(texts, np.ndarray) and texts.dtype.names:
        texts = pd.DataFrame(texts)
    if hasattr(texts, "columns") and len(texts.columns) != 1:
        raise ValueError('Expected texts, but got a table. Pass one column: table["text"].')
    if hasattr(texts, "__array__"):  # NumPy, pandas, Arrow and polars
        cells = np.asarray(texts)
        texts = (cells[:, 0] if cells.shape[1:] == (1,) else cells).tolist()
    if not isinstance(texts, Iterable):
        raise ValueError(f"Expected a list of texts, not {texts!r:.40}.")
    return list(texts)


def is_token_list(item: Any) -> bool:
    return isinstance(item, list | tuple | np.ndarray) and all(isinstance(t, str) for t in item)


def not_a_text(item: Any) -> ValueError:
    """Return the error for something that stands where a text should."""
    if is_token_list(item):
        remedy = (
            'Join each list of tokens with " ".join(tokens), or count them as they are with '
            "CountVectorizer(tokenizer=list)."
        )
    elif isinstance(item, bytes):
        remedy = "Turn bytes into text with .decode()."
    elif isinstance(item, Mapping):
        remedy = "Dictionaries of features go to DictVectorizer."
    elif pd.isna(item) is True:
        remedy = 'Drop empty cells with dropna(), or fill them with fillna("").'
    else:
        remedy = 'Pass the column that holds the texts, such as table["text"].'
    return ValueError(f"Expected a text, not {item!r:.40}. {remedy}")
