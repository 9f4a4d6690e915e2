"""How good are the predictions? True labels come first, and 0/0 is NaN, never a quiet 0.

`precision`, `recall` and `f_score` judge the class named by `positive=`, which may be left out for
the labels 0 and 1, −1 and 1, or False and True. Otherwise, `average=None` gives each class's score,
"macro" their mean (NaN if one of them is), and "micro" the score of their summed counts.
`classes=` lists all classes in order, for when one may be absent from the labels.
"""

from lecturekit.metrics._agreement import cohen_kappa
from lecturekit.metrics._bootstrap import paired_bootstrap
from lecturekit.metrics._calibration import calibration_curve
from lecturekit.metrics._scores import (
    accuracy,
    average_precision,
    confusion_matrix,
    f_score,
    precision,
    precision_recall_curve,
    recall,
    report,
    roc_auc,
    roc_curve,
)

__all__ = [
    "accuracy",
    "average_precision",
    "calibration_curve",
    "cohen_kappa",
    "confusion_matrix",
    "f_score",
    "paired_bootstrap",
    "precision",
    "precision_recall_curve",
    "recall",
    "report",
    "roc_auc",
    "roc_curve",
]
