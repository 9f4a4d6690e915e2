import atexit
import gc
import os
import shutil
import tempfile
from importlib.util import find_spec

# Small matrices gain nothing from threads, and tests already run side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# The tests' builds share their records with each other, and never with the user's.
if "PYTEST_XDIST_WORKER" not in os.environ:
    os.environ["LECTUREKIT_RECORDS"] = tempfile.mkdtemp(prefix="lecturekit-records-")
    atexit.register(shutil.rmtree, os.environ["LECTUREKIT_RECORDS"], ignore_errors=True)

# Imports and collection make many objects that all stay, and each full sweep visits them.
gc.set_threshold(50_000)

import matplotlib  # noqa: E402
import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

matplotlib.use("agg")  # On a desktop, a lesson's plots would otherwise open windows.

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    """Skip a test whose optional library is missing, unless `-m extra` asked for just those."""
    mark = item.get_closest_marker("extra")
    if mark and item.config.getoption("markexpr") != "extra" and not find_spec(mark.args[0]):
        pytest.skip(f"needs {mark.args[0]}")
