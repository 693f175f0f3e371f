"""Projects for tests: one with a little of everything, what can be seen of it, and ways to tamper with it."""

import hashlib
import io
import json
import os
import subprocess
import sys
import zipfile
from contextlib import closing, suppress
from itertools import cycle
from pathlib import Path

import numpy as np

import fivetribes
from fivetribes.conformance.corpora import corpus
from fivetribes.contract.algorithm import finish
from fivetribes.contract.challenge import KINDS
from fivetribes.contract.discovery import installed
from fivetribes.data.dataset import Dataset
from fivetribes.data.filtering import Condition, Picked, filtered
from fivetribes.data.table import Column, Table
from fivetribes.running.fit import algorithm_class, plan
from fivetribes.running.verdict import verdict
from fivetribes.storage.manifest import members_of
from fivetribes.storage.project import Project
from support.quick import quick
from support.samples import SAMPLE_FOR, needs_pictures, source_of

TESTS = Path(__file__).parents[1]
QUICK = {"epochs": 4, "hidden_layer_sizes": (4,), "pruning_folds": 2, "max_consequent": 2}
TARGETS = {"classification": "结果", "regression": "cost"}
SEARCHES = {"mlp": {"hidden_layer_sizes": [(2,), (3, 2)]}, "cart": {"max_depth": "1..3"}}


def write_visits(path, rows=90, seed=0):
    """Numbers, categories, dates and text, with gaps, Chinese and markup."""
    rng, lines = np.random.default_rng(seed), ["剂量,a<b,site,visit,note,cost,结果"]
    for row in range(rows):
        dose, site = rng.normal(), rng.integers(3)
        score = dose + site + rng.normal() / 3
        note = f"{'slow' if score < 1 else 'quick'} recovery seen in patient {row} 恢复"
        cells = [f"{dose:.2f}", f"{dose + rng.normal() / 5:.2f}", ["北", "=1+1", "<i>"][site]]
        cells = ["" if rng.random() < 0.1 else cell for cell in cells]
        day = np.datetime64("2024-01-01") + rng.integers(300)
        outcome = ["差", "same", "好"][np.digitize(score, [0.5, 1.5])]
        lines.append(",".join([*cells, str(day), note, f"{100 + 20 * score:.1f}", outcome]))
    path.write_text("\n".join(lines), "utf-8")
    return path


def brief(plugin_id):
    fields = algorithm_class(installed().find(plugin_id)).model_fields
    return {name: value for name, value in QUICK.items() if name in fields} | quick(plugin_id)


def about(task):
    other = next(column for name, column in TARGETS.items() if name != task)
    return {"task": task, "target": TARGETS[task], "ignore": [other]}


def stopped(run, steps):
    """As the window leaves a run that was stopped."""
    with closing(run.steps()) as work:
        for _, progress in zip(range(steps), work, strict=False):
            if progress.model and not run.learnt:
                run.model = progress.model()
    return run


def stopped_after_a_fold(run):
    finish(run.steps())
    run.finished, folds = False, run.evaluations["cv"].folds
    del run.scores["cv"]
    run.evaluations["cv"] = evaluation = type(run.evaluations["cv"])(str(run.check), len(folds))
    evaluation.add(folds[1])
    return run


def plain_runs(table):
    """One for each task of each installed algorithm."""
    for plugin in installed().plugins.values():
        for task in plugin.tasks:
            if needs_pictures(plugin.id):
                yield fivetribes.fit(plugin.id, source_of("strokes"), cv=2, **brief(plugin.id))
            elif task in TARGETS:
                yield fivetribes.fit(plugin.id, table, cv=2, use=["note"], **about(task), **brief(plugin.id))
            elif task in ("clustering", "representation"):
                yield fivetribes.fit(plugin.id, table, **brief(plugin.id))
            elif task in ("labelling", "forecasting"):
                yield fivetribes.fit(plugin.id, corpus(gaps=0.1), cv=2, task=task, **brief(plugin.id))
            elif task == "inference":
                yield fivetribes.fit(
                    plugin.id, "sample:bakery", evidence={"Queue": "long"}, inference="loopy"
                )
            elif task in ("optimisation", "reinforcement"):
                yield fivetribes.fit(plugin.id, source_of(SAMPLE_FOR[task]), **brief(plugin.id))
            elif task == "relational":
                yield fivetribes.fit(plugin.id, "sample:family", test="sample:other-family")
            else:
                baskets = [
                    ["牛奶", "<b>", "tea"],
                    ["牛奶", "tea", "=1+1"],
                    ["<b>", "tea"],
                    ["牛奶", "<b>"],
                ] * 3
                yield fivetribes.fit(plugin.id, baskets, **brief(plugin.id))


def special_works(table, test):
    classes, numbers = about("classification"), about("regression")
    ranges = {"discretise": "frequency", "select": 4, "balance": "undersample"}
    yield fivetribes.fit("c45", table, prepare=ranges, pruning="reduced-error", test=test, **classes)
    yield fivetribes.fit("cart", table, pruning="none", weights=np.arange(len(table)) % 3, **numbers)
    yield fivetribes.fit("fp-growth", table, kind="closed", min_support=0.1)
    yield fivetribes.tune("mlp", table, search=SEARCHES["mlp"], cv=2, inner_folds=2, epochs=2, **classes)
    yield fivetribes.tune("cart", table, search=SEARCHES["cart"], holdout=0.3, pruning="none", **numbers)
    yield fivetribes.compare(table, ["id3", "baseline"], cv=2, group="site", **classes)
    yield fivetribes.validation_curve("id3", table, "max_depth", [1, 2], cv=2, **classes)
    yield fivetribes.learning_curve("baseline", table, cv=2, **numbers)
    yield stopped(plan("c45", table, {}, **classes), steps=4)
    yield stopped_after_a_fold(plan("id3", table, {}, cv=3, **classes))
    failed = plan("cart", table, {"pruning": "mdl"}, **numbers)
    try:
        finish(failed.steps())
    except fivetribes.InputError as error:
        failed.problem = str(error)
    yield failed


