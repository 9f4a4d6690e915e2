"""Check an answer that was typed into a page of the site. This runs in Pyodide.

A request has a `stub`, the student's `code`, and the [name, code] of each `earlier` exercise on
the page. In the stub, `setup` is the code after which the expression `exercise` has its value,
`answer` is the function's name, and `imports` are the lesson's, as [name, statement] pairs.
"""

import json
import linecache
import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from lecturekit.exercises._checker.diagnosis import crash_feedback
from lecturekit.exercises._checker.exercise import Exercise
from lecturekit.exercises._checker.feedback import (
    NOT_YET,
    RIGHT,
    RUN_CELL_AGAIN,
    RUN_CELLS_ABOVE,
    RUN_ITS_CELL,
    Feedback,
)
from lecturekit.exercises._checker.project import Step
from lecturekit.exercises._checker.running import Attempt, Limits, attempt_within

# Advice about cells, and what the same advice is in a page.
_IN_A_PAGE = {
    RUN_CELL_AGAIN: "check again. Stuck? Open a hint below",
    RUN_CELLS_ABOVE: "define it here: the lesson's variables need Jupyter",
    RUN_ITS_CELL: "check it",
}


def reply_to(request: str) -> str:
    """Return the outcome, the feedback as HTML, and for a loop its packed scene, all as JSON."""
    asked = json.loads(request)
    feedback = check(**asked)
    name = _exercise(asked["stub"]["setup"], asked["stub"]["exercise"]).name
    for advice, here in _IN_A_PAGE.items():
        feedback.message = feedback.message.replace(advice.format(name=name), here)
    scene = _packed(feedback.make_scene) if feedback.make_scene else None
    return json.dumps({"outcome": feedback.outcome, "html": feedback.html(), "scene": scene})


def checkable(stubs: list[dict[str, Any]]) -> list[bool]:
    """Tell for each stub of a lesson whether its own solution passes here.

    A project's steps call one another, so either all of them do or none.
    """
    passes: list[bool] = []
    steps: list[bool] = []
    earlier: list[list[str]] = []
    for stub in stubs:
        asked = _exercise(stub["setup"], stub["exercise"])
        if not isinstance(asked, Exercise):
            passes.append(False)
            continue
        solution = f"{asked.code}\n{stub['answer']} = {asked.name}"
        passes.append(check(stub, solution, earlier).outcome == RIGHT)
        earlier.append([stub["answer"], solution])
        if isinstance(asked, Step):
            steps.append(passes[-1])
    return [passed and all(steps) for passed in passes]


@cache
def _exercise(setup: str, expression: str) -> Any:
    names = {"__name__": "__main__"}
    return None if _run(setup, f"setup-{hash(setup)}.py", names).error else eval(expression, names)


def check(stub: dict[str, Any], code: str, earlier: list[list[str]]) -> Feedback:
    asked = _exercise(stub["setup"], stub["exercise"])
    names: dict[str, Any] = {"__name__": "__main__"}
    words = set(re.findall(r"\w+", "\n".join([*(other for _, other in earlier), code])))
    for name, statement in stub["imports"]:
        if name in words:  # Importing all of them would take seconds.
            with suppress(ImportError):
                exec(statement, names)
    above = {name: _run(other, f"{name}.py", names) for name, other in earlier}
    broken = [name for name in re.findall(r"\w+", code) if name in above and above[name].error]
    run = _run(code, "answer.py", names)
    if run.error:
        feedback = _failure(run)
    elif stub["answer"] not in names:
        feedback = Feedback(NOT_YET, f"Keep the first line as it was: `{asked.first_line}`")
    else:
        feedback = asked.check(names[stub["answer"]])
        if feedback.outcome == NOT_YET and broken:
            feedback = _failure(above[broken[0]])
            advice = f"First mend `{broken[0]}`, above, which this calls."
            feedback.message = f"{advice} {feedback.message}"
    if run.printed:
        printed = [run.printed, feedback.evidence.get("You printed", "")]
        feedback.evidence["You printed"] = "\n".join(printed).strip()
    return feedback


def _run(code: str, file: str, names: dict[str, Any]) -> Attempt:
    """Run some code as a cell would, within the limits of a check."""
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    limits = Limits.after(Attempt(()))
    return attempt_within(limits, lambda: exec(compile(code, file, "exec"), names), (), file)


def _failure(run: Attempt) -> Feedback:
    error = run.error
    if not isinstance(error, SyntaxError):
        return crash_feedback(run)
    line = {"Your line": f"{error.lineno}: {error.text.strip()}"} if error.text else {}
    return Feedback(NOT_YET, f"Python cannot read your code: {error.msg.rstrip('.')}.", line)


def _packed(make_scene: Callable[[], Any]) -> str:
    from lecturekit.player.wire import pack
    from lecturekit.scene.drawing import draw

    scene = make_scene()
    for panel in scene.panels:
        panel.probe = None  # It would have to ask a kernel.
    no_controls: dict[str, Any] = {"handles": [], "classes": None, "settings": []}
    return b64encode(pack(draw(scene), no_controls)).decode()
