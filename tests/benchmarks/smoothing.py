"""MARS and LOESS beside R and statsmodels. Our time includes reading the DataFrame and scoring its rows.

R's jobs need `Rscript` on the PATH, with the package earth. R stays running, so its start is not timed, and
the memory shown for it is not its own.
"""

import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import OURS, Job

EARTH, STATSMODELS = "R earth", "statsmodels"
_R_SERVER = """
X <- matrix(readBin("{path}", "double", {cells}), ncol = {columns}, byrow = TRUE)
y <- X[, ncol(X)]; X <- X[, -ncol(X), drop = FALSE]; D <- data.frame(X, y); {setup}
asked <- file("stdin", "r")
while (length(line <- readLines(asked, 1))) {{
  if (line == "work") {{ fit <- {work}; cat("done\\n") }} else cat({quality}, "\\n")
  flush(stdout())
}}
"""


def friedman(rows=50_000, columns=10):
    from sklearn.datasets import make_friedman1

    return make_friedman1(rows, columns, noise=1.0, random_state=0)


def coded():
    X, y = friedman()
    return (X * 6).astype(np.int64), y


def incomplete():
    X, y = friedman()
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    return X, y


def wave(rows=10_000, columns=1):
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 6, (rows, columns))
    return X, np.sin(X).sum(axis=1) + rng.standard_t(3, rows) / 3


def ours(make, algorithm, **parameters):
    import pandas as pd

    import fivetribes

    X, y = make()
    frame = (
        pd.DataFrame(X).rename(columns=str).astype("category" if X.dtype.kind == "i" else float).assign(y=y)
    )

    def quality(run):
        return f"GCV {run.summary['gcv']:.6f}" if algorithm == "mars" else error(run.predict(frame), y)

    return lambda: fivetribes.fit(algorithm, frame, target="y", **parameters), quality


def error(fitted, y):
    return f"training RMSE {np.mean((fitted - y) ** 2) ** 0.5:.8f}"


def in_r(make, work, quality, setup=""):
    if not (program := shutil.which("Rscript")):
        raise ImportError(name="Rscript")
    X, y = make()
    if X.dtype.kind == "i":
        setup += "; D[-ncol(D)] <- lapply(D[-ncol(D)], factor)"
    both = np.column_stack([np.where(np.isnan(X), np.nanmean(X, axis=0), X), y])  # earth takes no gaps

    def ask(question):
        print(question, file=child.stdin, flush=True)
        if not (answer := child.stdout.readline().strip()):
            raise RuntimeError(f"R could not run {work}")
        return answer

    with tempfile.TemporaryDirectory() as folder:
        rows, script = Path(folder, "rows"), Path(folder, "serve.R")
        both.tofile(rows)
        sizes = {"path": rows.as_posix(), "cells": both.size, "columns": both.shape[1]}
        script.write_text(
            _R_SERVER.format(**sizes, setup=setup, work=work, quality=quality), encoding="utf-8"
        )
        alone = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # threads only slow earth's many short products
        child = subprocess.Popen(
            [program, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=alone
        )
        ask("work")
    return partial(ask, "work"), lambda _: ask("quality")


def statsmodels(make, span):
    from statsmodels.nonparametric.smoothers_lowess import lowess

    X, y = make()
    return partial(lowess, y, X[:, 0], span, it=3, delta=0, return_sorted=False), partial(error, y=y)


def mars(name, make, degree=2, floor=None):
    work = f"earth({'y ~ ., D' if make is coded else 'X, y'}, degree = {degree})"
    earth = partial(in_r, make, work, 'sprintf("GCV %.6f", fit$gcv)', "suppressMessages(library(earth))")
    contenders = {OURS: partial(ours, make, "mars", degree=degree), EARTH: earth}
    floors = {EARTH: floor} if floor else {}
    return Job(f"MARS, {name}", contenders, floors)


def r_error(residuals):
    return f'sprintf("training RMSE %.8f", sqrt(mean(({residuals})^2)))'


def lowess(name, rows, span=2 / 3, floor=None):
    """Past 10,000 rows the peers' exact fits take minutes, so R interpolates too."""
    make, exact = partial(wave, rows), rows <= 10_000
    contenders = {OURS: partial(ours, make, "loess", degree=1, span=span, robust_iterations=3)}
    contenders |= {STATSMODELS: partial(statsmodels, make, span)} if exact else {}
    work = f"lowess(X[, 1], y, f = {span!r}{', delta = 0' * exact})"
    contenders["R lowess"] = partial(in_r, make, work, r_error("fit$y - y[order(X[, 1])]"))
    return Job(f"LOWESS, {name}", contenders, {STATSMODELS: floor} if floor else {})


def loess(name, rows, columns, surface):
    make, work = partial(wave, rows, columns), f'loess(y ~ ., D, surface = "{surface}", statistics = "none")'
    contenders = {
        OURS: partial(ours, make, "loess"),
        "R loess": partial(in_r, make, work, r_error("fit$residuals")),
    }
    return Job(f"LOESS, {name}", contenders)


JOBS = [
    mars("50k x 10, degree 2", friedman, floor=1),
    mars("degree 1", friedman, degree=1),
    mars("150 rows", partial(friedman, 150)),
    mars("500k rows", partial(friedman, 500_000)),
    mars("wide: 2k x 200", partial(friedman, 2000, 200)),
    mars("categories", coded),
    mars("incomplete", incomplete),
    lowess("10k, span 0.1", 10_000, span=0.1, floor=3),
    lowess("10k, span 2/3", 10_000),
    lowess("150 rows", 150),
    lowess("100k rows", 100_000),
    lowess("a million rows", 1_000_000),
    loess("3k x 2", 3000, 2, "direct"),
    loess("3k x 4", 3000, 4, "direct"),
    loess("100k x 2", 100_000, 2, "interpolate"),
    loess("100k x 4", 100_000, 4, "interpolate"),
]