def varied_project(folder):
    """Its data files are gone by the time that it is returned."""
    files = write_visits(folder / "就诊.csv"), write_visits(folder / "later.csv", 20, seed=1)
    table = fivetribes.read(files[0])
    filters = Condition("site", "!=", "北"), Picked(np.arange(len(table)) > 5, "picked by hand")
    project = Project(filtered(table, filters), table, filters, window={"run": "C4.5", "$zoom": [1.5]})
    for work in [*plain_runs(table), *special_works(table, files[1])]:
        project.add(work)
    for file in files:
        file.unlink()
    return project


def answers(run):
    """What the model says of its own table."""
    if run.model is None or not isinstance(run.data, Dataset):
        return {}
    said = run.predictions(run.source)
    chances = None if said.probabilities is None else said.probabilities.tolist()
    return {"predictions": said.predictions.tolist(), "probabilities": chances}


def seen_of_run(run):
    finish(run.restoring())
    seen = {"name": run.name, "verdict": verdict(run), "history": run.history.steps, "changes": run.changes}
    seen |= {
        name: getattr(run, name) for name in ("check", "search", "recipe", "finished", "problem", "notes")
    }
    seen["trials"] = [trial.report() for trial in run.trials]
    for key, evaluation in run.evaluations.items():
        seen[key] = [fingerprint(*list(vars(fold.predictions).values())[:6]) for fold in evaluation.folds]
    if run.model is not None:
        rows = run.prepared
        if isinstance(rows, Dataset):
            arrays = rows.X, rows.y, rows.weights, rows.rows
        elif run.source.kind in KINDS:
            arrays = run.source.arrays
        elif isinstance(rows, fivetribes.Series):
            arrays = [rows.values]
        elif run.task.sequential:
            arrays = rows.starts, rows.symbols, rows.tags
        else:
            arrays = [rows.items] if rows.kind == "baskets" else rows.arrays
        seen |= {"report": run.report(), "text": run.model.text(), "prepared": fingerprint(*arrays)}
    return seen | answers(run)


def seen_of(project):
    """All that a user could see, as JSON values."""
    seen = {
        "tables": [seen_of_table(table) for table in (project.data, project.whole) if table],
        "filters": [(str(each), fingerprint(each.met(project.whole))) for each in project.filters],
        "window": project.window,
        "runs": [seen_of_run(run) for run in project.runs],
        "studies": [study.report() for study in project.studies],
    }
    return json.loads(json.dumps(seen, default=repr), parse_constant=str)


def seen_of_table(table):
    cells = [[c.name, c.kind, c.role, *map(c.cell, range(len(table)))] for c in table.columns]
    return [table.name, table.notes, table.origin and table.origin.options, cells]


def fingerprint(*arrays):
    return hashlib.sha256(repr([np.asarray(array).tolist() for array in arrays]).encode()).hexdigest()


def python(code, *arguments, **options):
    """A fresh process that can import these helpers."""
    command, environment = [sys.executable, "-c", code, *map(str, arguments)], os.environ.copy()
    environment |= {"PYTHONPATH": str(TESTS), "PYTHONUTF8": "1"}
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8", **options)


class Opened:
    """A project's members, to be changed and written back: JSON values, arrays or raw bytes."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.members = {name: _parsed(name, archive.read(name)) for name in archive.namelist()}
        self.manifest = self.members["project.json"]

    def member_of(self, name):
        return next(run["$run"]["member"] for run in self.manifest["runs"] if run["$run"]["name"] == name)

    def at(self, name, path):
        """The holder and the key of a value in a run, such as "model.nodes.parent"."""
        holder, key = self.members, self.member_of(name)
        for part in path.split("."):
            holder = holder[key]
            with suppress(KeyError, TypeError):
                holder = holder["$fields"] if "$fields" in holder else holder["$record"][1]
            key = int(part) if isinstance(holder, list) else part
        return holder, key

    def change(self, name, path, how):
        """`how` is a value, or a function of a copy of an array, which may change it in place."""
        holder, key = self.at(name, path)
        if not callable(how):
            holder[key] = how
            return
        holder, key = (holder[key], "$array") if isinstance(holder[key], dict) else (holder, key)
        changed = how(array := self.members[holder[key]].copy())
        holder[key] = f"arrays/changed{len(self.members)}.npy"
        self.members[holder[key]] = array if changed is None else changed

    def write(self, path, compression=zipfile.ZIP_STORED):
        with zipfile.ZipFile(path, "w", compression) as archive:
            for name, member in self.members.items():
                archive.writestr(name, as_bytes(member))
        return path


def _parsed(name, content):
    return json.loads(content) if name.endswith(".json") else np.load(io.BytesIO(content))


def as_bytes(member):
    if isinstance(member, np.ndarray):
        np.save(stream := io.BytesIO(), member)
        return stream.getvalue()
    return member if isinstance(member, bytes) else json.dumps(member).encode()


def numbered(number):
    """A project that says in several members which it is, and is too random to be quick to write."""
    values = np.random.default_rng(number).random((4, 40_000))
    columns = tuple(Column(f"x{position}", "number", each) for position, each in enumerate(values))
    return Project(Table(columns), window={"number": number})


def keep_saving(path, started):
    projects = numbered(1), numbered(0)
    members_of(projects[0], path.parent)  # what is imported on first use
    started.send(True)
    for project in cycle(projects):
        project.save(path, overwrite=True)
