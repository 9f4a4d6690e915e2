"""What lesson 05 says."""

import re

import pytest

from lecturekit.exercises import descent as exercises
from lecturekit.models.logistic import cross_entropy
from tests.lessons.running import run_lesson, scene_with

LOWEST = 0.277


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("05")


def losses(caption):
    return [float(value) for value in re.findall(r"Loss ([\d.]+)\.", caption)]


def test_the_gradient_on_paper(lesson):
    assert "gradient [ 0.   -0.25]  new loss 0.642" in lesson.printed["source-gradient"]


def test_a_nudge_shows_the_slope():
    assert cross_entropy([0, 0.01], 1).round(3).tolist() == [0.693, 0.688]


def test_stochastic_is_nearly_down_before_batch_moves(lesson):
    captions = lesson.players["race"].scene.captions
    assert captions[19].startswith("95 examples seen")
    batch, mini, stochastic = losses(captions[19])
    assert batch == losses(captions[0])[0] > mini > stochastic
    assert stochastic < LOWEST + 0.02
    assert "batch · Update 1:" in captions[20] and "stochastic · Update 100," in captions[20]


@pytest.mark.parametrize(("size", "twin"), [(100, 0), (1, 2)])
def test_mini_batch_has_the_others_as_special_cases(lesson, size, twin):
    for caption in scene_with(lesson.players["race"], batch_size=size).captions:
        assert losses(caption)[1] == losses(caption)[twin]


def test_a_large_rate_helps_batch_and_hurts_stochastic(lesson):
    small, large = losses(lesson.players["rates"].scene.captions[-1])
    assert small < LOWEST + 0.01 < large
    small, large = losses(scene_with(lesson.players["rates"], solver="batch").captions[-1])
    assert large < small
    names = lesson.names
    wild = names["race_scene"]({"30": names["model"]("batch", eta=30)}, names["data"])
    assert losses(wild.captions[1]) > losses(wild.captions[0])


def test_the_raw_run_stalls_and_the_scaled_one_ignores_the_unit(lesson):
    player = lesson.players["scale"]
    raw, scaled = losses(player.scene.captions[-1])
    assert raw > 0.55 and scaled == pytest.approx(LOWEST, abs=0.002)
    assert losses(scene_with(player, epochs=500).captions[-1])[0] > 0.45
    assert losses(scene_with(player, unit="centimeters").captions[-1])[1] == scaled


def test_newton_ends_lowest_and_does_not_stall_in_the_ravine(lesson):
    for eta in [0.5, 2]:
        *others, newton = losses(scene_with(lesson.players["newton"], eta=eta).captions[-1])
        assert newton == LOWEST < min(others)
    names = lesson.names
    meters = names["PointSet"](names["height"] / 100, names["y"])
    run = names["race_scene"]({"N": names["model"]("newton", init=[-5, 0], max_iter=60)}, meters)
    assert len(run) < 15 and "Converged" in run.captions[-1]


def test_the_solvers_agree(lesson):
    assert lesson.printed["sklearn"].count("w = (1.141, 3.827)") == 4


def test_the_comparison_names_the_rows_of_each_batch():
    captions = exercises.train.check(exercises.train._solution).player.scene.captions
    rows = [re.search(r"on (rows? .*?), w", caption)[1] for caption in captions[1:5]]
    assert rows == ["rows 0, 1 and 2", "rows 3, 4 and 5", "row 6", "rows 0, 1 and 2"]
