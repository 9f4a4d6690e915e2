import re
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from lecturekit import metrics
from lecturekit.exercises import uncertainty
from tests.lessons.projects import prose_of
from tests.lessons.running import cells_of, path_of, run_lesson, scene_with


def numbers(text):
    return [float(n.replace("−", "-")) for n in re.findall(r"[−-]?\d\.\d+", text)]


def rerun(cell_id, old, new):
    """Return the names after running a cell again with an edit, and the scene that it plays."""
    (cell,) = (cell for cell in cells_of(path_of("19")) if cell.id == cell_id)
    assert old in cell.source
    body, last = cell.source.replace(old, new).rsplit("\nexplore(", 1)
    names = dict(run_lesson("19").names)
    exec(body, names)
    return names, eval(f"explore({last}", names).scene


def test_four_times_the_reviews_halve_the_interval_and_more_rounds_do_not():
    player = run_lesson("19").players["pile"]
    ends = [numbers(scene_with(player, test_size=m).captions[-1]) for m in (125, 500, 2000)]
    assert (ends[0], ends[2]) == ([0.76, 0.888], [0.757, 0.795])
    assert np.diff(ends).ravel().round(2).tolist() == [0.13, 0.07, 0.04]
    _, longer = rerun("pile", "resamples(test_size)", "resamples(test_size, rounds=20000)")
    assert numbers(longer.captions[-1]) == [0.752, 0.888]


def test_the_difference_is_not_settled():
    lesson = run_lesson("19")
    y, a, b, result = (lesson.names[name] for name in ("y", "a", "b", "result"))
    assert (np.sum((a == y) & (b != y)), np.sum((a != y) & (b == y))) == (159, 132)
    caption = lesson.players["paired"].scene.captions[-1]
    assert caption.endswith("from −0.004 to 0.030. That includes 0.")
    assert result.interval == approx(numbers(caption), abs=6e-4)
    assert numbers(lesson.printed["sklearn"])[:2] == approx(result.interval, abs=0.002)
    assert round(result.p_value, 2) == 0.12


def test_a_small_test_set_misleads_and_broken_pairs_widen_the_interval():
    captions = scene_with(run_lesson("19").players["paired"], test_size=500).captions
    assert captions[0].endswith("0.042.")
    assert captions[-1].endswith("from 0.010 to 0.076. That excludes 0.")
    names, broken = rerun("paired", "(b == y)[-test_size:]", "np.sort((b == y)[-test_size:])")
    assert names["two_models"](500).captions[0].endswith("0.042.")
    low, high = numbers(broken.captions[-1])
    assert round(high - low, 2) == 0.05


def test_some_coins_pass_and_the_best_is_only_lucky():
    lesson = run_lesson("19")
    assert 1 <= sum(result.p_value < 0.05 for result in lesson.names["results"]) <= 10
    chosen, fresh = numbers(lesson.printed["many"])
    assert chosen > 0.57
    assert fresh == approx(0.5, abs=0.02)


def test_naive_bayes_is_too_sure():
    lesson = run_lesson("19")
    assert "54%" in lesson.printed["calibration"]
    assert numbers(lesson.printed["calibration"]) == [0.97, 0.88, 0.95, 0.91]
    player = lesson.players["calibration"]
    assert any(caption.startswith("Example 21 ") for caption in player.scene.captions)
    y, p = lesson.names["y"][:21], lesson.names["p_bayes"][:21]
    assert np.sum(metrics.calibration_curve(y, p, positive="positive").counts > 2) == 2
    bayes, logistic = numbers(scene_with(player, bins=2).captions[-1])
    assert bayes > 2 * logistic
    errors = lesson.values["errors"]
    assert errors["true"].tolist() == ["positive"] * 4
    assert errors["misled by"].str.contains("sign .*bad ").any()


def test_the_sigmoid_mends_it_only_from_held_out_scores():
    lesson = run_lesson("19")
    scaler, y = lesson.names["scaler"], lesson.names["y"]
    assert scaler.coef_.item() == approx(0.52, abs=0.01)
    assert scaler.predict_proba([[4.6]])[0, 1] == approx(0.92, abs=0.005)
    accuracy = scaler.score(lesson.names["z_test"], y)
    assert accuracy == approx(0.7765, abs=0.002)
    assert f"lesson 19's models had {accuracy:.2f}" in prose_of("25")
    assert numbers(lesson.players["remedy"].scene.captions[-1]) == approx([0.086, 0.024], abs=0.002)
    names, scene = rerun(
        "remedy", "\nlog_P =", "\nheld_out = bayes.predict_log_proba(X_train)\nlog_P ="
    )
    assert names["scaler"].coef_.item() == approx(1.21, abs=0.005)
    assert numbers(scene.captions[-1]) == [0.086, 0.11]
    assert round(names["bayes"].score(names["X_train"], names["y_train"]), 2) == 0.93


@pytest.mark.parametrize(("wins", "losses"), [(159, 132), (2, 7), (3, 3)])
def test_the_sign_test_agrees_with_scipy(wins, losses):
    from scipy.stats import binomtest

    ours = run_lesson("19").names["exercises"].sign_test.reference(wins, losses)
    assert ours == approx(binomtest(wins, wins + losses).pvalue)


# The numbers that are no results, by cell: settings, premises and years.
GIVEN = {
    "title-goals": [90],
    "pile-notice-try-2": [20_000],
    "calibration-notes": [100, 70],
    "calibration-notice-try-2": [0.55],
    "question-2": [0.3, 70],
}


def worked(lesson):
    """The results in the prose that no cell shows."""
    return [
        2000 - 500,
        expit(4.6),
        2 / 0.05,
        lesson.names["scaler"].decision_function([[4.6]]),
        np.log(0.99 / 0.01),
        (100 - 95) / 2,
    ]


# Wrong answers to the exercises, each with words that its diagnosis must contain.


def doubled_tail(wins, losses):
    n = wins + losses
    return 2 * sum(comb(n, k) for k in range(max(wins, losses), n + 1)) / 2**n


def unweighted(y, p, bins):
    bin_of = (p * bins).astype(int)
    return np.mean([abs(np.mean((y - p)[bin_of == b])) for b in set(bin_of)])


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
    "calibration_error": [
        (unweighted, "Weight each"),
        (lambda y, p, bins: np.mean(abs(p - y)), "single examples"),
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
