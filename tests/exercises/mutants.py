"""Every version of a function that one small slip makes of it."""

import ast
import copy
import difflib

import numpy as np

from lecturekit._source import source_of
from lecturekit.exercises._checker.running import attempt

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
MIXED_UP = [
    {"min", "max"},
    {"argmin", "argmax"},
    {"minimum", "maximum"},
    {"sum", "mean", "max"},
    {"mean", "median"},
    {"nanmean", "nanmedian"},
    {"median", "nanmedian"},
    {"std", "var"},
    {"ceil", "floor", "round"},
    {"log", "log2", "exp"},
    {"sort", "argsort"},
    {"zeros", "ones"},
    {"any", "all"},
]
SYMMETRIC = {"min", "max", "minimum", "maximum"}
# These change only a value's type, and the checker compares values.
CONVERSIONS = {"int", "float", "list", "tuple", "array", "asarray", "tolist", "toarray", "copy"}


def mutants(function, cases):
    """Yield (description, mutant). The description is the line as the slip leaves it."""
    tree = ast.parse(source_of(function))
    definition = tree.body[0]
    definition.returns = None
    for argument in definition.args.args:
        argument.annotation = None
    original = ast.unparse(tree)
    parameters = [argument.arg for argument in definition.args.args]
    commuting = _commuting(function, tree, cases)
    seen = {original}
    for place, (parent, node) in enumerate(_places(tree)):
        for slip in _slips(node, parent, parameters, place in commuting):
            source = ast.unparse(_replaced(tree, node, slip))
            if source not in seen:
                seen.add(source)
                yield _difference(original, source), _compiled(function, source)
    if any(_has_floats(_result(function, case)) for case in cases):
        yield "rounded", lambda *case: _rounded(_result(function, case))


def _slips(node, parent, parameters, commutes):
    """Yield what might be written in place of one node."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(op), []))
            yield from (left, right)
            if not (commutes or isinstance(op, ast.Sub) and _loses_sign(parent)):
                yield ast.BinOp(right, op, left)
        case ast.AugAssign(target, op, value):
            for other in OPERATORS.get(type(op), []):
                yield ast.AugAssign(target, other(), value)
            yield ast.Assign([target], value, lineno=0)
        case ast.BoolOp(op, values):
            yield ast.BoolOp(OPERATORS[type(op)][0](), values)
            yield from (ast.BoolOp(op, [v for v in values if v is not gone]) for gone in values)
        case ast.Compare(left, ops, comparators):
            for i, op in enumerate(ops):
                for other in OPERATORS[type(op)]:
                    yield ast.Compare(left, [*ops[:i], other(), *ops[i + 1 :]], comparators)
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.IfExp(test, body, orelse):
            yield from (body, orelse, ast.IfExp(test, orelse, body))
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            if getattr(parent, "arg", None) == "axis":  # 1 and −1 are the same axis of a table.
                yield ast.Constant(int(value == 0))
            else:
                yield from (ast.parse(repr(value + step)).body[0].value for step in (1, -1))
        case ast.Tuple([first, second]):
            yield ast.Tuple([second, first], node.ctx)
        case ast.Slice(lower, upper, step):
            yield from (ast.Slice(None, upper, step), ast.Slice(lower, None, step))
        case ast.Name(name, ast.Load()) if name in parameters and _called(parent) != "len":
            yield from (ast.Name(other, ast.Load()) for other in parameters)
        case ast.Call():
            yield from _slips_in_call(node)
        case ast.Break() | ast.Continue() | ast.Assign([ast.Subscript()]):
            yield ast.Pass()
    counts = _called(node) == "len" or _called(parent) == "range" and node in parent.args
    if counts or isinstance(parent, ast.Slice) and not isinstance(node, ast.Constant):
        yield from (ast.BinOp(node, op(), ast.Constant(1)) for op in (ast.Add, ast.Sub))


def _slips_in_call(call):
    name, function = _called(call), call.func
    for other in sorted({other for group in MIXED_UP if name in group for other in group}):
        is_method = isinstance(function, ast.Attribute)
        renamed = ast.Attribute(function.value, other) if is_method else ast.Name(other)
        yield ast.Call(renamed, call.args, call.keywords)
    for gone in call.keywords:
        yield ast.Call(function, call.args, [word for word in call.keywords if word is not gone])
    if len(call.args) >= 2 and name not in SYMMETRIC:
        yield ast.Call(function, [*call.args[:-2], call.args[-1], call.args[-2]], call.keywords)
    if name not in CONVERSIONS:
        if len(call.args) == 1:
            yield call.args[0]
        elif not call.args and isinstance(function, ast.Attribute):
            yield function.value


def _loses_sign(parent):
    """Tell whether a − b and b − a come to the same here."""
    match parent:
        case ast.BinOp(_, ast.Pow(), ast.Constant(2)):
            return True
    return _called(parent) in ("abs", "norm")


def _commuting(function, tree, cases):
    """Return the places of the operators whose operands can be swapped, going by their types."""
    operands = {}

    def spy(place, value):
        operands.setdefault(place, []).append(value)
        return value

    spied = copy.deepcopy(tree)
    operators = {}
    for place, (_, node) in enumerate(list(_places(spied))):
        if isinstance(node, ast.BinOp):
            operators[place] = type(node.op)
            node.left, node.right = (
                ast.Call(ast.Name("spy"), [ast.Constant(place), side], [])
                for side in (node.left, node.right)
            )
    for case in cases:
        _result(_compiled(function, ast.unparse(spied), spy=spy), case)

    def commutes(operator, values):
        if operator is ast.MatMult:
            return all(np.ndim(value) == 1 for value in values)
        if operator is ast.Add:
            return not any(isinstance(value, str | list | tuple) for value in values)
        return operator in (ast.Mult, ast.BitAnd, ast.BitOr)

    return {place for place, values in operands.items() if commutes(operators[place], values)}


def _places(tree):
    return ((parent, node) for parent in ast.walk(tree) for node in ast.iter_child_nodes(parent))


def _called(node):
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", None) or getattr(node.func, "id", None)
    return None


def _replaced(tree, node, slip):
    return copy.deepcopy(tree, {id(node): slip})


def _compiled(function, source, **more):
    names = function.__globals__ | more
    exec(source, names)
    return names[function.__name__]


def _difference(original, source):
    changes = list(difflib.Differ().compare(original.splitlines(), source.splitlines()))
    old, new = (" ".join(c[2:].strip() for c in changes if c[0] == sign) for sign in "-+")
    return f"without {old}" if new == "pass" else new


def _result(function, case):
    run = attempt(function, case)
    assert run.error is None
    return run.value


def _has_floats(value):
    if isinstance(value, dict | list | tuple):
        return any(map(_has_floats, value.values() if isinstance(value, dict) else value))
    return np.asarray(value).dtype.kind == "f"


def _rounded(value):
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return np.round(value, 4) if _has_floats(value) else value
