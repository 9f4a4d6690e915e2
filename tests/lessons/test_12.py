"""The claims and the worked numbers of lesson 12, and its views."""

import math
import re

import numpy as np
import pytest
from sklearn import naive_bayes
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import VarianceThreshold
from sklearn.model_selection import learning_curve
from sklearn.pipeline import make_pipeline

from lecturekit.features import CountVectorizer
from lecturekit.models import LogisticRegression, MultinomialNB
from lecturekit.views import generative
from tests.lessons.running import run_lesson, scene_with


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("12")


def numbers(text):
    return [float(found) for found in re.findall(r"-?\d+\.\d+", text.replace("−", "-"))]


def test_the_written_text_has_the_probability_that_the_caption_gives(lesson):
    scene = scene_with(lesson.players["write"], label="negative", length=9)
    text = " ".join(scene.panels[1].marks[0].text[-1])
    assert len(text.split()) == len(scene) == 9
    x = np.r_[1, lesson.names["vectorizer"].transform([text]).toarray()[0]]
    joint = lesson.names["bayes"].linear_weights()[0] @ x
    assert numbers(scene.captions[-1])[-1] == pytest.approx(joint, abs=0.01)


def test_only_the_discriminative_model_depends_on_the_rival(lesson):
    scene = lesson.players["focus"].scene
    np.testing.assert_allclose(*scene.panels[0].marks[0].values)
    against_films, against_products = scene.panels[1].marks[1].text
    assert set(against_films) & set(against_products) == {""}
    assert against_products[0] == "“.”"


def test_count_is_a_rare_word(lesson):
    train = lesson.names["train"]
    labels = train["sentiment"][["count" in text.split() for text in train["text"]]]
    assert (len(labels), sum(labels == "positive")) == (15, 12)


def test_the_spam_example_as_weights(lesson):
    w, column = np.diff(lesson.names["W"], axis=0)[0], lesson.names["nine_words"].vocabulary_
    on_paper = w[[0, 1 + column["book"], 1 + column["technology"]]]
    np.testing.assert_allclose(on_paper, [0.405, -0.657, -0.251], atol=5e-4)
    assert 1 / (1 + np.exp(lesson.names["z"])) == pytest.approx(0.62308, abs=1e-5)
    assert lesson.printed["source"] == "z = -0.503, P(spam) = 0.377\n"


def test_the_models_disagree_on_two_words(lesson):
    models, column = lesson.names["models"], lesson.names["vectorizer"].vocabulary_
    columns = [column[word] for word in ["great", "flat", "script", "special", "effects"]]
    bayes = np.diff(models["naive Bayes"].feature_log_prob_, axis=0)[0, columns]
    assert np.sign(bayes * models["logistic regression"].coef_[0, columns]).tolist() == [
        1,
        1,
        1,
        -1,
        -1,
    ]


def test_both_misread_not_bad_and_logistic_has_the_lower_training_loss(lesson):
    caption = scene_with(lesson.players["evidence"], text="not bad").captions[-1]
    assert max(numbers(caption)[1::2]) < 0.5
    bayes, bayes_accuracy, logistic, logistic_accuracy = numbers(lesson.printed["loss"])
    assert logistic < bayes and logistic_accuracy <= bayes_accuracy


def test_effects_alone_counts_against_a_film(lesson):
    column = lesson.names["X"][:, [lesson.names["vectorizer"].vocabulary_["effects"]]]
    assert LogisticRegression().fit(column, lesson.names["y"]).coef_[0, 0] < 0


def test_only_the_film_corpus_sets_its_periods_apart(lesson):
    film, _, product = (
        np.mean(["." in text.split() for text in texts])
        for texts in lesson.names["corpora"].values()
    )
    assert film > 0.9 and product < 0.05


def test_logistic_regression_makes_the_same_mistakes_less_surely(lesson):
    errors = lesson.values["errors"]
    X = lesson.names["vectorizer"].transform(errors["text"])
    bayes, logistic = lesson.names["models"].values()
    assert logistic.predict(X).tolist() == errors["predicted"].tolist()
    assert (logistic.predict_proba(X).max(axis=1) < bayes.predict_proba(X).max(axis=1)).all()


def test_bigrams_make_naive_bayes_surer(lesson):
    texts, y = (lesson.names["products"][column] for column in ["text", "sentiment"])
    confidences = []
    for longest in (1, 2):
        model = make_pipeline(CountVectorizer(ngram_range=(1, longest)), MultinomialNB())
        p = model.fit(texts[:1000], y[:1000]).predict_proba(texts[-300:])
        confidences.append(p.max(axis=1).mean())
    assert confidences[1] > confidences[0]


