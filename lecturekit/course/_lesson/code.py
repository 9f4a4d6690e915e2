"""A notebook's code as top-level statements, each of which knows where its names come from."""

import ast
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from symtable import SymbolTable, symtable

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._material import CourseError

_MAKERS = {"exercise", "loop_exercise", "task", "Exercise", "Task"}


@dataclass(eq=False)
class Statement:
    """An import is one statement for each name. `needs` has the source of each name it reads."""

    cell: Cell
    node: ast.stmt
    text: str
    needs: dict[str, "Statement"] = field(default_factory=dict)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    def full_name(self, expression: ast.expr) -> str:
        """Return "numpy.exp" for `np.exp`, or "" if the expression does not start at an import."""
        root, *rest = ast.unparse(expression).split(".")
        match self.needs[root].node if root in self.needs else None:
            case ast.ImportFrom(str(module), [alias]):
                return ".".join([module, root if alias.name == "*" else alias.name, *rest])
            case ast.Import([alias]):
                return ".".join([alias.name if alias.asname else root, *rest])
        return ""

    def changes(self, name: str) -> bool:
        """Tell whether this alters a named object, as `x[0] = 1` and `x.append(1)` do."""
        for node in ast.walk(self.node):
            match node:
                case (
                    ast.Subscript(ast.Name(root), _, ast.Store())
                    | ast.Attribute(ast.Name(root), _, ast.Store())
                    | ast.Expr(ast.Call(ast.Attribute(ast.Name(root))))
                ) if root == name:
                    return True
        return False

    @property
    def makes_exercise(self) -> bool:
        named = (n for n in ast.walk(self.node) if isinstance(n, ast.Name | ast.Attribute))
        return any(_is_maker(self.full_name(node)) for node in named)


def statements_of(cells: Sequence[Cell]) -> list[Statement]:
    found = [statement for cell in cells if cell.is_code for statement in _statements_in(cell)]
    tables = [_names_in(statement) for statement in found]
    # A function may use a name that is only defined below it.
    sources: dict[str, Statement] = {}
    for statement, table in zip(found, tables):
        for name in _bound(table):
            sources.setdefault(name, statement)
    for statement, table in zip(found, tables):
        for name in sorted(_read_by(statement, table)):
            if name in sources and sources[name] is not statement:
                statement.needs[name] = sources[name]
        is_star = statement.text == "from lecturekit.exercises import *"
        sources |= dict.fromkeys(_MAKERS if is_star else _bound(table), statement)
    return found


def needed_by(statements: Iterable[Statement]) -> set[Statement]:
    """Return these statements, and all that their names come from."""
    found: set[Statement] = set()
    waiting = list(statements)
    while waiting:
        statement = waiting.pop()
        found.add(statement)
        waiting += set(statement.needs.values()) - found
    return found


def modules_of(tree: ast.AST, folder: Path) -> set[Path]:
    """Return the Python files in a folder that some code imports, however deeply."""
    found: set[Path] = set()
    waiting = [tree]
    while waiting:
        for name in {name.partition(".")[0] for name in _imported(waiting.pop())}:
            new = {*folder.glob(f"{name}.py"), *(folder / name).glob("**/*.py")} - found
            found |= new
            waiting += map(parsed, new)
    return found


def files_named_in(tree: ast.AST, folder: Path) -> set[Path]:
    """Return the files in or below a folder whose paths some code spells out."""
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    paths = (folder / text for text in texts if isinstance(text, str) and ".." not in text)
    return {path for path in paths if path.is_relative_to(folder) and os.path.isfile(path)}


def holds_exercises(module: Path) -> bool:
    """Tell whether a module imports a way to make an exercise."""
    tree = parsed(module)
    names = list(_imported(tree))
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    by_attribute = _MAKERS & attributes and any(name.startswith("lecturekit") for name in names)
    return bool(by_attribute) or "lecturekit.exercises.*" in names or any(map(_is_maker, names))


def exercises_in(module: Path) -> list[str]:
    """Return the names of the functions that a module turns into exercises."""
    node = {"cell_type": "code", "source": ast.unparse(parsed(module))}
    makers = (s.node for s in statements_of([Cell(node, 1, module.name)]) if s.makes_exercise)
    return [maker.name for maker in makers if isinstance(maker, ast.FunctionDef)]


def parsed(module: Path) -> ast.Module:
    try:
        return ast.parse(module.read_bytes())
    except SyntaxError as error:
        raise CourseError(
            f"Line {error.lineno} of {module} is not valid Python. Mend it."
        ) from None


def _is_maker(name: str) -> bool:
    return name.startswith("lecturekit.exercises.") and name.rpartition(".")[2] in _MAKERS


def _statements_in(cell: Cell) -> Iterator[Statement]:
    code = _as_python(cell.source)
    try:
        symtable(code, "cell", "exec")
    except SyntaxError as error:
        if re.search(r"\.check\(|^@", code, re.M):  # It may hold a solution.
            raise CourseError(f"The code in {cell} is not valid: {error.msg}. Mend it.") from None
        return  # A lesson may show an error on purpose, or another language.
    for node in ast.parse(code).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy(node)
                single.names = [alias]
                yield Statement(cell, single, ast.unparse(single))
        elif decorators := getattr(node, "decorator_list", None):
            lines = code.split("\n")[decorators[0].lineno - 1 : node.end_lineno]
            yield Statement(cell, node, "\n".join(lines))
        else:
            yield Statement(cell, node, ast.get_source_segment(code, node) or "")


def _as_python(source: str) -> str:
    """Return a cell's code with IPython's own syntax, such as `%time`, written as Python."""
    code = re.sub(r"\A\s*%%.*", "", source)
    try:
        ast.parse(code)
    except SyntaxError:  # Few cells need IPython, which is slow to load and to run.
        from IPython.core.inputtransformer2 import TransformerManager

        return TransformerManager().transform_cell(code)
    return code


class _AsGenerators(ast.NodeTransformer):
    """Rewrites each comprehension as a generator, which reads the same names."""

    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        match node:
            case ast.ListComp(element, loops) | ast.SetComp(element, loops):
                return ast.GeneratorExp(element, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value], ast.Load()), loops)
        return node


def _names_in(statement: Statement) -> SymbolTable:
    # From Python 3.12, a comprehension's variables are listed with those of the code around it,
    # though that code cannot see them. A generator's are kept apart in every version.
    tree = _AsGenerators().visit(ast.parse(statement.text))
    return symtable(ast.unparse(tree), "cell", "exec")


def _read_by(statement: Statement, table: SymbolTable) -> set[str]:
    if isinstance(statement.node, ast.AugAssign):
        return _read(table) | _bound(table)
    if isinstance(statement.node, ast.For):
        return _read(table) - _set_before_use(statement.node)
    if statement.text.startswith("get_ipython().run_line_magic("):  # as in `%time f(3)`
        return set(re.findall(r"\w+", statement.text))
    return _read(table)


def _set_before_use(loop: ast.For) -> set[str]:
    """Return the names that a loop gives their values itself, and so needs from no other code."""

    def names(node: ast.AST, use: type) -> set[str]:
        return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}

    read = names(loop.iter, ast.Load)
    own = names(loop.target, ast.Store) - read
    for statement in loop.body:
        read |= names(statement, ast.Load)
        if isinstance(statement, ast.Assign):
            own |= names(statement, ast.Store) - read
    return own


def _bound(table: SymbolTable) -> set[str]:
    return {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}


def _read(table: SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(_read, table.get_children()))


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
