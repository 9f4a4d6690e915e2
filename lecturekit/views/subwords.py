"""Byte-pair encoding: pairs that merge, and a text that falls into fewer and fewer tokens."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, islice

from lecturekit.features import BytePairEncoder
from lecturekit.features.subwords import count_pairs, merge, merge_steps, split_into_bytes
from lecturekit.scene import Axis, Panel, PerFrame, Polygons, Scene, Text
from lecturekit.views import kit

_PAIRS = 6
_MOST_WORDS = 8
_MOST_BYTES = 90
_LINE = 34  # the width of a line of tokens


def piece(token: bytes) -> str:
    """Return a token as people can read it: _ is a space, and a stray byte is its number.

    >>> piece(b" low"), piece("ö".encode()[:1])
    ('_low', '195')
    """
    try:
        text = token.decode().replace(" ", "_")
    except UnicodeDecodeError:
        text = ""
    return text if text and text.isprintable() else " ".join(map(str, token))


def merging_scene(counts: Mapping[str, int], merges: int = 8) -> Scene:
    """Merge the commonest pair again and again, in a few words that occur so many times each."""
    words = Counter[tuple[bytes, ...]]()
    for text, count in counts.items():
        words.update(dict.fromkeys(split_into_bytes(text), count))
    note = f"Only the {_MOST_WORDS} commonest words are used." if len(words) > _MOST_WORDS else ""
    words = Counter(dict(words.most_common(_MOST_WORDS)))
    steps = list(islice(merge_steps(words), merges))
    if not steps:
        raise ValueError("There is no pair to merge. Give a word of at least two letters.")
    stages = [list(words)]
    captions = []
    for number, (pair, pairs) in enumerate(steps, 1):
        stages.append([merge(word, pair) for word in stages[-1]])
        captions.append(
            f"Merge {number}: “{piece(pair[0])}” is followed by “{piece(pair[1])}” "
            f"{kit.counted(pairs[pair], 'time')}. They become the token “{piece(b''.join(pair))}”."
        )
    sizes = [sum(len(w) * n for w, n in zip(stages[i], words.values())) for i in (0, -1)]
    captions.append(
        f"After {kit.counted(len(steps), 'merge')}, {sizes[0]} tokens have become {sizes[1]}."
    )
    lit = [{pair} for pair, _ in steps] + [set()]
    names = kit.row_axis(f"{count} ×" for count in words.values())
    left = Panel(
        Axis(-0.3, max(_LINE / 1.5, *map(_length, stages[0])), ticks=[]),
        names,
        _tokens(stages, lit),
        title="The words",
    )

    left_over = count_pairs(dict(zip(stages[-1], words.values())))
    tops = [pairs.most_common(_PAIRS) for pairs in [*(pairs for _, pairs in steps), left_over]]
    tops = [own + [((b"", b""), 0)] * (_PAIRS - len(own)) for own in tops]
    texts = [[f"{piece(a)} + {piece(b)}: {n}" if n else "" for (a, b), n in own] for own in tops]
    heights = [[n for _, n in own] for own in tops]
    numbers = {
        "pair": PerFrame([f"{piece(a)} + {piece(b)}" for (a, b), n in own if n] for own in tops),
        "count": PerFrame([n for _, n in own if n] for own in tops),
    }
    colors = ["accent"] + ["faint"] * (_PAIRS - 1)
    bars = kit.bars(heights, texts, color=colors, glide=False, numbers=numbers)
    x = Axis(0, 1.7 * heights[0][0], "count")
    right = Panel(x, Axis(_PAIRS - 0.4, -0.6, ticks=[]), bars, title="The commonest pairs")
    return Scene([left, right], captions, seconds=1.5, note=note)


def splitting_scene(encoder: BytePairEncoder, text: str, stages: Sequence[int]) -> Scene:
    """Show a text's tokens after each of these numbers of merges. It opens on the last."""
    whole = text.encode("utf-8", "replace").decode()  # Half of a surrogate pair has no bytes.
    cuts = [encoder.encode(whole, merges) for merges in stages]
    shown = [_opening(tokens) for tokens in cuts]
    lines = [_wrapped(tokens) for tokens in shown]
    y = Axis(max(6, *map(len, lines)) - 0.4, -0.6)
    height = max(280, 34 * y.low)
    marks = _tokens(lines, [set()] * len(lines))
    page = Panel(Axis(-0.3, _LINE), y, marks, width=540, height=height, axes=False)
    x = Axis(-0.03 * max(stages), 1.03 * max(stages) + 1, "merges")
    counts = list(map(len, cuts))
    curve = kit.progress_panel(stages, counts, x, "tokens", width=340, height=height)
    captions = []
    for merges, count, part in zip(stages, counts, shown):
        caption = f"With {kit.counted(merges, 'merge')}, the text is {kit.counted(count, 'token')}."
        if len(part) < count:
            caption += f" The picture shows the first {len(part)}."
        captions.append(caption)
    note = "_ is a space, and a number is a byte that is only part of a character."
    return Scene([page, curve], captions, start=-1, seconds=1, note=note)


def _opening(tokens: Sequence[bytes]) -> list[bytes]:
    """Return as many tokens from the start as the picture has room for."""
    ends = accumulate(map(len, tokens))
    return [token for token, end in zip(tokens, ends) if end <= _MOST_BYTES]


def _length(tokens: Sequence[bytes]) -> float:
    return sum(len(piece(token)) * 0.75 + 1 for token in tokens)


def _wrapped(tokens: Sequence[bytes]) -> list[tuple[bytes, ...]]:
    lines: list[tuple[bytes, ...]] = [()]
    for token in tokens:
        if _length([*lines[-1], token]) > _LINE:
            lines.append(())
        lines[-1] += (token,)
    return lines


def _tokens(frames: Sequence[Sequence[tuple[bytes, ...]]], lit: Sequence[set]) -> list:
    """Return a box for each token of each line. Those of a pair in `lit` stand out."""
    cells, centers, texts, shades = (PerFrame() for _ in range(4))
    for lines, pairs in zip(frames, lit):
        for track in (cells, centers, texts, shades):
            track.append([])
        for row, line in enumerate(lines):
            for i, token in enumerate(line):
                left, right = _length(line[:i]), _length(line[: i + 1]) - 0.25
                top, bottom = row - 0.38, row + 0.38
                cells[-1].append([(left, top), (right, top), (right, bottom), (left, bottom)])
                centers[-1].append(((left + right) / 2, row))
                texts[-1].append(piece(token))
                shades[-1].append(0.45 if pairs & {line[i - 1 : i + 1], line[i : i + 2]} else 0.12)
    boxes = Polygons(cells, color="accent", opacity=shades, glide=False)
    names = Text(centers, texts, size=16, glide=False, numbers={"token": texts})
    return [boxes, names] if any(texts) else []