def held_out(lesson, X, size, *steps):
    """Return the accuracy on each of the lesson's eight splits."""
    pipeline = make_pipeline(VarianceThreshold(), *steps)
    y, splits = lesson.names["liked"], lesson.names["splits"]
    return learning_curve(pipeline, X, y, train_sizes=[size], cv=splits)[2][0]


def test_tuning_decides_the_early_lead(lesson):
    steps = TfidfTransformer(), LogisticRegression(C=100, tol=1e-3)
    tuned = held_out(lesson, lesson.names["grams"], 30, *steps).mean()
    bayes = lesson.names["curves"]["naive Bayes"][0].mean()
    assert (tuned, bayes) == pytest.approx((0.728, 0.722), abs=0.002)
    tuned_bayes = held_out(lesson, lesson.names["grams"], 30, MultinomialNB(alpha=0.3)).mean()
    assert tuned_bayes == pytest.approx(0.735, abs=0.002)


def test_with_words_neither_model_pulls_clear(lesson):
    X = CountVectorizer().fit_transform(lesson.names["products"]["text"])
    models = MultinomialNB(), lesson.names["logistic"]
    bayes, logistic = (held_out(lesson, X, 4000, model) for model in models)
    assert (bayes.mean(), logistic.mean()) == pytest.approx((0.92, 0.92), abs=0.005)
    assert np.sum(bayes > logistic) == 4


def test_copies_sway_naive_bayes_only(lesson):
    *panels, last = lesson.players["copies"].scene.panels
    bayes, logistic = (np.array(panel.marks[1].values) for panel in panels)
    np.testing.assert_allclose(bayes[0], logistic[0], atol=0.05)
    np.testing.assert_allclose(bayes[0, :3], np.log([1 / 6, 3 / 7, 4]), atol=0.2)
    np.testing.assert_allclose(bayes[-1, 2:], bayes[0, 2])
    np.testing.assert_allclose(logistic[-1, 2:], logistic[0, 2] / 20, rtol=0.02)
    p_bayes, p_logistic = (last.marks[i].paths[:, 1] for i in (0, 2))
    np.testing.assert_allclose([p_bayes[0], *p_logistic], 0.273, atol=0.03)
    assert p_bayes[:5] == pytest.approx([0.29, 0.50, 0.72, 0.86, 0.94], abs=0.006)
    assert p_bayes[-1] > 0.999


def test_the_learning_curves_cross(lesson):
    bayes, logistic = (table.mean(axis=1) for table in lesson.names["curves"].values())
    lead = bayes - logistic
    assert ((lead[:3] > 0.005) & (lead[:3] < 0.025)).all()
    assert -0.015 < lead[3] < 0
    wins = np.less(*lesson.names["curves"].values()).sum(axis=1)
    assert (wins[0], wins[-1]) == (2, 8)
    assert (bayes[-1], logistic[-1]) == pytest.approx((0.889, 0.916), abs=0.004)


def test_the_published_result(lesson):
    rows = [numbers(line) for line in lesson.printed["reproduce"].splitlines()]
    assert rows == [[77.9, 77.9], [79.0, 78.9]]
    theirs = [lesson.names["reproduce"](naive_bayes.MultinomialNB(), n).mean() for n in (1, 2)]
    assert theirs == pytest.approx([0.779, 0.789], abs=5e-4)


@pytest.mark.parametrize(
    "vectorizer",
    [
        CountVectorizer(tokenizer=str.split, binary=True, ngram_range=(1, 2)),
        CountVectorizer(analyzer="char", ngram_range=(1, 3)),
    ],
)
def test_counting_once_equals_a_vocabulary_from_the_training_rows(lesson, vectorizer):
    texts, y = (lesson.names["products"][column][:300] for column in ["text", "sentiment"])
    X = vectorizer.fit_transform(texts)
    strict = make_pipeline(vectorizer, MultinomialNB()).fit(texts[:30], y[:30])
    quick = make_pipeline(VarianceThreshold(), MultinomialNB()).fit(X[:30], y[:30])
    np.testing.assert_allclose(quick.predict_proba(X[-50:]), strict.predict_proba(texts[-50:]))


