"""The kinds of thing that a cell can show. A writer lays out each, and chooses nothing."""

from base64 import b64encode
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

STRIP_WIDTH = 1150  # of the stills that fit side by side in the notes, in their own pixels


@dataclass
class Printed:
    """Plain text: what the code printed, if `is_stream`, or else the value that it gave."""

    text: str
    is_stream: bool = False


@dataclass
class Failure:
    """An exception, by the name of its class."""

    name: str
    message: str

    @property
    def text(self) -> str:
        return f"{self.name}: {self.message}"


@dataclass
class Picture:
    """`kind` is a media type such as "image/png", and `width` is in a notebook's pixels."""

    kind: str
    content: bytes
    alt: str
    width: int | None = None

    @property
    def html(self) -> str:
        address = f"data:{self.kind};base64,{b64encode(self.content).decode()}"
        width = f' width="{self.width}"' if self.width else ""
        return f'<img alt="{escape(self.alt)}"{width} src="{address}">'


@dataclass
class Prose:
    markdown: str


@dataclass
class Note:
    """A sentence in the place of something that cannot be shown."""

    text: str


@dataclass
class Html:
    """If the HTML needs a browser, `on_paper` stands in for it in the notes."""

    html: str
    on_paper: Picture | Prose | Printed | Note | None = None


@dataclass
class Problems:
    """What `practice` shows: a pool of problems to work, and one of each kind for paper."""

    pool: list[dict[str, Any]]
    on_paper: Prose


class Change(NamedTuple):
    """A player after a slide has moved its controls: their positions, its scene, and the frame."""

    setting: tuple[int, ...]
    scene: bytes
    frame: int


@dataclass
class StoredPlayer:
    """A player, with all that is needed to show it where there is no kernel."""

    scene: bytes  # as `player.wire` packs it
    frame_count: int
    opening_frame: int
    poster: Picture  # Its alt text is the caption.
    stills: list[Picture]  # for the notes, likewise, each with its width
    drawing: bytes  # for `lecturekit figures` to paint: see `hook.unpacked_drawing`
    # Only the player that is its cell's result has the rest.
    settings: dict[str, Any] | None = None  # as `Settings.in_files` describes them
    parcels: dict[str, bytes] = field(default_factory=dict)  # the files that `settings` names
    changes: list[Change] = field(default_factory=list)
    title_picture: bytes | None = None
    faults: dict[str, str] = field(default_factory=dict)  # why a link leads nowhere, by its address

    @property
    def is_result(self) -> bool:
        return self.settings is not None


Output = Printed | Failure | Picture | Prose | Note | Html | Problems | StoredPlayer
