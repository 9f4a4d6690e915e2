"""The player's JavaScript, and the self-contained HTML that plays without a kernel."""

import json
import re
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

_WEB = Path(__file__).parent / "web"
# In order of dependence. Their top-level names must differ, since they are joined into one script.
_MODULES = ["decode", "dom", "painter", "sheet", "stage", "timeline", "pointer", "quiz", "player"]


@cache
def script(*more: str) -> str:
    """Return the player's modules and some more as a single text, without imports or comments."""
    text = "\n".join((_WEB / f"{name}.js").read_text("utf-8") for name in [*_MODULES, *more])
    text = re.sub(r"/\*\*.*?\*/", "", text, flags=re.DOTALL)
    text = re.sub(r"^(import .*;|export (?!default)|\s*// .*)", "", text, flags=re.MULTILINE)
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


@cache
def stylesheet(*more: str) -> str:
    text = "".join((_WEB / f"{name}.css").read_text("utf-8") for name in ["player", *more])
    return " ".join(text.split())


def fragment(
    name: str, packed: bytes, poster: bytes, caption: str, settings: dict[str, Any] | None = None
) -> str:
    """Return a poster, and the script that replaces it with a player."""
    host = (
        f'<div class="lk-static" data-name="{name}" data-scene="{b64encode(packed).decode()}">'
        f'<img class="lk-poster" style="max-width:100%" alt="{escape(caption)}" '
        f'src="data:image/png;base64,{b64encode(poster).decode()}"></div>'
    )
    if settings is None:
        code = f'{script("static")}\nmountStatic("{name}");'
        return f"{host}<style>{stylesheet()}</style><script>(() => {{\n{code}\n}})();</script>"
    assets = f"<style>{stylesheet('settings')}</style><script>{page_script()}</script>"
    return with_settings(host, settings) + assets


def with_settings(html: str, settings: dict[str, Any]) -> str:
    """Return a fragment's poster with its stored settings. `page_script` makes it a player."""
    attribute = f' data-settings="{escape(json.dumps(settings, separators=(",", ":")))}">'
    return html[: html.index("</div>")].replace(">", attribute, 1) + "</div>"


def page_script() -> str:
    return f"(() => {{\n{script('controls', 'settings', 'page')}\n}})();"


def page(title: str, body: str) -> str:
    """Return a whole web page around a fragment."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title></head>"
        f'<body style="max-width:60rem;margin:1rem auto;padding:0 .5rem">{body}</body></html>\n'
    )
