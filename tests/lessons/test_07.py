import math
import re

import numpy as np
from scipy.special import expit

from lecturekit import datasets
from lecturekit.models import LogisticRegression, OneVsRest
from tests.lessons.driving import request
from tests.lessons.running import run_lesson, scene_with


def percentages(caption):
    return [float(share) for share in re.findall(r"([\d.]+)%", caption)]


def test_one_vs_rest_leaves_visible_gaps_and_overlaps():
    player = run_lesson("07").players["ovr"]
    none, several = percentages(player.scene.captions[3])
    assert 4 < none < 7
    assert 18 < several < 26
    assert "Claimed by nobody" in request(player, "probe", across=0.48, up=0.53, frame=3)


def test_plain_votes_tie_and_weighted_ones_do_not():
    player = run_lesson("07").players["ovo"]
    assert percentages(player.scene.captions[3])[0] > 3
    assert percentages(scene_with(player, voting="weighted").captions[3]) == [0]


def test_one_vs_rest_does_worst_on_a_row_and_all_match_scikit_learn():
    lesson = run_lesson("07")
    rest, duels, softmax = map(
        int, re.findall(r"gets (\d+)", lesson.players["compare"].scene.captions[0])
    )
    assert rest < min(duels, softmax)
    scores = re.findall(r"ours (\S+)  scikit-learn (\S+)", lesson.printed["sklearn"])
    assert [ours == theirs for ours, theirs in scores] == [True] * 3


def test_the_spots_that_the_prompts_name():
    players = run_lesson("07").players
    rest, duels = (players[name].scene.panels[0].probe for name in ("ovr", "ovo"))
    assert "Adelie −1.05, Chinstrap −2.22, Gentoo −2.24.\nDecision: Adelie" in rest(3, 0, 0)
    assert rest(3, 2, -0.3).startswith("Claimed by Chinstrap and Gentoo")
    assert rest(3, 2, -0.3).endswith("Decision: Gentoo.")
    assert re.search(r"1, Gentoo 1\..*Adelie −.*Chinstrap \d.*Gentoo −", duels(3, -2.1, -1.25))
    first, _, last = players["compare"].scene.panels
    assert "P(1) = 0.77 " in first.probe(0, 0, 0) and "P(1) = 0.90 " in last.probe(0, 0, 0)
    assert scene_with(players["compare"], middle_height=2).captions[0].count("148 of 150") == 3


def test_noisy_stories_keep_four_regions():
    X, kind = datasets.blobs(80, [(2, 2), (6, 2), (2, 6), (6, 6)], noise=1.5)
    topics = np.c_[kind % 2, kind // 2]
    predicted = OneVsRest(LogisticRegression()).fit(X, topics).predict(X)
    assert len(np.unique(predicted, axis=0)) == 4
    assert (predicted != topics).any(axis=1).sum() == 10
    assert predicted[[0, 3]].tolist() == [[0, 0], [1, 1]]


def test_languages_are_confused_when_short_or_alike():
    lesson = run_lesson("07")
    names, printed = lesson.names, lesson.printed["languages"]
    assert re.findall(r"accuracy (\S+)", printed) == ["0.87", "0.87", "0.89"]
    assert "none: 38  one: 99  more: 13" in printed
    errors, sentences = names["errors"], names["sentences"]
    assert errors["text"].str.len().max() < 0.6 * sentences["text"].str.len().median()
    assert errors["text"].iloc[0].startswith("Resolution 217")
    danish = errors[errors["true"] == "Danish"].iloc[0]
    assert (danish["predicted"], round(danish["h"])) == ("German", 6)
    usual = names["letters"]["h"].groupby(sentences["language"]).mean()
    assert (round(usual["Danish"]), round(usual["German"], 1)) == (2, 4.5)
    pairs = map(frozenset, zip(names["y_test"], names["identifier"].predict(names["X_test"])))
    confused = [pair for pair in pairs if len(pair) == 2]
    assert max(confused, key=confused.count) == {"Danish", "Norwegian"}


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "confidence-table": [0.5, 1.5],
    "ovo-heading": [0.5],
    "ovo-notes-2": [0.5, 1.5],
    "multilabel-notice-try-1": [1.5],
    "task-intro": [1000],
    "question-1": [20],
    "question-2": [0.2],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    second = expit([-2, 0.5, -1])
    totals = [2 - second[0] - second[1], second[0] + 1 - second[2], second[1] + second[2]]
    pairs = [math.comb(classes, 2) for classes in (8, 10, 20)]
    return [
        *second,
        *(1 - second),
        *totals,
        *pairs,
        len(datasets.load("languages")),
        20 - 1,
        20 * 19,
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def swapped(pairs, z, K):
    winners = [a if score > 0 else b for (a, b), score in zip(pairs, z)]
    return [winners.count(c) for c in range(K)]


def below_zero(pairs, z, K):
    winners = [b if score < 0 else a for (a, b), score in zip(pairs, z)]
    return [winners.count(c) for c in range(K)]


def no_else(pairs, z, K):
    return [sum(b == c and score > 0 for (_, b), score in zip(pairs, z)) for c in range(K)]


def most_votes(pairs, z, K):
    winners = [b if score > 0 else a for (a, b), score in zip(pairs, z)]
    return max(range(K), key=winners.count)


def largest_margin(pairs, z, K):
    return np.argmax([z @ [(b == c) - (a == c) for a, b in pairs] for c in range(K)])


WRONG = {
    "winner": [(most_votes, "first class"), (largest_margin, "decide alone")],
    "most_confident": [
        (lambda Z: np.argmax(Z, axis=0), "wrong axis"),
        (lambda Z: [max(row) for row in Z], "positions"),
    ],
    "count_votes": [(swapped, "swapped"), (below_zero, "reversed"), (no_else, "Only the second")],
}

EQUIVALENT = {
    "winner": dict.fromkeys(
        [
            "votes = [-1] * K",
            "votes = [1] * K",
            "margins = [-1.0] * K",
            "margins = [1.0] * K",
            "votes[b if score > 0 else a] += 2",
        ],
        "Shifting or scaling every class's total alike keeps their order.",
    )
}
