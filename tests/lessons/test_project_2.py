import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from tests.lessons import projects
from tests.lessons.driving import drive

NUMBER = "project_2"


@pytest.fixture(scope="module")
def solved():
    yield projects.run_project(NUMBER)
    plt.close("all")


def test_untouched_it_waits(lesson):
    projects.assert_all_waiting(lesson, NUMBER)
    assert "Swedish" in lesson.players["goal"].scene.captions[-1]


def test_what_the_prose_notices(solved):
    n, printed = solved.names, solved.printed
    right, buggy = map(float, re.findall(r"difference (\S+)", printed["numeric"]))
    assert right < 1e-9 and 1e-3 <= buggy <= 1e-2
    for cell in ["penalty-check", "identifier"]:
        assert float(re.search(r"difference (\S+)", printed[cell])[1]) < 1e-9
    assert n["seen"][5]["easy"] > 3 * abs(n["seen"][5]["flimsy"])
    training, validation = (line.get_ydata() for line in n["curves"].lines)
    assert 70 < validation.argmin() < 90 and validation[-1] > validation.min() + 0.03
    assert training.argmin() == 400
    for words in ["batteries", "features", "Not bad", "uses a lot of ink", "little more memory"]:
        assert words in printed["strongest"]
    assert "137 of 147" in printed["identifier"]
    nordic = "(?:Danish|Norwegian|Swedish)"
    assert len(re.findall(f"{nordic}, called {nordic}", printed["identifier"])) == 9
    assert "Dutch" in solved.players["identifier"].scene.captions[-1]


def test_the_weights_are_scikit_learns(solved):
    n = solved.names
    assert n["best"] == 0.3 and len(n["mine"]) == 1657
    assert np.abs(n["mine"] - n["theirs"]).max() < 0.01 < 3 < np.abs(n["mine"]).max()
    assert solved.printed["agree"].count("test accuracy 0.932") == 2


def test_the_examples_on_paper(solved):
    n, X, y, w = solved.names, np.array([[1, 1, 0], [1, 0, 1]]), np.array([1, 0]), np.r_[0, 2, 1.0]
    W, classes = np.array([[0, 1, 0], [0, 0, 1], [0, 0, 0]]), np.array([0, 2])
    twice = {"eta": 1, "size": 2, "epochs": 2}
    for got, stated in [
        (n["mean_loss"](w, X, y), 0.720),
        (n["gradient"](w, X, y), [0.306, -0.060, 0.366]),
        (n["descend"](n["gradient"], 0 * w, X, y, twice)[1], [0, 0.25, -0.25]),
        (np.hstack(n["penalty"](np.r_[5, 2, -1.0], 3, 10)), [1.5, 0, 1.2, -0.6]),
        (n["fit"](n["gradient"], 0 * w, X, y, 1, twice), [0, 0.219, -0.219]),
        (np.hstack(n["choose_lambda"]([0, 1], (X, y), (X, 1 - y), twice)), [1, 0.955, 0.809]),
        (n["softmax_loss"](W, X, classes), 1.051),
        (n["softmax_gradient"](W, X, classes)[0], [-0.106, -0.212, 0.106]),
    ]:
        np.testing.assert_allclose(got, stated, atol=5e-4)


def test_borrowed_it_reaches_the_same_end(solved):
    borrowed = projects.run_project(NUMBER, borrow=True)
    projects.assert_borrowing_gives_the_same(borrowed, solved, NUMBER)


def test_solved_every_step_is_own_and_every_player_works(solved):
    projects.assert_all_own(solved, NUMBER)
    assert list(solved.players) == ["goal", "plane", "words", "strongest", "identifier"]
    for player in solved.players.values():
        drive(player)
