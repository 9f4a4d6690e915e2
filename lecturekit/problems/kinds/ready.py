"""Lesson 00: shares of a table."""

from lecturekit.problems import Number, Problem, Random, given, kind, table, worked


@kind("00")
def conditional_share(rng: Random) -> Problem:
    """A conditional probability."""
    (both, spam_only), (word_only, neither) = counts = rng.randint(2, 40, (2, 2))
    word = rng.choice(["free", "offer", "winner"])
    among_spam = both / counts[0].sum()
    rows = [["spam", both, spam_only], ["not spam", word_only, neither]]
    slips = {
        f'That is P("{word}" | spam). Divide by the mails that have the word.': among_spam,
        "That is a share of all the mails. Keep only those with the word.": both / counts.sum(),
    }
    return Problem(
        "A folder holds these numbers of mails."
        + table(["", f'with "{word}"', f'without "{word}"'], rows),
        [Number(f'What is P(spam | "{word}")?', both / counts[:, 0].sum(), slips)],
        [
            f"Keep the mails that have the word. There are {worked(given(both) + word_only)}.",
            f"The share of spam among them is {worked(given(both) / (both + word_only))}.",
        ],
    )
