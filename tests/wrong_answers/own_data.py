from collections import Counter

import numpy as np
import pandas as pd

WRONG = {
    "baseline_accuracy": [
        (lambda train, test: test.count(train[1]) / len(test), "differs"),
        (lambda train, test: max(Counter(test).values()) / len(test), "looking at the test set"),
        (lambda train, test: pd.Series(train).value_counts(normalize=True).max(), "training set"),
    ],
    "fill_gaps": [
        (lambda train, test: pd.Series(test).fillna(pd.Series(test).median()).values, "test rows"),
        (lambda train, test: np.nan_to_num(test, nan=pd.Series(train).mean()), "the mean"),
        (lambda train, test: np.where(test == np.nan, np.nanmedian(train), test), "np.isnan"),
    ],
    "overlap": [
        (lambda train, test: np.isin(np.unique(test), train).mean(), "each group once"),
        (lambda train, test: np.isin(train, test).mean(), "training rows"),
    ],
}

EQUIVALENT = {"overlap": {"seen = train_groups": "The set is only there for speed."}}
