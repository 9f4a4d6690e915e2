import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from lecturekit.views.chain import chain_scene
from lecturekit.views.graph import graph_scene, shares_scene


def last_number(text):
    return float(text.split()[-1].rstrip(".").replace("−", "-"))


def test_the_measured_slopes_multiply_to_the_gradient():
    rng = np.random.default_rng(0)
    for y in [0, 1] * 10:
        w0, w1, x = rng.uniform(-1.5, 1.5, 3)
        measured, formula = chain_scene([w0, w1], x, y).captions[-1].split("\n")
        expected = pytest.approx((expit(w0 + w1 * x) - y) * x, abs=1e-3)
        assert last_number(measured) == expected
        assert last_number(formula) == expected


def test_a_large_nudge_gives_the_change_in_the_loss_and_not_the_gradient():
    rise = np.log(2) - np.log(1 + np.e)
    assert last_number(chain_scene([-1, 0], 2, 1).captions[5]) == round(rise / 0.5, 3)


def test_a_feature_of_zero_passes_nothing_on():
    assert chain_scene([-1, 0], 0, 1).captions[-1].endswith("it is 0.")


def test_a_graph_reads_off_each_input():
    captions = graph_scene(np.square, [-2, 0.5], "a", "b").captions
    assert captions == ["a = −2 gives b = 4.", "a = 0.5 gives b = 0.25."]


def test_shares_of_zero_and_one_count_but_have_no_logit():
    scene = shares_scene([0, np.log(3)], pd.Series([0, 0.5, 1], index=[-1, 0, 2]))
    assert scene.captions[0].endswith("is 0.25.")
    assert scene.panels[1].marks[1].xy.tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: chain_scene([0, 1], 1, -1), "0 or 1"),
        (lambda: chain_scene([0, 1], 170, 1), "within ±8"),
        (lambda: graph_scene(abs, [1], "a", "b"), "two inputs"),
        (lambda: shares_scene([0, 1], pd.Series([20, 80])), "between 0 and 1"),
    ],
)
def test_bad_input_names_the_remedy(draw, words):
    with pytest.raises(ValueError, match=words):
        draw()
