import subprocess
import sys

import numpy as np
import pytest

from lecturekit import datasets

SIZES = {
    "authors": 1600,
    "film_reviews": 10662,
    "height_weight": 5175,
    "languages": 597,
    "opinion_lexicon": 6789,
    "penguins": 344,
    "product_reviews": 5000,
    "spam_subjects": 4162,
}


@pytest.mark.parametrize(("name", "rows"), SIZES.items())
def test_bundled_tables_are_whole(name, rows):
    table = datasets.load(name)
    assert len(table) == rows
    assert table.isna().sum().sum() == (2 * 4 + 11 if name == "penguins" else 0)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="Choose from: authors, film_reviews"):
        datasets.load("../penguins")


@pytest.mark.parametrize("make", [datasets.blobs, datasets.circles, datasets.moons, datasets.xor])
def test_toy_sets_follow_their_seed(make):
    first, again, other = (make(20, noise=0.1, seed=seed)[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_data_sets_import_their_libraries_on_use():
    code = """
import sys
from lecturekit import datasets
heavy = {"sklearn", "scipy", "openpyxl", "chardet", "IPython", "matplotlib", "ipywidgets"}
datasets.load("penguins"), datasets.blobs()
assert not heavy & set(sys.modules), heavy & set(sys.modules)
datasets.read_table(b"a,b\\n1,2")
assert heavy & set(sys.modules) == {"chardet"}
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, lecturekit; assert not {'numpy', 'ipywidgets'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
