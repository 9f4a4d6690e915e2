"""The time to write an exam in many variants: python -m benchmarks.exam."""

import tempfile
import time

from benchmarks.table import print_table
from lecturekit.course.command import main


def _seconds(variants: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        if main(["exam", folder, "--only", "02", "09", "--variants", str(variants)]):
            raise SystemExit(1)
        return time.monotonic() - start


if __name__ == "__main__":
    rows = [(str(variants), f"{_seconds(variants):.1f}") for variants in (4, 100)]
    print_table("An exam on lessons 02 and 09", ["Variants", "Seconds"], rows)
