import re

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
