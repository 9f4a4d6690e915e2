import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import feature_extraction, svm
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline

from lecturekit import datasets
from lecturekit.features import (
    CountVectorizer,
    DictVectorizer,
    TfidfVectorizer,
    inverse_document_frequency,
    sentiment_features,
    tf_idf,
    tokenize,
)
from lecturekit.models import MultinomialNB

REVIEWS = datasets.load("product_reviews").head(300)
REVIEWS = REVIEWS[REVIEWS.text.map(str.isascii)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("किताब अच्छी है", ["किताब", "अच्छी", "है"]),
        (unicodedata.normalize("NFD", "Crème") + " crème", ["crème", "crème"]),
        ("isn't isn’t", ["isn't", "isn't"]),
        ("'quoted' dogs' rock'n'roll a''b", ["quoted", "dogs", "rock'n'roll", "a", "b"]),
        ("vitamin C 5 stars", ["vitamin", "c", "5", "stars"]),
        ("İyi iyi I\u0307yi", ["iyi"] * 3),
        ("می\u200cخواهم", ["می\u200cخواهم"]),
        ("hy\u00adphen ❤\ufe0f", ["hyphen"]),
        ("", []),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens


@given(st.text("aB1_' -") | st.text(st.characters(codec="ascii")))
def test_ascii_is_cut_like_any_other_text(text):
    assert tokenize(text + " é") == [*tokenize(text), "é"]


def test_emoji_are_dropped_unless_asked_for():
    text = "great😀film 👍🏽 :)"
    assert tokenize(text) == ["great", "film"]
    assert tokenize(text, emoji=True) == ["great", "😀", "film", "👍🏽", ":)"]
    assert list(CountVectorizer().fit([text]).vocabulary_) == ["film", "great"]
    for kind in (CountVectorizer, TfidfVectorizer):
        assert set(kind(emoji=True).fit([text]).vocabulary_) == {
            "great",
            "😀",
            "film",
            "👍🏽",
            ":)",
        }
    assert CountVectorizer(emoji=True, lowercase=False).build_analyzer()("Ha :D") == ["Ha", ":D"]


@pytest.mark.parametrize(
    "tokens",
    [
        ["😀", "😀", "🇳🇴", "🇸🇪", "👩\u200d👩\u200d👧", "❤\ufe0f", "1\ufe0f\u20e3"],
        ["fine", ":-)", ";)", ":'(", ":d", "<3", "^_^", ":/"],
    ],
)
def test_each_emoji_and_emoticon_is_one_token(tokens):
    assert tokenize("".join(tokens), emoji=True) == tokens


def test_punctuation_is_no_emoticon():
    text = "http://a.org note:(see) re:play 10:30 2<3 x<30 f=(a) Acme™ © #1 c:/d"
    assert tokenize(text, emoji=True) == tokenize(text)


CONTAINERS = {
    "tuple": tuple,
    "generator": iter,
    "array": np.array,
    "column array": lambda texts: np.array(texts)[:, None],
    "shuffled index": lambda texts: pd.Series(texts, index=[2, 0, 1]),
    "categorical": pd.Categorical,
    "nullable": lambda texts: pd.Series(texts, dtype="string"),
    "Arrow-backed": lambda texts: pd.Series(texts, dtype=pd.ArrowDtype(pa.string())),
    "table": lambda texts: pd.DataFrame({"text": texts}),
    "records": lambda texts: pd.DataFrame({"text": texts}).to_records(index=False),
    "Arrow": pa.array,
    "Arrow table": lambda texts: pa.table({"text": texts}),
    "polars": pl.Series,
    "polars categorical": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "polars table": lambda texts: pl.DataFrame({"text": texts}),
}


@pytest.mark.parametrize("kind", [CountVectorizer, TfidfVectorizer])
@pytest.mark.parametrize("container", CONTAINERS)
def test_any_container_gives_the_result_of_a_list(container, kind):
    texts, hold = ["red fox, red", "", "owl"], CONTAINERS[container]
    vectorizer, expected = kind(), kind().fit_transform(texts).toarray()
    assert np.array_equal(vectorizer.fit_transform(hold(texts)).toarray(), expected)
    assert np.array_equal(vectorizer.transform(hold(texts)).toarray(), expected)
    assert list(vectorizer.vocabulary_) == ["fox", "owl", "red"]
    with pytest.raises(ValueError, match="dropna"):
        vectorizer.transform(hold(["owl", None, "fox"]))


@pytest.mark.parametrize("container", ["tuple", "table", "Arrow", "polars", "polars table"])
@pytest.mark.parametrize("passes", [{"tokenizer": list}, {"analyzer": lambda tokens: tokens}])
def test_token_lists_are_counted_as_they_are(container, passes):
    lists = CONTAINERS[container]([["New York", "fox", "fox"], ["owl"], []])
    vectorizer = CountVectorizer(**passes)
    assert vectorizer.fit_transform(lists).toarray().tolist() == [[1, 2, 0], [0, 0, 1], [0, 0, 0]]
    assert list(vectorizer.vocabulary_) == ["New York", "fox", "owl"]


def test_tf_idf_on_paper():
    counts, rare = np.array([[2, 1], [1, 0], [0, 0]]), 1 + np.log(4 / 2)
    common = 1 + np.log(4 / 3)
    idf = inverse_document_frequency(counts)
    np.testing.assert_allclose(idf, [common, rare])
    rows = [np.array([2 * common, rare]) / np.hypot(2 * common, rare), [1, 0], [0, 0]]
    np.testing.assert_allclose(tf_idf(counts, idf), rows)
    np.testing.assert_allclose(tf_idf(pd.DataFrame(counts), idf), rows)
    np.testing.assert_allclose(TfidfVectorizer().fit_transform(["a b a", "a", ""]).toarray(), rows)


@pytest.mark.parametrize(
    "settings",
    [{}, {"sublinear_tf": True}, {"binary": True}, {"ngram_range": (1, 2), "min_df": 2}],
    ids=str,
)
def test_tf_idf_matches_scikit_learn(settings):
    theirs = feature_extraction.text.TfidfVectorizer(token_pattern=r"\w+(?:'\w+)*", **settings)
    ours, train = clone(TfidfVectorizer(**settings)), REVIEWS.text[:200]
    test = [*REVIEWS.text[200:], "", "zzzz"]
    assert abs(ours.fit_transform(train) - theirs.fit_transform(train)).max() < 1e-12
    assert abs(ours.transform(test) - theirs.transform(test)).max() < 1e-12
    np.testing.assert_allclose(ours.idf_, theirs.idf_)
    assert ours.transform(["", "zzzz"]).nnz == 0


def test_texts_without_spaces_share_character_ngrams():
    vectorizer = CountVectorizer(analyzer="char", ngram_range=(2, 2))
    X = vectorizer.fit_transform(["我喜欢茶", "我喜欢猫"]).toarray()
    assert set(vectorizer.get_feature_names_out()[X.all(axis=0)]) == {"我喜", "喜欢"}


def test_bag_of_words_on_paper():
    vectorizer = CountVectorizer().fit(["rose fiol", "er en anta"])
    X = vectorizer.transform(["en rose er en rose", "", "tulipan"])
    assert list(vectorizer.get_feature_names_out()) == ["anta", "en", "er", "fiol", "rose"]
    assert X.toarray().tolist() == [[0, 2, 1, 0, 2], [0] * 5, [0] * 5]
    assert X.nnz == 3


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"binary": True, "ngram_range": (1, 2)},
        {"ngram_range": (2, 3), "min_df": 2},
        {"min_df": 0.05},
        {"tokenizer": str.split},
        {"tokenizer": str.split, "lowercase": False},
        {"analyzer": "char", "ngram_range": (1, 3)},
        {"analyzer": "char_wb", "ngram_range": (4, 5)},
        {"analyzer": str.split},
    ],
    ids=str,
)
def test_counts_match_scikit_learn(settings):
    pattern = {"token_pattern": None if "tokenizer" in settings else r"\w+(?:'\w+)*"}
    theirs = feature_extraction.text.CountVectorizer(**settings)
    theirs.set_params(**({} if "analyzer" in settings else pattern))
    ours, train, test = CountVectorizer(**settings), REVIEWS.text[:200], REVIEWS.text[200:]
    assert (ours.fit_transform(iter(train)) != theirs.fit_transform(train)).nnz == 0
    assert (ours.transform(test) != theirs.transform(test)).nnz == 0
    assert ours.vocabulary_ == theirs.vocabulary_


