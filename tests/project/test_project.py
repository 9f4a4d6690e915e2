"""From a table to a fair comparison. The small tables are made up."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import linear_model, naive_bayes
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from lecturekit import datasets, models
from lecturekit.features import CountVectorizer
from lecturekit.project.ablation import ablate
from lecturekit.project.comparison import compare
from lecturekit.project.examples import examples_from
from lecturekit.project.inspection import explain_errors, telling_features, worst_errors
from lecturekit.project.table_features import TableFeatures, column_kinds

# scikit-learn 1.6, which Colab has, gets that warning from scipy.
pytestmark = pytest.mark.filterwarnings("error", "ignore:.*The `disp` and `iprint` options")
NOISE = np.random.default_rng(0).normal(size=60)
LABELS = ["ham"] * 30 + ["spam"] * 30


def test_gaps_rare_classes_and_duplicates_are_reported(capsys):
    table = pd.DataFrame({"x": NOISE, "y": LABELS})
    table.loc[:2, "x"] = [np.nan, np.inf, NOISE[3]]
    table.loc[59, "x"] = NOISE[4]
    table.loc[10:12, "y"] = ["eggs", "eggs", None]
    X, y = examples_from(table, "y")
    said = capsys.readouterr().out
    assert len(X) == len(y) == 57 and list(X) == ["x"] and len(table) == 60
    for words in ["no label: 1", "'eggs' (2)", "'x' 2", "rows: 2, of which 1 with another label"]:
        assert words in said


@pytest.mark.parametrize(
    "leak",
    [
        np.arange(60),
        list("ab" * 15 + "cde" * 10),
        [f"mail {i} is {c}" for i, c in enumerate(LABELS)],
    ],
    ids=["row number", "category", "text"],
)
def test_a_column_that_gives_the_label_away_warns_unless_ignored(leak):
    table = pd.DataFrame({"x": NOISE, "leak": leak, "y": LABELS})
    with pytest.warns(UserWarning, match="'leak' alone gives the label away"):
        examples_from(table, "y")
    examples_from(table, "y", ignore="leak")


def test_of_the_bundled_columns_only_work_gives_the_label_away():
    with pytest.warns(UserWarning, match="'work'"):
        examples_from(datasets.load("authors"), "author")
    for name in ["penguins", "height_weight", "spam_subjects", "languages", "opinion_lexicon"]:
        table = datasets.load(name)
        examples_from(table, table.columns[-1])


def test_label_spellings_warn():
    with pytest.warns(UserWarning, match="'spam', 'Spam '"):
        examples_from(pd.DataFrame({"x": NOISE, "y": [*LABELS[:-1], "Spam "]}), "y")


@pytest.mark.parametrize(
    ("label", "ignore", "message"),
    [
        ("z", [], r"no column 'z'.*\['x', 'y', 'same'\]"),
        ("y", ["work"], "no column 'work'. For `ignore`"),
        ("y", ["x", "same"], "No column is left"),
        ("x", [], "60 different values"),
        ("same", [], "two classes"),
    ],
)
def test_wrong_use(label, ignore, message):
    with pytest.raises(ValueError, match=message):
        examples_from(pd.DataFrame({"x": NOISE, "y": LABELS, "same": 1}), label, ignore)


def test_kinds():
    table = pd.DataFrame(
        {
            "n": [1, None, 3, 4],
            "flag": [True, False, True, True],
            "city": ["New York", "Old Town"] * 2,
            "review": ["so dull", "a fine film", None, "too long"],
            "unspaced": ["我喜欢茶", "我喜欢猫", "茶", "猫"],
        }
    )
    kinds = ["number", "category", "category", "words", "characters"]
    assert list(column_kinds(table).values()) == kinds


def test_features_come_from_the_training_rows_alone():
    train = pd.DataFrame({"n": [1, 2, 9], "c": ["a", "b", None], "t": ["x y", "x", None]})
    test = pd.DataFrame({"n": [np.nan, 30], "c": ["new", None], "t": ["x new", None]})
    features = TableFeatures({"n": "number", "c": "category", "t": "words"}).fit(train)
    names = ["n", "c=(missing)", "c=a", "c=b", "t: x", "t: y"]
    assert features.get_feature_names_out().tolist() == names
    std = (38 / 3) ** 0.5  # The mean is 4, and the median 2.
    expected = [[-2 / std, 0, 0, 0, 1, 0], [26 / std, 1, 0, 0, 0, 0]]
    np.testing.assert_allclose(features.transform(test).toarray(), expected)
    with pytest.raises(ValueError, match="lacks the columns"):
        features.transform(test[["n"]])
    with pytest.raises(ValueError, match="kind of 'c'"):
        TableFeatures({"n": "number", "c": "color"}).fit(train)


def test_scores_match_a_pipeline_made_of_scikit_learn_alone(capsys):
    X, y = examples_from(datasets.load("penguins"), "sex")
    numbers, categories = list(X.select_dtypes("number")), ["island", "species"]
    reference = make_pipeline(
        make_column_transformer(
            (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
            (OneHotEncoder(), categories),
        ),
        linear_model.LogisticRegression(tol=1e-10),
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(reference, X, y, cv=folds, scoring="neg_log_loss")
    candidates = {
        "baseline": DummyClassifier(),
        "counts": models.MultinomialNB(),
        "greedy": models.KNearestNeighbors(1000),
        "logistic": models.LogisticRegression(),
    }
    features = TableFeatures(column_kinds(X))
    scores = compare(candidates, features, X, y, scoring="neg_log_loss")
    assert list(scores.index) == ["logistic", "baseline"]
    np.testing.assert_allclose(scores.filter(like="fold").loc["logistic"], expected, atol=1e-5)
    said = capsys.readouterr().out
    assert "Left out counts: It needs counts" in said and "Left out greedy: n_neighbors" in said
    with pytest.raises(ValueError, match="No model suits"):
        compare({"counts": models.MultinomialNB()}, features, X, y)


def test_an_awkward_table_goes_through_every_step():
    table = pd.DataFrame(
        {
            0: NOISE,
            "true": pd.array([1, None, 3] * 20, dtype="Int64"),
            "empty": np.nan,
            "day": pd.date_range("2024-01-01", periods=60)[np.arange(60) * 7 % 60],
            "remark": ["only one remark"] + [None] * 59,
            "flag": [True, False, None] * 20,
            "y": [0.5] * 8 + [1.5] * 52,
        }
    ).set_axis([7] * 60)
    X, y = examples_from(table, "y")
    X, X_test, y, y_test = train_test_split(X, y, stratify=y, random_state=0)
    features, model = TableFeatures(column_kinds(X)), models.SoftmaxRegression()
    assert np.isfinite(compare({"softmax": model}, features, X, y)).all(axis=None)
    final = make_pipeline(features, model).fit(X, y)
    assert sparse.issparse(features.transform(X_test))
    assert list(worst_errors(final, X_test, y_test).columns[:2]) == ["true", "predicted"]
    assert len(ablate(final, X.to_dict("records"), y, features.groups_)) == 7


@pytest.mark.parametrize(
    "model", [models.MultinomialNB(), models.LogisticRegression(), naive_bayes.MultinomialNB()]
)
def test_worst_errors_come_first(model):
    pipeline = make_pipeline(CountVectorizer(), model).fit(["good", "bad"], ["pos", "neg"])
    texts = ["good", "bad " * 100, "good good", "bad " * 200, "bad"]
    errors = worst_errors(pipeline, texts, ["neg", "pos", "pos", "pos", "neg"])
    assert list(errors.index) == [3, 1, 0] and list(errors["predicted"]) == ["neg", "neg", "pos"]


@pytest.mark.parametrize(
    "model", [models.MultinomialNB(), models.LogisticRegression(), models.SoftmaxRegression()]
)
def test_telling_features_favor_their_class(model):
    texts = ["the the good good fine", "the the bad bad dull"]
    pipeline = make_pipeline(CountVectorizer(), model).fit(texts, ["pos", "neg"])
    expected = {"neg": ["bad", "dull"], "pos": ["good", "fine"]}
    assert telling_features(pipeline, count=2).to_dict("list") == expected


@pytest.mark.parametrize("model", [models.MultinomialNB(), naive_bayes.MultinomialNB()])
def test_an_error_is_explained_by_its_words(model):
    # With α = 1, "good" has the probabilities 3/4 and 1/3, and "bad" 1/4 and 2/3.
    pipeline = make_pipeline(CountVectorizer(), model).fit(["good good", "bad"], ["pos", "neg"])
    errors = explain_errors(pipeline, ["<b>$good$ good, bad", "bad"], ["neg", "neg"])
    assert errors.to_dict("records") == [
        {
            "true": "neg",
            "predicted": "pos",
            "text": "<b>$good$ good, bad",
            "misled by": f"good (+{2 * np.log(9 / 4):.2f})",
            "in spite of": f"bad (−{np.log(8 / 3):.2f})",
        }
    ]
    assert "&lt;b&gt;$good$" in errors._repr_html_()
    assert explain_errors(pipeline, ["bad"], ["neg"]).empty


def test_an_error_on_numbers_shows_the_text_behind_them():
    X, y = pd.DataFrame({"up": [3, 2, 0, 0, 3]}), ["pos", "pos", "neg", "neg", "neg"]
    model = models.LogisticRegression().fit(X, y)
    errors = explain_errors(model, X, y, 1, show=list("abcde"))
    assert errors.iloc[0].tolist() == ["neg", "pos", "e", f"up (+{3 * model.coef_[0, 0]:.2f})", ""]


def test_one_against_the_rest_explains_an_error_by_two_of_its_members():
    X, y = pd.DataFrame({"up": [-4, -3, 0, 1, 4, 5, 5]}), list("aabbcca")
    model = models.OneVsRest(models.LogisticRegression()).fit(X, y)
    a, _, c = (member.coef_[0, 0] for member in model.estimators_)
    assert explain_errors(model, X, y, 1)["misled by"].tolist() == [f"up (+{5 * (c - a):.2f})"]
