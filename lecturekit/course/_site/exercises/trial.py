"""A script that tries exercises' own solutions with only what a page has.

Its argument is the archive of Python that the pages get. It reads each lesson's stubs as JSON, and
prints for each stub whether it passed.
"""

import json
import sys


def main() -> None:
    sys.path.insert(0, sys.argv[1])  # Only now may the package be imported.
    from lecturekit.exercises.browser.absent import stand_in_for_absent_libraries

    stand_in_for_absent_libraries()
    from lecturekit.exercises.browser.page import checkable

    print(json.dumps([checkable(stubs) for stubs in json.load(sys.stdin)]))


if __name__ == "__main__":
    main()
