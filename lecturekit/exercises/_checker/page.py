"""Check an answer that was typed into a page of the site. This runs in Pyodide.

A request has the `exercise` as "module:name", the student's `code`, the lesson's `imports` as
[name, statement] pairs, and the code of the `earlier` exercises on the page.
"""

import json
import linecache
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from lecturekit.exercises._checker.diagnosis import crash_feedback
from lecturekit.exercises._checker.feedback import NOT_YET, Feedback
from lecturekit.exercises._checker.running import Attempt, attempt

# Advice about cells, and what the same advice is in a page.
_IN_A_PAGE = {
    r"run the cell again\. Stuck\? Run `.*?`": "check again. Stuck? Open a hint below",
    "and run the cells above this one": "and define it here: the lesson's variables need Jupyter",
    "run its cell": "check it",
}


def reply_to(request: str) -> str:
    """Return the outcome, the feedback as HTML, and for a loop its packed scene, all as JSON."""
    feedback = check(**json.loads(request))
    for advice, here in _IN_A_PAGE.items():
        feedback.message = re.sub(advice, here, feedback.message)
    scene = _packed(feedback.make_scene) if feedback.make_scene else None
    return json.dumps({"outcome": feedback.outcome, "html": feedback._html(), "scene": scene})


def check(exercise: str, code: str, imports: list[list[str]], earlier: list[str]) -> Feedback:
    asked, names = resolve_name(exercise), {"__name__": "__main__"}
    words = set(re.findall(r"\w+", "\n".join([*earlier, code])))
    for name, statement in imports:
        if name in words:  # Importing all of them would take seconds.
            with suppress(ImportError):
                exec(statement, names)
    for number, other in enumerate(earlier):
        _run(other, f"exercise-{number}.py", names)
    run = _run(code, "answer.py", names)
    if isinstance(run.error, SyntaxError):
        feedback = _syntax_feedback(run.error)
    elif run.error:
        feedback = crash_feedback(run)
    elif asked._name not in names:
        feedback = Feedback(NOT_YET, f"Keep the first line as it was: `{asked._first_line}`")
    else:
        feedback = asked.check(names[asked._name])
    if run.printed:
        printed = [run.printed, feedback.evidence.get("You printed", "")]
        feedback.evidence["You printed"] = "\n".join(printed).strip()
    return feedback


def _run(code: str, file: str, names: dict[str, Any]) -> Attempt:
    """Run some code as a cell would, within the limits of a check."""
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    return attempt(lambda: exec(compile(code, file, "exec"), names), (), Attempt(()), file)


def _syntax_feedback(error: SyntaxError) -> Feedback:
    line = {"Your line": f"{error.lineno}: {error.text.strip()}"} if error.text else {}
    return Feedback(NOT_YET, f"Python cannot read your code: {error.msg.rstrip('.')}.", line)


def _packed(make_scene: Callable[[], Any]) -> str:
    from lecturekit.player._wire import pack
    from lecturekit.scene._drawing import draw

    scene = make_scene()
    for panel in scene.panels:
        panel.probe = None  # It would have to ask a kernel.
    no_controls: dict[str, Any] = {"handles": [], "classes": None, "settings": []}
    return b64encode(pack(draw(scene), no_controls)).decode()
