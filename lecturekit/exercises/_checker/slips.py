"""A slip is a function that makes a mistake, or an edit that puts the mistake into the solution."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

Edit = tuple[str, str]
Slip = Callable[..., Any] | Edit | list[Edit]
Slips = Mapping[str, Slip]


def as_functions(slips: Slips, solution: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """Return a function for each diagnosis. An edit that does not fit is an error at once."""
    if all(map(callable, slips.values())):
        return dict(slips)  # type: ignore[arg-type]
    from lecturekit._source import source_of

    source = source_of(solution)
    return {
        diagnosis: slip if callable(slip) else _edited(solution, source, slip, diagnosis)
        for diagnosis, slip in slips.items()
    }


def _edited(solution: Callable[..., Any], source: str, slip: Any, diagnosis: str) -> Any:
    which = f"The slip “{diagnosis}” of `{solution.__name__}`"
    for edit in slip if isinstance(slip, list) else [slip]:
        if not isinstance(edit, tuple) or list(map(type, edit)) != [str, str]:
            raise TypeError(f'{which} must be a function, a pair ("old", "new") or a list of pairs')
        count = source.count(edit[0])
        if count != 1:
            remedy = "Quote more of the line" if count else "Quote the solution letter for letter"
            raise ValueError(f"{which} finds {edit[0]!r} {count} times, not once. {remedy}")
        source = source.replace(*edit)
    try:
        code = compile(source, "<slip>", "exec")
    except SyntaxError as error:
        raise ValueError(f"{which} leaves code that Python cannot read: {error.msg}") from None

    def mistaken(*arguments: Any) -> Any:
        names = solution.__globals__ | dict(inspect.getclosurevars(solution).nonlocals)
        exec(code, names)
        return names[solution.__name__](*arguments)

    return mistaken
