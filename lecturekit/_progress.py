"""A progress bar that shows only once a run has proved to be long."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 3.0


def progress(
    jobs: Iterable[Any] | None, description: str, unit: str = "fit", total: int | None = None
) -> Any:
    """Return a tqdm bar over the jobs. With a `total` in their place, call its `update`."""
    # A notebook paints stderr red, like a warning.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(jobs, description, total, leave=False, file=stream, unit=unit, delay=QUIET_SECONDS)
