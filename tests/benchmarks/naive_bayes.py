"""Naive Bayes beside scikit-learn's: each side fits one set of rows and predicts another as large."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, Job
from benchmarks.neural import coded, described, incomplete, numbers

PEER, SCORED = "scikit-learn", "ours, with training scores"


def halves(make):
    X, y = make()
    return X[::2].copy(), y[::2].copy(), X[1::2].copy(), lambda said: described(said.astype(y.dtype), y[1::2])


def ours(make):
    import pandas as pd

    import fivetribes

    X, y, unseen, quality = halves(make)
    kind = {"i": "category", "f": float, "O": "str"}[X.dtype.kind]
    training, unseen = (pd.DataFrame(each).rename(columns=str).astype(kind) for each in (X, unseen))
    training["y"] = pd.Categorical(y)
    del X
    return lambda: fivetribes.fit("naive-bayes", training, target="y").predict(unseen), quality


def adapter(make):
    from fivetribes.sklearn import estimator

    X, y, unseen, quality = halves(make)
    return lambda: estimator("naive-bayes").fit(X, y).predict(unseen), quality


def peer(make):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.impute import SimpleImputer
    from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
    from sklearn.pipeline import make_pipeline

    X, y, unseen, quality = halves(make)
    if X.dtype == object:
        X, unseen = X[:, 0], unseen[:, 0]
        words = {} if X[0].isascii() else {"analyzer": "char", "ngram_range": (1, 2)}
        model = make_pipeline(CountVectorizer(**words), MultinomialNB())
    elif X.dtype.kind == "i":
        model = CategoricalNB()
    else:
        model = make_pipeline(SimpleImputer(), GaussianNB()) if np.isnan(X).any() else GaussianNB()
    return lambda: model.fit(X, y).predict(unseen), quality


def messages(rows, chinese=False):
    """Words as common as Zipf's law says, of which a third depend on the class."""
    rng = np.random.default_rng(0)
    if chinese:
        words, space = [chr(0x4E00 + number) for number in range(3000)], ""
    else:
        letters = rng.integers(97, 123, (150_000, 11), np.uint8)
        sizes = [2 + min(rank.bit_length() // 2 + 1, rank % 10) for rank in range(len(letters))]
        words, space = (
            [each[:size].tobytes().decode() for each, size in zip(letters, sizes, strict=True)],
            " ",
        )
    y, lengths = (rng.random(2 * rows) < 0.2).astype(int), rng.integers(4, 28, 2 * rows)
    ranks = (len(words) ** rng.random(lengths.sum())).astype(int) - 1
    ranks += y.repeat(lengths) * (rng.random(len(ranks)) < 0.35) * 40
    drawn = np.split(np.array(words, object)[ranks % len(words)], lengths.cumsum()[:-1])
    return np.array([space.join(each).capitalize() + "." for each in drawn], object)[:, None], y


def job(name, make, floor=None, like_for_like=False):
    """`fit` also scores the training rows, which here takes as long as the job. The adapter does not."""
    contenders = {OURS: partial(ours, make), PEER: partial(peer, make)}
    if like_for_like:
        contenders |= {OURS: partial(adapter, make), SCORED: partial(ours, make)}
    return Job(f"Naive Bayes, {name}", contenders, {PEER: floor} if floor else {})


def plain(rows, columns=20):
    rng = np.random.default_rng(0)
    y, X = rng.integers(2, size=2 * rows), rng.standard_normal((2 * rows, columns))
    X[y == 1] += rng.normal(0, 0.5, columns)
    return X, y


JOBS = [
    job("1M x 20", partial(plain, 1_000_000), floor=4, like_for_like=True),
    job("200k messages", partial(messages, 200_000), floor=2),
    job("50k Chinese messages", partial(messages, 50_000, chinese=True)),
    job("150 rows", partial(numbers, 150)),
    job("2k x 5,000", partial(plain, 2000, 5000)),
    job("10 classes", partial(numbers, 200_000, classes=10)),
    job("incomplete", incomplete),
    job("categories", coded),
    job("10M x 4", partial(plain, 10_000_000, 4)),
]
