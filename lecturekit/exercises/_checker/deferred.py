"""Name a function of the course without importing it yet."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


def deferred(path: str) -> Callable[..., Any]:
    """Return a function that is imported when first called: the models take seconds to load."""
    return lambda *arguments, **named: resolve_name(path)(*arguments, **named)
