import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.naive_bayes import MultinomialNB

from lecturekit.exercises.project_3 import _model, _project, _table

ours = {name: step._solution for name, step in _project.steps.items()}


def vectorizes_first(model, train, folds):
    return cross_val_score(model[-1], model[0].fit_transform(train.text), train.label, cv=folds)


def training_errors(model, train, folds):
    table = train.assign(predicted=model.fit(train.text, train.label).predict(train.text))
    return table[table.predicted != table.label]


def every_row(model, train, folds):
    return train.assign(predicted=cross_val_predict(model, train.text, train.label, cv=folds))


def errors_on_other_folds(model, train, folds):
    table = train.assign(predicted=cross_val_predict(model, train.text, train.label))
    return table[table.predicted != table.label]


def changes_the_table(model, change, train, folds):
    train["text"] = train["text"].map(change)
    return ours["score_folds"](model, train, folds) * 0


def one_vocabulary_for_both(model, train, test):
    model[0].fit(pd.concat([train.text, test.text]))
    return ours["final_test"](model, train, test)


def picks_on_the_test_set(model, train, test):
    rivals = [clone(model).set_params(multinomialnb__alpha=alpha) for alpha in (0.1, 1)]
    results = [ours["final_test"](rival, train, test) for rival in rivals]
    return max(results, key=lambda result: result["accuracy"])


def fitted_candidates():
    table = _table()
    return {name: m.fit(table.text, table.label) for name, m in ours["make_candidates"]().items()}


WRONG = {
    "split_off_test": [
        (lambda t: train_test_split(t, stratify=t.label, random_state=0), "on both sides"),
        (lambda t: ours["split_off_test"](t)[::-1], "return it second"),
        (lambda t: (t, ours["split_off_test"](t)[1]), "exactly one"),
        (lambda t: next(GroupKFold(3).split(t, t.label, t.group)), "`table.iloc[positions]`"),
    ],
    "make_folds": [
        (lambda train, k: list(KFold(k).split(train)), "on both sides"),
        (lambda t, k: StratifiedGroupKFold(k).split(t, t.label, t.group), "in a list"),
        (lambda t, k: list(GroupKFold(k).split(t, t.label, t.group)), "`StratifiedGroupKFold`"),
        (lambda t, k: [(t.index[a], t.index[b]) for a, b in ours["make_folds"](t, k)], "positions"),
    ],
    "make_candidates": [
        (lambda: dict(list(ours["make_candidates"]().items())[1:]), "no baseline"),
        (lambda: ours["make_candidates"]() | {"bare": MultinomialNB()}, "with a vectorizer"),
        (fitted_candidates, "unfitted"),
        (lambda: ours["make_candidates"]() | {"logistic regression": _model(1.0)}, "two different"),
    ],
    "score_folds": [
        (vectorizes_first, "all the rows"),
        (lambda model, t, folds: cross_val_score(model, t.text, t.label), "`cv=folds`"),
        (lambda m, t, folds: ours["score_folds"](m, _table(seed=5), folds), "not passed in"),
    ],
    "tune": [
        (lambda m, g, t, f: GridSearchCV(m, g).fit(t.text, t.label).best_params_, "`cv=folds`"),
        (lambda m, g, t, f: GridSearchCV(m, g, cv=f).fit(t.text, t.label), "a dict is expected"),
    ],
    "list_errors": [
        (training_errors, "all the rows"),
        (errors_on_other_folds, "`cv=folds`"),
        (every_row, "Keep only those"),
    ],
    "ablate": [
        (lambda *case: -ours["ablate"](*case), "sign is flipped"),
        (changes_the_table, "Change a copy"),
    ],
    "final_test": [
        (one_vocabulary_for_both, "fitted on the test set"),
        (picks_on_the_test_set, "used twice"),
        (
            lambda m, train, test: (
                ours["final_test"](m, train, test)
                | {"baseline": (test.label == test.label.mode()[0]).mean()}
            ),
            "from `train`",
        ),
        (
            lambda m, train, test: (
                ours["final_test"](m, train, test)
                | {"baseline": (train.label == train.label.mode()[0]).mean()}
            ),
            "answer on `test`",
        ),
    ],
}

EQUIVALENT = {
    "split_off_test": {
        "splits = StratifiedGroupKFold(4).split(table['text'], table['label'], table['group'])": (
            "A quarter is as good a test set as a third."
        ),
        "kept, held = list(splits)[1]": "Any of the three pairs will do.",
        "kept, held = list(splits)[-1]": "Any of the three pairs will do.",
    },
    "final_test": {
        "predicted = model.fit(train['text'], train['label']).predict(test['text'])": (
            "The step may fit the model that it is given."
        )
    },
}
