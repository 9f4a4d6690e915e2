"""The axes' round numbers, against matplotlib's."""

import subprocess
import sys
from itertools import combinations

import numpy as np
from matplotlib.ticker import MaxNLocator

from lecturekit.scene import Axis
from lecturekit.scene.axes import _ticks


def test_ticks_are_those_of_matplotlib():
    rng = np.random.default_rng(0)
    ends = [-100, -3, -1, -0.5, -0.05, 0, 0.1, 0.2, 0.3, 0.6, 0.7, 1, 1.05, 2, 7, 10, 150, 1e4]
    ranges = list(combinations(ends, 2))
    for size in 10 ** rng.uniform(-8, 9, 300):
        low = size * rng.normal() * rng.choice([1, 1000])
        ranges.append((low, low + size))
    for low, high in ranges:
        for most in range(2, 14):
            theirs = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
            expected = _ticks(Axis(low, high, ticks=theirs), most).values()
            assert list(_ticks(Axis(low, high), most).values()) == list(expected), (low, high, most)


def test_the_player_is_imported_without_matplotlib():
    code = "import sys, lecturekit.player; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
