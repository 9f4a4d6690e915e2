import pytest

from tests.lessons.running import run_lesson
from tests.selection import number_of

_PASSED = pytest.StashKey[bool]()


@pytest.fixture(scope="module")
def lesson(request):
    """The run of the lesson that the file is named after: test_04b.py, test_project_1.py."""
    return run_lesson(number_of(request.path.stem))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.when == "call":
        item.stash[_PASSED] = report.passed
    return report


@pytest.fixture
def passed_tests(request):
    """A function from a lesson's test file to those of its tests that have passed in this run.

    A test that needs an extra library counts too, since it has a run of its own.
    """

    def passed_in(module):
        passed = []
        for name, test in vars(module).items():
            if not name.startswith("test_"):
                continue
            runs = [item for item in request.session.items if getattr(item, "obj", None) is test]
            if any(mark.name == "extra" for mark in getattr(test, "pytestmark", [])):
                passed.append(test)
            elif not runs:
                pytest.skip(f"runs only together with all of {module.__name__}")
            elif all(run.stash.get(_PASSED, False) for run in runs):
                passed.append(test)
        return passed

    return passed_in
