"""Results go to standard output; progress and notes go to standard error."""

import io
import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from fivetribes.contract.algorithm import Progress, Result, Steps, finish
from fivetribes.contract.pauses import relayed
from fivetribes.running.compiling import plugins_of, ready_mark
from fivetribes.running.run import Run
from fivetribes.translation import marked, tr

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _printable(text: str) -> str:
    """Text from a file must not be able to drive the terminal."""
    return _CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text)


class Terminal(io.StringIO):
    """Standard output, for cells that a person will read."""

    def write(self, text: str) -> int:
        return sys.stdout.write(_printable(text))


def show(*lines: str) -> None:
    print(_printable("\n".join(lines)))


def tell(message: str) -> None:
    print(_printable(message), file=sys.stderr)


def notes(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        tell(tr("Note: {sentence}", sentence=sentence))


def as_json(value: Any) -> None:
    print(json.dumps(plain(value), indent=2))


def plain(value: Any) -> Any:
    """JSON has no NumPy types, no NaN and no infinity."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def columns(rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len  # a Chinese character is two cells wide

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        print(_printable("  ".join(padded).rstrip()))


def starting(run: Run) -> str:
    """What the progress bar says before the first step."""
    compiled = all(mark is None or any(mark.parent.glob("*")) for mark in map(ready_mark, plugins_of(run)))
    return marked("Starting") if compiled else marked("Compiling this algorithm, once only")


def with_progress(steps: Steps[Result], first: str = marked("Starting")) -> Result:
    """Run to the end, with a progress bar where someone can see it."""
    if not sys.stderr.isatty():
        return finish(steps)
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    def shown(now: Progress) -> Progress:
        stage = escape(tr(now.stage or marked("Learning")))
        bar.update(task, description=stage, completed=now.step, total=now.total)
        return now

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(tr(first), total=None)
        return finish(relayed(steps, shown))
