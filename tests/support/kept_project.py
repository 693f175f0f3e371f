"""Makes the projects that later releases must go on opening: `python -m support.kept_project`, from tests.

It makes only those that are missing: a released file is never made again.
"""

import json
import tempfile
from pathlib import Path

import pytest

import fivetribes
from fivetribes.contract.discovery import installed
from fivetribes.storage.manifest import VERSION
from support import strangers, wrapped
from support.image_folders import bars
from support.posing import with_third_parties
from support.projects import TESTS, about, answers, varied_project, write_visits
from support.quick import quick

FOLDER = TESTS / "fixtures" / "projects"
_ROWS = 12
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def expected_of(run):
    """Figures only, since wording may change."""
    run.refit()
    said = {key: values and values[:_ROWS] for key, values in answers(run).items()}
    if run.task.name == "itemsets":
        said["rules"] = [
            [rule.antecedent, rule.consequent, rule.count] for rule in run.model.rules.top(_ROWS)
        ]
    summary = run.model and run.summary
    return {
        "algorithm": run.plugin.id,
        "finished": run.finished,
        "scores": run.scores,
        "summary": summary,
    } | said


def with_all_strangers(monkeypatch):
    built_in, specs = installed().plugins, installed().challenges.values()
    plugins = with_third_parties(monkeypatch, *specs).plugins
    plugins |= built_in
    plugins |= {each.id: each for module in (strangers, wrapped) for each in module.fivetribes_plugins()}


def strangers_project(_):
    """The kinds of model that only other people's plugins make."""
    with_all_strangers(pytest.MonkeyPatch())
    runs = [
        fivetribes.fit("acme.lms", "sample:diabetes", cv=3),
        fivetribes.fit("sk.neighbours", "sample:wine", cv=3),
        fivetribes.fit("zenith.climber", problem="acme.knapsack"),
        fivetribes.fit("zenith.tabular", environment="acme.corridor"),
    ]
    project = fivetribes.Project(runs[0].source)
    for run in runs:
        project.add(run)
    return project


def models_project(scratch):
    """Each kind of model that the first project lacks."""
    table = fivetribes.read(write_visits(scratch / "visits.csv", rows=60))
    few = {"n_estimators": 3}
    wanted = {"random-forest": few, "gradient-boosting": {"max_iter": 3}, "bagging": few, "adaboost": few}
    wanted |= {"stacking": {"estimators": ["cart", "knn"]}, "auto": {"budget": 1}}
    plain = "ripper", "knn", "svm", "s3vm", "self-training", "ols", "logistic", "stepwise", "mars", "loess"
    project = fivetribes.Project(table)
    for name, parameters in (wanted | {name: {} for name in plain}).items():
        for task in installed().find(name).tasks:
            ignored = [*about(task)["ignore"], "visit"]
            project.add(fivetribes.fit(name, table, **about(task) | {"ignore": ignored}, **parameters))
    project.add(fivetribes.fit("s3vm", "sample:moons"))
    project.add(fivetribes.fit("foil", "sample:family"))
    return project


def families_project(scratch):
    """Bayes, sequences, clusters, evolution and reinforcement, with their kinds of source."""
    table = fivetribes.read(write_visits(scratch / "visits.csv", rows=60))
    project, ignored = fivetribes.Project(table), ["cost", "visit", "note"]
    for name in ("naive-bayes", "tan", "aode", "gp", "lcs", "neuroevolution", "bayes-net"):
        use = ["note"] * (name == "naive-bayes")
        ignore = ignored[: len(ignored) - len(use)]
        project.add(fivetribes.fit(name, table, target="结果", ignore=ignore, use=use, **quick(name)))
    for name in ("kmeans", "kmedoids", "dbscan", "hierarchical", "clique", "gaussian-mixture"):
        project.add(fivetribes.fit(name, table, target="结果", ignore=ignored))
    project.add(fivetribes.fit("bayes-net", "sample:bakery", evidence={"Queue": "long"}, inference="loopy"))
    project.add(fivetribes.fit("hmm", "sample:sentences", cv=2))
    project.add(fivetribes.fit("hmm", "sample:skies", n_components=2))
    project.add(fivetribes.fit("markov-chain", "sample:skies", order=2))
    for problem in ("tsp", "rastrigin", "formula", "knapsack"):
        project.add(fivetribes.fit("ga", problem=problem, **quick("ga")))
    project.add(fivetribes.fit("ga", "sample:weather", problem="columns", **quick("ga")))
    for name, environment in {
        "q-learning": "grid-world",
        "sarsa": "cart-pole",
        "td-lambda": "random-walk",
    }.items():
        project.add(fivetribes.fit(name, environment=environment, **quick(name)))
    return project


def networks_project(scratch):
    """The deeper networks, on pictures, sequences and a series, and codes as a step of preparation."""
    pictures = fivetribes.read(bars(scratch / "bars"))
    table = fivetribes.read(write_visits(scratch / "visits.csv", rows=40))
    ignored, small = ["cost", "visit", "note"], {"epochs": 5, "n_components": 2}
    codes = {"codes": "autoencoder", "codes.hidden_layer_sizes": [4], "codes.epochs": 5}
    calls = (f"{month}-{year},{(at + year) % 4}" for year in (23, 24) for at, month in enumerate(_MONTHS))
    (scratch / "calls.csv").write_text("\n".join(["month,calls", *calls]), "utf-8")
    tagged = [[("the", "DET"), (noun, "NOUN"), ("runs", "VERB")] for noun in ("dog", "猫", "fox", "hen")]
    project = fivetribes.Project(pictures)
    for run in (
        fivetribes.fit("cnn", pictures, cv=2, epochs=5, filters=[2, 3], hidden_layer_sizes=[4]),
        fivetribes.fit("rbm", pictures, cv=2, **small),
        fivetribes.fit("autoencoder", table, target="结果", ignore=ignored, hidden_layer_sizes=[4], **small),
        fivetribes.fit("knn", table, target="结果", ignore=ignored, cv=2, prepare=codes),
        fivetribes.fit("rnn", scratch / "calls.csv", epochs=5, units=4),
        fivetribes.fit("rnn", tagged, cv=2, epochs=5, units=4, cell="lstm"),
        fivetribes.fit("rnn", [list("abcabcabd")] * 3, epochs=5, units=4, cell="elman"),
    ):
        project.add(run)
    return project


def keep(project, name, scratch):
    project.save(scratch / f"{name}.tribes")
    (FOLDER / f"{name}.tribes").write_bytes(project.path.read_bytes())
    lines = [
        f"{json.dumps(run.name)}: {json.dumps(expected_of(run), ensure_ascii=False)}" for run in project.runs
    ]
    (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    makers = {"": varied_project, "-models": models_project, "-plugins": strangers_project}
    makers |= {"-families": families_project, "-networks": networks_project}
    with tempfile.TemporaryDirectory() as folder:
        for suffix, make in makers.items():
            if not (FOLDER / f"version-{VERSION}{suffix}.tribes").exists():
                keep(make(Path(folder)), f"version-{VERSION}{suffix}", Path(folder))
