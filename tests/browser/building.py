"""The site and the decks of the whole course. They share the record of each lesson's one run."""

import shutil
from functools import cache

import pytest

from lecturekit.course.command import main

# xdist joins a test's groups into one name, which is then the same for both files.
ON_ONE_WORKER = [pytest.mark.xdist_group(name) for name in ("test_decks", "test_site")]


@cache
def _built(command, temporary):
    folder = temporary / f"whole-{command}"
    assert main([command, str(folder / "first"), "--quick"]) == 0
    return shutil.move(folder / "first", folder / "under any prefix")


def built_site(tmp_path_factory):
    return _built("site", tmp_path_factory.getbasetemp())


def built_decks(tmp_path_factory):
    return _built("slides", tmp_path_factory.getbasetemp())
