"""The cost of watching: the same fit in the window and with the window at rest, turn and turn about."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks.application import inputs
from benchmarks.application.apart import played
from benchmarks.application.finding import Finding
from benchmarks.application.user import User
from benchmarks.application.watch import Watch

_ROWS = 100_000
# From a tenth of a second to one that is drawn as it goes. Each has the number of pairs that it is timed in.
_JOBS = (
    ("cart", {"pruning": "none"}, 11),
    ("mlp", {"epochs": 20}, 9),
    ("cart", {"pruning": "cost-complexity"}, 7),
    ("random-forest", {"n_estimators": 250}, 5),
)


def _unwatched(run):
    """On a new thread and from the same arranged rows, as the window has it."""
    from fivetribes.contract.algorithm import finish

    again = run.again()
    again.share_data(run)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(finish, again.learning()).result()
    return again.seconds


def watching(window, path):
    """For each job, the median over its pairs of how much longer the watched fit took."""
    user, costs = User(window, Watch(milliseconds=50)), {}  # a quicker timer would be a cost of its own
    user.open(Path(path))
    for algorithm, parameters, pairs in _JOBS:
        user.choose(algorithm, parameters)
        ratios, fits, drawn = [], [], []
        for _ in range(pairs):
            user.settle()
            drawn.append(user.run())
            user.settle()
            run = user.page.runs.selected.job
            fits.append(_unwatched(run))
            ratios.append(run.seconds / fits[-1])
        costs[name := f"{algorithm}, {median(fits):.2f} s"] = median(ratios) - 1
        spread = f"pairs from {min(ratios) - 1:+.0%} to {max(ratios) - 1:+.0%}"
        print(f"Watching {name}: {costs[name]:+.0%} ({spread}); scored and drawn in {median(drawn):.2f} s")
    return costs


def findings(folder):
    costs = played(watching, str(inputs.table(folder, _ROWS)))
    worst = max(costs, key=costs.get)
    return [Finding.at_most(f"Cost of watching ({worst})", costs[worst], 0.1, "{:.0%}")]
