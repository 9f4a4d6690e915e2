"""The site's own JavaScript, as plain scripts: a browser refuses modules from file://."""

import json
import re
from pathlib import Path
from typing import Any

WEB = Path(__file__).parent / "web"


def joined(entry: str) -> str:
    """Return a module after all that it imports. Their top-level names must differ."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        text = (WEB / name).read_text("utf-8")
        for other in re.findall(r'^import .* from "\./(.*)";', text, re.M):
            add(other)
        modules[name] = re.sub(r"^(import .*;\n|export )", "", text, flags=re.M)

    add(entry)
    return "\n".join(['(() => {\n"use strict";', *modules.values(), "})();\n"])


def write_data(path: Path, name: str, value: Any) -> None:
    """Write a script that gives a global name this value."""
    path.write_text(f"var {name} = {json.dumps(value, separators=(',', ':'))};\n", "ascii")
