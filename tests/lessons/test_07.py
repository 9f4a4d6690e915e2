import math
import re
from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit
from sklearn import linear_model
from sklearn.base import clone
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier

from lecturekit import datasets
from lecturekit.models import LogisticRegression, OneVsRest, SoftmaxRegression
from lecturekit.scene import Points, Text
from tests.lessons.driving import request
from tests.lessons.running import run_lesson, scene_with


def percentages(caption):
    return [float(share) for share in re.findall(r"([\d.]+)%", caption)]


def test_one_vs_rest_leaves_visible_gaps_and_overlaps():
    player = run_lesson("07").players["ovr"]
    none, several = percentages(player.scene.captions[3])
    lesson = run_lesson("07")
    lesson.says("ovr-notice", f"{several}% of the plot against {none}%")
    base = linear_model.LogisticRegression(tol=1e-8)
    X, y = lesson.names["bills"], lesson.names["y"]
    claims = (OneVsRestClassifier(base).fit(X, y).decision_function(X) > 0).sum(axis=1)
    assert [sum(claims == 0), sum(claims > 1)] == [27, 10]
    assert re.findall(r"(\d+) points", player.scene.captions[3]) == ["27", "10"]
    assert "Claimed by nobody" in request(player, "probe", across=0.48, up=0.53, frame=3)


@pytest.mark.parametrize("c", range(3))
def test_yes_and_no_stand_on_their_sides_and_the_rest_is_gray(lesson, c):
    model = OneVsRest(LogisticRegression()).fit(lesson.names["bills"].to_numpy(), lesson.names["y"])
    marks = [mark for mark in lesson.players["ovr"].scene.panels[0].marks if mark.visible[c]]
    yes, no = (mark for mark in marks if isinstance(mark, Text))
    assert yes.text == f"{model.classes_[c]}? yes"
    assert model.claims([yes.xy, no.xy])[:, c].tolist() == [True, False]
    colored = [mark.label for mark in marks if isinstance(mark, Points) and mark.color != "muted"]
    assert colored == [model.classes_[c]]


def test_plain_votes_tie_and_weighted_ones_do_not():
    player = run_lesson("07").players["ovo"]
    assert percentages(player.scene.captions[3])[0] > 3
    assert player.scene.captions[3].endswith("holds 0 points.")
    assert percentages(scene_with(player, voting="weighted").captions[3]) == [0]


def test_on_a_row_the_middle_classifier_fails_and_the_accuracy_hardly_does(lesson):
    def right(height):
        caption = scene_with(lesson.players["compare"], middle_height=height).captions[0]
        return [int(count) for count in re.findall(r"gets (\d+)", caption)]

    assert right(2) == [148, 148, 148]
    assert right(0) == [138, 141, 141]
    behind = []
    for seed in range(5):
        X, y = datasets.blobs(150, [(-2, 0), (0, 0), (2, 0)], noise=0.6, seed=seed)
        rest = OneVsRest(LogisticRegression()).fit(X, y)
        assert rest.claims(X)[:, 1].sum() < 10
        behind.append(SoftmaxRegression().fit(X, y).score(X, y) - rest.score(X, y))
    assert max(behind) < 0.03
    assert sum(gap <= 0 for gap in behind) >= 2


def test_the_bug_draws_the_last_line_three_times(lesson):
    X, y = lesson.names["bills"], lesson.names["y"]
    exercise = lesson.names["exercises"].mended
    ours = [
        [*m.intercept_, *m.coef_[0]] for m in OneVsRest(LogisticRegression()).fit(X, y).estimators_
    ]
    np.testing.assert_allclose(exercise.reference(X, y), ours, atol=1e-5)
    np.testing.assert_allclose(lesson.names["lines_of"](X, y), [ours[2]] * 3, atol=1e-5)
    assert "still there" in exercise.check(lesson.names["lines_of"]).message


def test_all_strategies_match_scikit_learn_and_differ_little(lesson):
    scores = re.findall(r"ours (\S+)  scikit-learn (\S+)", lesson.printed["sklearn"])
    assert [ours == theirs for ours, theirs in scores] == [True] * 3
    assert np.ptp([float(ours) for ours, _ in scores]) < 0.02


