"""The one small notebook that every front end shows."""

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

OPENING = r"""# 01 · A small lesson

**Does it work here?** The score is $z = \sum_j w_j x_j$, and

$$\sigma(z) = \left(\frac{1}{1 + e^{-z}}\right)$$"""
RUN = """from lecturekit import animate
from lecturekit.models import Perceptron
X, y = [[2, 1], [-1, -2], [1, 3], [-3, 1]], ["b", "a", "b", "a"]
player = animate(Perceptron(eta=0.5, init=[1, -3, 1]), X, y, eta=(0.1, 1.0, 0.1))
player"""
TEXT = """from lecturekit import explore
from lecturekit.player._widget import Canvas
# From here on the script loads late, as on a slow computer.
Canvas._esm = "await new Promise(done => setTimeout(done, 2500));" + Canvas._esm
from lecturekit.scene import Axis, Panel, Points, Scene
def echo(text="good"):
    panel = Panel(Axis(0, 30), Axis(0, 2), [Points([len(text), 1])], height=160)
    return Scene([panel], [f"You typed: {text}"])
explore(echo, text="good")"""
QUIZ = """import numpy as np
from lecturekit.exercises import linear as exercises
from lecturekit.scene import PointSet
from lecturekit.views.perceptron import perceptron_quiz
explore(lambda: perceptron_quiz(Perceptron(eta=0.5, init=[1, -3, 1]), PointSet(X, y)))"""
EXERCISE = """def accuracy(y, y_hat):
    return (y == y_hat).mean()
exercises.accuracy.check(accuracy)"""
NAME = "01_small.ipynb"


def write(folder):
    cells = [new_markdown_cell(OPENING), *map(new_code_cell, [RUN, TEXT, QUIZ, EXERCISE])]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / NAME)


def shares_of_width(*spots):
    """Return where some spots lie in the first player's picture, in units of its width."""
    exec(RUN, names := {})
    sheet = names["player"]._drawing.sheets[0]
    return sheet.area.to_pixels(np.array(spots, dtype=float)) / sheet.width
