"""Edit a player's cell as a prompt says, and read the result."""

import re

from tests.lessons.running import cells_of, path_of, run_lesson


def decimals(text):
    return [float(n.replace("−", "-")) for n in re.findall(r"[−-]?\d\.\d+", text)]


def rerun(number, cell_id, old, new):
    """Return the names after running a cell again with an edit, and the scene that it plays."""
    (cell,) = (cell for cell in cells_of(path_of(number)) if cell.id == cell_id)
    assert old in cell.source
    body, last = cell.source.replace(old, new).rsplit("\nexplore(", 1)
    names = dict(run_lesson(number).names)
    exec(body, names)
    return names, eval(f"explore({last}", names).scene
