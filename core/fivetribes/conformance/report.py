"""What is checked, and what came of it."""

import textwrap
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from fivetribes.words import counted

# In the order that they are made. The first must pass for the others to mean anything.
PROMISES = {
    "learns": "It loads, and learns from ordinary data",
    "awkward": "Awkward data works or is refused clearly",
    "repeatable": "The same seed gives the same result, watched or not, on one thread or several",
    "inputs": "Its inputs stay unchanged",
    "stop": "Stop is prompt",
    "saving": "Save and load agree",
    "panel": "Every control of the panel reaches the algorithm",
    "views": "Every view draws, live, finished and loaded",
}

Status = Literal["passed", "failed", "skipped"]

_WIDTH = 100
_INDENT = " " * 9


@dataclass(frozen=True)
class Problem:
    what: str
    remedy: str


@dataclass
class Result:
    name: str
    status: Status = "passed"
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def fail(self, what: str, remedy: str) -> None:
        self.status = "failed"
        if (problem := Problem(what, remedy)) not in self.problems:
            self.problems.append(problem)

    def lines(self) -> list[str]:
        said = []
        for remedy in dict.fromkeys(problem.remedy for problem in self.problems):
            said += [*(each.what for each in self.problems if each.remedy == remedy), f"To mend it: {remedy}"]
        mark = "FAILED" if self.status == "failed" else self.status
        return [f"{mark:{len(_INDENT)}}{PROMISES[self.name]}", *map(_wrapped, [*said, *self.notes])]


@dataclass
class Report:
    plugin: str
    results: list[Result] = field(default_factory=list)

    def named(self, status: Status) -> list[str]:
        return [result.name for result in self.results if result.status == status]

    @property
    def passed(self) -> bool:
        return not self.named("failed")

    def as_json(self) -> dict[str, Any]:
        checks = [{"title": PROMISES[result.name], **asdict(result)} for result in self.results]
        return {"id": self.plugin, "passed": self.passed, "checks": checks}

    def __str__(self) -> str:
        status: Status = "passed" if self.passed else "failed"
        verdict = (
            f"“{self.plugin}” {status} {len(self.named(status))} of {counted(len(self.results), 'check')}."
        )
        return "\n".join([*(line for result in self.results for line in result.lines()), "", verdict])


def _wrapped(text: str) -> str:
    """Paths stay whole, so that a terminal can link them."""
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=_INDENT,
        subsequent_indent=_INDENT + "  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
