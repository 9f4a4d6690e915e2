"""What lesson 08 says is what its cells compute."""

from collections import Counter

import numpy as np
import pytest
from sklearn.base import clone

from tests.lessons.running import scene_with


def last_caption(lesson, cell, **values):
    return scene_with(lesson.players[cell], **values).captions[-1]


def test_numbering_works_only_in_a_lucky_order(lesson, monkeypatch):
    assert "numbering gets 3 of 5 right; one-hot gets 5 of 5" in last_caption(lesson, "coding")
    assert "numbering gets 5 of 5" in last_caption(lesson, "coding", content_first=True)
    monkeypatch.setitem(lesson.names["kind"], "verb", "function")
    assert "numbering gets 5" not in lesson.names["compare"]().captions[-1]


def test_dictionaries(lesson):
    table = lesson.values["dictionaries"]
    assert " ".join(table.columns) == "f1=a f1=b f1=c f2=x f2=z f3 f4"
    assert table.to_numpy().tolist() == [
        [1, 0, 0, 0, 1, 1, 5],
        [0, 1, 0, 0, 1, 0, 2],
        [0, 0, 1, 1, 0, 0, 4],
        [0, 0, 0, 1, 0, 1, 1],
    ]


def test_only_bigrams_see_the_order(lesson):
    assert "[0, 2, 1, 0, 2]" in last_caption(lesson, "bag")
    assert "[0, 1, 1, 0, 1]" in last_caption(lesson, "bag", binary=True)
    assert "[0, 1, 0, 0, 0]. Dropped: 1 unknown" in last_caption(lesson, "bag", text="en tulipan")
    assert "[0, 2, 1, 1, 1]" in last_caption(lesson, "bag", text="en fiol er en rose")
    for bigrams in [False, True]:
        vectors = {
            last_caption(lesson, "bag", text=text, bigrams=bigrams).split(".")[0]
            for text in ["en rose er en fiol", "en fiol er en rose"]
        }
        assert len(vectors) == 1 + bigrams


@pytest.mark.parametrize(
    ("word", "language"),
    [("Freundlichkeit", "German"), ("thoughtfully", "English"), ("vriendelijkheid", "Dutch")],
)
def test_characters_place_a_word_that_training_never_saw(lesson, word, language):
    caption = last_caption(lesson, "characters", text=word)
    assert "words, 0 known features: Finnish" in caption
    assert caption.endswith(f"{language}.")
    assert {"ich", "eit"} <= set(lesson.names["vectorizers"]["characters"].vocabulary_)


def test_memory(lesson):
    X = lesson.names["words"]
    assert "Dense: 1.62 GB. Sparse: 2.27 MB." in last_caption(lesson, "memory")
    with_bigrams = last_caption(lesson, "memory", bigrams=True)
    assert "125,992 columns" in with_bigrams and "10.7 GB. Sparse: 4.55 MB" in with_bigrams
    assert "1,086 columns, and 98.88%" in lesson.players["memory"].scene.captions[18]
    assert X.data.nbytes + X.indices.nbytes + X.indptr.nbytes == pytest.approx(2.27e6, abs=5e3)
    assert lesson.names["reviews"].text.str.len().sum() == pytest.approx(1.2e6, abs=5e4)


def test_six_features_on_paper_and_against_the_bag(lesson):
    assert lesson.printed["worked"] == "z = 0.8112, P(positive) = 0.6924\n"
    accuracies = [line.split()[-1] for line in lesson.printed["sklearn"].splitlines()]
    assert accuracies == ["0.65", "0.76", "0.75"]


def test_a_weaker_penalty_puts_tf_idf_ahead_of_the_bag(lesson):
    train, test = lesson.names["train"], lesson.names["test"]
    accuracies = []
    for name in ["bag of words", "tf-idf"]:
        model = clone(lesson.names["models"][name]).set_params(logisticregression__C=10)
        accuracies.append(model.fit(train.text, train.sentiment).score(test.text, test.sentiment))
    assert np.round(accuracies, 2).tolist() == [0.75, 0.76]


