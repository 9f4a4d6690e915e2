"""marked and MathJax, in a JavaScript engine inside this process. See `vendor/README.md`."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from py_mini_racer import MiniRacer

_HERE = Path(__file__).parent
_PARTS = ["startup", "core", "liteDOM", "safe", "tex-base", "svg", "tex-font", "mhchem-font"]
# JupyterLab's TeX packages, each after those that it needs. Its `noerrors` and `noundefined`
# are left out: they show a faulty formula, where a build should stop.
_PACKAGES = """newcommand action ams amscd bbox boldsymbol braket bussproofs enclose cancel empheq
    cases centernot color colortbl extpfeil gensymb html mathtools mhchem upgreek unicode verb
    configmacros tagformat textmacros textcomp physics""".split()  # noqa: SIM905
# MathJax is to load nothing by itself, and to look for no page.
_SETTINGS = '{loader: {require() {}}, startup: {ready() {}}, svg: {font: "mathjax-tex"}}'
# The engine ties itself to the event loop of whoever makes it, such as a notebook's, and would
# wait for ever while that loop is busy. It also crashes if an older thread frees it. So it gets a
# thread of its own, and is freed with that thread's variables when the program ends.
_THREAD, _OWN = ThreadPoolExecutor(1), threading.local()


def call(function: str, *arguments: Any) -> Any:
    """Return the result of a function in `engine.js`."""
    return _THREAD.submit(lambda: _engine().call(function, *arguments)).result()


def _engine() -> MiniRacer:
    if not hasattr(_OWN, "engine"):
        _OWN.engine = _started()
    return _OWN.engine


def _started() -> MiniRacer:
    engine = MiniRacer()
    engine.eval(f"MathJax = {_SETTINGS}; 0")
    engine.eval(f"const PACKAGES = {json.dumps(_PACKAGES)};")
    names = [*_PARTS, *(f"extensions/{name}" for name in _PACKAGES)]
    scripts = [f"vendor/mathjax/{name}.js" for name in names]
    for script in [*scripts, "vendor/marked/marked.umd.js", "engine.js"]:
        engine.eval((_HERE / script).read_text("utf-8") + "\n;0")
    return engine
