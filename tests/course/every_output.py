"""A notebook that is not ours, with every kind of output that a cell can have."""

import nbformat
from nbformat.v4 import new_notebook

from tests.course.authoring import tagged

PLAYER = """
from lecturekit import explore
from lecturekit.scene import Axis, Panel, PerFrame, Points, Scene
def dots(size=4):
    dot = Points(PerFrame([(0.2, 0.2), (0.8, 0.8)]), size=size)
    return Scene([Panel(Axis(0, 1), Axis(0, 1), [dot])], ["low", "high"])
"""
LONG_WORD = "0123456789abcdef" * 20
CELLS = {
    "Controls": """
from ipywidgets import interact
print("Before the slider")
interact(lambda k: print("k is", k), k=(1, 5));""",
    "A GIF": """
import io
from IPython.display import HTML, Image, Javascript, Latex, Markdown, SVG
from PIL import Image as Pillow
def saved(kind, *colors):
    first, *rest = (Pillow.new("RGB", (120, 60), color) for color in colors)
    first.save(file := io.BytesIO(), kind, save_all=True, append_images=rest)
    return file.getvalue()
Image(saved("gif", "red", "blue"), format="gif")""",
    "Two forms": """
class Both:
    def _repr_html_(self): return "<b>The HTML " + "form</b>"
    def _repr_png_(self): return saved("png", "green")
Both()""",
    "Warnings": """
import sys, warnings
print("\\x1b[31mOn " + "stderr\\x1b[0m", file=sys.stderr)
warnings.warn("Mind " + "the gap")""",
    "An animation": """
import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation
figure, ax = plt.subplots(figsize=(4, 2))
line, = ax.plot([0, 1], [0, 1])
plt.close()
HTML(FuncAnimation(figure, lambda n: line.set_ydata([0, n / 2]), 3).to_jshtml())""",
    "A float": """HTML('<div style="float: left; height: 200px; background: #fc8">Afloat</div>')""",
    "Fourteen columns": """
import pandas as pd
pd.DataFrame({f"measurement_{n}": [n * 1000.125, -n] for n in range(14)})""",
    "Text beside numbers": """
pd.set_option("display.max_colwidth", None)
text = "The plot is thin, and yet the actors carry it to a quiet and surprising end. " * 3
pd.DataFrame({"review": [text], **{f"score_{n}": [0.125 * n] for n in range(9)}})""",
    "A long line": f"""
word = {LONG_WORD[:16]!r} * 20
print(word)
Markdown(f"{{word}} and `{{word}}`")""",
    "Formulas": r"""
display(Latex(r"$\newcommand{\R}{\mathbb{R}} x \in \R$"))
open("drawn.png", "wb").write(saved("png", "purple"))
display(Markdown(r"![Purple](drawn.png) in $\R^2$"))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 4"><circle r="4"/></svg>'))
Javascript("1")""",
    "Players": f"{PLAYER}display(explore(dots))\nexplore(dots, size=[4, 9])",
    "Problems": r'''
from lecturekit import practice
from lecturekit.problems import Number, Problem, kind
@kind()
def square(random):
    """Squares."""
    x = random.randint(2, 90)
    return Problem(f"Let $x = {x}$.", [Number(r"What is $\frac{x^2}{1}$?", x * x)], ["Multiply."])
practice(square, variants=2)''',
}


def write_every_output(folder):
    cells = [tagged("md # Every output")]
    for heading, code in CELLS.items():
        cells += [tagged(f"md ## {heading}"), tagged(code, "hide-input")]
    nbformat.write(new_notebook(cells=cells), folder / "outputs.ipynb")
