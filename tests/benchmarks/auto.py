"""Finding the best model.

`python -m benchmarks.auto [classification|regression]` cross-validates it on real tables, beside every
default learner of ours and scikit-learn's forest, on the same folds. It exits with 1 unless it leads on
average. `JOBS` show what it reaches on large tables, and that it keeps its budget.
"""

import sys
from contextlib import suppress
from functools import partial

import numpy as np

from benchmarks.boosting import peer
from benchmarks.harness import OURS, THREADS, Job
from benchmarks.neural import coded, curve, incomplete, numbers, ours

FOLDS = 5
FOREST = "scikit-learn's forest"
TABLES = {
    "classification": [
        *("sample:iris", "sample:wine", "sample:breast-cancer", "sample:digits"),
        *("credit-g.arff", "diabetes.arff", "labor.arff", "soybean.arff", "vote.arff"),
    ],
    "regression": ["sample:diabetes", "cpu.arff", "cars.csv", "mtcars.csv", "trees.csv"],
}
TARGETS = {"mtcars.csv": "mpg"}


def forest(classify, _=None):
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    return (RandomForestClassifier if classify else RandomForestRegressor)(
        n_jobs=int(THREADS), random_state=0
    )


def forest_score(run):
    from sklearn.compose import make_column_transformer
    from sklearn.metrics import accuracy_score, r2_score
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    data = run.dataset
    categories = [position for position, feature in enumerate(data.features) if feature.categories]
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoding = make_column_transformer((encoder, categories), remainder="passthrough")
    folds = [(split.training, split.held) for split in run.splits]
    said = cross_val_predict(make_pipeline(encoding, forest(bool(data.classes))), data.X, data.y, cv=folds)
    return (accuracy_score if data.classes else r2_score)(data.y, said)


def scores_on(name, task):
    """In points of accuracy or R². A learner that refuses the table has none."""
    import fivetribes
    from fivetribes.contract.discovery import installed
    from support.reference import ROOT

    source, scores = name if name.startswith("sample:") else ROOT / "tables" / name, {}
    for plugin in installed().plugins.values():
        with suppress(fivetribes.InputError):
            if task in plugin.tasks:
                run = fivetribes.fit(plugin.id, source, task=task, target=TARGETS.get(name), cv=FOLDS)
                scores[plugin.id] = 100 * run.scores["cv"]["accuracy" if run.classes else "r2"]
    print(f"{name}: {scores['auto']:.2f}", file=sys.stderr)
    return scores | {FOREST: 100 * forest_score(run)}


def leads(task):
    """A learner is compared with it on the tables that it took."""
    results = [scores_on(name, task) for name in TABLES[task]]
    learners = dict.fromkeys(learner for scores in results for learner in scores)
    table = {each: np.array([scores.get(each, np.nan) for scores in results]) for each in learners}
    behind = {each: np.nanmean(table["auto"] - scores) for each, scores in table.items()}
    names = [name.removeprefix("sample:").partition(".")[0][:8] for name in TABLES[task]]
    print(f"{task:22}", *(f"{name:>8}" for name in [*names, "mean", "behind"]))
    for each in sorted(table, key=behind.get):
        print(f"{each:22}", *(f"{v:8.2f}" for v in [*table[each], np.nanmean(table[each]), behind[each]]))
    return all(gap > 0 for each, gap in behind.items() if each != "auto")


def finding(name, make, budget):
    contenders = {
        OURS: partial(ours, make, "auto", budget=budget),
        "our boosting": partial(ours, make, "gradient-boosting"),
        FOREST: partial(peer, forest, make, None),
    }
    return Job(f"Auto, {name}, {budget} s", contenders)


JOBS = [
    finding("150 rows", partial(numbers, 150), 30),
    finding("20k x 20", partial(numbers, 20_000), 10),
    finding("a curve", curve, 10),
    finding("wide: 2k x 1000", partial(numbers, 2000, 1000), 10),
    finding("categories", coded, 10),
    finding("incomplete", incomplete, 10),
    finding("200k x 20", partial(numbers, 200_000), 10),
]

if __name__ == "__main__":
    lost = [task for task in sys.argv[1:] or TABLES if not leads(task)]
    sys.exit(f"It does not lead in {' or '.join(lost)}." if lost else 0)
