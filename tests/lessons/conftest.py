import pytest

from tests.lessons.running import run_lesson
from tests.selection import number_of


@pytest.fixture(scope="module")
def lesson(request):
    """The run of the lesson that the file is named after: test_04b.py, test_project_1.py."""
    return run_lesson(number_of(request.path.stem))
