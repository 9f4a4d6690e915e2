"""A player's scenes for many settings, computed in advance. `web/settings.js` switches them."""

import copy
import hashlib
import math
import time
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
from tqdm import tqdm

from lecturekit.player._choices import (
    Choices,
    grid_lines,
    handle_choices,
    is_on,
    numbers_in,
    widget_choices,
)
from lecturekit.player._controls import Handle, describe
from lecturekit.player._player import Player
from lecturekit.player._wire import Parcel
from lecturekit.scene._drawing import Drawing

Setting = tuple[int, ...]  # for each control, a position among its choices

# What one player may cost. The settings that the prose names are computed in any case.
_SCENE_SECONDS, _SCENE_BYTES, _MOST_SCENES = 10.0, 3_000_000, 2_500
_PROBE_SECONDS = 2.0
_FINENESS = (101, 41, 21, 15, 11, 9, 7, 5, 4)
_PROBE_LINES = 24
_PARCEL_NUMBERS, _PARCEL_ITEMS = 100_000, 24  # small enough to open within a screen refresh or two


class Settings:
    """The scenes, and the probe's answers, in parcels that a page opens as it needs them.

    `prose` is what the reader is asked to try. `quick` leaves out most of what it does not name.
    Each of the `changes` gives some controls other values, and is stored in any case.
    """

    def __init__(
        self,
        player: Player,
        prose: str = "",
        quick: bool = False,
        changes: Sequence[dict[str, Any]] = (),
    ) -> None:
        self._player, self._prose, self._quick, self.changes = player, prose, quick, changes
        self._parcels: list[tuple[int, bytes]] = []
        self._open, self._items, self._count = Parcel(), list[Any](), 0
        self.choices, self.held = self._plan()
        named = set(self._named(self.choices))
        probed: dict[int, Drawing] = {}
        for number, setting in enumerate(tqdm(self.held, "Settings", delay=2, leave=False)):
            try:
                variant = self.at(setting)
            except Exception as error:  # The page shows it, as the live player would.
                self._add({"error": f"{type(error).__name__}: {error}"})
                continue
            self._add(self._open.header(variant._drawing) | variant._extras())
            if setting in named and any(panel.probe for panel in variant.scene.panels):
                probed[number] = variant._drawing
        self._seal()
        self._probes = self._probe(probed)
        self._seal()
        if len(self.held) > 1:
            self.restore()

    @property
    def start(self) -> Setting:
        return _start(self.choices)

    def after(self, change: dict[str, Any]) -> Setting:
        return _changed(self.choices, change)

    def at(self, setting: Setting) -> Player:
        """Return a stand-in for the player, drawn at a setting. No widget changes."""
        variant = copy.copy(self._player)
        variant.controls = dict(variant.controls)
        for (name, choices), position in zip(self.choices.items(), setting):
            control, value = variant.controls[name], choices.values[position]
            is_handle = isinstance(control, Handle)
            variant.controls[name] = (
                replace(control, x=value[0], y=value[1]) if is_handle else ipywidgets.fixed(value)
            )
        if setting != self.start:
            variant._drawing = variant._build()
        return variant

    def restore(self) -> None:
        """Build the starting scene again, for a function that keeps what it last trained."""
        self._player._build()

    def inline(self) -> dict[str, Any]:
        """Return everything, for a page that stands alone."""
        return self._described([{"packed": b64encode(p).decode()} for _, p in self._parcels])

    def write(self, root: Path, folder: str) -> dict[str, Any]:
        """Write the parcels as scripts, which a page may load even from a disk, and list them."""
        files = []
        for _, packed in self._parcels:
            # A new name for new content, or a browser's cache could pair it with an old page.
            name = f"{folder}/{hashlib.sha256(packed).hexdigest()[:16]}.js"
            (root / folder).mkdir(parents=True, exist_ok=True)
            code = b'document.currentScript.dataset.packed = "%b";' % b64encode(packed)
            (root / name).write_bytes(code)
            files.append({"file": name})
        return self._described(files)

    def _described(self, parcels: list[dict[str, str]]) -> dict[str, Any]:
        controls = self._player.controls
        widgets = self._player._controls_of(ipywidgets.DOMWidget)
        return {
            "controls": [
                {"name": name, "label": getattr(controls[name], "description", name)}
                | {"kind": choices.kind, "options": choices.options}
                for name, choices in self.choices.items()
            ],
            "fixed": [describe(one) for name, one in widgets.items() if name not in self.choices],
            "start": self.start,
            "held": None if len(self.held) == _combinations(self.choices) else self.held,
            "probes": self._probes,
            "parcels": [{"first": first} | one for (first, _), one in zip(self._parcels, parcels)],
            "stride": min(map(_gap, self.choices.values()), default=_gap(None)),
        }

    def _plan(self) -> tuple[dict[str, Choices], list[Setting]]:
        """Return the finest whole grid that is affordable, or else vary one control at a time."""
        affordable = 0 if self._quick else self._affordable()
        for fineness in _FINENESS:
            choices = self._choices(fineness)
            if _combinations(choices) <= affordable:
                return choices, list(product(*(range(len(c.values)) for c in choices.values())))
        for fineness in (*_FINENESS, 3):
            choices = self._choices(fineness)
            start = _start(choices)
            held = set(self._named(choices))
            for i, one in enumerate(choices.values()):
                held |= {(*start[:i], other, *start[i + 1 :]) for other in range(len(one.values))}
            if len(held) <= affordable:
                break
        if len(held) > 2 * _MOST_SCENES:
            raise ValueError(f"A page holds up to {2 * _MOST_SCENES:,} settings. Shorten a menu.")
        return choices, sorted(held)

    def _affordable(self) -> float:
        if _combinations(self._choices(_FINENESS[0])) == 1:
            return 1
        started = time.process_time()
        self._player._build()
        size = len(self._player._packed(compression=6))
        seconds = max(time.process_time() - started, 1e-3)
        return min(_SCENE_SECONDS / seconds, _SCENE_BYTES / size, _MOST_SCENES)

    def _choices(self, fineness: int) -> dict[str, Choices]:
        found: dict[str, Choices | None] = {}
        for name, control in self._player.controls.items():
            wanted = [change[name] for change in self.changes if name in change]
            if isinstance(control, Handle):
                area = self._player._drawing.sheets[control.panel].area
                found[name] = handle_choices(control, area, self._prose, wanted, fineness)
            elif isinstance(control, ipywidgets.DOMWidget):
                found[name] = widget_choices(control, self._prose, wanted, fineness)
        return {name: choices for name, choices in found.items() if choices}

    def _named(self, choices: dict[str, Choices]) -> list[Setting]:
        """Return the combinations of the values that the prose names, unless they are legion."""
        named = [one.named for one in choices.values()]
        is_few = math.prod(map(len, named)) <= _MOST_SCENES
        changed = [_changed(choices, change) for change in self.changes]
        return [*(product(*named) if is_few else [_start(choices)]), *changed]

    def _probe(self, drawings: dict[int, Drawing]) -> dict[int, dict[int, int]]:
        """Store the probe's answers on a grid, for as many frames as time allows."""
        tables: dict[int, dict[int, int]] = {}
        end = time.process_time() + (0 if self._quick else _PROBE_SECONDS)
        for number, frame, is_needed in self._frames_to_probe(drawings):
            if not is_needed and time.process_time() > end:
                break
            if frame not in tables.setdefault(number, {}):
                tables[number][frame] = self._count
                self._add(_answers(drawings[number], frame, numbers_in(self._prose)))
        return tables

    def _frames_to_probe(self, drawings: dict[int, Drawing]) -> Iterator[tuple[int, int, bool]]:
        """Yield a scene's number, a frame, and whether it is needed, the most wanted first."""
        first = self.held.index(self.start)
        if first not in drawings:
            return
        count = len(drawings[first].scene)
        named = [int(n) for n in numbers_in(self._prose) if n in range(count)]
        for frame in [count - 1, 0, self._player.frame, *named * ("frame" in self._prose)]:
            yield first, frame, True
        for number, drawing in drawings.items():
            yield number, len(drawing.scene) - 1, False
        for frame in range(count):
            yield first, frame, False

    def _add(self, item: Any) -> None:
        self._items.append(item)
        self._count += 1
        if self._open.count > _PARCEL_NUMBERS or len(self._items) == _PARCEL_ITEMS:
            self._seal()

    def _seal(self) -> None:
        if self._items:
            first = self._count - len(self._items)
            self._parcels.append((first, self._open.sealed(self._items, compression=6)))
        self._open, self._items = Parcel(), []


