"""Byte-pair encoding: pairs that merge, and a text that falls into fewer and fewer tokens."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice

from lecturekit.features import BytePairEncoder
from lecturekit.features.subwords import Pair, count_pairs, merge, merge_steps, split_into_bytes
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Polygons, Scene, Text
from lecturekit.scene.marks import Mark
from lecturekit.views import kit

_PAIRS = 6
_MOST_WORDS = 8
_MOST_BYTES = 90
_LINE = 29  # the width of a line of tokens
_HUES = 7  # The eighth class color is a gray, which is kept for single bytes.

Line = tuple[bytes, ...]
Box = tuple[int, float, float]  # its row, and its left and right end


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
            f"The commonest pair is “{piece(pair[0])}” followed by “{piece(pair[1])}”, "
            f"{kit.counted(pairs[pair], 'time')}. "
            f"Merge {number} will make it the token “{piece(b''.join(pair))}”."
        )
    sizes = [sum(len(w) * n for w, n in zip(stages[i], words.values())) for i in (0, -1)]
    captions.append(
        f"After {kit.counted(len(steps), 'merge')}, {sizes[0]} tokens have become {sizes[1]}."
    )
    merged = [pair for pair, _ in steps]
    names = kit.row_axis(f"{count} ×" for count in words.values())
    left = Panel(
        Axis(-0.3, max(_LINE / 1.8, *map(_length, stages[0])), ticks=[]),
        names,
        _tokens(stages, merged, lit=[*merged, None]),
        title="The words",
        grid=False,
    )

    left_over = count_pairs(dict(zip(stages[-1], words.values())))
    tops = [pairs.most_common(_PAIRS) for pairs in [*(pairs for _, pairs in steps), left_over]]
    tops = [own + [((b"", b""), 0)] * (_PAIRS - len(own)) for own in tops]
    texts = [[f"{piece(a)} + {piece(b)}: {n}" if n else "" for (a, b), n in own] for own in tops]
    heights = [[n for _, n in own] for own in tops]
    winners = [*(i % _HUES for i in range(len(steps))), "faint"]
    colors = PerFrame([winner] + ["faint"] * (_PAIRS - 1) for winner in winners)
    numbers = {
        "pair": PerFrame([f"{piece(a)} + {piece(b)}" for (a, b), n in own if n] for own in tops),
        "count": PerFrame([n for _, n in own if n] for own in tops),
    }
    bars = kit.bars(heights, texts, color=colors, glide=False, numbers=numbers)
    x = Axis(0, 1.7 * heights[0][0], "count")
    right = Panel(
        x, Axis(_PAIRS - 0.4, -0.6, ticks=[]), bars, title="The commonest pairs", grid=False
    )
    return Scene([left, right], captions, seconds=1.5, note=note)


def splitting_scene(encoder: BytePairEncoder, text: str, stages: Sequence[int]) -> Scene:
    """Show a text's tokens after each of these numbers of merges."""
    whole = text.encode("utf-8", "replace").decode()  # Half of a surrogate pair has no bytes.
    cuts = [encoder.encode(whole, merges) for merges in stages]
    shown = [_opening(tokens) for tokens in cuts]
    lines = [_wrapped(tokens) for tokens in shown]
    y = Axis(max(4, *map(len, lines)) - 0.5, -0.8)
    marks = _tokens(lines, encoder.merges_, lit=[None] * len(lines))
    page = Panel(Axis(-0.3, _LINE), y, marks, width=480, height=54 * (y.low + 1), axes=False)
    x = Axis(-0.03 * max(stages), 1.03 * max(stages) + 1, "merges")
    counts = list(map(len, cuts))
    curve = kit.progress_panel(stages, counts, x, "tokens")
    captions = []
    for merges, count, part in zip(stages, counts, shown):
        caption = f"With {kit.counted(merges, 'merge')}, the text is {kit.counted(count, 'token')}."
        if len(part) < count:
            caption += f" The picture shows the first {len(part)}."
        captions.append(caption)
    note = "_ is a space, and a number is a byte that is only part of a character."
    return Scene([page, curve], captions, seconds=1, note=note)