@pytest.mark.parametrize(("binary", "kept"), [(False, ["a", "z"]), (True, ["a", "b"])])
def test_max_features_keeps_the_commonest_and_breaks_ties_alphabetically(binary, kept):
    vectorizer = CountVectorizer(max_features=2, binary=binary).fit(["z z z c b a", "c b a"])
    assert list(vectorizer.get_feature_names_out()) == kept


@pytest.mark.parametrize("kind", [CountVectorizer, TfidfVectorizer])
def test_the_rows_suit_scikit_learn_s_searches_and_models(kind):
    pipeline = Pipeline([("words", kind()), ("model", svm.LinearSVC())])
    grid = {"words__max_features": [1, 500]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise")
    search.fit(REVIEWS.text, REVIEWS.sentiment)
    assert search.best_params_ == {"words__max_features": 500}


def test_an_empty_or_unknown_text_gets_the_prior():
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(["x", "y", "y z"], list("abb"))
    np.testing.assert_allclose(model.predict_proba(["", "new words"]), [[1 / 3, 2 / 3]] * 2)


def test_feature_dictionaries_on_paper():
    rows = [("a", "z", True, 5), ("b", "z", False, 2), ("c", "x", np.False_, 4)]
    vectorizer = DictVectorizer()
    X = vectorizer.fit_transform(dict(zip(["f1", "f2", "f3", "f4"], row)) for row in rows)
    assert " ".join(vectorizer.get_feature_names_out()) == "f1=a f1=b f1=c f2=x f2=z f3 f4"
    assert sparse.issparse(X)
    assert X.toarray().tolist() == [
        [1, 0, 0, 0, 1, 1, 5],
        [0, 1, 0, 0, 1, 0, 2],
        [0, 0, 1, 1, 0, 0, 4],
    ]
    assert vectorizer.transform({"f1": "d", "f9": 1}).nnz == 0


VALUES = st.integers(-3, 3) | st.booleans() | st.text("xy") | st.lists(st.text("xy"), min_size=1)
DICTIONARIES = st.lists(st.dictionaries(st.sampled_from("abc"), VALUES, min_size=1), min_size=1)


@given(DICTIONARIES, DICTIONARIES)
def test_dictionaries_match_scikit_learn(train, test):
    ours, theirs = DictVectorizer().fit(train), feature_extraction.DictVectorizer().fit(train)
    assert ours.vocabulary_ == theirs.vocabulary_
    assert np.array_equal(ours.transform(test).toarray(), theirs.transform(test).toarray())


def test_six_sentiment_features():
    text = "No fun, FUN? You’re wrong: I know my dull films!"
    features = sentiment_features(text, {"fun"}, {"dull", "wrong", "bad"})
    assert list(features.values()) == pytest.approx([2, 2, 1, 3, 1, np.log(10)])
    assert list(sentiment_features("", set(), set()).values()) == [0] * 6
    assert sentiment_features("I know nothing", set(), set())["has no"] == 0


@pytest.mark.parametrize(
    ("vectorizer", "given", "words"),
    [
        (CountVectorizer(), "one text", r"single one.*\[text\]"),
        (CountVectorizer(), pd.DataFrame({"text": ["a"], "y": [1]}), "table.*one column"),
        (CountVectorizer(), pl.DataFrame({"text": ["a"], "y": [1]}), "table.*one column"),
        (CountVectorizer(), pa.table({"text": ["a"], "y": [1]}), "table.*one column"),
        (CountVectorizer(), {"doc1": "red fox"}, r"dictionary.*\.values\(\)"),
        (
            CountVectorizer(),
            [["red", "fox"], ["owl"]],
            r"Join each.*tokenizer=list\)\.$",
        ),
        (CountVectorizer(tokenizer=str.split), [["red", "fox"]], "Join each list"),
        (CountVectorizer(ngram_range=(3, 3)), ["red fox", "owl"], r"ngram_range=\(3, 3\).* 2 or"),
        (TfidfVectorizer(analyzer="char", ngram_range=(4, 5)), ["owl"], "ngram_range.* 3 or"),
        (CountVectorizer(ngram_range=(3, 3)), ["?"], "Give texts with words"),
        (CountVectorizer(), ["😀", ":)"], "emoji=True"),
        (CountVectorizer(), [b"owl"], "decode"),
        (CountVectorizer(), [{"a": 1}], "DictVectorizer"),
        (CountVectorizer(), pd.Series([3, 4]), "not 3. Pass the column"),
        (CountVectorizer(), None, "list of texts, not None"),
        (CountVectorizer(), ["a", np.nan], "not nan.*dropna"),
        (CountVectorizer(), ["", "?"], "empty.*Give"),
        (CountVectorizer(min_df=3), ["a", "a"], "Lower min_df"),
        (CountVectorizer(min_df=1.5), ["a"], "share from"),
        (CountVectorizer(max_features=0), ["a"], "above 0"),
        (CountVectorizer(ngram_range=2), ["a"], "shortest, longest"),
        (CountVectorizer(ngram_range=(2, 1)), ["a"], "shortest, longest"),
        (CountVectorizer(analyzer="letters"), ["a"], "unknown. Use"),
        (DictVectorizer(), [({"a": 1}, "label")], "labels in a list"),
        (DictVectorizer(), [{"a": None}], "'a' is None.*leave"),
        (DictVectorizer(), pd.DataFrame({"a": [1]}), "to_dict"),
        (DictVectorizer(), [{}], "no features"),
    ],
)
def test_wrong_use_names_the_cause_and_the_remedy(vectorizer, given, words):
    with pytest.raises(ValueError, match=words):
        vectorizer.fit(given)
    with pytest.raises(NotFittedError):
        clone(vectorizer).transform(given)


LARGE_RUN = """
import resource, sys
import numpy as np
from lecturekit.features import CountVectorizer
from lecturekit.models import BernoulliNB, LogisticRegression, MultinomialNB

rng = np.random.default_rng(0)
y = rng.integers(2, size=100_000)
words = (50_000 ** rng.random((len(y), 15))).astype(int)
words[:, :3] = 2 * words[:, :3] + y[:, None]
X = CountVectorizer().fit_transform(" ".join(map(str, row)) for row in words.tolist())
models = MultinomialNB(), BernoulliNB(), LogisticRegression()
worst = min(model.fit(X, y).score(X, y) for model in models)
if sys.platform == "linux":  # where ru_maxrss would include the parent's peak
    peak = 1024 * int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
else:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(X.shape[1], worst, peak)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no resource module")
def test_100_000_documents_vectorize_and_train_in_under_a_gigabyte():
    command = [sys.executable, "-W", "error::UserWarning", "-c", LARGE_RUN]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    columns, accuracy, peak = map(float, run.stdout.split())
    assert columns > 50_000  # 40 GB if it were dense
    assert accuracy > 0.7
    assert peak < 1e9
