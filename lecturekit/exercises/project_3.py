"""The steps of project 3: a study with scikit-learn, whose checks look at the method."""

# A slip calls the step that it belongs to, whose type mypy does not know yet at that point.
# mypy: disable-error-code="has-type, misc"

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lecturekit.exercises._checker.diagnosis import cause
from lecturekit.exercises._checker.feedback import NOT_YET, RIGHT, Feedback
from lecturekit.exercises._checker.project import Named, Project
from lecturekit.exercises._checker.studies import is_baseline, models_made, vectorizer_uses

_project = Project()
ready = _project.ready
summary = _project.summary

_Folds = list[tuple[np.ndarray, np.ndarray]]
_Again = Callable[..., Any]
_NO_BASELINE = "There is no baseline. Add a `DummyClassifier` to the candidates."
_STRANGERS = "You use texts that were not passed in. Use only the arguments, not the notebook's."
_STRATIFY = "`StratifiedGroupKFold` balances the labels as well as keeping groups whole."
# The test texts and the model's settings, for each audit since the kernel started.
_tested: set[tuple[frozenset[str], str]] = set()


def audit(model: Any, candidates: dict[str, Any], train: Any, test: Any, folds: _Folds) -> Feedback:
    """Look over a study that is about to test this model, and remember that it did."""
    from sklearn.base import clone

    texts = frozenset(test["text"])
    _tested.add((texts, repr(clone(model).get_params())))
    uses = sum(not texts.isdisjoint(earlier) for earlier, _ in _tested)
    copies = len(texts & set(train["text"]))
    faults = [_shared_group(train, test), _judge_folds(folds, None, train, len(folds))]
    if not any(map(is_baseline, candidates.values())):
        faults.append(_NO_BASELINE)
    if copies:
        faults.append(f"{copies} of the test texts also occur in training.")
    if uses > 1:
        faults.append(
            f"These test rows have now judged {uses} different models or splits. Report every "
            "result, or find fresh test data."
        )
    if any(faults):
        return Feedback(NOT_YET, " ".join(filter(None, faults)))
    message = "No group or text is on both sides, there is a baseline, and this is the first model "
    return Feedback(RIGHT, message + "to meet these test rows since the kernel started.")


def _table(groups: int = 6, seed: int = 0) -> Any:
    """Return made-up texts in groups, with words that hint at the label or name the group."""
    import pandas as pd

    rng = np.random.default_rng(seed)
    rows = []
    for i in rng.permutation(groups * 6):
        group = i % groups
        label = int(i % groups % 3 == 0)
        chances = np.roll([0.4, 0.3, 0.2, 0.1], 2 * label)
        words = rng.choice(["tea", "ball", "sea", "ship"], 3, p=chances)
        text = f"the {' '.join(words)} of Name{group} page{seed}x{i}"
        rows.append((text, ["land", "water"][label], f"book {group}"))
    # As after a split, the index is not the positions.
    return pd.DataFrame(rows, columns=["text", "label", "group"], index=range(500, 500 + len(rows)))


def _model(alpha: float = 1) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    return make_pipeline(CountVectorizer(), MultinomialNB(alpha=alpha))


def _studies(*middle: Any) -> list[tuple[Any, ...]]:
    """Return two cases of a model, any further inputs, a table and its folds."""
    tables = {2: _table(), 3: _table(9, seed=1)}
    return [(_model(), *middle, table, make_folds(table, k)) for k, table in tables.items()]


class _Use(NamedTuple):
    vectorizer: int
    fitted: bool
    texts: set[str]


def _uses(again: _Again) -> list[_Use]:
    """Run a student's function, and return which texts each vectorizer learned from or read."""
    return [_Use(*use) for use in again(vectorizer_uses)]


def _shared_group(one: Any, other: Any) -> str:
    shared = sorted(set(one["group"]) & set(other["group"]), key=str)
    return f"The group “{shared[0]}” is on both sides. Keep each group whole." if shared else ""


def _judge_split(parts: Any, again: _Again, table: Any) -> str:
    pair = isinstance(parts, tuple | list) and len(parts) == 2
    if not pair or any(set(getattr(part, "columns", ())) != set(table) for part in parts):
        return "Return two tables with all three columns. `table.iloc[positions]` makes one."
    train, test = parts
    if sorted([*train["text"], *test["text"]]) != sorted(table["text"]):
        return "Each row must be in exactly one of the two tables."
    fault = _shared_group(train, test)
    if fault:
        return fault
    share = len(test) / len(table)
    if not 0.15 <= share <= 0.45:
        return (
            f"The test set has {share:.0%} of the rows. Give it 15% to 45%, and return it second."
        )
    if set(train["label"]) != set(test["label"]):
        return f"A label is missing from one side. {_STRATIFY}"
    if set(again()[1]["text"]) != set(test["text"]):
        return "Each call gives another test set, so in time you would see every row. Fix the seed."
    return ""


