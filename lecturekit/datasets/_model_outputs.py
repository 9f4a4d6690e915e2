"""What real pretrained models made of the bundled texts. `scripts/model_outputs.py` ran them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from lecturekit.datasets._bundled import load

FOLDER = Path(__file__).parent / "outputs"
SCALE = 400  # A vector's entries are stored as whole numbers of 1/400.


def model_outputs(name: str) -> pd.DataFrame:
    """Return some rows of "film_reviews", "product_reviews" or "spam_subjects", with outputs.

    `part` is "train", "development" or "test". For a prompt P, the columns "P: negative" and
    "P: positive" have its label words' probabilities; spam is the positive class. `attrs` has
    the prompts and the models.
    """
    if name not in ("film_reviews", "product_reviews", "spam_subjects"):
        raise ValueError(
            f"There are no outputs for {name!r}. "
            'Choose "film_reviews", "product_reviews" or "spam_subjects".'
        )
    outputs = pd.read_csv(FOLDER / f"{name}.csv", index_col="row")
    table = load(name).join(outputs, how="right")
    if name == "product_reviews":
        table["vector"] = list(np.load(FOLDER / "product_vectors.npy") / SCALE)
    sources = json.loads((FOLDER / "sources.json").read_bytes())
    spam_prompts = sources.pop("spam prompts")
    if name == "spam_subjects":
        sources["prompts"] = spam_prompts
    table.attrs = sources
    return table
