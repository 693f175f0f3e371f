"""Several runs on the same folds, and `fivetribes.compare`."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.contract.memory import out_of_memory
from fivetribes.contract.pauses import relayed
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.scores import Metric, metric_among
from fivetribes.evaluation.significance import Pair
from fivetribes.running.entries import Entry, baseline_beside, entering
from fivetribes.running.run import Run
from fivetribes.running.standing import Standing
from fivetribes.running.tasks import Source
from fivetribes.translation import tr

log = logging.getLogger(__name__)


MOST_RUNS = 100
_BASELINE = tr("Baseline")
_ONE_SPLIT = tr(
    "With one split, the tests compare these particular models. "
    "Other training rows might rank the algorithms differently; cross-validation allows for that."
)
_TINY_FOLDS = tr(
    "Folds this small all learn nearly the same model and repeat its luck, so no difference is tested. "
    "Compare with 10 folds or fewer to find out which are real."
)


@dataclass(eq=False)
class Comparison:
    """Runs that share their data, task, check, test file and seed, and so their folds.

    `steps()` carries out those that have not finished. `metric` may be changed at any time.
    """

    runs: list[Run]
    metric: Metric
    problems: dict[int, str] = field(default_factory=dict)  # why runs failed, by position
    _entries: dict[int, Entry] = field(default_factory=dict, init=False)  # of those that have finished

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self.names)} on {self.runs[0].source.name}>"

    @classmethod
    def planned(cls, runs: Sequence[Run], terms: Run, metric: str | None = None) -> "Comparison":
        """The settings of `runs`, on the data and folds of `terms`. Results that still hold are kept."""
        if len(runs) > MOST_RUNS:
            raise InputError(
                tr(
                    "That is {count:,} algorithms to compare, and the limit is {most_runs}.",
                    count=len(runs),
                    most_runs=MOST_RUNS,
                )
            )
        check = terms.check or (Check() if terms.test is None else None)
        shared: dict[str, Any] = {
            name: getattr(terms, name) for name in ("task", "source", "seed", "test", "executor")
        }
        fresh = [replace(run, check=check, **shared) for run in runs]
        kept = [run if _stands_for(run, new) else new for run, new in zip(runs, fresh, strict=True)]
        return cls(kept, metric_among(metric, terms.metrics))

    def steps(self, waiting: Callable[[Run], Steps[None]] | None = None) -> Steps[None]:
        """A run that fails is recorded and the others go on. `waiting` holds one back while it compiles."""
        errors: list[BaseException] = []
        for position, (name, run) in enumerate(zip(self.names, self.runs, strict=True)):
            if run.finished:
                continue
            for other in self.runs:
                run.share_data(other)
            try:
                if waiting is not None:
                    yield from _named(waiting(run), name)
                yield from _named(run.steps(), name)
            except MemoryError:  # not kept, since its traceback holds all that the run took
                errors.append(MemoryError())
                self.problems[position] = out_of_memory()
            except (Exception, SystemExit) as error:
                log.info("%s failed", name, exc_info=error)
                errors.append(error)
                self.problems[position] = str(error) if isinstance(error, InputError) else repr(error)
        if len(errors) == len(self.runs):  # then it is most likely the data or the check
            raise errors[0]

    def judging(self) -> Steps[Standing]:
        """The standing so far. The runs may be going on in another thread."""
        metric, asked = self.metric, []
        for position, (name, run) in enumerate(zip(self.names, self.runs, strict=True)):
            if position in self.problems:
                asked.append(Entry(name, run))
                continue
            asked.append(self._entries.get(position) or (yield from entering(name, run)))
            if asked[-1].finished:
                self._entries[position] = asked[-1]
        done = [entry for entry in asked if entry.finished]
        if not done:
            return Standing.of(metric, asked, None)
        ticked = next((entry for entry in asked if entry.run and _is_baseline(entry.run)), None)
        baseline = baseline_beside(done[0], ticked or Entry(_BASELINE, None))
        return Standing.of(metric, [baseline if entry is ticked else entry for entry in asked], baseline)

    @property
    def standing(self) -> Standing:
        return finish(self.judging())

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return self.runs[0].metrics

    @property
    def method(self) -> str:
        """How the rows were kept back."""
        titles = (run.evaluations[run.leading].title for run in self.runs if run.leading in run.evaluations)
        return next(titles, "")

    @property
    def names(self) -> list[str]:
        """Titles, told apart where need be by the settings that differ, and failing that by a number."""
        changes = [[tr("tuned")] if run.search else run.changes for run in self.runs]
        names = [] if any(_is_baseline(run) for run in self.runs) else [_BASELINE]
        for run, own in zip(self.runs, changes, strict=True):
            alike = [c for r, c in zip(self.runs, changes, strict=True) if r.plugin.title == run.plugin.title]
            telling = [change for change in own if any(change not in other for other in alike)]
            name = plain = f"{run.plugin.title} ({'; '.join(telling)})" if telling else run.plugin.title
            number = 1
            while name in names:
                number += 1
                name = f"{plain} #{number}"
            names.append(name)
        return names[-len(self.runs) :]

    def notes(self, standing: Standing) -> list[str]:
        """Cautions first. A note that not every run has says whose it is."""
        done = {e.name: e.run for e in standing.asked if e.finished and e.run and e is not standing.baseline}
        notes = [
            tr("{name}: {caution}", name=name, caution=run.caution)
            for name, run in done.items()
            if run.caution
        ]
        own = {name: [note for note in run.own_notes if note != run.caution] for name, run in done.items()}
        for name, found in own.items():
            if standing.metric.key not in done[name].scores[done[name].leading]:
                notes.append(
                    tr("{name} has no {title}, so it is not ranked.", name=name, title=standing.metric.title)
                )
            notes += [
                n if all(n in other for other in own.values()) else tr("{name}: {note}", name=name, note=n)
                for n in found
            ]
        if (baseline := standing.baseline) is not None:
            notes.insert(0, "" if baseline.testable else _TINY_FOLDS)
            notes += [baseline.note, "" if baseline.overlap else _ONE_SPLIT]
        return list(dict.fromkeys(filter(None, notes)))

    @property
    def failures(self) -> list[str]:
        names = self.names
        return [
            tr("{name} could not finish: {why}", name=names[position], why=why)
            for position, why in self.problems.copy().items()
        ]

    def report(self) -> dict[str, Any]:
        """What `fivetribes compare --json` prints."""
        standing, names = self.standing, self.names
        results = [
            {"name": name}
            | (run.report() if run.finished else {"algorithm": run.plugin.id, "scores": {}})
            | ({"problem": self.problems[position]} if position in self.problems else {})
            for position, (name, run) in enumerate(zip(names, self.runs, strict=True))
        ]
        return {
            "verdict": standing.verdict.headline,
            "metric": self.metric.key,
            "method": self.method,
            "best": standing.best and standing.best.name,
            "tied": [entry.name for entry in standing.tied],
            "notes": self.notes(standing),
            "results": results,
            "pairs": [_pair_report(pair) for pair in standing.pairs],
            "baseline": {
                "scores": standing.baseline.scores if standing.baseline else {},
                "pairs": [_pair_report(pair) for pair in standing.against_baseline],
            },
        }


def _is_baseline(run: Run) -> bool:
    return run.plugin.baseline and run.recipe.balance == "none"


def _named(steps: Steps[None], name: str) -> Steps[None]:
    def named(progress: Progress) -> Progress:
        stage = tr(progress.stage or "Learning").lower()
        return Progress(progress.step, progress.total, stage=tr("{name}: {stage}", name=name, stage=stage))

    return relayed(steps, named)


def _stands_for(earlier: Run, fresh: Run) -> bool:
    alike = all(getattr(earlier, name) == getattr(fresh, name) for name in ("task", "seed", "check"))
    tables = [(earlier.source, fresh.source), (earlier.test, fresh.test)]
    return alike and earlier.finished and all(_same_table(*two) for two in tables)


def _same_table(one: Source | None, other: Source | None) -> bool:
    """By content, since each call of `fit` makes a table of its own."""
    if one is other or not (isinstance(one, Table) and isinstance(other, Table)):
        return one is other
    layouts = [[(c.name, c.kind, c.role, c.categories) for c in table.columns] for table in (one, other)]
    arrays = [
        [np.empty(0) if t.weights is None else t.weights, *(c.values for c in t.columns)]
        for t in (one, other)
    ]
    return layouts[0] == layouts[1] and all(
        np.array_equal(a, b, equal_nan=True) for a, b in zip(*arrays, strict=True)
    )


def _pair_report(pair: Pair) -> dict[str, Any]:
    found = pair.difference
    return {
        "first": pair.first,
        "second": pair.second,
        "difference": found.mean,
        "interval": [found.low, found.high],
        "t": found.t,
        "parts": found.parts,
        "p": found.p,
        "adjusted_p": pair.adjusted_p,
        "winner": pair.winner,
        "words": str(pair),
    }
