"""The player's JavaScript, and the self-contained HTML that plays without a kernel."""

import re
from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path

_WEB = Path(__file__).parent / "web"
# In order of dependence. Their top-level names must differ, since they are joined into one script.
_MODULES = ["decode", "dom", "painter", "sheet", "stage", "timeline", "pointer", "quiz", "player"]


@cache
def script(entry: str) -> str:
    """Return the modules and one entry point as a single text, without imports or comments."""
    text = "\n".join((_WEB / f"{name}.js").read_text("utf-8") for name in [*_MODULES, entry])
    text = re.sub(r"/\*\*.*?\*/", "", text, flags=re.DOTALL)
    text = re.sub(r"^(import .*;|export (?!default)|\s*// .*)", "", text, flags=re.MULTILINE)
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


@cache
def stylesheet() -> str:
    return " ".join((_WEB / "player.css").read_text("utf-8").split())


def fragment(name: str, packed: bytes, poster: bytes, caption: str) -> str:
    """Return a poster, and the script that replaces it with a player."""
    return (
        f'<div class="lk-static" data-name="{name}" data-scene="{b64encode(packed).decode()}">'
        f'<img class="lk-poster" style="max-width:100%" alt="{escape(caption)}" '
        f'src="data:image/png;base64,{b64encode(poster).decode()}"></div>'
        f"<style>{stylesheet()}</style>"
        f'<script>(() => {{\n{script("static")}\nmountStatic("{name}");\n}})();</script>'
    )


def page(title: str, body: str) -> str:
    """Return a whole web page around a fragment."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title></head>"
        f'<body style="max-width:60rem;margin:1rem auto;padding:0 .5rem">{body}</body></html>\n'
    )
