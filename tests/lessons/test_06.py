import re

import numpy as np

from tests.lessons.running import run_lesson, scene_with


def test_the_softmax_on_paper_ignores_a_shift():
    player = run_lesson("06").players["bars"]
    assert player.scene.captions == ["(7.39, 2.72, 0.37) / 10.48 = (0.71, 0.26, 0.04)."]
    shifted = scene_with(player, Adelie=3, Chinstrap=2, Gentoo=0)
    assert shifted.captions[0].endswith("= (0.71, 0.26, 0.04).")


def test_the_equivalent_forms_print_the_same_numbers():
    printed = run_lesson("06").printed
    for cell in ("two", "long-vector"):
        first, second = (line.split(":")[1].strip() for line in printed[cell].splitlines())
        assert first == second
    rows = re.findall(r"ours (\[.*\])  scikit-learn (\[.*\])", printed["sklearn"])
    assert [ours == theirs for ours, theirs in rows] == [True] * 3


def test_inner_classes_get_hills_and_each_wins_somewhere():
    marks = run_lesson("06").players["curves"].scene.panels[0].marks
    curves = np.array([mark.paths[-1][:, 1] for mark in marks[:4]])
    np.testing.assert_allclose(curves.sum(axis=0), 1)
    winners = curves.argmax(axis=0)
    assert set(winners) == {0, 1, 2, 3}
    assert (np.diff(winners) >= 0).all()
