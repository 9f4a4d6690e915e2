"""OLD NAME."""

# ruff: noqa
from lecturekit.models import training
from lecturekit.models.objective import penalized
from lecturekit.models.training import DESCENT_SOLVERS


def examples_per_update(model, m):  # type: ignore
    return training.examples_per_update(model.solver, model.batch_size, m)
