"""The site and the decks of the whole course, from one run of each lesson."""

import shutil
from copy import deepcopy
from unittest import mock

import pytest

from lecturekit.course import _running, _site, _slides
from lecturekit.course._slides.stops import stops_code
from lecturekit.course.command import main

# xdist joins a test's groups into one name, which is then the same for both files.
ON_ONE_WORKER = [pytest.mark.xdist_group(name) for name in ("test_decks", "test_site")]
_runs, _sites = {}, []


def _run_for_both(lesson, afterward):
    _running.run(lesson, lambda cell: f"{afterward(cell)}\n{stops_code(cell)}")
    _runs[lesson.path] = deepcopy(lesson.cells)


def _replay(lesson, *_):
    for cell, done in zip(lesson.cells, _runs[lesson.path]):
        cell.node, cell.extra_outputs = done.node, done.extra_outputs


def _built(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp(command)
    assert main([command, str(folder / "first"), "--quick"]) == 0
    return shutil.move(folder / "first", folder / "under any prefix")


def built_site(tmp_path_factory):
    if not _sites:
        with mock.patch.object(_site, "run", _run_for_both):
            _sites.append(_built("site", tmp_path_factory))
    return _sites[0]


def built_decks(tmp_path_factory):
    site = built_site(tmp_path_factory)
    with mock.patch.object(_slides, "run", _replay):
        decks = _built("slides", tmp_path_factory)
    shutil.copytree(site / "settings", decks / "settings")
    return decks
