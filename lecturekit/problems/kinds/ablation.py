"""Lesson 13: what a table of removed features shows."""

from lecturekit.problems import Choice, Number, Problem, Random, given, kind, table, worked


@kind("13")
def reading_an_ablation(rng: Random) -> Problem:
    """Reading an ablation."""
    full = rng.randint(78, 93)
    twin, other, needed, idle = rng.permutation([*"ABCD"])
    drops = {twin: rng.randint(2), other: rng.randint(2), needed: rng.randint(4, 9), idle: 0}
    pairs = [" and ".join(sorted(pair)) for pair in [(twin, other), (twin, idle), (needed, idle)]]
    drops |= dict(zip(pairs, [rng.randint(7, 13), drops[twin], drops[needed]]))
    rows = [[name, full - drops[name]] for name in sorted(drops, key=lambda s: (len(s), s))]
    others = {
        pairs[1]: "Removing both costs next to nothing, so neither stands in for the other.",
        pairs[2]: f"{needed} is missed even alone, so nothing stands in for it.",
    }
    return Problem(
        f"A model is {full}% accurate with all its features. It is trained again without some."
        + table(["removed", "accuracy, in percent"], rows),
        [
            Number(
                f"What is the drop of {needed}, in points?",
                drops[needed],
                {"Subtract the accuracy without it from the full one.": -drops[needed]},
                places=0,
            ),
            Choice("Which two features stand in for each other?", pairs[0], others),
        ],
        [
            f"The drop of {needed} is {worked(given(full) - (full - drops[needed]))}.",
            f"{pairs[0]} can each go at little cost, but together they cost {drops[pairs[0]]} "
            "points. So they carry the same information.",
        ],
    )
