"""Let the course's modules be imported where numpy is the only library, as in a browser.

A formula such as `sigmoid` needs only numpy, but shares its file with an estimator that needs
scikit-learn. So every name of an absent library can be imported and subclassed, and calling it is
an error. The few library functions that a check does call are written again here.
"""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

LIBRARIES = ("IPython", "contourpy", "matplotlib", "pandas", "scipy", "sklearn", "tqdm")
OWN_PARTS = ("course", "datasets", "features", "metrics", "project")
_ABSENT = (*LIBRARIES, *(f"lecturekit.{part}" for part in OWN_PARTS))

_WRITTEN_AGAIN = {
    "matplotlib.pyplot.get_fignums": list,
    "pandas.isna": lambda values: values != values,
    "scipy.sparse.issparse": lambda _values: False,
    "scipy.special.entr": lambda p: -p * np.log(np.where(p == 0, 1, p)),
    "scipy.special.log_expit": lambda z: -np.logaddexp(0, -z),
    "sklearn.utils.metaestimators.available_if": lambda _condition: lambda method: method,
}


def stand_in_for_absent_libraries() -> None:
    sys.meta_path.insert(0, _Importer())


class _Name(type):
    """The type of an absent library's names. Nothing is an instance of one."""

    def __getattr__(cls, name: str) -> Any:
        if not _is_absent(cls.__name__):  # a class of ours, derived from one of theirs
            raise AttributeError(name)
        return _member(cls.__name__, name)

    def __call__(cls, *_arguments: Any, **_named: Any) -> Any:
        raise ImportError(f"`{cls.__name__}` needs Jupyter. This page has only numpy")


class _Importer(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: Any, **_named: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if _is_absent(name) else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = lambda name: _member(module.__name__, name)


def _is_absent(name: str) -> bool:
    return any(f"{name}.".startswith(f"{library}.") for library in _ABSENT)


def _member(owner: str, name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    path = f"{owner}.{name}"
    return _WRITTEN_AGAIN.get(path) or _Name(path, (), {})
