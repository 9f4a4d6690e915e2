"""Show a function's real source in a notebook."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from IPython.display import Markdown


def source_of(function: Callable[..., Any]) -> str:
    """Return the text of a function or class, without its decorators."""
    text = textwrap.dedent(inspect.getsource(function))
    first_line = ast.parse(text).body[0].lineno
    return "\n".join(text.splitlines()[first_line - 1 :])


def show_source(*functions: Callable[..., Any]) -> Markdown:
    """Return the source of some functions or classes, highlighted for a notebook."""
    return highlighted("\n\n\n".join(map(source_of, functions)))


def highlighted(code: str) -> Markdown:
    return Markdown(f"````python\n{code}\n````")