def test_both_models_place_a_word_that_training_saw(lesson):
    assert "freiheit" in lesson.names["vectorizers"]["words"].vocabulary_
    assert last_caption(lesson, "characters").count("German") == 2


def test_french_is_taken_for_a_known_language(lesson):
    caption = last_caption(lesson, "characters", text="bonjour")
    assert "Finnish" in caption and caption.endswith("English.")


def test_the_plain_tokenizer_is_ours_without_the_faces(lesson):
    _, plain, ours = lesson.printed["tokens"].splitlines()
    assert ours == plain.removesuffix("]") + ", '😀', ':)']"


def test_tf_idf_on_paper_and_in_scikit_learn(lesson):
    lines = lesson.printed["tfidf"].splitlines()
    assert lines[:4] == lines[4:]
    assert lines[3].split()[-3:] == ["0.00", "0.36", "0.93"]
    idf = lesson.names["TfidfVectorizer"]().fit(lesson.names["texts"]).idf_
    assert idf[1:].round(2).tolist() == [1, 1.29]
    assert np.hypot(1, 2 * idf[2]).round(2) == 2.76


def test_the_denied_word_is_the_only_negative_one(lesson):
    assert lesson.values["six"].iloc[0].tolist()[:5] == [2, 1, 1, 1, 1]
    assert "dull" in lesson.names["negative"]


def test_the_errors_are_negative_reviews_with_friendly_words(lesson):
    errors = lesson.values["errors"]
    assert set(errors["true"]) == {"negative"}
    (row,) = errors[errors["text"].str.contains("didn't quite engage")].to_dict("records")
    assert "fun (" in row["misled by"] and "engage (" in row["misled by"]


def test_the_feature_for_no_does_not_undo_the_denied_word(lesson):
    model = lesson.names["models"]["six features"]
    (features,) = lesson.names["describe"]([lesson.names["example"]])
    with_no, without = model.predict_proba([features, {**features, "has no": 0}])[:, 1]
    assert with_no < without - 0.1


def test_the_bags_lead_over_six_features_is_far_beyond_luck(lesson):
    models, test = lesson.names["models"], lesson.names["test"]
    bag = models["bag of words"].predict(test.text) == test.sentiment
    six = models["six features"].predict(lesson.names["describe"](test.text)) == test.sentiment
    gains = bag.astype(int) - six
    assert gains.mean() > 5 * gains.sem()


def test_the_old_pieces_speak_for_german(lesson):
    vectorizer, model = lesson.names["guessers"]["characters"]
    columns = [vectorizer.vocabulary_[piece] for piece in ["ich", "eit"]]
    assert model.classes_[model.coef_[:, columns].argmax(axis=0)].tolist() == ["German"] * 2


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [2 * (1 + np.log(4 / 3)), 3 * 2.5, 3 * 0.5, 0.7 * np.log(64)]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def stops_early(text, n):
    return [text[end - n : end] for end in range(n, len(text))]


def by_tokens(texts, min_df):
    counts = Counter(word for text in texts for word in text)
    kept = sorted(word for word in counts if counts[word] >= min_df)
    return dict(zip(kept, range(len(kept))))


def numbers_first(texts, min_df):
    df = Counter(word for text in texts for word in set(text))
    return {word: j for j, word in enumerate(sorted(df)) if df[word] >= min_df}


WRONG = {
    "build_vocabulary": [(by_tokens, "You count tokens"), (numbers_first, "gaps")],
    "bag_of_words": [
        (lambda t, v: [Counter(t)[w] for w in t], "Loop over the vocabulary"),
        (lambda t, v: [min(Counter(t)[w], 1) for w in v], "presence"),
    ],
    "character_ngrams": [
        (stops_early, "last n-gram"),
        (lambda text, n: [text[i:][:n] for i, _ in enumerate(text)], "too short"),
    ],
}
