"""The course's algorithms, one to a file, each a scikit-learn estimator."""

from lecturekit.models.averaged_perceptron import AveragedPerceptron
from lecturekit.models.linear_regression import LinearRegression
from lecturekit.models.logistic import LogisticRegression
from lecturekit.models.multiclass import OneVsOne, OneVsRest
from lecturekit.models.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB, MultinomialNB
from lecturekit.models.neighbors import KNearestNeighbors, KNearestNeighborsRegressor
from lecturekit.models.network import NeuralNetwork
from lecturekit.models.perceptron import Perceptron
from lecturekit.models.skip_gram import SkipGram
from lecturekit.models.softmax import SoftmaxRegression
from lecturekit.models.svm import SupportVectorMachine
from lecturekit.models.transformer import TransformerClassifier
from lecturekit.models.tree import DecisionTree

__all__ = [
    "AveragedPerceptron",
    "BernoulliNB",
    "CategoricalNB",
    "DecisionTree",
    "GaussianNB",
    "KNearestNeighbors",
    "KNearestNeighborsRegressor",
    "LinearRegression",
    "LogisticRegression",
    "MultinomialNB",
    "NeuralNetwork",
    "OneVsOne",
    "OneVsRest",
    "Perceptron",
    "SkipGram",
    "SoftmaxRegression",
    "SupportVectorMachine",
    "TransformerClassifier",
]
