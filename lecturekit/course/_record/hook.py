"""The part of a build that works inside a lesson's kernel, as an IPython extension."""

import gc
import io
import json
import os
import pickle
import sys
import sysconfig
import warnings
import zlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from IPython.display import display

from lecturekit.course._cache import PACKAGE
from lecturekit.course._record.orders import MAILBOX, ORDERS, PLAYER, REPORT, Orders, Report
from lecturekit.course._record.outputs import STRIP_WIDTH, Change, Picture, StoredPlayer
from lecturekit.player import Player
from lecturekit.player.stored_settings import Settings
from lecturekit.player.wire import seconds_per_frame
from lecturekit.scene import Panel, Scene
from lecturekit.scene.axes import UNIT
from lecturekit.scene.drawing import Drawing, Sheet
from lecturekit.scene.layers import Layer


def load_ipython_extension(shell: InteractiveShell) -> None:
    gc.set_threshold(50_000)  # Imports are much of a run, and make objects that all stay.
    hook = Hook(shell, Path(os.environ.pop(MAILBOX)))
    assert shell.display_formatter
    shell.display_formatter.ipython_display_formatter.for_type(Player, hook.display_player)
    shell.events.register("post_run_cell", hook.report)
    warnings.formatwarning = _without_path


class Shown(NamedTuple):
    """A player as it was when it was displayed. The cell may go on to change it."""

    player: Player
    drawing: Drawing
    frame: int
    scene: bytes


class Hook:
    def __init__(self, shell: InteractiveShell, mailbox: Path) -> None:
        self._shell = shell
        self._mailbox = mailbox
        self._shown: dict[int, Shown] = {}  # since the last report
        self._count = 0
        self._has_title_picture = False
        self._covered = (
            f"{Path.cwd()}{os.sep}",
            f"{PACKAGE}{os.sep}",
            sysconfig.get_path("stdlib"),
        )

    def display_player(self, player: Player) -> None:
        """Display a number in the player's place, under which the next report holds it."""
        self._count += 1
        scene = player.source.packed(compression=6, start=player.frame)
        self._shown[self._count] = Shown(player, player.source.drawing, player.frame, scene)
        display({PLAYER: {"number": self._count}}, raw=True)

    def report(self, cell: ExecutionResult) -> None:
        """Follow the orders for the cell that has just run. An error here becomes its output."""
        # A magic such as %%capture runs a cell within the cell, and keeps no history of that.
        if not getattr(cell.info, "store_history", False):
            return
        orders = Orders(*json.loads((self._mailbox / ORDERS).read_bytes()))
        players = {}
        for number, shown in self._shown.items():
            is_result = shown.player is cell.result and number == self._count
            if is_result:
                players[number] = self._stored_result(shown, orders)
            else:
                players[number] = _stored(shown, [shown.frame])
        self._shown = {}
        exercises = map(self._shell.ev, orders.exercises) if cell.success else []
        help_text = "\n".join(exercise.folded().data for exercise in exercises)
        report = Report(players, help_text, self._loose_modules())
        (self._mailbox / REPORT).write_bytes(pickle.dumps(report))

    def _stored_result(self, shown: Shown, orders: Orders) -> StoredPlayer:
        chosen = [_frame("still", frame, shown) for frame in orders.stills]
        stored = _stored(shown, chosen or _telling_frames(shown.drawing))
        settings = Settings(
            shown.player,
            **orders.declared,
            changes=orders.changes,
            quick=orders.is_quick,
            links=orders.links,
        )
        stored.faults = settings.faults
        stored.settings, stored.parcels = settings.in_files(orders.settings_folder)
        stored.changes = changes_of(settings)
        if orders.cover is not None:
            stored.title_picture = _title_picture(shown, _frame("cover", orders.cover, shown))
        elif not self._has_title_picture:
            stored.title_picture = _title_picture(shown, len(shown.drawing.scene) - 1)
        self._has_title_picture = True
        return stored

    def _loose_modules(self) -> list[str]:
        """Return the files of modules from elsewhere, such as an author's editable install."""
        modules = [module for module in list(sys.modules.values()) if type(module) is type(sys)]
        paths = {vars(module).get("__file__") for module in modules}
        return [
            path
            for path in paths
            if path and os.path.isabs(path) and not path.startswith(self._covered)
            if f"-packages{os.sep}" not in path
        ]


