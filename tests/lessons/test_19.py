from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom, binomtest

from lecturekit import metrics
from lecturekit.exercises import uncertainty
from tests.lessons.editing import decimals, rerun
from tests.lessons.projects import prose_of
from tests.lessons.running import run_lesson, scene_with


def test_four_times_the_reviews_halve_the_interval_and_more_rounds_do_not():
    player = run_lesson("19").players["pile"]
    ends = [decimals(scene_with(player, test_size=m).captions[-1]) for m in (125, 500, 2000)]
    assert (ends[0], ends[2]) == ([0.76, 0.888], [0.757, 0.795])
    assert np.diff(ends).ravel().round(2).tolist() == [0.13, 0.07, 0.04]
    _, longer = rerun("19", "pile", "resamples(test_size)", "resamples(test_size, rounds=20000)")
    assert decimals(longer.captions[-1]) == [0.752, 0.888]


def test_the_difference_is_not_settled():
    lesson = run_lesson("19")
    y, a, b, result = (lesson.names[name] for name in ("y", "a", "b", "result"))
    assert (np.sum((a == y) & (b != y)), np.sum((a != y) & (b == y))) == (159, 132)
    assert f"lesson 19's models had {np.mean(a == y):.2f}" in prose_of("25")
    caption = lesson.players["paired"].scene.captions[-1]
    assert caption.endswith("from −0.004 to 0.030. That includes 0.")
    assert result.interval == approx(decimals(caption), abs=6e-4)
    assert decimals(lesson.printed["sklearn"])[:2] == approx(result.interval, abs=0.002)
    assert round(result.p_value, 2) == 0.12


def test_a_small_test_set_misleads_and_broken_pairs_widen_the_interval():
    captions = scene_with(run_lesson("19").players["paired"], test_size=500).captions
    assert captions[0].endswith("0.042.")
    assert captions[-1].endswith("from 0.010 to 0.076. That excludes 0.")
    names, broken = rerun("19", "paired", "(b == y)[-test_size:]", "np.sort((b == y)[-test_size:])")
    assert names["two_models"](500).captions[0].endswith("0.042.")
    low, high = decimals(broken.captions[-1])
    assert round(high - low, 2) == 0.05


def test_a_resample_leaves_out_over_a_third(lesson):
    left_out = [1 - len(set(rows)) / 125 for rows in lesson.names["resamples"](125, 200)]
    assert 1 / 3 < np.median(left_out) < 0.4


@pytest.mark.parametrize("m", [125, 500, 2000])
def test_about_95_intervals_in_100_hold_the_true_accuracy(m):
    # The number of right answers is binomial, in a test set and in its resamples.
    truth, right = 0.78, np.arange(1, m)
    low, high = (binom.ppf(end, m, right / m) / m for end in (0.025, 0.975))
    holds = (low <= truth) & (truth <= high)
    assert binom.pmf(right[holds], m, truth).sum() == approx(0.95, abs=0.015)


def test_a_clear_lead_on_a_small_test_set_tends_to_be_too_large():
    chances = np.array([159, 132, 1709]) / 2000
    wins, losses, _ = np.random.default_rng(0).multinomial(500, chances, 2000).T
    clear = wins - losses > 1.96 * np.sqrt(wins + losses)
    assert np.mean((wins - losses)[clear] / 500) > 2 * (chances[0] - chances[1])


def test_a_tenth_of_a_point_is_significant_on_a_million_examples():
    disagreements, lead = 1_000_000 * 291 // 2000, 1000
    assert binomtest((disagreements + lead) // 2, disagreements).pvalue < 0.05


def test_the_task_is_a_close_call():
    low, high = uncertainty.bigram_lead.reference()
    assert low <= 0 < high


def test_some_coins_pass_and_the_best_is_only_lucky():
    lesson = run_lesson("19")
    assert 1 <= sum(result.p_value < 0.05 for result in lesson.names["results"]) <= 10
    chosen, fresh = decimals(lesson.printed["many"])
    assert chosen > 0.57
    assert fresh == approx(0.5, abs=0.02)


@pytest.mark.parametrize(("wins", "losses"), [(159, 132), (2, 7), (3, 3), (3, 0)])
def test_the_sign_test_agrees_with_scipy(wins, losses):
    ours = run_lesson("19").names["exercises"].sign_test.reference(wins, losses)
    assert ours == approx(binomtest(wins, wins + losses).pvalue)


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "pile-notice-try-2": [20_000],
    "question-2": [0.3, 70],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [2000 - 500, 2 / 0.05, (100 - 95) / 2]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def doubled_tail(wins, losses):
    n = wins + losses
    return 2 * sum(comb(n, k) for k in range(max(wins, losses), n + 1)) / 2**n


def test_the_counts_of_the_first_exercise_go_into_the_second():
    y, a = np.ones(291), np.arange(291) < 159
    counts = uncertainty.wins_and_losses.reference(y, a, ~a)
    assert uncertainty.sign_test.reference(*counts) == approx(0.127, abs=5e-4)


def overflowing(wins, losses):
    n, lead = wins + losses, abs(wins - losses)
    return sum(comb(n, k) / 2**n for k in range(n + 1) if abs(2 * k - n) >= lead)


def interval(y, a, b, rounds, seed, ends=(0.025, 0.975), draws=None):
    gains = (a == y) * 1.0 - (b == y)
    resamples = np.random.default_rng(seed).choice(gains, (draws or rounds, len(y)))
    return tuple(np.quantile(resamples.mean(axis=1), ends))


def test_the_exercises_interval_is_the_packages_and_may_be_drawn_in_other_ways():
    y, a, b = np.random.default_rng(1).integers(2, size=(3, 200))
    ours = uncertainty.bootstrap_interval.reference(y, a, b, 500, 3)
    assert ours == approx(metrics.paired_bootstrap(y, a, b, rounds=500, seed=3).interval)
    assert uncertainty.bootstrap_interval.check(interval).outcome == "right"


WRONG = {
    "bootstrap_interval": [
        (lambda *case: interval(*case, ends=(0.05, 0.95)), "middle 90%"),
        (lambda *case: interval(*case, draws=1), "the same rows"),
        (lambda y, a, b, *rest: interval(y, b, a, *rest), "lead of `b`"),
    ],
    "wins_and_losses": [
        (lambda y, a, b: (sum(a == y), sum(b == y)), "both get right"),
        (lambda y, a, b: (sum((a == y)[a != b]), sum((a != y)[a != b])), "three classes"),
    ],
    "sign_test": [
        (lambda w, s: comb(w + s, w) * 0.5 ** (w + s), "exactly this result"),
        (lambda w, s: sum(comb(w + s, k) for k in range(s + 1)) / 2 ** int(w + s), "one side"),
        (doubled_tail, ""),
        (overflowing, "numpy's integers"),
    ],
}

EQUIVALENT = {
    "wins_and_losses": {
        "wins = np.sum((a == y) & (b != a))": "a equals y there.",
        "losses = np.sum((a != b) & (b == y))": "b equals y there.",
    },
    "sign_test": {
        "for heads in range(n + 1 + 1):": "comb(n, n + 1) is 0.",
        "for heads in range(n + 2):": "comb(n, n + 1) is 0.",
    },
}
