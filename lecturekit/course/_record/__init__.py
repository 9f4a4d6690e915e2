"""One run of each lesson's students' edition, from which every page, slide and picture is made.

In the order of the work:

- `recording` recalls a lesson's run from the cache, or else asks for one.
- `running` starts a kernel, and sends it each cell with its `orders`.
- `hook`, inside that kernel, stores the players and the exercises' help.
- `reading` turns Jupyter's outputs into the types of `outputs`.
- `record` is what the writers get.

This file imports none of them, since each kernel loads it and needs only the hook.
"""
