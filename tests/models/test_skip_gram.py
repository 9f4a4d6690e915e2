import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import cosine_similarity

from lecturekit import datasets
from lecturekit.features import tokenize
from lecturekit.models import SkipGram
from lecturekit.models.corpus import Corpus
from lecturekit.models.skip_gram import real_pairs, skip_gram_steps, with_false_pairs

TEXTS = [["a", "good", "film"], ["a", "fine", "film"], ["we", "sat", "down"]] * 12


@pytest.mark.parametrize("seed", range(5))
def test_an_update_is_a_step_against_the_finite_differences(seed):
    """Twenty pairs of four words, so that every row is changed several times."""
    rng = np.random.default_rng(seed)
    W, y = rng.normal(size=(2, 4, 3)), rng.integers(2, size=20)
    words, contexts = rng.integers(4, size=(2, 20))

    def loss(W):
        z = (W[0, words] * W[1, contexts]).sum(axis=1)
        return np.logaddexp(0, np.where(y == 1, -z, z)).sum()

    nudges = 1e-6 * np.eye(W.size).reshape(-1, *W.shape)
    slopes = np.reshape([(loss(W + h) - loss(W - h)) / 2e-6 for h in nudges], W.shape)
    _, step = skip_gram_steps(W.copy(), [(words, contexts, y, 0.3)])
    np.testing.assert_allclose(step.w, W - 0.3 * slopes, atol=1e-7)


@pytest.mark.parametrize("window", [1, 2, 9])
def test_real_pairs_stay_inside_their_window_and_their_text(window):
    texts = np.array([0, 0, 0, 0, 1, 2, 2])
    near = [[i, j] for i in range(7) for j in range(7) if 0 < abs(i - j) <= window]
    expected = [[i, j] for i, j in near if texts[i] == texts[j]]
    assert sorted(real_pairs(np.arange(7), texts, window).tolist()) == expected


def test_false_contexts_are_drawn_by_the_count_to_the_power_three_quarters():
    real, rng = np.tile([1, 0], (2000, 1)), np.random.default_rng(0)
    words, contexts, y = with_false_pairs(real, np.array([81, 16, 1]), 5, rng)
    assert (set(words), set(contexts[y == 1]), y.sum(), len(y)) == ({1}, {0}, 2000, 12000)
    np.testing.assert_allclose(np.bincount(contexts[y == 0]) / 1e4, np.r_[27, 8, 1] / 36, atol=0.01)


def test_only_frequent_words_are_thinned():
    corpus = Corpus([["the"] * 9 + ["cat"]] * 1000, min_count=1)
    words, _ = corpus.thinned(0.1, np.random.default_rng(0))
    assert np.bincount(words).tolist() == [pytest.approx(3000, abs=150), 1000]


def test_neighbors_are_the_other_words_by_falling_cosine():
    model = SkipGram(random_state=0).fit([*TEXTS, ["a", "rare", "film"]])
    assert set(model.vocabulary_) == {word for text in TEXTS for word in text}
    assert model.vectors_.shape == (7, 24)
    cosines = dict(zip(model.vocabulary_, cosine_similarity(model.vectors_)[0]))
    expected = sorted(cosines, key=cosines.get, reverse=True)[1:]
    assert model.most_similar("a", 99) == [(w, pytest.approx(cosines[w])) for w in expected]
    assert model.most_similar("a", 2) == model.most_similar("a", 99)[:2]


@pytest.mark.parametrize("form", [list, iter, np.array, pd.Series])
def test_a_seed_gives_the_same_vectors_after_cloning_and_pickling(form):
    model = SkipGram(random_state=3).fit(TEXTS)
    again = pickle.loads(pickle.dumps(clone(model).fit(form(TEXTS))))
    np.testing.assert_array_equal(again.vectors_, model.vectors_)


def test_the_defaults_find_synonyms_at_another_seed_than_the_lessons():
    model = SkipGram(random_state=1).fit(datasets.load("product_reviews")["text"].map(tokenize))
    for pair in ["good great", "bad horrible", "small tiny", "easy simple", "pictures photos"]:
        word, synonym = pair.split()
        assert synonym in dict(model.most_similar(word, 5))


@pytest.mark.parametrize(
    ("corpus", "settings", "words"),
    [
        ([], {}, "no words.*Give"),
        ([[], []], {}, "no words.*Give"),
        ("a good film", {}, "list of words.*tokenize"),
        (["a good film"], {}, "list of words.*tokenize"),
        (pd.DataFrame({"text": ["a film"]}), {}, "list of words.*tokenize"),
        ([["a", "film"], None], {}, "None.*missing"),
        ([[1, 2]], {}, "list of words"),
        (TEXTS[:3], {}, "min_count=10.*Lower"),
        ([["a good film"], ["a bad film"]] * 10, {}, "no pairs.*lists of words"),
        (TEXTS, {"subsample": 1e-9}, "no pairs.*Raise"),
        (TEXTS, {"window": 0}, "window must"),
        (TEXTS, {"eta": 1e6, "subsample": 1}, "Lower eta"),
    ],
)
def test_a_bad_corpus_or_setting_names_the_cause_and_the_remedy(corpus, settings, words):
    with pytest.raises(ValueError, match=words) as error:
        SkipGram(random_state=0, **settings).fit(corpus)
    assert len(str(error.value)) < 200


def test_an_unknown_word_gets_near_spellings():
    with pytest.raises(NotFittedError):
        SkipGram().most_similar("good")
    model = SkipGram(random_state=0).fit(TEXTS)
    for word, words in [("flim", "Try 'film'"), ("GOOD", "Try 'good'"), ("zz", "Try 'a' or")]:
        with pytest.raises(ValueError, match=f"'{word}' has no vector.*{words}"):
            model.most_similar(word)
    with pytest.raises(ValueError, match="one word"):
        model.most_similar(["good"])


@pytest.mark.parametrize(("quiet", "shown"), [(0, True), (1000, False)])
def test_only_a_long_run_shows_a_progress_bar(quiet, shown, monkeypatch, capsys):
    monkeypatch.setattr("lecturekit._progress.QUIET_SECONDS", quiet)
    SkipGram(subsample=1, epochs=2).fit([["a", "good", "film"]] * 20)
    assert ("Training" in "".join(capsys.readouterr())) == shown
