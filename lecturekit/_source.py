"""Show a function's real source in a notebook."""

import ast
import inspect
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.display import Markdown


def source_of(function: Callable[..., Any]) -> str:
    """Return the text of a function or class, without its decorators."""
    text = textwrap.dedent(inspect.getsource(function))
    first_line = ast.parse(text).body[0].lineno
    return "\n".join(text.splitlines()[first_line - 1 :])


def show_source(*functions: Callable[..., Any]) -> "Markdown":
    """Return the source of some functions or classes, below the imports that it needs to run."""
    parts = [_imports(functions), *map(source_of, functions)]
    return highlighted("\n\n\n".join(filter(None, parts)))


def highlighted(code: str) -> "Markdown":
    from IPython.display import Markdown  # An exercise reads sources without IPython too.

    return Markdown(f"````python\n{code}\n````")


def _imports(functions: tuple[Callable[..., Any], ...]) -> str:
    """Return the lines that import what the functions use, other than each other."""
    known = {function.__name__ for function in functions}
    modules = []
    members = defaultdict(list)
    for function in functions:
        home = sys.modules.get(function.__module__)
        if home is None or home.__name__ == "__main__":  # A notebook's own names are at hand.
            continue
        origins = dict(_origins(home))
        for name in sorted((_free_names(function) & vars(home).keys()) - known):
            known.add(name)
            value = vars(home)[name]
            if inspect.ismodule(value) and name not in origins:
                alias = f" as {name}" if name != value.__name__ else ""
                modules.append(f"import {value.__name__}{alias}")
            else:
                module, member = origins.get(name, (home.__name__, name))
                members[module].append(member)
    ours_last = sorted(members, key=lambda module: (module.startswith("lecturekit"), module))
    return "\n".join([*modules, *(f"from {m} import {', '.join(members[m])}" for m in ours_last)])


def _free_names(function: Callable[..., Any]) -> set[str]:
    """Return the names that a function reads but does not set."""
    nodes = list(ast.walk(ast.parse(source_of(function))))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - own


def _origins(module: ModuleType) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield each name that a module takes from a public one, with that module and its wording."""
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.ImportFrom) and not node.level and "._" not in str(node.module):
            for alias in node.names:
                yield alias.asname or alias.name, (str(node.module), ast.unparse(alias))
