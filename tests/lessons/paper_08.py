"""The problems of lesson 08, solved again from each printed statement `s`."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer


def bag_of_words(s):
    x = CountVectorizer().fit(s.quoted[:2]).transform([s.quoted[2]])
    return [x.shape[1], x.sum()]


def tf_idf_weight(s):
    counts, df = s.table.T.astype(int)
    m = int(s.number("# training"))
    texts = [" ".join(w for w, n in zip(s.names, df) if i < n) for i in range(m)]
    vectorizer = TfidfVectorizer(vocabulary=s.names).fit(texts)
    row = vectorizer.transform([" ".join(np.repeat(s.names, counts))])
    return [vectorizer.idf_[0], row[0, 0]]
