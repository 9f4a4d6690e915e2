"""The problems of lesson 09, solved again from each printed statement `s`."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB


def bayes_rule(s):
    share = s.number("up #%")
    spam = share * s.number("#% of the spam")
    rest = (100 - share) * s.number("#% of the rest")
    return [spam / (spam + rest)]


def naive_bayes(s):
    vectorizer = CountVectorizer().fit(s.names)
    model = MultinomialNB().fit(vectorizer.transform(s.names), [row[1] for row in s.rows])
    message, word = s.quoted
    likelihood = np.exp(model.feature_log_prob_[1, vectorizer.vocabulary_[word]])
    return [likelihood, model.predict_proba(vectorizer.transform([message]))[0, 1]]
