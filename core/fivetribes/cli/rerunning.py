"""The command `rerun`."""

import json
import math
from collections.abc import Iterator
from typing import Any

import typer

from fivetribes.cli import output, scoring
from fivetribes.cli.describing import described
from fivetribes.cli.projects import ProjectFile, RunName, check_destination, opened, saving, why_incomplete
from fivetribes.cli.request import AsJson, Save
from fivetribes.errors import InputError
from fivetribes.running.run import Run
from fivetribes.running.verdict import verdict
from fivetribes.translation import tr
from fivetribes.words import counted

_ROUNDING = 1e-9  # processors add up in different orders
_MOST_DIFFERENCES_SHOWN = 5


@described(
    tr(
        "Learn a project's runs again from its own data, and say whether the scores are the same.\n\nThe "
        "exit status is 1 if any differ. The project is left as it is, unless --save names it."
    )
)
def rerun(project: ProjectFile, run_name: RunName = None, save: Save = None, as_json: AsJson = False) -> None:
    if save is not None:
        check_destination(save)
    saved = opened(project)
    chosen = saved.runs if run_name is None else [saved.run(run_name)]
    repeatable = [run for run in chosen if isinstance(run, Run) and (run.finished or run_name is not None)]
    if not repeatable:
        reasons = [
            tr("“{name}”: {why}", name=run.name, why=why_incomplete(run))
            for run in chosen[:_MOST_DIFFERENCES_SHOWN]
        ]
        raise InputError(" ".join([tr("This project has no finished run to learn again."), *reasons]))
    results, kept = list[dict[str, Any]](), list[Run]()
    with saving(save, kept):
        for old in chosen:
            if not isinstance(old, Run) or old not in repeatable:
                result = {
                    "name": old.name,
                    "same": None,
                    "verdict": tr("Left out. {why}", why=why_incomplete(old)),
                }
            else:
                result, new = _repeated(old)
                kept += [new] * (save is not None and new.finished)
                if len(chosen) == 1 and new.finished and not as_json:
                    output.notes(new.notes)
                    scoring.result(new)
                    output.show("")
            results.append(result)
            if not as_json:
                _show(result)
        compared = [result["same"] for result in results if result["same"] is not None]
        if as_json:
            output.as_json({"same": all(compared), "results": results})
        elif len(results) > 1:
            output.show(
                "",
                tr(
                    "The same: {compared:,} of {runs}.",
                    compared=sum(compared),
                    runs=counted(len(results), "run"),
                ),
            )
    if not all(compared):
        raise typer.Exit(1)


def _repeated(old: Run) -> tuple[dict[str, Any], Run]:
    new = old.again()
    new.name = tr("{name} again", name=old.name)
    try:
        output.with_progress(new.steps(), output.starting(new))
    except InputError as error:
        return {
            "name": old.name,
            "same": False,
            "verdict": tr("It could not be learnt again. {error}", error=error),
        }, new
    result = {"name": old.name, **new.report(), "headline": verdict(new).headline}
    if not old.finished:
        return result | {
            "same": None,
            "verdict": tr("It had not finished, so there is nothing to compare."),
        }, new
    before, after = (output.plain({"scores": run.scores, "model": run.summary}) for run in (old, new))
    differences = list(_differences(before, after, ""))
    if differences:
        said = (
            tr("The scores differ.")
            if differences[0]["what"].startswith("scores")
            else tr("The model differs.")
        )
    elif before == after:
        said = tr("The scores are the same.") if old.scores else tr("The results are the same.")
    elif old.scores:
        said = tr("The scores are the same, apart from rounding.")
    else:
        said = tr("The results are the same, apart from rounding.")
    return result | {"same": not differences, "verdict": said, "differences": differences}, new


def _differences(saved: Any, now: Any, place: str) -> Iterator[dict[str, Any]]:
    """Of what was saved: a later version may report more."""
    if isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        saved, now = dict(enumerate(saved)), dict(enumerate(now))
    if isinstance(saved, dict) and isinstance(now, dict):
        for key, value in saved.items():
            yield from _differences(value, now.get(key), f"{place}.{key}" if place else key)
    elif isinstance(saved, float) and isinstance(now, float):
        if not math.isclose(saved, now, rel_tol=_ROUNDING):
            yield {"what": place, "saved": saved, "now": now}
    elif saved != now:
        yield {"what": place, "saved": saved, "now": now}


def _show(result: dict[str, Any]) -> None:
    output.show(
        tr(
            "{name}: {verdict} {headline}",
            name=result["name"],
            verdict=result["verdict"],
            headline=result.get("headline", ""),
        ).rstrip()
    )
    for found in result.get("differences", [])[:_MOST_DIFFERENCES_SHOWN]:
        saved, now = (json.dumps(found[when], ensure_ascii=False) for when in ("saved", "now"))
        output.show(tr("    {what} was {saved}, and is now {now}", what=found["what"], saved=saved, now=now))
