"""A value as JSON. Reading it runs none of the sender's code, and builds only the types below.

Numbers, text, None and booleans stand for themselves. All else is a list: [kind, *parts].
"""

import builtins
import math
import sys
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from lecturekit.exercises._checker.feedback import shown
from lecturekit.exercises._checker.plots import Bar, Plot, is_plot
from lecturekit.exercises._checker.stopping import Endless

MOST_BYTES = 2**24  # of one message
_MOST_ITEMS = 500_000
_ARRAY_KINDS = "biufcU"


class Opaque:
    """Stands for a value of any other type. It has that type's name, and equals nothing."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


def encoded(value: Any) -> Any:
    """Return the value ready for JSON. One that is too large, or cannot be read, becomes opaque."""
    try:
        return _Encoder().encoded(value)
    except Exception:
        return ["opaque", type(value).__name__, "(too large or too odd to be handed over)"]


class _Encoder:
    def __init__(self) -> None:
        self._room = _MOST_ITEMS

    def _take(self, count: int) -> None:
        self._room -= count
        if self._room < 0:
            raise OverflowError

    def _all(self, kind: str, parts: Iterable[Any]) -> list[Any]:
        return [kind, *map(self.encoded, parts)]

    def encoded(self, value: Any) -> Any:
        self._take(1)
        if isinstance(value, np.generic) and value.dtype.kind in _ARRAY_KINDS:
            value = float(value) if value.dtype.kind == "f" else value.item()
        match value:
            case str():
                self._take(len(value) // 16)
                return value
            case None | bool() | float():
                return value
            case int():  # Python writes no decimal of over 4,300 digits.
                return value if abs(value) < 2**64 else ["int", hex(value)]
            case complex():
                return ["complex", value.real, value.imag]
            case Fraction():
                return self._all("fraction", value.as_integer_ratio())
            case Decimal():
                return ["decimal", str(value)]
            case Plot():
                return self._all("plot", value)
        if value is ...:
            return ["ellipsis"]
        return self._container(value)

    def _container(self, value: Any) -> list[Any]:
        if _is_a(value, "pandas", "DataFrame"):
            columns = [column.to_numpy() for _, column in value.items()]
            return self._all("table", [list(value.index), list(value.columns), columns])
        if _is_a(value, "pandas", "Series"):
            return self._all("series", [list(value.index), value.to_numpy()])
        if _is_a(value, "lecturekit.models.autodiff", "Node"):
            return self._all("node", [value.data, value.birth])
        if _is_a(value, "scipy.sparse", "sparray") or _is_a(value, "scipy.sparse", "spmatrix"):
            self._take(math.prod(value.shape))
            return self._all("sparse", [value.toarray()])
        if type(value) is np.ndarray:
            return self._array(value)
        if hasattr(value, "__array__"):  # It compares as an array does, but is none.
            return self._all("array-like", [np.asarray(value)])
        if is_plot(value):
            return self._all("plot", Plot.of(value))
        if isinstance(value, Mapping):
            return self._all("dict", value.items())
        if isinstance(value, Set):
            return self._all("set", value)
        if isinstance(value, Collection):
            return self._all("tuple" if isinstance(value, tuple) else "list", value)
        return ["opaque", type(value).__name__, shown(value)]

    def _array(self, array: np.ndarray) -> list[Any]:
        if array.dtype.kind not in _ARRAY_KINDS:
            return ["objects", array.shape, self._all("list", array.astype(object).flat)]
        self._take(array.nbytes // 16)
        return ["array", array.shape, array.dtype.str, b64encode(array.tobytes()).decode()]


def _is_a(value: Any, module: str, name: str) -> bool:
    """Like `isinstance`, but without importing a library that nobody has used."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def decoded(data: Any) -> Any:
    """Return the value that `encoded` wrote. Anything else raises some Exception."""
    match data:
        case str():
            return data.encode(errors="replace").decode()  # Half a character cannot be saved.
        case None | bool() | int() | float():
            return data
        case ["array", list(shape), str(kind), str(content)]:
            if np.dtype(kind).kind not in _ARRAY_KINDS:
                raise ValueError("This is no array of numbers or text")
            return _shaped(np.frombuffer(b64decode(content), kind).copy(), shape)
        case ["objects", list(shape), items]:
            return _shaped(np.fromiter(decoded(items), object), shape)
        case [str(kind), *parts]:
            return _built(kind, [decoded(part) for part in parts])
    raise ValueError("This is no value")


def _shaped(array: np.ndarray, shape: list[int]) -> np.ndarray:
    if math.prod(max(size, 1) for size in shape) > max(array.size, 1000):
        raise ValueError("An empty array has too many rows")  # Listing them would fill the memory.
    return array.reshape(shape)


def _built(kind: str, parts: list[Any]) -> Any:
    match kind, parts:
        case "list", _:
            return parts
        case "tuple", _:
            return tuple(parts)
        case "set", _:
            return set(map(_hashable, parts))
        case "dict", _:
            return {_hashable(key): value for key, value in parts}
        case "ellipsis", []:
            return ...
        case "int", [str(digits)]:
            return int(digits, 16)
        case "complex", [float(real), float(imaginary)]:
            return complex(real, imaginary)
        case "fraction", [int(above), int(below)]:
            return Fraction(above, below)
        case "decimal", [str(digits)]:
            return Decimal(digits)
        case "array-like", [np.ndarray() as array]:
            return array.tolist()
        case "plot", [points, bars, *rest]:
            return Plot(points, [Bar(*bar) for bar in bars], *rest)
        case "opaque", [str(name), str(text)]:
            return _opaque_type(name[:80] or "object")(text)
        case "sparse", [np.ndarray() as array]:
            from scipy.sparse import csr_array

            return csr_array(array)
        case "node", [np.ndarray() as array, int(birth)]:
            from lecturekit.models.autodiff import Node

            node = Node(array)
            node.birth = birth
            return node
        case "series", [list(index), np.ndarray() as array] if len(array) == len(index):
            import pandas as pd

            return pd.Series(array, index)
        case "table", [list(index), list(names), list(columns)]:
            import pandas as pd

            arrays = {place: column.reshape(len(index)) for place, column in enumerate(columns)}
            return pd.DataFrame(arrays, index).set_axis(names, axis="columns")
    raise ValueError("This is no value")


@lru_cache
def _opaque_type(name: str) -> type[Opaque]:
    return type(name, (Opaque,), {})


def _hashable(key: Any) -> Any:
    return frozenset(key) if isinstance(key, set) else key


def error_in_parts(error: BaseException) -> tuple[str, str, str]:
    """Return an error's type, its message, and the name that was missing, if any."""
    kind = "Endless" if isinstance(error, Endless) else type(error).__name__
    missing = error.name if isinstance(error, NameError) else None
    try:
        return kind, str(error)[-20_000:], missing or ""
    except Exception:
        return kind, "", ""


def error_from(kind: str, text: str, missing: str) -> BaseException:
    """Return an error with that name and message. Python's own kinds keep their family."""
    family = Endless if kind == "Endless" else getattr(builtins, kind, None)
    if not (isinstance(family, type) and issubclass(family, BaseException)):
        family = Exception
    if issubclass(family, BaseExceptionGroup):  # A group cannot be empty.
        family = Exception
    told: type[BaseException] = type(kind[:80], (family,), {"__str__": lambda _: text})
    error = told.__new__(told)
    if isinstance(error, NameError):
        error.name = missing
    return error
