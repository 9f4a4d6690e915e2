"""What lesson 24 says."""

import numpy as np
from pytest import approx
from scipy.special import softmax

from tests.lessons.numbers import numbers_at
from tests.lessons.projects import prose_of
from tests.lessons.running import scene_with


def test_the_query_on_paper(lesson):
    player = lesson.players["query"]
    assert "(0.05, 0.89, 0.05)" in player.scene.captions[5]
    assert scene_with(player, q1=0).captions[-1].endswith("(0, 1).")
    assert "(0.05, 0.05, 0.89)" in scene_with(player, q1=0, q2=2).captions[5]


def test_only_attention_with_positions_solves_the_task(lesson):
    words, bigrams = numbers_at(lesson.printed["mean"], "#%")
    both, *others = numbers_at(lesson.printed["scores"], "#%")
    assert both == 100 and max(bigrams, *others) < 80
    assert [words, others[-1]] == approx([50, 50], abs=4)


def test_the_map_starts_flat_and_ends_on_the_second_not(lesson):
    updates, maps, accuracies = map(np.array, zip(*lesson.names["steps"]))
    assert maps[0] == approx(1 / 11, abs=0.04)
    assert accuracies[updates < 100].max() < 0.65 < 0.95 < accuracies[updates > 150].min()
    assert np.mean(maps[-1].argmax(axis=1) == 9) > 0.5 and maps[-1][:, 3].max() < 0.1
    assert maps[-1][10, 9] > 0.9


def test_without_positions_the_clauses_can_be_exchanged_and_one_clause_fails(lesson):
    models, text = lesson.names["models"], "the sound is not good but the screen is not bad"
    first, second = models[True, False].predict_proba([lesson.names["example"], text.split()])
    assert first == approx(second)
    assert models[True, True].predict_proba([text.split()[:5]])[0, 1] > 0.95


def test_a_long_text_is_classified_whole_and_unknown_words_are_marked(lesson):
    player, model = lesson.players["parts"], lesson.names["model"]
    text = "the big screen is really not very good but the sound is really very bad"
    (caption,) = scene_with(player, text=text).captions
    assert f"says {model.predict([text.split()])[0]}" in caption
    assert "all 15 words, and the map shows the last 14" in caption
    (caption,) = scene_with(player, text="the screen is good but the sound is terrible").captions
    assert "never seen “terrible”" in caption
    assert all(f"“{word}”" in caption for word in model.vocabulary_)
    assert "never seen" not in player.scene.captions[0]


def test_the_most_attended_word_does_not_decide(lesson):
    assert lesson.names["words"][lesson.names["received"].argmax()] == "bad"
    verdicts = [line.rpartition(": ")[2] for line in lesson.printed["explain"].splitlines()]
    assert verdicts == ["positive", "positive", "negative"]


def test_real_reviews_gain_nothing(lesson):
    bag = numbers_at(lesson.printed["real"], "logistic regression: #%")[0] / 100
    assert f"reached about {bag:.2f}, with 4,500" in prose_of("25")
    linear, mean, transformer = numbers_at(lesson.printed["real"], "#%")
    assert transformer <= linear and np.ptp([linear, mean, transformer]) < 1.5
    assert round(linear) == 92


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "question-3": [2000],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    power = np.exp(4 / np.sqrt(2))
    return [
        np.log(power),
        power,
        power + 2,
        len(lesson.names["known"]),
        lesson.names["model"].max_length,
    ]


WRONG = {
    "attend": [
        (lambda q, K, V: softmax(K @ q) @ V, "√d"),
        (lambda q, K, V: np.exp(K @ q / len(q) ** 0.5) @ V, "add up to 1"),
    ],
    "causal_weights": [
        (lambda scores: softmax(np.tril(scores), axis=1), "e⁰"),
        (lambda scores: np.tril(softmax(scores, axis=1)), ""),
    ],
}
