"""What a cell's code tells about its player, before it has run."""

import ast
from collections.abc import Sequence

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.code import Statement


def ends_in_player(cell: Cell, code: Sequence[Statement]) -> bool:
    """Tell whether a cell's last statement calls `animate` or `explore`. Others may do, too."""
    own = [statement for statement in code if statement.cell is cell]
    return bool(own) and _maker_called_by(own[-1]) in ("animate", "explore")


def is_only_call(cell: Cell, code: Sequence[Statement]) -> bool:
    """Tell whether the code above a player is there only to draw it, and so need not be read.

    It is, unless it is tagged `show-input`, or defines more than the view that `explore` is given.
    """
    own = [statement for statement in code if statement.cell is cell]
    defined = {s.node.name for s in own if isinstance(s.node, ast.FunctionDef | ast.ClassDef)}
    for statement in own:
        match statement.node:
            case ast.Expr(ast.Call(_, [ast.Name(view), *_])):
                if _maker_called_by(statement) == "explore":
                    defined.discard(view)
    return not (defined or cell.has("show-input"))


def _maker_called_by(statement: Statement) -> str:
    match statement.node:
        case ast.Expr(ast.Call(function)):
            name = statement.full_name(function)
            return name.rpartition(".")[2] if name.startswith("lecturekit.") else ""
    return ""