def _start(choices: dict[str, Choices]) -> Setting:
    return tuple(one.start for one in choices.values())


def _changed(choices: dict[str, Choices], change: dict[str, Any]) -> Setting:
    positions = dict(zip(choices, _start(choices)))
    for name, value in change.items():
        if name not in choices:
            known = ", ".join(choices) or "none"
            raise ValueError(f"The player has no control {name!r}. It has: {known}.")
        if (position := choices[name].position(value)) is None:
            raise ValueError(f"The control {name!r} cannot be {value!r}. Choose a value in reach.")
        positions[name] = position
    return tuple(positions.values())


def _combinations(choices: dict[str, Choices]) -> int:
    return math.prod(len(one.values) for one in choices.values())


def _gap(choices: Choices | None) -> float:
    """Return how far an arrow key should move, in pixels: to the next line of a grid."""
    if choices is None or choices.kind != "handle":
        return 12
    grid = np.array(choices.options[len(choices.named) :]).reshape(-1, 2)
    gaps = [np.diff(np.unique(places)) for places in grid.T]
    return min((float(np.median(gap)) for gap in gaps if gap.size), default=12)


def _answers(drawing: Drawing, frame: int, named: list[float]) -> list[dict[str, Any] | None]:
    """Return, for each panel, what its probe says where the lines of a grid cross."""
    tables: list[dict[str, Any] | None] = []
    for panel, sheet in zip(drawing.scene.panels, drawing.sheets):
        if panel.probe is None:
            tables.append(None)
            continue
        xs, ys = (
            sorted({n for n in [*grid_lines(axis, _PROBE_LINES), *named] if is_on(axis, n)})
            for axis in (sheet.area.x, sheet.area.y)
        )
        spots = [(x, y) for y in ys for x in xs]
        pixels = sheet.area.to_pixels(np.array(spots, dtype=float)).round(1)
        across, down = pixels[: len(xs), 0].tolist(), pixels[:: len(xs), 1].tolist()
        tables.append({"xs": across, "ys": down, "texts": [panel.probe(frame, *s) for s in spots]})
    return tables
