import numpy as np

WRONG = {
    "log_product": [
        (lambda p: np.prod(p), "product itself"),
        (lambda p: np.log(p.prod()), "round to 0"),
        (lambda p: np.log(sum(p)), "log of the sum"),
    ],
    "spam_given_word": [
        (lambda spam, has_word: sum(spam & has_word) / sum(spam), "P(word | spam)"),
        (lambda spam, has_word: sum(spam & has_word) / len(spam), "all the messages"),
    ],
    "center_rows": [
        (lambda X: X - np.mean(X, axis=1), "keepdims"),
        (lambda X: X - np.mean(X, axis=0, keepdims=True), "means of the columns"),
    ],
}
