"""`ablate`, against scikit-learn's cross-validation of tables that were narrowed by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from lecturekit import datasets
from lecturekit.models import LogisticRegression
from lecturekit.project.ablation import ablate

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
PENGUINS = datasets.load("penguins").dropna()  # sorted by species, and with gaps in its index
X, y = PENGUINS.select_dtypes("number"), PENGUINS["species"]
A, B, C, D = X.columns
REVIEWS = datasets.load("product_reviews").head(300)
TEXTS, LABELS = REVIEWS.iloc[:, 0], REVIEWS.iloc[:, -1]


def reference(model, X, y=y, cv=FOLDS, **options):
    return cross_val_score(model, X, y, cv=cv, error_score="raise", **options)


def assert_row(table, label, expected):
    np.testing.assert_allclose(table.loc[label].filter(like="fold"), expected)


def test_features_and_pairs_match_narrowed_tables():
    table = ablate(GaussianNB(), X, y, pairs=True)
    assert len(table) == 1 + 4 + 6
    full = reference(GaussianNB(), X)
    for label, removed in [("(nothing)", []), (A, [A]), (f"{B} + {D}", [B, D])]:
        scores = reference(GaussianNB(), X.drop(columns=removed))
        assert_row(table, label, scores)
        summary = [scores.mean(), np.mean(full - scores), np.std(full - scores, ddof=1)]
        np.testing.assert_allclose(table.loc[label, ["score", "drop", "spread"]], summary)


@pytest.mark.parametrize(
    "form", [np.array, np.ndarray.tolist, sparse.csr_array, sparse.coo_matrix, sparse.csc_array]
)
def test_every_form_of_table_gives_the_same_result(form):
    table = ablate(MultinomialNB(), form(X.to_numpy()), list(y), names=X.columns)
    pd.testing.assert_frame_equal(table, ablate(MultinomialNB(), X, y))


def test_sparse_stays_sparse():
    def scorer(model, X, y):
        return float(sparse.issparse(X))

    table = ablate(MultinomialNB(), sparse.csr_array(X), y, [0], scoring=scorer)
    assert table["score"].to_dict() == {"(nothing)": 1, "0": 1}


def test_groups_are_lists_names_or_functions():
    groups = {"list": [A, B], "rule": lambda name: name.startswith("bill"), "one": C}
    table = ablate(GaussianNB(), X, y, groups, pairs=True, scoring="neg_log_loss")
    for label, kept in [("list", [C, D]), ("list + rule", [C, D]), ("rule + one", [D])]:
        assert_row(table, label, reference(GaussianNB(), X[kept], scoring="neg_log_loss"))


def test_without_any_feature_the_score_is_that_of_the_largest_class():
    table = ablate(GaussianNB(), X, y, {"all": X.columns})
    assert table.loc["all", "score"] == pytest.approx(146 / 333, abs=1e-3)


def test_regression_and_a_given_list_of_folds():
    folds = list(KFold(3).split(X))
    table = ablate(LinearRegression(), X[[A, B, C]], X[D], cv=folds)
    assert_row(table, C, reference(LinearRegression(), X[[A, B]], X[D], cv=folds))


def mixed(numbers, categories):
    parts = [(StandardScaler(), numbers), (OneHotEncoder(sparse_output=False), categories)]
    return make_pipeline(make_column_transformer(*parts), GaussianNB())


@pytest.mark.parametrize(
    "numbers",
    [[A, B], [1, 2], slice(A, B), slice(1, 3), [False, True, True, False]]
    + [make_column_selector(dtype_include="number")],
)
def test_a_pipeline_that_names_its_columns(numbers):
    data = PENGUINS[["island", A, B, "sex"]]
    table = ablate(mixed(numbers, ["island"]), data, y, {"a": A, "i": "island", "all": [A, B]})
    assert_row(table, "a", reference(mixed([B], ["island"]), data))
    assert_row(table, "i", reference(mixed([A, B], []), data))
    assert_row(table, "all", reference(mixed([], ["island"]), data))


def test_a_text_column_inside_a_search():
    data = pd.DataFrame({"length": TEXTS.str.len(), "text": TEXTS})
    words = make_pipeline(make_column_transformer((CountVectorizer(), "text")), MultinomialNB())
    search = GridSearchCV(words, {"multinomialnb__alpha": [1]}, cv=2)
    table = ablate(search, data, LABELS)
    assert_row(table, "length", reference(words, data, LABELS))
    assert table.loc["text", "score"] == pytest.approx(LABELS.value_counts().max() / 300, abs=0.01)
    assert words[0].transformers[0][2] == "text"


def test_words_are_removed_right_after_a_vectorizer_that_saw_only_training_rows():
    def pipeline(**options):
        return make_pipeline(CountVectorizer(**options), TfidfTransformer(), MultinomialNB())

    words = ["not", "no", "great", "easy"]
    table = ablate(pipeline(), TEXTS, LABELS, {"some": words}, scoring="neg_log_loss")
    for label, model in [("(nothing)", pipeline()), ("some", pipeline(stop_words=words))]:
        assert_row(table, label, reference(model, TEXTS, LABELS, scoring="neg_log_loss"))


def test_dictionaries_that_a_pipeline_makes():
    def describe(texts):
        return [{"length": len(text), "commas": text.count(",")} for text in texts]

    model = make_pipeline(FunctionTransformer(describe), DictVectorizer(), MultinomialNB())
    table = ablate(model, list(TEXTS), LABELS)
    by_hand = ablate(MultinomialNB(), pd.DataFrame(describe(TEXTS)), LABELS)
    pd.testing.assert_frame_equal(table.sort_index(), by_hand.sort_index())


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_twins_can_each_go_but_not_both(seed):
    signal, noise = np.random.default_rng(seed).normal(size=(2, 200))
    data = np.column_stack([signal, signal, noise])
    drops = ablate(LogisticRegression(), data, signal > 0, pairs=True, cv=3)["drop"]
    assert drops[["0", "1", "2", "0 + 2"]].abs().max() < 0.05
    assert drops["0 + 1"] > 0.3


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"groups": ["bill_length"]}, f"no feature 'bill_length'.*{A}"),
        ({"groups": {"g": lambda name: False}}, "holds no feature"),
        ({"groups": [[A, B]]}, "label"),
        ({"groups": []}, "empty"),
        ({"groups": {"(nothing)": A}}, "share a label"),
        ({"names": ["a", "a", "b", "c"]}, "name of its own"),
        ({"y": y[1:]}, "one label per row"),
        ({"y": y.where(y != "Gentoo")}, "missing labels"),
        ({"X": list(PENGUINS["island"])}, "vectorizer"),
        ({"X": np.ones((333, 101))}, "101 features"),
        ({"cv": list(FOLDS.split(X, y))[:1]}, "two folds"),
        ({"model": LogisticRegression()}, "Only binary"),
    ],
)
def test_bad_input_is_named(changes, words):
    with pytest.raises(ValueError, match=words):
        ablate(**{"model": GaussianNB(), "X": X, "y": y} | changes)


@pytest.mark.parametrize(("quiet", "shown"), [(1e6, False), (0, True)])
def test_the_bar_appears_only_after_the_quiet_time(quiet, shown, monkeypatch, capsys):
    monkeypatch.setattr("lecturekit._progress.QUIET_SECONDS", quiet)
    ablate(GaussianNB(), X, y, [A])
    output = "".join(capsys.readouterr())
    assert ("0/10" in output) if shown else not output
