"""A notebook's code as a list of statements, and which of them need which."""

import ast
import re
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from symtable import SymbolTable, symtable

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from lecturekit.course._material import CourseError


@dataclass(eq=False)
class Statement:
    """One top-level statement, and the number of its cell."""

    cell: int
    node: ast.stmt
    text: str

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def defines(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @cached_property
    def binds(self) -> set[str]:
        symbols = symtable(self.text, "cell", "exec").get_symbols()
        return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}

    @cached_property
    def reads(self) -> set[str]:
        updated = self.binds if isinstance(self.node, ast.AugAssign) else set()
        return _globals_read(symtable(self.text, "cell", "exec")) | updated

    @cached_property
    def changes(self) -> set[str]:
        """The `a` of `a.fit(X)`, `a[0] = 1` or `a.b = 1`, also inside a loop."""
        if self.defines:
            return set()
        changed: list[ast.expr] = []
        for node in ast.walk(self.node):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                method = node.value.func
                if isinstance(method, ast.Attribute) and _CHANGES.match(method.attr):
                    changed.append(method)
            elif isinstance(node, ast.Attribute | ast.Subscript):
                changed += [node] if isinstance(node.ctx, ast.Store) else []
        return {re.split(r"\W", ast.unparse(target))[0] for target in changed}


# Other methods, such as `model.score` or `ax.plot`, are called for what they show.
_CHANGES = re.compile(
    r"(partial_)?fit|set_params|append|extend|insert|add$|update|setdefault|remove|pop|sort|"
    r"reverse|shuffle|seed|drop|fill|rename"
)


def statements_of(cells: Sequence[NotebookNode], path: Path) -> list[Statement]:
    """Return the statements of all code cells, with one for each imported name, and no magics."""
    found = []
    for number, cell in enumerate(cells):
        if cell.cell_type != "code":
            continue
        code = TransformerManager().transform_cell(cell.source)
        try:
            symtable(code, "cell", "exec")
        except SyntaxError as error:
            if ".check(" not in code and "@" not in code:  # A lesson may show an error on purpose.
                continue
            raise CourseError(
                f"Cell {number + 1} of {path.name} is not valid Python: {error.msg}. Mend it."
            ) from None
        for node in ast.parse(code).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in list(node.names):
                    single = copy(node)
                    single.names = [alias]
                    found.append(Statement(number, single, ast.unparse(single)))
            elif "get_ipython()" not in (text := _text_of(node, code)):
                found.append(Statement(number, node, text))
    return found


def needed_for(names: Iterable[str], earlier: Sequence[Statement]) -> list[Statement]:
    """Return, in order, the statements that give these names their values."""
    wanted, kept = set(names), []
    for statement in reversed(earlier):
        is_star = statement.is_import and statement.text.endswith("*")
        if wanted & (statement.binds | statement.changes) or (is_star and wanted):
            kept.append(statement)
            wanted = (wanted - statement.binds) | statement.reads
    # A function may use a name that is only defined below it.
    late = [s for s in earlier if s.binds & wanted and s not in kept]
    for statement in late:
        before = earlier[: earlier.index(statement)]
        kept += [statement, *needed_for(statement.reads, before)]
    return [statement for statement in earlier if statement in kept]


def _text_of(node: ast.stmt, code: str) -> str:
    if decorators := getattr(node, "decorator_list", None):
        return "\n".join(code.split("\n")[decorators[0].lineno - 1 : node.end_lineno])
    return ast.get_source_segment(code, node) or ""


def _globals_read(table: SymbolTable) -> set[str]:
    own = {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return own.union(*map(_globals_read, table.get_children()))
