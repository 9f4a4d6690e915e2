"""Lesson 22: slopes in a graph."""

from lecturekit.models.autodiff import Tensor
from lecturekit.problems import Number, Problem, Random, digits, given, kind, worked


@kind("22", points=3)
def backward_pass(rng: Random) -> Problem:
    """A backward pass."""
    w0, x0, b0 = rng.choice([-4, -3, -2, 2, 3, 4, 5], 3)
    w = Tensor(w0)
    x = Tensor(x0)
    ((w * x + b0) * w).backward()
    z = worked(given(w0) * x0 + b0)
    slips = {
        "That is the direct path alone. w also reaches J through m.": z.value,
        "That is the path through m alone. w also enters J directly.": w0 * x0,
    }
    return Problem(
        "A graph has three steps: m = w · x, then z = m + b, then J = z · w. "
        f"Its inputs are w = {digits(w0)}, x = {digits(x0)} and b = {digits(b0)}.",
        [
            Number(
                "What is the slope of J along x?",
                x.grad.item(),
                {"That is the local slope of m. Multiply it by the slope along m.": w0},
                places=0,
            ),
            Number("What is the slope of J along w?", w.grad.item(), slips, places=0),
        ],
        [
            f"Go forward: z is {z}.",
            f"The slope along z is the other factor, {digits(w0)}. The sum passes it on to m.",
            f"The slope along x is that times w: {worked(given(w0) * w0)}.",
            "w is used twice. The direct path gives z, and the other gives the slope along m times "
            "x. Add them: "
            f"{worked(z + given(w0) * x0)}.",
        ],
    )
