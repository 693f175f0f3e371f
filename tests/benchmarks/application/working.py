"""Stalls and Stop, while large files are opened, learnt from, saved and opened again."""

from functools import partial
from pathlib import Path

from benchmarks.application import inputs
from benchmarks.application.apart import played
from benchmarks.application.finding import Finding
from benchmarks.application.user import User

_MILLION = "1000000-rows.csv"
_JOBS = {
    "20000-rows.csv": dict.fromkeys(
        ("random-forest", "ripper", "svm", "knn", "kmedoids", "dbscan", "hierarchical", "gp"), ()
    ),
    "100000-rows.csv": dict.fromkeys(("c45", "gradient-boosting", "logistic", "gaussian-mixture", "tan"), ()),
    "baskets.dat": dict.fromkeys(("fp-growth", "apriori"), (("min_support", 0.0005),)),
    _MILLION: {"naive-bayes": {}, "kmeans": {"n_init": 1}, "mlp": {"epochs": 3}, "cart": {"pruning": "none"}},
}


def _slowest_stop(user, seconds):
    stops = []
    for share in (0.1, 0.5):
        user.watch(user.window.commands.run.trigger, lambda: True)
        user.watch.rest(share * seconds)
        worker = user.page.runs.selected
        stops.append(1000 * user.watch(worker.stop, lambda worker=worker: worker.outcome))
        user.watch.until(lambda: user.page.idle)
    return max(stops)


def _project_stalls(user, path):
    from PySide6.QtWidgets import QFileDialog

    window, stalls = user.window, {}
    QFileDialog.getSaveFileName = lambda *_: (str(path), "")
    for doing, begin, done in (
        ("save", window.commands.save.trigger, lambda: not window.keeper.busy),
        ("open", partial(window.open_file, str(path)), lambda: not window.opener.busy and user.page.idle),
        ("show another run", lambda: user.page.runs.list.setCurrentRow(2), lambda: user.page.idle),
    ):
        seconds = user.watch(begin, done)
        user.settle()
        stalls[doing] = stall = user.watch.stall()
        print(f"Project of {path.stat().st_size / 1e6:.0f} MB: {doing} {seconds:.2f} s, stall {stall:.0f} ms")
    return stalls


def working(window, folder):
    """The longest stall and the slowest Stop of each thing done, in milliseconds."""
    user, stalls, stops = User(window), {}, {}
    for name, jobs in _JOBS.items():
        user.watch(window.desk.start_afresh, lambda: True)
        seconds = user.open(Path(folder, name))
        user.settle()
        stalls[name] = user.watch.stall()
        print(f"{name}: opens in {seconds:.2f} s, stall {stalls[name]:.0f} ms")
        for algorithm, parameters in jobs.items():
            user.choose(algorithm, dict(parameters))
            seconds = user.run()
            user.watch.rest(0.3)
            stops[algorithm] = stop = _slowest_stop(user, min(user.page.runs.selected.job.seconds, 2))
            stalls[algorithm] = stall = user.watch.stall()
            print(f"  {algorithm:<18} drawn in {seconds:5.2f} s, stall {stall:3.0f} ms, Stop {stop:3.0f} ms")
    return stalls | _project_stalls(user, Path(folder, "large.tribes")), stops


def findings(folder):
    for rows in (20_000, 100_000, 1_000_000):
        inputs.table(folder, rows)
    inputs.baskets(folder, 300_000)
    stalls, stops = played(working, str(folder))
    longest, slowest = max(stalls, key=stalls.get), max(stops, key=stops.get)
    return [
        Finding.at_most("Longest stall while opening 1M x 20", stalls[_MILLION], 100, "{:.0f} ms"),
        Finding.at_most(f"Longest stall while working ({longest})", stalls[longest], 100, "{:.0f} ms"),
        Finding.at_most(f"Slowest Stop ({slowest})", stops[slowest], 200, "{:.0f} ms"),
    ]
