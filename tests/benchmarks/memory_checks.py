"""`python -m benchmarks.memory_checks`: the recurrent network's defaults on many problems."""

import sys
from functools import partial

import numpy as np

from support.memories import cued, echoed, lagged, later_errors, repeating, seasonal, share_right

SEEDS = range(3)
SYMBOLS = [  # a maker of sequences, and the least share that must be right
    (partial(echoed, count=100, length=30, kinds=2), 0.95),
    (partial(echoed, count=300, length=30, kinds=8), 0.95),
    (partial(echoed, count=1, length=3000, kinds=3), 0.95),
    (partial(cued, count=300, cues=4, distractors=26, tagged=True, lead=5), 0.95),
    (partial(cued, count=500, cues=2, distractors=300, tagged=True), 0.95),
    (partial(cued, count=400, cues=4, distractors=20, tagged=False), 0.95),
    (partial(repeating, length=4000, kinds=4), 0.9),
]
SERIES = [  # a maker of values, the season that is hinted, and the most error as a share of the baseline's
    (partial(lagged, length=1000, rule=lambda x: 0.9 * x, noise=1), 0, 0.6),
    (partial(lagged, length=3000, rule=lambda x: np.cos(2.5 * x), noise=0.15), 0, 0.4),
    (partial(seasonal, length=60, period=12, trend=5, noise=0.2), 12, 1),
    (partial(seasonal, length=60, period=7, smooth=False), 0, 1),
    (partial(seasonal, length=300, period=24, trend=-30, noise=0.3), 24, 1),
    (partial(seasonal, length=1100, period=365, trend=3), 0, 1),
    (partial(seasonal, length=100_000, period=168, trend=5, noise=0.2, smooth=False), 168, 1),
]


def passes(make, figures, least, most):
    passed = least <= min(figures) and max(figures) < most
    settings = {name: value for name, value in make.keywords.items() if name != "rule"}
    print("passed" if passed else "FAILED", np.round(figures, 2), make.func.__name__, settings, flush=True)
    return passed


if __name__ == "__main__":
    results = [passes(make, [share_right(make, seed) for seed in SEEDS], least, 2) for make, least in SYMBOLS]
    for make, hint, most in SERIES:
        errors = [later_errors(make(np.random.default_rng(seed)), seed, hint) for seed in SEEDS]
        results.append(passes(make, [ours / baseline for ours, baseline in errors], 0, most))
    sys.exit(not all(results))
