"""What vouches for a number in a lesson's prose. A comment or an unused constant never does."""

import ast
import inspect
import textwrap

from tests.lessons.numbers import numbers_in, quoted, unsupported

_COMPARING_METHODS = {"startswith", "endswith", "count"}
_COMPARING_FUNCTIONS = {"assert_allclose", "assert_array_equal", "allclose", "isclose"}


def without_evidence(cells, lesson, tested, given):
    """Return, by cell, the numbers of the prose that nothing vouches for.

    A number may be a rounded result: one that is `tested`, or that a cell of its section shows.
    Or it is exactly a setting of such a cell, or is `given` for its own cell. The cells above the
    first section belong to all of them.
    """
    sections = [[]]
    for cell in cells:
        if cell.source.startswith("## "):
            sections.append([])
        sections[-1].append(cell)
    faults = {}
    for section in sections:
        code = [cell for cell in sections[0] + section if cell.cell_type == "code"]
        results = tested | numbers_in(*map(lesson.shown, code))
        settings = {number for cell in code for number in _settings(cell)}
        for cell in section:
            if cell.cell_type == "markdown":
                exact = settings | set(given.get(cell.id, []))
                faults[cell.id] = [n for n in unsupported(cell.source, results) if n not in exact]
    return {name: numbers for name, numbers in faults.items() if numbers}


def given_in_vain(cells, given):
    """Return the declared numbers that their cell does not quote."""
    quotes = {cell.id: [quote.value for quote in quoted(cell.source)] for cell in cells}
    return [(name, n) for name in given for n in given[name] if n not in quotes.get(name, [])]


def _settings(cell):
    """Return the numbers that a cell's code is written with, and those declared for its player."""
    declared = cell.metadata.get("lecturekit", {})
    controls = numbers_in(str(declared.get("values")), str(declared.get("probes")))
    return _constants(ast.parse(cell.source)) | controls


def computed_by(worked, lesson):
    """Return the numbers that a function works out, without those that it only lists."""
    return numbers_in(*map(str, worked(lesson))) - listed_by(worked)


def listed_by(function):
    """Return the bare numbers in the lists that a function assigns or returns."""
    statements = [s for s in _tree(function).body if isinstance(s, ast.Assign | ast.Return)]
    items = [item for statement in statements for item in getattr(statement.value, "elts", [])]
    bare = [item for item in items if isinstance(item, ast.Constant | ast.UnaryOp)]
    return {number for item in bare for number in _constants(item)}


def said_by(tests, phrases):
    """Return the computed numbers among the phrases that some tests gave to `lesson.says`."""
    calls = [node for test in tests for node in ast.walk(_tree(test)) if _called(node) == "says"]
    typed = {number for call in calls for phrase in call.args for number in _spelled(phrase, {})}
    return numbers_in(*phrases) - typed


def compared_by(test):
    """Return the numbers that a test, if it passes, has compared with something computed."""
    tree = _tree(test)
    named = {name: {value} for name, value in test.__globals__.items() if type(value) is float}
    tables = named | _tables(tree)
    numbers = set()
    for claim in _claims(tree):
        for sides in _comparisons(claim):
            if not all(map(_is_constant, sides)):
                numbers |= {number for side in sides for number in _spelled(side, tables)}
    return numbers


def _tree(function):
    return ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]


def _claims(block):
    """Yield what a block asserts. What stands under an `if` may never run, and is left out."""
    for statement in block.body:
        match statement:
            case ast.Assert(test):
                yield test
            case ast.Expr(call) if _called(call) in _COMPARING_FUNCTIONS:
                yield call
            case ast.For() | ast.With():
                yield from _claims(statement)


def _comparisons(claim):
    """Yield the sides of each comparison that must hold if the claim does."""
    match claim:
        case ast.Compare(left, operators, others):
            if not any(isinstance(operator, ast.NotEq | ast.NotIn) for operator in operators):
                yield [left, *others]
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _comparisons(part)
        case ast.Call(ast.Attribute(text, method), [phrase, *_]) if method in _COMPARING_METHODS:
            yield [text, phrase]
        case ast.Call(_, arguments) if _called(claim) in _COMPARING_FUNCTIONS:
            yield arguments[:2]
        case ast.Call(ast.Attribute(inner, "all" | "any"), []):
            yield from _comparisons(inner)
        case ast.Call(ast.Name("all" | "any"), [ast.GeneratorExp(inner)]):
            yield from _comparisons(inner)


def _spelled(side, tables):
    """Return the numbers that a side of a comparison spells out: no index or tolerance."""
    match side:
        case ast.Name(name):
            return tables.get(name, set())
        case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts) | ast.JoinedStr(parts):
            return {number for part in parts for number in _spelled(part, tables)}
        case ast.Dict(_, values):
            return _spelled(ast.List(values), tables)
        case ast.Starred(inner) | ast.FormattedValue(inner):
            return _spelled(inner, tables)
        case ast.Call(_, [expected, *_]) if _called(side) in ("approx", "array", "count"):
            return _spelled(expected, tables)
    return _constants(side) if _is_constant(side) else set()


def _tables(test):
    """Return the numbers that each name takes from a table: by `=`, `for` or `parametrize`."""
    tables = {}

    def bind(target, value):
        match target, value:
            case ast.Name(name), _:
                tables.setdefault(name, set()).update(_spelled(value, {}))
            case ast.Tuple(names), ast.Tuple(values) | ast.List(values):
                for name, one in zip(names, values):
                    bind(name, one)

    for node in ast.walk(test):
        match node:
            case ast.Assign([target], value):
                bind(target, value)
            case ast.For(target, ast.List(rows) | ast.Tuple(rows)):
                for row in rows:
                    bind(target, row)
            case ast.Call(ast.Attribute(_, "parametrize"), [ast.Tuple(names), ast.List(rows)]):
                for row in rows:
                    bind(ast.Tuple([ast.Name(name.value) for name in names]), row)
    return tables


def _called(node):
    if not isinstance(node, ast.Call):
        return None
    return node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")


def _is_constant(tree):
    """Tell whether an expression reads no variable, and so computes nothing about the lesson."""
    return all(node.id == "approx" for node in ast.walk(tree) if isinstance(node, ast.Name))


def _constants(tree):
    return numbers_in(*(str(n.value) for n in ast.walk(tree) if isinstance(n, ast.Constant)))
