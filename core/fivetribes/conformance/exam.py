"""What a check works with: the plugin's runs, and a way to say what is being tried and what went wrong."""

import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fivetribes.conformance.cases import CASES, Case
from fivetribes.conformance.contents import Contents, contents
from fivetribes.conformance.report import Result
from fivetribes.contract.algorithm import finish
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError, PluginFault
from fivetribes.running.fit import algorithm_class, plan
from fivetribes.running.run import Run
from fivetribes.storage.project import load, save


class Flaw(Exception):
    """A broken promise, and how to mend it."""

    def __init__(self, what: str, remedy: str = "") -> None:
        super().__init__(what)
        self.remedy = remedy


class Skipped(Exception):
    """Why a check cannot be made on this computer."""


def tell(news: Path, activity: str) -> None:
    """Any news restarts the parent's wait, and the latest says where a hang or a crash came."""
    with news.open("a", encoding="utf-8") as file:
        print(activity, file=file)


@dataclass(frozen=True)
class Exam:
    plugin: Plugin
    result: Result
    news: Path
    sturdy: bool  # False once awkward data has failed it, so that no other check fails for that

    @property
    def topics(self) -> list[str]:
        """The keys of `CASES` that apply to it."""
        return [topic for topic, cases in CASES.items() if cases.suit(self.plugin)]

    def awkward(self, topic: str, few: bool = False) -> dict[str, Case]:
        cases = CASES[topic].awkward.items() if self.sturdy else ()
        return {name: case for name, case in cases if case.telling or not few}

    @contextmanager
    def trying(self, activity: str, remedy: str, topic: str = "") -> Iterator[None]:
        """Whatever goes wrong inside fails the check, which then goes on."""
        activity += f" ({topic})" if topic and len(self.topics) > 1 else ""
        tell(self.news, activity)
        try:
            yield
        except Flaw as flaw:
            self.result.fail(f"{activity}: {flaw}.", flaw.remedy or remedy)
        except (Exception, SystemExit) as error:
            self.result.fail(f"{activity}: {self._described(error)}", remedy)

    def planned(
        self, topic: str, case: Case | None = None, parameters: Mapping[str, Any] | None = None, seed: int = 0
    ) -> Run:
        """A run that has not started, on data of its own."""
        case = case or CASES[topic].ordinary
        kind, given = algorithm_class(self.plugin), dict(parameters or {})
        for name, value in kind.quick_settings.items():
            if name not in given or given[name] == kind.model_fields[name].default:
                given[name] = value
        return plan(self.plugin.id, case.make(), given, task=CASES[topic].task, seed=seed, **case.options)

    def finished(self, topic: str, case: Case | None = None) -> Run:
        run = self.planned(topic, case)
        finish(run.steps())
        return run

    def reloaded(self, run: Run) -> Run:
        """The run as a project gives it back, or an InputError that says why it does not."""
        path = self.news.with_name("saved.tribes")
        path.unlink(missing_ok=True)
        if problems := save(path, run).problems:
            raise InputError(" ".join(problems))
        loaded = load(path)[0]
        finish(loaded.restoring())
        return loaded

    def _described(self, error: BaseException) -> str:
        """With the last line of the plugin's own code that it passed through."""
        plain = isinstance(error, InputError | PluginFault)
        said = " ".join((str(error) if plain else f"{type(error).__name__}: {error}").split())
        said = said.removesuffix(":").rstrip(".")
        if (
            isinstance(error, ImportError) and error.name is None
        ):  # a mistyped reference, which is in no frame
            return str(error)
        frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
        own = [frame for frame in frames if frame.filename.startswith(self._sources())]
        if shown := own or ([] if plain else frames):
            return f"{said}, at {shown[-1].filename}:{shown[-1].lineno}"
        return said if said.endswith("?") else f"{said}."

    def _sources(self) -> tuple[str, ...]:
        """The packages, or lone files, that hold its code."""
        places = []
        for code in (self.plugin.algorithm, self.plugin.panel, *(view.widget for view in self.plugin.views)):
            name = code.__module__ if isinstance(code, type) else code.partition(":")[0]
            package = sys.modules.get(name.rpartition(".")[0] or name)
            lone = getattr(sys.modules.get(name), "__file__", None)
            places += [*getattr(package, "__path__", ()), *filter(None, [lone])]
        return tuple(places)


def result_of(topic: str, run: Run) -> Contents:
    """All of a finished run that must not vary."""
    assert run.model is not None
    words = {"summary": run.summary, "caption": run.model.caption(), "text": run.model.text()}
    return contents({"model": run.model, **CASES[topic].answers(run), "scores": run.scores, **words})