@_project.step(
    cases=lambda: [(_table(9),), (_table(12, seed=1),), (_table(15, seed=2),)],
    hints=[
        "`StratifiedGroupKFold` keeps groups whole and balances the labels. One of its folds can "
        "be the test set.",
        '`kept, held = list(splitter.split(table["text"], table["label"], table["group"]))[0]` '
        "gives two arrays of positions, for `table.iloc[…]`.",
    ],
    judge=_judge_split,
    exact=False,
)
def split_off_test(table: Any) -> tuple[Any, Any]:
    from sklearn.model_selection import StratifiedGroupKFold

    splits = StratifiedGroupKFold(3).split(table["text"], table["label"], table["group"])
    kept, held = list(splits)[0]
    return table.iloc[kept], table.iloc[held]


def _judge_folds(folds: Any, _again: Any, train: Any, k: int) -> str:
    if not isinstance(folds, list) or len(folds) != k or any(len(pair) != 2 for pair in folds):
        return f"The folds must be a list of {k} pairs of arrays."
    rows = list(range(len(train)))
    if any(sorted([*kept, *held]) != rows for kept, held in folds):
        return "Each pair must share out all the positions in `train`, counted from 0."
    if sorted(row for _, held in folds for row in held) != rows:
        return "Each row must be validated exactly once, in the second array of a pair."
    for kept, held in folds:
        fault = _shared_group(train.iloc[kept], train.iloc[held])
        if fault:
            return f"Look at the folds. {fault}"
        if set(train["label"].iloc[kept]) != set(train["label"]):
            return f"One fold leaves no example of some label to train on. {_STRATIFY}"
    return ""


@_project.step(
    cases=lambda: [(_table(), 2), (_table(9, seed=1), 3)],
    hints=[
        "The splitter of step 1 does this too. This time keep all of its splits.",
        "`split` gives its pairs only once. `list(…)` keeps them for every model.",
    ],
    judge=_judge_folds,
    exact=False,
)
def make_folds(train: Any, k: int) -> _Folds:
    from sklearn.model_selection import StratifiedGroupKFold

    return list(StratifiedGroupKFold(k).split(train["text"], train["label"], train["group"]))


def _judge_candidates(_candidates: Any, again: _Again) -> str:
    table = _table(9)
    models = again(partial(models_made, table["text"], table["label"]))
    if models is None:
        return "Return a dictionary from names to models."
    if not any(model["is_baseline"] for model in models.values()):
        return _NO_BASELINE
    if len({model["settings"] for model in models.values() if not model["is_baseline"]}) < 2:
        return "Add at least two different models beside the baseline."
    if any(use.fitted for use in _uses(again)):
        return "A vectorizer is fitted here, outside the folds. Return the pipelines unfitted."
    for name, model in models.items():
        if not model["is_new"]:
            return "Build the models inside the function, so that each call gives new ones."
        if model["failure"]:
            return (
                f"“{name}” cannot learn from 54 raw texts ({cause(model['failure'])}). "
                "Make it a pipeline that begins with a vectorizer, such as "
                "`make_pipeline(CountVectorizer(), MultinomialNB())`, with all the parentheses."
            )
    return ""


@_project.step(
    cases=[()],
    hints=[
        "`make_pipeline(vectorizer, classifier)` joins two steps. `DummyClassifier()` needs no "
        "vectorizer, since it never looks at the text.",
        'One entry could be `"naive Bayes": make_pipeline(CountVectorizer(), MultinomialNB())`.',
    ],
    judge=_judge_candidates,
    exact=False,
)
def make_candidates() -> dict[str, Any]:
    from sklearn.dummy import DummyClassifier
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    return {
        "baseline": DummyClassifier(),
        "naive Bayes": make_pipeline(CountVectorizer(), MultinomialNB()),
        "logistic regression": make_pipeline(TfidfVectorizer(), LogisticRegression()),
    }


def _judge_fits(_result: Any, again: _Again, *case: Any) -> str:
    """A vectorizer may learn from a fold's training rows, and in the very end from all rows."""
    *_, train, folds = case
    uses = _uses(again)
    everything = set(train["text"])
    allowed = [set(train["text"].iloc[kept]) for kept, _ in folds]
    if any(use.texts - everything for use in uses):
        return _STRANGERS
    for use in uses:
        if use.fitted and use.texts == everything and (use is not uses[-1] or len(uses) == 1):
            return (
                "A vectorizer learned from all the rows, and so from those that validate it. "
                "Fit the whole pipeline anew within each fold."
            )
        if use.fitted and use.texts not in [*allowed, everything]:
            return (
                "You train on other rows than `folds` names, so a group can be on both sides. "
                "Pass `cv=folds`."
            )
    return ""


@_project.step(
    cases=_studies,
    hints=[
        "`cross_val_score` fits a new copy of the model for each fold.",
        'Give it the model, `train["text"]`, `train["label"]` and `cv=folds`.',
    ],
    slips={"Return one accuracy for each fold, not their mean.": lambda *c: score_folds(*c).mean()},
    judge=_judge_fits,
)
def score_folds(model: Any, train: Any, folds: _Folds) -> np.ndarray:
    from sklearn.model_selection import cross_val_score

    return cross_val_score(model, train["text"], train["label"], cv=folds)


