"""Exercises for lesson 25."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task

_SCORES = np.array([[2.0, 0, 1, -1], [0.5, 3, -2, 1]])


@exercise(
    cases=[(_SCORES, [0, 2]), (_SCORES, [3, 1]), (_SCORES.T @ _SCORES / 7, [2, 0, 1])],
    hints=[
        "Pick the label words' columns with `scores[:, columns]`, and take a softmax of each row.",
        "After `np.exp`, divide by `.sum(axis=1, keepdims=True)` of the picked columns alone.",
    ],
    slips={
        "Divide by the sum over the label words alone, not over the whole vocabulary.": (
            "powers.sum",
            "np.exp(scores).sum",
        ),
        "Each text's row must add up to 1, not each column.": ("axis=1", "axis=0"),
    },
)
def label_shares(scores: np.ndarray, columns: list[int]) -> np.ndarray:
    powers = np.exp(scores[:, columns])
    return powers / powers.sum(axis=1, keepdims=True)


@exercise(
    cases=[
        (np.array([0.1, 0.2, 0.3]), np.array([0, 1, 1])),
        (np.array([0.4, 0.05, 0.2, 0.3, 0.123]), np.array([1, 0, 0, 1, 0])),
        (np.array([0.6, 0.9, 0.7, 0.8]), np.array([0, 1, 1, 0])),
        (np.array([0.3, 0.5, 0.5, 0.5, 0.9]), np.array([0, 0, 0, 1, 1])),
        (np.array([0.7, 0.2]), np.array([1, 1])),
    ],
    hints=[
        "Try each value of `p` as the threshold, from the lowest up, and note its accuracy.",
        "The accuracy of `cut` is `np.mean((p >= cut) == y)`. `np.argmax` gives the first of the "
        "best.",
    ],
    slips={
        "A text whose p equals the threshold is called positive too: use `>=`.": (">=", ">"),
        "Return the threshold itself, not its accuracy.": (
            "cuts[np.argmax(right)]",
            "max(right) / len(y)",
        ),
    },
)
def best_cut(p: np.ndarray, y: np.ndarray) -> float:
    cuts = np.sort(p)
    right = [np.sum((p >= cut) == y) for cut in cuts]
    return cuts[np.argmax(right)]


@task(
    hints=[
        '`films = datasets.model_outputs("film_reviews")` has the same columns as `outputs`. Its '
        "`part` column tells the development rows from the test rows.",
        "For each prompt, take the median of its shares on the development rows, and its accuracy "
        "there at that threshold. Apply the best prompt, with its threshold, to the test rows.",
    ],
    slips={
        "That is the development accuracy. Report the one on the test rows.": (
            "[~known]",
            "[known]",
        )
    },
)
def film_prompt() -> Any:
    from lecturekit import datasets

    films = datasets.model_outputs("film_reviews")
    known = films["part"] == "development"
    is_right = {}
    for name in films.attrs["prompts"]:
        no, yes = films[f"{name}: negative"], films[f"{name}: positive"]
        p = yes / (no + yes)
        is_right[name] = (p > p[known].median()) == (films["sentiment"] == "positive")
    winner = max(is_right, key=lambda name: sum(is_right[name] & known))
    return is_right[winner][~known].mean()