def _opening(tokens: Sequence[bytes]) -> list[bytes]:
    """Return as many tokens from the start as the picture has room for."""
    ends = accumulate(map(len, tokens))
    return [token for token, end in zip(tokens, ends) if end <= _MOST_BYTES]


def _length(tokens: Sequence[bytes]) -> float:
    return sum(len(piece(token)) * 0.75 + 1 for token in tokens)


def _wrapped(tokens: Sequence[bytes]) -> list[Line]:
    lines: list[Line] = [()]
    for token in tokens:
        if _length([*lines[-1], token]) > _LINE:
            lines.append(())
        lines[-1] += (token,)
    return lines


def _tokens(
    frames: Sequence[Sequence[Line]], merges: Sequence[Pair], lit: Sequence[Pair | None]
) -> list[Mark]:
    """Return a box for each token of each line, in the color of the merge that made it.

    On each frame, the pair in `lit` stands out, in the color that it is about to get.
    """
    hues = {b"".join(pair): i % _HUES for i, pair in enumerate(merges)}
    cells, centers, texts, colors, shades = (PerFrame() for _ in range(5))
    for lines, pair in zip(frames, lit):
        for track in (cells, centers, texts, colors, shades):
            track.append([])
        for row, line in enumerate(lines):
            for i, token in enumerate(line):
                left, right = _ends(line, i)
                top, bottom = row - 0.28, row + 0.28
                cells[-1].append([(left, top), (right, top), (right, bottom), (left, bottom)])
                centers[-1].append(((left + right) / 2, row))
                texts[-1].append(piece(token))
                if pair and pair in (line[i - 1 : i + 1], line[i : i + 2]):
                    colors[-1].append(hues[b"".join(pair)])
                    shades[-1].append(0.6)
                else:
                    colors[-1].append(hues.get(token, "muted"))
                    shades[-1].append(0.28 if token in hues else 0.12)
    if not any(texts):
        return []
    boxes = Polygons(cells, color=colors, opacity=shades, glide=False)
    names = Text(centers, texts, size=16, glide=False, numbers={"token": texts})
    return [boxes, names, *_letters(frames)]


def _ends(line: Line, i: int) -> tuple[float, float]:
    return _length(line[:i]), _length(line[: i + 1]) - 0.25


def _letters(frames: Sequence[Sequence[Line]]) -> list[Mark]:
    """Return each letter that is cut into bytes, over a line that spans their boxes."""
    cut = [list(_cut_letters(lines)) for lines in frames]
    if not any(cut):
        return []
    spans = PerFrame([[(a, row - 0.34), (b, row - 0.34)] for _, (row, a, b) in own] for own in cut)
    spots = PerFrame([((a + b) / 2, row - 0.52) for _, (row, a, b) in own] for own in cut)
    letters = PerFrame([letter for letter, _ in own] for own in cut)
    return [
        Lines(spans, color="muted", width=1, glide=False),
        Text(spots, letters, size=15, bold=True, glide=False),
    ]


def _cut_letters(lines: Sequence[Line]) -> Iterator[tuple[str, Box]]:
    """Yield each letter whose bytes lie in several tokens, and the room that they take."""
    box_of_byte = [
        (row, *_ends(line, i))
        for row, line in enumerate(lines)
        for i, token in enumerate(line)
        for _ in token
    ]
    start = 0
    for letter in b"".join(chain(*lines)).decode(errors="ignore"):  # The last may be cut off.
        end = start + len(letter.encode())
        own = box_of_byte[start:end]
        if own[0] != own[-1] and letter.isprintable():
            row, left, _ = own[0]
            yield letter, (row, left, max(right for r, _, right in own if r == row))
        start = end