def changes_of(settings: Settings) -> list[Change]:
    """Return the player after each change that its slide makes to the controls."""
    changes = []
    for change in settings.changes:
        setting = settings.after(change)
        source = settings.at(setting)
        frame = int(source.scene.start) or len(source.scene) - 1
        changes.append(Change(setting, source.packed(compression=6), frame))
    if changes:
        settings.restore()
    return changes


def _stored(shown: Shown, still_frames: list[int]) -> StoredPlayer:
    from lecturekit.scene.stills import poster  # A lesson may still choose matplotlib's backend.

    scene = shown.drawing.scene
    caption = str(scene.captions[shown.frame])
    *earlier, last = still_frames
    return StoredPlayer(
        scene=shown.scene,
        frame_count=len(scene),
        opening_frame=int(scene.start),
        poster=Picture("image/png", poster(shown.drawing, shown.frame), caption),
        stills=[
            *(_still(_main_part(shown.drawing), frame) for frame in earlier),
            _still(shown.drawing, last),
        ],
        drawing=_packed_drawing(shown.drawing),
    )


def _frame(tag: str, frame: int, shown: Shown) -> int:
    count = len(shown.drawing.scene)
    if not -count <= frame < count:
        raise ValueError(f"The tag {tag}:{frame} names no frame. Choose 0 to {count - 1}.")
    return frame % count


def _telling_frames(drawing: Drawing) -> list[int]:
    """Return a run's start, middle and end, or only the last two if its pictures are wide."""
    last = len(drawing.scene) - 1
    first = 1 if drawing.scene.start == 1 else 0  # Frame 0 then has nothing to show.
    frames = sorted({first, (first + last) // 2, last})
    return frames if 2 * _width_of(_main_part(drawing)) <= STRIP_WIDTH else frames[-2:]


def _main_part(drawing: Drawing) -> Drawing:
    """Return a drawing without its note, legend and side panels, which the last still has."""
    main, *others = drawing.sheets
    is_main_alone = all(sheet.width < main.width for sheet in others)
    sheets = [main] if is_main_alone else drawing.sheets
    return replace(drawing, scene=replace(drawing.scene, note=""), sheets=sheets, legend={})


def _width_of(drawing: Drawing) -> int:
    sheets = drawing.sheets
    columns = drawing.scene.columns
    rows = (sheets[start : start + columns] for start in range(0, len(sheets), columns))
    return round(max(sum(sheet.width for sheet in row) for row in rows))


def _still(drawing: Drawing, frame: int) -> Picture:
    from lecturekit.scene.stills import figure

    svg = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # A letter that a font lacks is no output.
        figure(drawing, frame, caption=False).savefig(svg, format="svg")
    caption = f"{drawing.scene.captions[frame]}\n{drawing.scene.note}".strip()
    return Picture("image/svg+xml", svg.getvalue(), caption, _width_of(drawing))


def _title_picture(shown: Shown, frame: int) -> bytes:
    from lecturekit.scene.stills import bitmap

    png = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        bitmap(shown.drawing, frame, caption=False).save(png, "png", optimize=True)
    return png.getvalue()


def _packed_drawing(drawing: Drawing) -> bytes:
    """Return what a painter needs of a drawing. The rest may hold the lesson's own objects."""

    def bare(sheet: Sheet) -> Sheet:
        layers = [Layer(one.kind, one.style, one.tracks, one.texts) for one in sheet.layers]
        return replace(sheet, area=replace(sheet.area, x=UNIT, y=UNIT), layers=layers)

    scene = Scene(
        [Panel(UNIT, UNIT, [])],
        [str(caption) for caption in drawing.scene.captions],
        note=str(drawing.scene.note),
        columns=drawing.scene.columns,
        seconds=seconds_per_frame(drawing.scene),
        colors={str(words): color for words, color in drawing.scene.colors.items()},
    )
    sheets = [bare(sheet) for sheet in drawing.sheets]
    legend = {label: bare(sample) for label, sample in drawing.legend.items()}
    return zlib.compress(pickle.dumps(Drawing(scene, sheets, legend)), 1)


def unpacked_drawing(packed: bytes) -> Drawing:
    drawing: Drawing = pickle.loads(zlib.decompress(packed))
    return drawing


def _without_path(message: object, category: type[Warning], *_: object, **__: object) -> str:
    """Word a warning without its file, whose path is on the author's computer."""
    return f"{category.__name__}: {message}\n"
