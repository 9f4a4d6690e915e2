"""The player's JavaScript, and the self-contained HTML that plays without a kernel."""

import json
import re
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from lecturekit.scene.palette import COLORS

_WEB = Path(__file__).parent / "web"


def bundle(*entries: Path) -> str:
    """Return modules as one script, each after all that it imports.

    A browser refuses modules from file://. Their top-level names must differ.
    """
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        text = path.read_text("utf-8")
        for other in re.findall(r'^import [^;]* from "(\..*)";', text, re.M):
            add((path.parent / other).resolve())
        modules[path] = re.sub(r"^(import [^;]*;\n|export (?!default))", "", text, flags=re.M)

    for entry in entries:
        add(entry.resolve())
    return "\n".join(modules.values())


@cache
def script(*names: str) -> str:
    """Return some modules as one script, without comments or indentation: each player has it."""
    text = bundle(*(_WEB / f"{name}.js" for name in names))
    lines = map(str.strip, re.sub(r"/\*\*.*?\*/", "", text, flags=re.DOTALL).splitlines())
    code = "\n".join(line for line in lines if line and not line.startswith("// "))
    # A browser never frees a script, and keeps one that is all ASCII in half the memory.
    return code.encode("ascii", "backslashreplace").decode()


@cache
def stylesheet(*more: str) -> str:
    text = "".join((_WEB / f"{name}.css").read_text("utf-8") for name in ["player", *more])
    return " ".join(text.split()) + _dark_formulas()


def _dark_formulas() -> str:
    """Return the rules that give a formula's colors their dark shades in JupyterLab."""
    rules = []
    for light, dark in dict(COLORS).items():
        red, green, blue = bytes.fromhex(light[1:])
        colored = f'mjx-container [style*="color: rgb({red}, {green}, {blue})"]'
        rules.append(f"[data-jp-theme-light=false] {colored}{{color:{dark}!important}}")
    return "".join(rules)


def fragment(
    name: str, packed: bytes, poster: bytes, caption: str, settings: dict[str, Any] | None = None
) -> str:
    """Return a poster, and the script that replaces it with a player."""
    element = host(name, packed, poster, caption, settings)
    if settings is None:
        return element + own_script(name)
    return f"{element}<style>{stylesheet('settings')}</style><script>{page_script()}</script>"


def host(
    name: str, packed: bytes, poster: bytes, caption: str, settings: dict[str, Any] | None
) -> str:
    """Return a poster that carries its scene, and any stored settings, for a script to play."""
    data = f'data-name="{name}" data-scene="{b64encode(packed).decode()}"'
    if settings is not None:
        data += f' data-settings="{escape(json.dumps(settings, separators=(",", ":")))}"'
    return (
        f'<div class="lk-static" {data}>'
        f'<img class="lk-poster" style="max-width:100%" alt="{escape(caption)}" '
        f'src="data:image/png;base64,{b64encode(poster).decode()}"></div>'
    )


def own_script(name: str) -> str:
    """Return the style and the script that play the `host` of this name, with no settings."""
    code = f'{script("static")}\nmountStatic("{name}");'
    return f"<style>{stylesheet()}</style><script>(() => {{\n{code}\n}})();</script>"


def page_script() -> str:
    """Return the script that plays every `host` with settings on its page."""
    return f"(() => {{\n{script('page')}\n}})();"


def page(title: str, body: str) -> str:
    """Return a whole web page around a fragment."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title></head>"
        f'<body style="max-width:60rem;margin:1rem auto;padding:0 .5rem">{body}</body></html>\n'
    )
