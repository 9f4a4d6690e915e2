"""The site and the decks of the whole course, from one run of each lesson."""

import shutil
from copy import deepcopy
from unittest import mock

import pytest

from lecturekit.course import _running, _site, _slides
from lecturekit.course._command import main
from lecturekit.course._slides._key_frames import STOPS

# xdist joins a test's groups into one name, which is then the same for both files.
ON_ONE_WORKER = [pytest.mark.xdist_group(name) for name in ("test_decks", "test_site")]
_runs, _sites = {}, []


def _run_for_both(notebook, path, afterward):
    def both(cell):
        return f"{afterward(cell)}\n{_slides.stops_code(cell, notebook.cells, stills=False)}"

    _running.execute(notebook, path, both)
    _runs[path] = deepcopy(notebook.cells)
    for cell in (cell for cell in notebook.cells if "extra_outputs" in cell):
        cell.extra_outputs = [o for o in cell.extra_outputs if STOPS not in o.get("data", ())]


def _replay(notebook, path, _afterward):
    for cell, done in zip(notebook.cells, _runs[path]):
        cell.update(done)


def _built(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp(command)
    assert main([command, str(folder / "first"), "--quick"]) == 0
    return shutil.move(folder / "first", folder / "under any prefix")


def built_site(tmp_path_factory):
    if not _sites:
        with mock.patch.object(_site, "execute", _run_for_both):
            _sites.append(_built("site", tmp_path_factory))
    return _sites[0]


def built_decks(tmp_path_factory):
    site = built_site(tmp_path_factory)
    with mock.patch.object(_slides, "execute", _replay):
        decks = _built("slides", tmp_path_factory)
    shutil.copytree(site / "settings", decks / "settings")
    return decks
