"""A link that sets a player, such as [show me](#show:eta=0.1&frame=-1)."""

import math
import re
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote

from lecturekit.player._choices import choices_of
from lecturekit.player.controls import Handle
from lecturekit.player.source import Source
from lecturekit.scene import Scene

_PREFIX = "#show:"


@dataclass
class Link:
    """`values` are for the scene's function. `change` is the same, with menus by their labels."""

    values: dict[str, Any] = field(default_factory=dict)
    change: dict[str, Any] = field(default_factory=dict)
    frame: int | None = None

    def frame_in(self, scene: Scene) -> int:
        if self.frame is None:
            return int(scene.start)
        if not -len(scene) <= self.frame < len(scene):
            raise ValueError(f"There is no frame {self.frame}. Choose 0 to {len(scene) - 1}.")
        return self.frame % len(scene)


def read_link(address: str, source: Source) -> Link:
    """Return what an address asks of a player, or raise a ValueError that says why it cannot."""
    link = Link()
    for pair in filter(None, address.removeprefix(_PREFIX).split("&")):
        name, _, text = map(unquote, pair.partition("="))
        if name != "frame":
            link.change[name], link.values[name] = _value_of(name, text, source)
        elif re.fullmatch(r"-?\d+", text):
            link.frame = int(text)
        else:
            raise ValueError(f"The frame {text!r} is no whole number. The last one is -1.")
    return link


def _value_of(name: str, text: str, source: Source) -> tuple[Any, Any]:
    """Return the value that a text stands for: as an author declares it, and as it is passed."""
    known = {other: choices for other in source.controls if (choices := choices_of(source, other))}
    if name not in known:
        raise ValueError(
            f"The player has no control {name!r}. It has: {', '.join(known) or 'none'}."
        )
    kind = known[name].kind
    wanted: Any = text
    if kind == "checkbox":
        wanted = {"true": True, "false": False}.get(text.lower())
    elif kind == "slider":
        wanted = _number(text)
    elif kind == "handle":
        wanted = _spot(text, source.controls[name])
    choices = choices_of(source, name, [wanted]) or known[name]
    position = choices.position(wanted)
    if position is None:
        remedies = {
            "checkbox": "Write true or false",
            "slider": f"Choose {choices.options[0]} to {choices.options[-1]}",
            "handle": "Write x,y inside its panel",
            "menu": f"Choose from: {', '.join(map(str, choices.options))}",
        }
        raise ValueError(f"The control {name!r} cannot be {text!r}. {remedies[kind]}.")
    return wanted, choices.values[position]


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _spot(text: str, handle: Handle) -> tuple[float, float] | None:
    """Return where a handle ends up. One that moves along an axis ignores the other number."""
    across, _, up = text.partition(",")
    x, y = _number(across), _number(up)
    if x is None or y is None:
        return None
    moved = replace(handle)
    moved.move_to(x, y)
    return moved.value
