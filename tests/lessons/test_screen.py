"""The numbers on the screen, as each lesson opens. `drive` checks them at every other setting."""

import numpy as np
import pandas as pd
import pytest

from lecturekit import PointSet, explore
from lecturekit.scene import Axis, Panel, Points, Scene, Text
from tests.lessons.arithmetic import calculations
from tests.lessons.driving import drive
from tests.lessons.running import LESSONS, is_project, run_lesson
from tests.lessons.screen import assert_arithmetic_holds, tables_of, texts_of
from tests.selection import number_of

NUMBERS = [number_of(path.stem) for path in LESSONS if not is_project(path)]
WITH_ARITHMETIC = [
    "00",
    "01",
    "02",
    "03",
    "04b",
    "05",
    "06",
    "08",
    "09",
    "10",
    "10b",
    "12",
    "13",
    "14",
    "15",
    "16",
    "17",
    "20",
    "22",
    "24",
]
UNIT = Axis(0, 1)


def on_run_of(number):
    return pytest.param(number, marks=pytest.mark.drives(number))


def table_of(number, cell, column, frame=0, label=None):
    """Return the first table of a lesson's player that has this column."""
    tables = tables_of(run_lesson(number).players[cell]._drawing, frame)
    return next(
        pd.DataFrame(own) for name, own in tables if column in own and label in (None, name)
    )


@pytest.mark.parametrize("number", [on_run_of(number) for number in NUMBERS])
def test_every_player_has_a_table_and_the_arithmetic_is_found(number):
    players = run_lesson(number).players
    for cell, player in players.items():
        assert tables_of(player._drawing, len(player.scene) - 1), cell
    found = sum(assert_arithmetic_holds(texts_of(player.scene)) for player in players.values())
    assert found or number not in WITH_ARITHMETIC


@pytest.mark.drives("00")
def test_small_products_and_their_logs_are_listed_and_the_zero_line_is_not():
    player = run_lesson("00").players["logs"]
    p = player.controls["p"].value
    (_, bars), (_, dots) = tables_of(player._drawing, 5)
    assert bars["product"] == pytest.approx([p**k for k in range(1, 7)], rel=1e-12)
    assert dots["log x"] == pytest.approx(np.log(dots["x"]), rel=1e-12)


@pytest.mark.drives("01")
def test_the_reviews_are_tallied_at_whole_counts():
    tables = dict(tables_of(run_lesson("01").players["reviews"]._drawing, -1))
    piles = pd.concat(pd.DataFrame(tables[name]) for name in ["negative", "positive"])
    assert (piles == piles.abs().round()).all(axis=None)
    caption = run_lesson("01").players["reviews"].scene.captions[-1]
    assert f"of {piles['texts'].sum():,} right" in caption


@pytest.mark.drives("02")
def test_the_weights_are_the_models_and_not_the_scaled_arrows():
    player = run_lesson("02").players["xor"]
    assert "times their true length" in player.scene.note
    w = table_of("02", "xor", "w₀", frame=-1).iloc[0].to_numpy()
    wrong = (w[0] + player.data.X @ w[1:] > 0) != (player.data.codes == 1)
    assert table_of("02", "xor", "ringed point", -1, "mistake").iloc[:, 0].tolist() == [
        *np.flatnonzero(wrong)
    ]


@pytest.mark.drives("04b")
def test_the_body_weights_are_those_of_the_data_and_not_the_ends_of_the_line():
    player = run_lesson("04b").players["field"]
    tables = [own for _, own in tables_of(player._drawing, -1) if "weight (kg)" in own]
    listed = np.concatenate([own["weight (kg)"] for own in tables])
    assert sorted(listed) == sorted(player.data.X[:, 1])


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("0.000553 · (−1808.042) ≈ −1.", "0.001 · (−1808.042) ≈ −0.999."),
        ("w = (1, 2) − 0.1 · (3, −4) = (0.7, 2.4).", "w = (1, 2) − 0.1 · (3, −4) = (0.7, 2.41)."),
        ("z = (1, 2) · (3, 4) = 11, so", "z = (1, 2) · (3, 4) = 11.01, so"),
        ("Recall 1,000 / 3,000 = 0.333.", "Recall 1,000 / 3,000 = 0.334."),
        ("P = 1/2 · 2/3 = 2/6", "P = 1/2 · 2/3 = 3/6"),
        ("2 · log 0.5 = 2 · (−0.693) = −1.39", "2 · log 0.6 = 2 · (−0.693) = −1.39"),
        ("√(3² + (−4)²) = 5", "√(3² + (−4.1)²) = 5"),
        ("σ(0.405) = 0.600", "σ(0.41) = 0.600"),
        ("2e−08 × 3 = 6e−08", "2e−08 × 3 = 7e−08"),
        ("moves by 1, which is 2 times the 0.5", "moves by 1, which is 2 times the 0.6"),
    ],
)
def test_the_reader_tells_true_arithmetic_from_false(true, false):
    assert calculations(true) and all(one.holds for one in calculations(true))
    assert not all(one.holds for one in calculations(false))


def scene_of(*marks, caption="A caption.", **options):
    return Scene([Panel(UNIT, UNIT, list(marks), **options)], [caption])


def sum_of(k):
    return f"{k} + 1 = {min(k + 1, 9)}"


def jittered(data):
    return scene_of(Points(data.X, numbers={"point": range(len(data)), "x₁": data.X[:, 0] + 0.18}))


@pytest.mark.parametrize(
    ("view", "controls", "words"),
    [
        (lambda k: scene_of(caption=sum_of(k)), {"k": (0, 9)}, "k=9.* gives 10"),
        (lambda k: scene_of(Text((0, 0), sum_of(k))), {"k": (0, 9)}, "k=9.* gives 10"),
        (lambda k: scene_of(probe=lambda *_: sum_of(k)), {"k": (0, 9)}, "k=9.* gives 10"),
        (jittered, {"data": PointSet([[0, 1], [1, 0]], [0, 1])}, "x₁"),
        (lambda: scene_of(Points((0, 0), numbers={"count": -0.18})), {}, "count"),
        (
            lambda: scene_of(Points((0, 0), numbers={"w₀": 1, "w₁": 2}), caption="w = (1, 3)."),
            {},
            "beside",
        ),
        (
            lambda text: scene_of(Text((0, 0), text[:60], numbers=True)),
            {"text": "good"},
            "cut or ignored",
        ),
    ],
)
def test_driving_finds_what_is_false(view, controls, words):
    with pytest.raises(AssertionError, match=words):
        drive(explore(view, **controls))
