import numpy as np
import pytest

from lecturekit.models import LinearRegression
from tests.lessons.running import run_lesson


def test_a_far_point_drags_the_line_and_not_the_sigmoid():
    lesson = run_lesson("04")
    line = LinearRegression().fit(lesson.names["toy"].X, lesson.names["toy"].y)
    assert (0.5 - line.intercept_) / line.coef_[0] == pytest.approx(5)
    assert lesson.players["far"].scene.captions[-1].endswith("6.08, and the sigmoid at 5.00.")


def test_the_target_by_hand_needs_a_middling_steepness():
    by_hand = run_lesson("04").names["by_hand"]

    def best(steepness):
        captions = (by_hand((x, 0), steepness).captions[0] for x in np.arange(160, 170, 0.5))
        return min(float(caption.split()[-1].rstrip(".")) for caption in captions)

    assert best(0) == 0.693
    assert best(0.34) < 0.3 < min(best(0.1), best(1))


def test_the_numbers_in_the_text():
    printed = run_lesson("04").printed
    assert "[0.127 0.693 2.127]" in printed["source"]
    assert printed["sklearn"].splitlines()[:5] == [
        *["bias -41.244, weight 0.24755 per cm"] * 2,
        "accuracy 0.83 from height (cm)",
        "accuracy 0.61 from weight (kg)",
        "accuracy 0.83 from height (cm) and weight (kg)",
    ]
