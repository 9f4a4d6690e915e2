"""The site's own JavaScript, as plain scripts: a browser refuses modules from file://."""

import json
from pathlib import Path

from lecturekit.player.static_page import bundle

WEB = Path(__file__).parent / "web"
_MINISEARCH = Path(__file__).parent / "vendor/minisearch"
_LIBRARIES = {"front.js": [_MINISEARCH]}


def joined(entry: str) -> str:
    """Return a module and all that it imports, with their names kept to themselves."""
    libraries = "".join(map(_with_license, _LIBRARIES.get(entry, [])))
    return f'{libraries}(() => {{\n"use strict";\n{bundle(WEB / entry)}\n}})();\n'


def _with_license(library: Path) -> str:
    notice = (library / "LICENSE.txt").read_text("utf-8")
    code = (library / "index.js").read_text("utf-8")
    code = code.partition("//# sourceMappingURL")[0]  # The site has no such file.
    return f"/* {library.name}\n{notice}*/\n{code}"


def write_data(path: Path, name: str, value: object) -> None:
    """Write a script that gives a global name this value."""
    path.write_text(f"var {name} = {json.dumps(value, separators=(',', ':'))};\n", "ascii")
