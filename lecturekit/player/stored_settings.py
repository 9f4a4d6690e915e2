"""A player's scenes for many settings, computed in advance. `web/settings.js` switches them."""

import hashlib
import math
from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import ipywidgets
import numpy as np
from tqdm import tqdm

from lecturekit.player._choices import Choices, choices_of, grid_lines, is_on
from lecturekit.player.controls import describe
from lecturekit.player.links import Link, read_link
from lecturekit.player.source import Source
from lecturekit.player.wire import Parcel
from lecturekit.scene import Scene
from lecturekit.scene.drawing import Drawing

if TYPE_CHECKING:
    from lecturekit.player import Player

Setting = tuple[int, ...]  # for each control, a position among its choices

# What one player may store, in counts and never in seconds, so that every machine builds the same.
# The settings and the probes that its author declares are stored in any case.
MOST_SETTINGS = 600
_MOST_NUMBERS = 3_000_000
_MOST_DECLARED = 2_500
_SETTINGS_PER_PROBE = 10  # A grid of answers costs about as much as this many scenes.
_FINENESS = (101, 41, 21, 15, 11, 9, 7, 5, 4)
_PROBE_LINES = 24
_PARCEL_NUMBERS = 100_000  # small enough to open within a screen refresh or two
_PARCEL_ITEMS = 24


