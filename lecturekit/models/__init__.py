"""The course's algorithms, one to a file, each a scikit-learn estimator."""

from lecturekit.models.linear_regression import LinearRegression
from lecturekit.models.logistic import LogisticRegression
from lecturekit.models.multiclass import OneVsOne, OneVsRest
from lecturekit.models.perceptron import Perceptron
from lecturekit.models.softmax import SoftmaxRegression

__all__ = [
    "LinearRegression",
    "LogisticRegression",
    "OneVsOne",
    "OneVsRest",
    "Perceptron",
    "SoftmaxRegression",
]