@_project.step(
    cases=lambda: [
        _studies({"multinomialnb__alpha": [1000, 1]})[0],
        _studies({"multinomialnb__alpha": [2, 1000], "countvectorizer__max_features": [1, 9]})[1],
    ],
    hints=[
        "`GridSearchCV(model, grid, cv=folds)` is itself a model. Fit it on the texts and labels.",
        "After `fit`, its `best_params_` is the dictionary to return.",
    ],
    judge=_judge_fits,
)
def tune(model: Any, grid: dict[str, list[Any]], train: Any, folds: _Folds) -> dict[str, Any]:
    from sklearn.model_selection import GridSearchCV

    search = GridSearchCV(model, grid, cv=folds)
    return search.fit(train["text"], train["label"]).best_params_


@_project.step(
    cases=_studies,
    hints=[
        "`cross_val_predict` takes the same arguments as `cross_val_score`, and gives each row "
        "the prediction of the model that did not train on it.",
        "`table = train.assign(predicted=…)` is a copy with one more column. Keep the rows where "
        '`table["predicted"] != table["label"]`.',
    ],
    slips={
        'Add the column `"predicted"`, after the others.': (
            lambda *case: list_errors(*case).drop(columns="predicted")
        ),
        "These are all the rows. Keep only those whose prediction differs from their label.": (
            lambda model, train, folds: train.assign(
                predicted=list_errors(model, train, folds)["predicted"]
            ).fillna({"predicted": train["label"]})
        ),
    },
    judge=_judge_fits,
)
def list_errors(model: Any, train: Any, folds: _Folds) -> Any:
    from sklearn.model_selection import cross_val_predict

    predicted = cross_val_predict(model, train["text"], train["label"], cv=folds)
    return train.assign(predicted=predicted)[predicted != train["label"]]


_NO_SEA = Named("a function that deletes 'sea' and 'tea'", lambda t: re.sub("[st]ea", "", t))


@_project.step(
    cases=lambda: _studies(_NO_SEA),
    hints=[
        "Call your `score_folds` twice: on `train`, and on a copy with changed texts.",
        '`train.assign(text=train["text"].map(change))` is that copy.',
    ],
    slips={"Return one drop for each fold, not their mean.": lambda *case: ablate(*case).mean()},
    judge=lambda _result, again, model, change, train, folds: _judge_change(again, train),
)
def ablate(model: Any, change: Callable[[str], str], train: Any, folds: _Folds) -> np.ndarray:
    changed = train.assign(text=train["text"].map(change))
    return score_folds(model, train, folds) - score_folds(model, changed, folds)


def _judge_change(again: _Again, train: Any) -> str:
    before = set(train["text"])
    learned = [use.texts for use in _uses(again) if use.fitted]
    if not learned:  # With `n_jobs`, the fits happen in other processes.
        return ""
    if all(texts <= before for texts in learned):
        return "No model learns from the changed texts. Store them in the copy, and train again."
    if not any(texts <= before for texts in learned):
        return "No model learns from the original texts. Change a copy, not `train` itself."
    return ""


def _judge_test(_result: Any, again: _Again, _model: Any, train: Any, test: Any) -> str:
    uses = _uses(again)
    held = set(test["text"])
    if any(use.texts - held - set(train["text"]) for use in uses):
        return _STRANGERS
    if any(use.fitted and use.texts & held for use in uses):
        return "A vectorizer was fitted on the test set. Fit on `train` alone."
    looks = [i for i, use in enumerate(uses) if use.texts & held]
    if looks and (
        any(use.fitted for use in uses[looks[0] :])
        or any(uses[i].vectorizer != uses[looks[0]].vectorizer for i in looks)
    ):
        return "The test set is used twice, for different models. Fit one, and test that one."
    return ""


def _final_cases() -> list[tuple[Any, ...]]:
    test = _table(9, seed=2)
    return [
        (_model(), _table(), _table(seed=1)[:7]),
        (_model(3), _table(9), test.sort_values("label", kind="stable")[-25:]),
    ]


@_project.step(
    cases=_final_cases,
    hints=[
        'Fit the model on `train`, and predict `test["text"]`. Do the same with a '
        "`DummyClassifier()` for the baseline.",
        '`np.mean(predicted == test["label"])` is the accuracy.',
    ],
    slips={
        "The baseline must learn its answer from `train`, like any other model.": (
            lambda model, train, test: (
                final_test(model, train, test)
                | {"baseline": test["label"].value_counts(normalize=True).max()}
            )
        ),
        "That is the baseline's accuracy on `train`. Score its answer on `test`.": (
            lambda model, train, test: (
                final_test(model, train, test)
                | {"baseline": train["label"].value_counts(normalize=True).max()}
            )
        ),
    },
    judge=_judge_test,
)
def final_test(model: Any, train: Any, test: Any) -> dict[str, Any]:
    from sklearn.base import clone
    from sklearn.dummy import DummyClassifier

    predicted = clone(model).fit(train["text"], train["label"]).predict(test["text"])
    baseline = DummyClassifier().fit(train["text"], train["label"])
    return {
        "predicted": predicted,
        "accuracy": np.mean(predicted == test["label"]),
        "baseline": baseline.score(test["text"], test["label"]),
    }
