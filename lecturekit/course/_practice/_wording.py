"""What a lesson says about its exercises in Jupyter, and what is true of them on the site."""

import re

_FOLDED = "Hints and a solution are folded beneath each"
_ABOUT_HELP = {
    r"For help, run `[^`]+` or `[^`]+` in a new cell, and likewise for the others\.": (
        f"{_FOLDED} exercise."
    ),
    r"For help, run `[^`]+` or `[^`]+` in a new cell\.": "Hints and a solution are folded below.",
    r"Each run of the cell below reveals one more hint\. Change .*? to see an answer\.": (
        "Open the hints beneath the exercise, one at a time, and last the solution."
    ),
    r"Run `exercises\.\w+\.hint\(\)` in a new cell.*": f"{_FOLDED} step.",
    r"Put (`exercises\.\w+\.borrow\(\)`)": r"In Jupyter, put \1",
    r"Later lessons also end with a blank cell for you to fill": r"\g<0> in Jupyter",
}
_ABOUT_CHECKING = {
    r"(Replace \w+ `\.\.\.` with your code) and run the cell\.": r"\1 and press *Check*.",
    r"(Replace \w+ `\.\.\.` with your code) and run the cell,": r"\1 and press *Check*,",
    r"(`if exercises\.ready\(…\)`\*\*) put": r"\1 need Jupyter. They put",
    r"No cell should need much more than a minute\.": r"In Jupyter, no cell should need much more "
    "than a minute.",
}


def reworded(prose: str, has_editors: bool) -> str:
    for there, here in (_ABOUT_HELP | (_ABOUT_CHECKING if has_editors else {})).items():
        prose = re.sub(there, here, prose)
    return prose