class Settings:
    """The scenes, and the probe's answers, in parcels that a page opens as it needs them.

    Always stored are the `values` of each control, in every combination; the `probes`, each
    (x, y) or (x, y, frame); and the `changes`, each of which gives some controls other values.
    A grid of up to `most` settings fills in the rest. `quick` leaves it out.

    So are the settings of the `links`. `faults` says, by its address, why one cannot be followed.
    """

    def __init__(
        self,
        player: "Player",
        values: Mapping[str, Sequence[Any]] | None = None,
        probes: Sequence[Sequence[float]] = (),
        changes: Sequence[dict[str, Any]] = (),
        quick: bool = False,
        most: int = MOST_SETTINGS,
        links: Sequence[str] = (),
    ) -> None:
        self._source = player.source
        self._frame = player.frame
        self._links: dict[str, Link] = {}
        self._targets: dict[str, dict[str, Any]] = {}
        self.faults: dict[str, str] = {}
        for address in links:
            try:
                self._links[address] = read_link(address, self._source)
            except ValueError as error:
                self.faults[address] = str(error)
        self._values = values or {}
        self._spots = probes
        self.changes = changes
        self._most = 0 if quick else most
        for spot in probes:
            _check_probe(self._source.drawing, spot)
        self._parcels: list[tuple[int, bytes]] = []
        self._open = Parcel()
        self._items: list[Any] = []  # of the open parcel
        self._count = 0  # of the items in all parcels
        self.choices, self.held = self._plan()
        named = set(self._named(self.choices))
        probed: dict[int, Drawing] = {}
        for number, setting in enumerate(tqdm(self.held, "Settings", delay=2, leave=False)):
            variant = self.at(setting)
            try:
                scene = variant.scene
            except Exception as error:  # The page shows it, as the live player would.
                self._add({"error": f"{type(error).__name__}: {error}"})
                continue
            self._aim_links(setting, scene)
            self._add(self._open.header(variant.drawing) | variant.extras())
            if setting in named and any(panel.probe for panel in scene.panels):
                probed[number] = variant.drawing
        for address in self._links.keys() - self._targets.keys():
            self.faults.setdefault(address, "The player's function fails at that setting.")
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

    def at(self, setting: Setting) -> Source:
        """Return the player's source, or a stand-in for it at another setting."""
        if setting == self.start:
            return self._source
        positions = zip(self.choices.items(), setting)
        return self._source.at({name: one.values[position] for (name, one), position in positions})

    def restore(self) -> None:
        """Build the starting scene again, for a function that keeps what it last trained."""
        self._source.build()

    def inline(self) -> dict[str, Any]:
        """Return everything, for a page that stands alone."""
        return self._described([{"packed": b64encode(p).decode()} for _, p in self._parcels])

    def in_files(self, folder: str) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Return a description, and the files that it names. Scripts load even from a disk."""
        names = []
        files = {}
        for _, packed in self._parcels:
            # A new name for new content, or a browser's cache could pair it with an old page.
            name = f"{folder}/{hashlib.sha256(packed).hexdigest()[:16]}.js"
            names.append({"file": name})
            files[name] = b'document.currentScript.dataset.packed = "%b";' % b64encode(packed)
        return self._described(names), files

    def _described(self, parcels: list[dict[str, str]]) -> dict[str, Any]:
        controls = self._source.controls
        widgets = self._source.controls_of(ipywidgets.DOMWidget)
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
            "links": {unquote(address): target for address, target in self._targets.items()},
            "parcels": [{"first": first} | one for (first, _), one in zip(self._parcels, parcels)],
            "stride": min(map(_gap, self.choices.values()), default=_gap(None)),
        }

    def _plan(self) -> tuple[dict[str, Choices], list[Setting]]:
        """Return the finest whole grid that is affordable, or else vary one control at a time."""
        parcel = Parcel()
        parcel.header(self._source.drawing)
        affordable = min(self._most, _MOST_NUMBERS // parcel.count)
        coarse = self._choices(3)
        for name, values in self._values.items():
            for value in values:
                _changed(coarse, {name: value})  # which refuses what is out of reach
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
        if len(held) > 2 * _MOST_DECLARED:
            raise ValueError(f"A page holds up to {2 * _MOST_DECLARED:,} settings. Shorten a menu.")
        return choices, sorted(held)

    def _choices(self, fineness: int) -> dict[str, Choices]:
        found = {}
        for name in self._source.controls:
            changed = [change[name] for change in self._all_changes if name in change]
            wanted = [*self._values.get(name, ()), *changed]
            if choices := choices_of(self._source, name, wanted, fineness):
                found[name] = choices
        return found

    @property
    def _all_changes(self) -> list[dict[str, Any]]:
        return [*self.changes, *(link.change for link in self._links.values())]

    def _aim_links(self, setting: Setting, scene: Scene) -> None:
        """Find the frame for each link that leads to a setting, whose scene this is."""
        for address, link in self._links.items():
            if self.after(link.change) != setting:
                continue
            try:
                self._targets[address] = {"setting": setting, "frame": link.frame_in(scene)}
            except ValueError as error:
                self.faults[address] = str(error)

    def _named(self, choices: dict[str, Choices]) -> list[Setting]:
        """Return the combinations of the declared values, unless they are legion."""
        named = [one.named for one in choices.values()]
        is_few = math.prod(map(len, named)) <= _MOST_DECLARED
        changed = [_changed(choices, change) for change in self._all_changes]
        return [*(product(*named) if is_few else [_start(choices)]), *changed]

    def _probe(self, drawings: dict[int, Drawing]) -> dict[int, dict[int, int]]:
        """Store the probe's answers on a grid: for the frames that are needed, and a few more."""
        first = self.held.index(self.start)
        if first not in drawings:
            return {}
        count = len(drawings[first].scene)
        declared = [int(spot[2]) % count for spot in self._spots if len(spot) == 3]
        needed = [(first, frame) for frame in [count - 1, 0, self._frame, *declared]]
        ends = [(number, len(drawing.scene) - 1) for number, drawing in drawings.items()]
        if self._spots:
            needed += ends
        needed = list(dict.fromkeys(needed))
        wished = list(dict.fromkeys([*needed, *ends, *((first, frame) for frame in range(count))]))
        tables: dict[int, dict[int, int]] = {}
        for number, frame in wished[: len(needed) + self._most // _SETTINGS_PER_PROBE]:
            tables.setdefault(number, {})[frame] = self._count
            self._add(_answers(drawings[number], frame, self._spots))
        return tables

    def _add(self, item: Any) -> None:
        self._items.append(item)
        self._count += 1
        if self._open.count > _PARCEL_NUMBERS or len(self._items) == _PARCEL_ITEMS:
            self._seal()

    def _seal(self) -> None:
        if self._items:
            first = self._count - len(self._items)
            self._parcels.append((first, self._open.sealed(self._items, compression=6)))
        self._open = Parcel()
        self._items = []


def _start(choices: dict[str, Choices]) -> Setting:
    return tuple(one.start for one in choices.values())


def _changed(choices: dict[str, Choices], change: dict[str, Any]) -> Setting:
    positions = dict(zip(choices, _start(choices)))
    for name, value in change.items():
        if name not in choices:
            known = ", ".join(choices) or "none"
            raise ValueError(f"The player has no control {name!r}. It has: {known}.")
        position = choices[name].position(value)
        if position is None:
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


def _check_probe(drawing: Drawing, spot: Sequence[float]) -> None:
    areas = [sheet.area for sheet, one in zip(drawing.sheets, drawing.scene.panels) if one.probe]
    if len(spot) not in (2, 3) or not any(
        is_on(a.x, spot[0]) and is_on(a.y, spot[1]) for a in areas
    ):
        raise ValueError(f"No panel can be probed at {spot}. Give [x, y] inside one that can.")
    if len(spot) == 3 and spot[2] not in range(-len(drawing.scene), len(drawing.scene)):
        raise ValueError(f"The probe {spot} names no frame. Choose 0 to {len(drawing.scene) - 1}.")


def _answers(drawing: Drawing, frame: int, named: Sequence[Sequence[float]]) -> list[Any]:
    """Return, for each panel, what its probe says where the lines of a grid cross."""
    tables: list[dict[str, Any] | None] = []
    for panel, sheet in zip(drawing.scene.panels, drawing.sheets):
        if panel.probe is None:
            tables.append(None)
            continue
        xs, ys = (
            sorted({*grid_lines(axis, _PROBE_LINES), *(s[i] for s in named if is_on(axis, s[i]))})
            for i, axis in enumerate([sheet.area.x, sheet.area.y])
        )
        spots = [(x, y) for y in ys for x in xs]
        pixels = sheet.area.to_pixels(np.array(spots, dtype=float)).round(1)
        across = pixels[: len(xs), 0].tolist()
        down = pixels[:: len(xs), 1].tolist()
        tables.append({"xs": across, "ys": down, "texts": [panel.probe(frame, *s) for s in spots]})
    return tables