def test_the_spots_that_the_prompts_name():
    players = run_lesson("07").players
    rest, duels = (players[name].scene.panels[0].probe for name in ("ovr", "ovo"))
    assert "Adelie −1.05, Chinstrap −2.22, Gentoo −2.24.\nDecision: Adelie" in rest(3, 0, 0)
    assert rest(3, 2, -0.3).startswith("Claimed by Chinstrap and Gentoo")
    assert rest(3, 2, -0.3).endswith("Decision: Gentoo.")
    assert re.search(r"1, Gentoo 1\..*Adelie −.*Chinstrap \d.*Gentoo −", duels(3, -2.1, -1.25))
    first, _, last = scene_with(players["compare"], middle_height=0).panels
    assert "P(1) = 0.77 " in first.probe(0, 0, 0) and "P(1) = 0.90 " in last.probe(0, 0, 0)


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
    is_right = names["identifier"].predict(names["X_test"]) == names["y_test"]
    lengths = sentences["text"].str.len()[is_right.index]
    is_short = lengths < lengths.median()
    assert is_right[is_short].mean() < is_right[~is_short].mean() - 0.05
    pairs = map(frozenset, zip(names["y_test"], names["identifier"].predict(names["X_test"])))
    confused = [pair for pair in pairs if len(pair) == 2]
    assert max(confused, key=confused.count) == {"Danish", "Norwegian"}


def test_h_is_the_largest_push_toward_german_and_not_the_only_one(lesson):
    identifier, letters, errors = (lesson.names[n] for n in ["identifier", "letters", "errors"])
    sentence = letters.loc[errors.index[errors["true"] == "Danish"]]
    usual = letters[lesson.names["sentences"]["language"] == "Danish"].mean()
    weights = {c: one.coef_[0] for c, one in zip(identifier.classes_, identifier.estimators_)}
    pushes = (weights["German"] - weights["Danish"]) * (sentence.iloc[0] - usual)
    assert pushes.idxmax() == "h" and (pushes > 2).sum() >= 3
    assert identifier.predict(sentence.assign(h=usual["h"])).tolist() == ["German"]


def test_danish_and_norwegian_are_the_nearest_pair_and_confused_on_another_split(lesson):
    letters, language = lesson.names["letters"], lesson.names["sentences"]["language"]
    means = letters.groupby(language).mean()
    apart = {(a, b): math.dist(means.loc[a], means.loc[b]) for a, b in combinations(means.index, 2)}
    nearest = min(apart, key=apart.get)
    assert nearest == ("Danish", "Norwegian")
    X, X_test, y, y_test = train_test_split(letters, language, random_state=1)
    pairs = map(frozenset, zip(y_test, clone(lesson.names["identifier"]).fit(X, y).predict(X_test)))
    confused = [pair for pair in pairs if len(pair) == 2]
    assert max(confused, key=confused.count) == set(nearest)


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "confidence": [0.5, 1.5],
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


def lines_for(targets):
    def lines(X, y):
        models = [LogisticRegression().fit(X, target) for target in targets(y, np.unique(y))]
        return np.array([np.r_[model.intercept_, model.coef_[0]] for model in models])

    return lines


WRONG = {
    "mended": [
        (lines_for(lambda y, classes: [y == classes[-1] for _ in classes]), "still there"),
        (lines_for(lambda y, classes: [y != c for c in classes]), "swapped"),
    ],
    "winner": [(most_votes, "first class"), (largest_margin, "decide alone")],
    "most_confident": [
        (lambda Z: np.argmax(Z, axis=0), "wrong axis"),
        (lambda Z: [max(row) for row in Z], "positions"),
    ],
    "count_votes": [(swapped, "swapped"), (below_zero, "reversed"), (no_else, "Only the second")],
}

EQUIVALENT = {
    "mended": {
        "return np.array([[*one.intercept_, *one.coef_[-1]] for one in classifiers])": (
            "A binary model has one row of weights."
        )
    },
    "winner": dict.fromkeys(
        [
            "votes = [-1] * K",
            "votes = [1] * K",
            "margins = [-1.0] * K",
            "margins = [1.0] * K",
            "votes[b if score > 0 else a] += 2",
        ],
        "Shifting or scaling every class's total alike keeps their order.",
    ),
}
