"""Lay a frame out with its legend and caption, for posters, slides and GIFs."""

import io
import re
import textwrap
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from lecturekit.scene._scene import Scene
from lecturekit.scene.drawing import Drawing
from lecturekit.scene.painter import INK, PAPER, paint_sheet, write
from lecturekit.scene.palette import COLORS

_POINTS_PER_INCH = 72  # One nominal pixel is one typographic point.
_LINE, _LETTER = 21, 8.0  # the height and width of a caption's letters
_NO_BREAK = "\N{NO-BREAK SPACE}"
MOST_GIF_FRAMES = 50


def save_still(drawing: Drawing, frame: int, path: Path) -> None:
    """Write one frame, in the format that the path's ending names."""
    figure(drawing, frame).savefig(path, dpi=2 * _POINTS_PER_INCH, facecolor=PAPER)


def save_gif(drawing: Drawing, path: Path, seconds: float) -> None:
    """Write the run, thinned evenly if it is long, and resting on its last frame."""
    count = len(drawing.scene)
    frames = np.linspace(0, count - 1, min(count, MOST_GIF_FRAMES)).round().astype(int)
    first, *rest = (bitmap(drawing, frame) for frame in frames)
    durations = [max(60, round(1000 * seconds * count / len(frames)))] * len(rest) + [2500]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


def poster(drawing: Drawing, frame: int) -> bytes:
    """Return one frame as a small PNG."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The browser has fonts for more scripts than matplotlib, and it replaces the poster.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        _in_few_colors(figure(drawing, frame, is_alone=True)).save(buffer, "png")
    return buffer.getvalue()


def bitmap(drawing: Drawing, frame: int, scale: float = 1, caption: bool = True) -> Image.Image:
    return _in_few_colors(figure(drawing, frame, caption), scale)


def _in_few_colors(page: Figure, scale: float = 1) -> Image.Image:
    """Return a figure in 255 colors, which is a third of the size and looks the same."""
    canvas = FigureCanvasAgg(page)
    page.set_dpi(scale * _POINTS_PER_INCH)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    return image.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def figure(drawing: Drawing, frame: int, caption: bool = True, is_alone: bool = False) -> Figure:
    """Return one frame, with the legend above it and the caption below.

    Unless it `is_alone`, it has room for the longest caption, so that all frames have one size.
    """
    scene = drawing.scene
    sheets = drawing.sheets
    rows = [sheets[i : i + scene.columns] for i in range(0, len(sheets), scene.columns)]
    width = max(sum(sheet.width for sheet in row) for row in rows)
    page = Figure(facecolor=PAPER)
    ax = page.add_axes((0, 0, 1, 1))
    ax.set_axis_off()

    left, top = 12.0, 6.0
    for label, sample in drawing.legend.items():
        needed = 46 + _LETTER * len(label)
        if left + needed > width and left > 12:
            left = 12
            top = top + _LINE
        paint_sheet(ax, sample, 0, left, top)
        write(ax, left + 32, top + 8, label, fontsize=13, va="center")
        left += needed
    top += _LINE if drawing.legend else 0
    for row in rows:
        left = (width - sum(sheet.width for sheet in row)) / 2
        height = max(sheet.height for sheet in row)
        for sheet in row:
            paint_sheet(ax, sheet, frame, left, top + (height - sheet.height) / 2)
            left += sheet.width
        top += height
    if caption:
        letters = int((width - 24) / _LETTER)
        for number, runs in enumerate(_caption_lines(scene.captions[frame], scene, letters)):
            _write_runs(ax, 12, top + 19 + _LINE * number, runs)
        captions = [scene.captions[frame]] if is_alone else scene.captions
        top += 8 + _LINE * max(len(_caption_lines(text, scene, letters)) for text in captions)

    ax.set(xlim=(0, width), ylim=(top, 0), aspect="auto")
    page.set_size_inches(width / _POINTS_PER_INCH, top / _POINTS_PER_INCH)
    return page


def _caption_lines(text: str, scene: Scene, letters: int) -> list[list[tuple[str, str]]]:
    """Return a caption and the note in lines, each as runs of (words, color)."""
    colors = {words: COLORS[number][0] for words, number in scene.colored_words.items()}
    if not colors:
        return [[(line, INK)] for line in _wrap(f"{text}\n{scene.note}", letters)]
    whole_words = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, colors))})(?!\w)")
    unbroken = whole_words.sub(lambda found: found[0].replace(" ", _NO_BREAK), text)
    lines = [whole_words.split(line.replace(_NO_BREAK, " ")) for line in _wrap(unbroken, letters)]
    runs = [[(words, colors.get(words, INK)) for words in line if words] for line in lines]
    return runs + [[(line, INK)] for line in _wrap(scene.note, letters)]


def _write_runs(ax: Axes, x: float, y: float, runs: list[tuple[str, str]]) -> None:
    """Write each run where the one before it ends."""
    after: Any = "data"
    for words, color in runs:
        look: dict[str, Any] = {
            "fontsize": 14,
            "color": color,
            "parse_math": False,
            "usetex": False,
        }
        after = ax.annotate(words, (x, y), xycoords=(after, "data"), annotation_clip=False, **look)
        x = 1


def _wrap(text: str, letters: int) -> list[str]:
    return [line for part in text.splitlines() for line in textwrap.wrap(part, letters)]
