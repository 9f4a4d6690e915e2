"""The perceptron's updates, one to a frame."""

from collections.abc import Mapping

import numpy as np

from lecturekit.models import Perceptron
from lecturekit.models.perceptron import threshold
from lecturekit.scene import PointSet, Question, Scene
from lecturekit.views import kit
from lecturekit.views._parts.common import mistakes_axis
from lecturekit.views._parts.perceptron_run import COLORS, MOST_NUMBERED, PerceptronRun
from lecturekit.views.kit.charts import update_axis
from lecturekit.views.words import counted, listed, number, vector


def perceptron_scene(model: Perceptron, data: PointSet) -> Scene:
    """Show each update on the data, beside the number of mistakes."""
    run = PerceptronRun(model, data)
    counts = [len(rows) for rows in run.mistakes]
    updates = update_axis(run.recording.numbers[-1], model.max_updates)
    scale = mistakes_axis(data)
    curve = kit.progress_panel(run.recording.numbers, counts, updates, scale)
    panels = [run.panel(width=560, height=440), curve]
    seconds = 3 if run.has_arrows and len(counts) <= 13 else min(1.2, 15 / len(counts))
    return Scene(panels, run.captions(), note=run.note, colors=COLORS, seconds=max(seconds, 1 / 60))


def perceptron_race(models: Mapping[str, Perceptron], data: PointSet) -> Scene:
    """Show some named perceptrons side by side, each making one update on a frame."""
    runs = {name: PerceptronRun(model, data) for name, model in models.items()}
    frames = max(len(run.steps) for run in runs.values())
    panels, lines = [], []
    for name, run in runs.items():
        captions = [caption.partition("\n")[0] for caption in run.captions()]
        waiting = frames - len(captions)
        done = f"{run.recording.ending.message} It made {counted(run.steps[-1].number, 'update')}."
        lines.append([f"{name}: {caption}" for caption in captions + [done] * waiting])
        last = run.steps[-1]
        run.steps += [last._replace(before=last.w, rows=None)] * waiting
        run.mistakes += run.mistakes[-1:] * waiting
        panels.append(run.panel(title=name, width=880 / len(runs), height=400))
    note = " ".join(f"{name}: {run.note}" for name, run in runs.items() if run.note)
    return Scene(panels, ["\n".join(frame) for frame in zip(*lines)], note=note, seconds=0.6)


def perceptron_quiz(model: Perceptron, data: PointSet) -> Scene:
    """Ask on each frame which points are wrong and what w becomes, before showing it."""
    if len(data) > MOST_NUMBERED or model.mode != "online":
        raise ValueError(f"A quiz needs an online perceptron and at most {MOST_NUMBERED} points.")
    run = PerceptronRun(model, data)
    if run.recording.note:
        raise ValueError("A quiz must show every update. Lower the model's max_updates.")
    questions = {
        frame: [_which_are_wrong(run, frame), _what_comes_next(run, frame)]
        for frame in range(len(run.steps) - 1)
    }
    questions[len(run.steps) - 1] = [_what_is_left(run)]
    panel = run.panel(width=460, height=380, ring_mistakes=False)
    panel.probe = None  # It would give the answers away.
    captions = run.captions(count=False)
    return Scene([panel], captions, questions=questions, note=run.note, colors=COLORS, seconds=3)


def _which_are_wrong(run: PerceptronRun, frame: int) -> Question:
    z = run.X @ run.steps[frame].w
    wrong, everything = set(run.mistakes[frame].tolist()), set(range(len(z)))
    closest = np.argsort(np.abs(z)).tolist()
    candidates = [wrong, wrong ^ {closest[0]}, everything - wrong, wrong ^ {closest[1]}]
    options = {}
    for rows in sorted(candidates, key=sorted):
        i = min(rows ^ wrong or wrong)
        predicted, true = (number(int(sign), signed=True) for sign in (threshold(z[i]), run.y[i]))
        signs = f"ŷ = {predicted} and y = {true}"
        verdict = "a mistake" if i in wrong else "no mistake"
        options[listed(sorted(rows))] = f"Point {i} has z = {number(z[i])}, so {signs}: {verdict}."
    return Question("Which points are on the wrong side now?", options, listed(sorted(wrong)))


def _what_is_left(run: PerceptronRun) -> Question:
    """Return a question for the last frame, where no update follows."""
    if len(run.mistakes[-1]):
        return _which_are_wrong(run, -1)
    options = {
        "It grows longer": "That takes an update, and only a mistake causes one.",
        "It stays as it is": "There is no mistake, so there is no update. Learning is over.",
        "It centers the line": "The rule asks which side a point is on, never how far it is.",
    }
    prompt = "If the perceptron sees every point again, what happens to w?"
    return Question(prompt, options, "It stays as it is")


def _what_comes_next(run: PerceptronRun, frame: int) -> Question:
    step = run.steps[frame + 1]
    assert step.rows is not None
    i = step.rows[0]
    w = step.before
    change = step.w - w
    candidates = [
        (w - change, "That goes the wrong way. Multiply x by y first, and then add."),
        (w + np.r_[0, change[1:]], "The bias is a weight too. Its feature is x₀ = 1."),
        (w + change / run.eta, "That adds the whole of y · x. Multiply it by η first."),
        (change, "That is the change alone. Add it to the old w."),
        (step.w, f"η · y · x = {vector(change)} is added to w."),  # last, so that it wins a tie
    ]
    options = dict(sorted({vector(result): why for result, why in candidates}.items()))
    prompt = (
        f"Point {i} is next: x = {vector(run.X[i])}, y = {number(run.y[i], signed=True)}. "
        f"With η = {number(run.eta, 3)} and w = {vector(w)}, what does w become?"
    )
    return Question(prompt, options, vector(step.w))
