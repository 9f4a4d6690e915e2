"""The site's own JavaScript, as plain scripts: a browser refuses modules from file://."""

import json
from pathlib import Path
from typing import Any

from lecturekit.player.static_page import bundle

WEB = Path(__file__).parent / "web"


def joined(entry: str) -> str:
    """Return a module and all that it imports, with their names kept to themselves."""
    return f'(() => {{\n"use strict";\n{bundle(WEB / entry)}\n}})();\n'


def write_data(path: Path, name: str, value: Any) -> None:
    """Write a script that gives a global name this value."""
    path.write_text(f"var {name} = {json.dumps(value, separators=(',', ':'))};\n", "ascii")
