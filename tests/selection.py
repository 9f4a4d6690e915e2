"""A pytest plugin: which tests `--quick` leaves out, and which must run together."""

import re

import pytest


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="leave out whatever runs a whole lesson, or needs a kernel, a server or a browser",
    )


def number_of(name):
    """Return "04b" for 04b_odds or test_04b, and "project_1" for project_1_naive_bayes."""
    found = re.match(r"(?:test_)?((?:project_)?\d+[a-z]?)(?:_|$)", name)
    return found and found[1]


def _lesson_run_by(item):
    """Return the number of the lesson whose run in this process a test reads, if any."""
    if mark := item.get_closest_marker("drives"):
        return mark.args[0]
    return number_of(item.path.stem) if item.path.match("lessons/test_*.py") else None


def _is_quick(item):
    return not (
        _lesson_run_by(item)
        or item.path.suffix == ".ipynb"
        or item.path.parent.name == "browser"
        or item.get_closest_marker("subprocess")
    )


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(config, items):
    """Put each lesson's tests in a row on one worker, since only the latest run is kept.

    The test that moves every control comes last, so the others find the lesson as it opens.
    Any other file stays on one worker too: a notebook's cells share a kernel.
    """
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not _is_quick(item)])
        items[:] = filter(_is_quick, items)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_lesson_run_by(item) or item.path.stem))
    items.sort(key=lambda i: (_lesson_run_by(i) or "", bool(i.get_closest_marker("drives"))))