def test_views_say_what_they_cannot_draw(lesson):
    bayes, pair, table = (lesson.names[name] for name in ["bayes", "pair", "made_up"])
    for view, words in [
        (lambda: generative.sample_scene(bayes, None, "positive", 0), "1 to 40"),
        (lambda: generative.focus_scene({"a": ["x"]}, None, None), "two classes"),
        (lambda: generative.focus_scene({"a": ["x"], "b": ["y"]}, CountVectorizer(), 0), "more"),
        (lambda: generative.copies_scene(pair, table, None, "funny"), "no column"),
        (lambda: generative.copies_scene({"a": bayes}, table, None, "fun"), "two models"),
        (lambda: generative.learning_curves_scene([1, 2], lesson.names["curves"]), "each size"),
    ]:
        with pytest.raises(ValueError, match=words):
            view()


def test_sci_and_fi_share_a_weight_in_logistic_regression_only(lesson):
    table = lesson.values["sci-fi"]
    assert table.loc["naive Bayes", "sci"].tolist() == [-0.57, -0.57]
    both, alone = table.loc["logistic regression"].to_numpy()
    assert alone[0] == pytest.approx(-0.48, abs=0.011)
    assert both.sum() == pytest.approx(alone[0], abs=0.08) and (both < -0.15).all()


def test_the_texts_that_the_prose_quotes(lesson):
    first, second, third = lesson.values["errors"]["text"]
    assert first.startswith("neither") and "eddie murphy nor" in first
    assert "bad sign" in second and "contrived" in third
    column, logs = lesson.names["vectorizer"].vocabulary_, lesson.names["bayes"].feature_log_prob_
    columns = [column[word] for word in ["eddie", "murphy", "neither", "nor"]]
    assert (logs[1, columns] - logs[0, columns] < -1).all()
    written = scene_with(lesson.players["write"], seed=7).panels[1].marks[0].text[-1]
    assert "familiar enemy dirty" in " ".join(written)


def signs_of_a_film(lesson, rival, vectorizer):
    corpora = {**lesson.names["corpora"], "product": rival}
    scene = generative.focus_scene(corpora, vectorizer, LogisticRegression(tol=1e-3))
    return {word.strip("“”") for word in scene.panels[1].marks[1].text[-1] if word}


def test_the_period_is_no_sign_of_a_film_once_both_corpora_set_it_apart(lesson):
    spaced = lesson.names["corpora"]["product"].str.replace(r"([.,!?])", r" \1 ", regex=True)
    assert signs_of_a_film(lesson, spaced, lesson.names["at_spaces"]).isdisjoint(".,!?")


def test_critics_write_but_and_an_whatever_their_verdict(lesson):
    signs = signs_of_a_film(lesson, lesson.names["corpora"]["product"], CountVectorizer(min_df=3))
    assert signs > {"film", "movie", "but", "an"}
    for word in ["but", "an"]:
        film, product = (
            table["text"].str.contains(rf"(?i)\b{word}\b").groupby(table["sentiment"]).mean()
            for table in (lesson.names["train"], lesson.names["products"])
        )
        assert film.min() > 2 * product.max()


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "copies-notice-try-1": [90],
    "curves-control": [0.3, 100],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [5 + 9, 0.5 / 0.2 * 0.1 / 0.4 * 0.3 / 0.5, 9 + 9]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def without_a_break(p_word, draws):
    words = []
    for draw in draws:
        total = 0
        for word in p_word:
            total += p_word[word]
            if total > draw:
                words.append(word)
    return words


WRONG = {
    "write_text": [
        (lambda p, draws: [sorted(p, key=p.get)[-1]] * len(draws), "likeliest word"),
        (lambda p, draws: [[*p][math.floor(d * len(p))] for d in draws], "equal stretch"),
        (without_a_break, "`break`"),
    ],
    "bayes_weights": [
        (lambda priors, P: [*np.diff(priors), *(np.log(P[1]) - np.log(P[0]))], "priors' logs"),
        (lambda priors, P: np.diff(np.log(P), axis=0)[0], "bias is missing"),
        (lambda priors, P: -np.diff(np.log(np.c_[priors, P]), axis=0)[0], "upside down"),
    ],
    "double_counted": [
        (lambda p, r, n: p * r * n / (p * r * n + 1 - p), "power"),
        (lambda p, r, n: r**n / (1 + r**n), "prior is missing"),
    ],
}

EQUIVALENT = {
    "write_text": {"if draw <= total:": "The statement leaves open who gets a draw on an edge."}
}
