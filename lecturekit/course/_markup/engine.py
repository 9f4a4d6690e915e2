"""marked and MathJax, in a JavaScript engine inside this process. See `vendor/README.md`."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

from py_mini_racer import MiniRacer

_HERE = Path(__file__).parent
_PARTS = ["startup", "core", "liteDOM", "safe", "tex-base", "svg", "tex-font", "mhchem-font"]
# JupyterLab's TeX packages, each after those that it needs. Its `noerrors` and `noundefined`
# are left out: they show a faulty formula, where a build should stop.
_PACKAGES = """newcommand action ams amscd bbox boldsymbol braket bussproofs enclose cancel empheq
    cases centernot color colortbl extpfeil gensymb html mathtools mhchem upgreek unicode verb
    configmacros tagformat textmacros textcomp physics""".split()  # noqa: SIM905
# What each function needs, loaded when it is first called.
_SCRIPTS = {
    "markdown": ["vendor/marked/marked.umd.js", "markdown.js"],
    "typeset": [
        *(f"vendor/mathjax/{name}.js" for name in _PARTS),
        *(f"vendor/mathjax/extensions/{name}.js" for name in _PACKAGES),
        "typeset.js",
    ],
}
# MathJax is to load nothing by itself, and to look for no page.
_SETTINGS = '{loader: {require() {}}, startup: {ready() {}}, svg: {font: "mathjax-tex"}}'
# The engine ties itself to the event loop of whoever makes it, such as a notebook's, and would
# wait for ever while that loop is busy. It also crashes if an older thread frees it. So it gets a
# thread of its own, and is freed with that thread's variables when the program ends.
_THREAD = ThreadPoolExecutor(1)
_OWN = threading.local()


def call(function: Literal["markdown", "typeset"], *arguments: Any) -> Any:
    """Return the result of the function in `markdown.js` or in `typeset.js`."""
    return _THREAD.submit(lambda: _engine_with(function).call(function, *arguments)).result()


def _engine_with(function: str) -> MiniRacer:
    if not hasattr(_OWN, "engine"):
        _OWN.engine = MiniRacer()
        _OWN.engine.eval(f"MathJax = {_SETTINGS}; const PACKAGES = {json.dumps(_PACKAGES)}; 0")
        _OWN.functions = set()
    if function not in _OWN.functions:
        for script in _SCRIPTS[function]:
            _OWN.engine.eval((_HERE / script).read_text("utf-8") + "\n;0")
        _OWN.functions.add(function)
    return _OWN.engine
