"""What `run --working` prints."""

from dataclasses import asdict
from typing import Any

from fivetribes.cli import output
from fivetribes.running.reel import Moment
from fivetribes.running.replay import replaying
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import joined


def recorded(run: Run) -> list[Moment]:
    """All but the last, which is the result itself."""
    replay = output.with_progress(replaying(run))
    output.notes(replay.notes)
    if not any(moment.working for moment in replay):
        output.notes([tr("This algorithm shows no working on this data, so only its steps are listed.")])
    return replay.moments[:-1]


def show(moments: list[Moment]) -> None:
    for moment in moments:
        heading = tr("Step {number:,}: {place}", number=moment.number, place=moment.place)
        output.show(f"{heading} ({joined(moment.figures)})" if moment.metrics else heading)
        if (working := moment.working) is not None:
            output.show(working.sentence, *working.formulas)
            if working.rows:
                output.columns([working.columns, *working.cells()])
        if working is not None or moment is moments[-1]:
            output.show("")


def report(moments: list[Moment]) -> list[dict[str, Any]]:
    return [
        {name: getattr(moment, name) for name in ("number", "stage", "step", "total", "metrics")}
        | {"working": moment.working and asdict(moment.working)}
        for moment in moments
    ]
