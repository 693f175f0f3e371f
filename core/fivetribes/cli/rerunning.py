"""The command `rerun`."""

import json
import math
from collections.abc import Iterator
from typing import Any

import typer

from fivetribes.cli import output, scoring
from fivetribes.cli.projects import ProjectFile, RunName, check_destination, opened, saving, why_incomplete
from fivetribes.cli.request import AsJson, Save
from fivetribes.errors import InputError
from fivetribes.running.run import Run
from fivetribes.running.verdict import verdict
from fivetribes.words import counted

_ROUNDING = 1e-9  # processors add up in different orders
_MOST_DIFFERENCES_SHOWN = 5


def rerun(project: ProjectFile, run_name: RunName = None, save: Save = None, as_json: AsJson = False) -> None:
    """Learn a project's runs again from its own data, and say whether the scores are the same.

    The exit status is 1 if any differ. The project is left as it is, unless --save names it.
    """
    if save is not None:
        check_destination(save)
    saved = opened(project)
    chosen = saved.runs if run_name is None else [saved.run(run_name)]
    repeatable = [run for run in chosen if isinstance(run, Run) and (run.finished or run_name is not None)]
    if not repeatable:
        reasons = [f"“{run.name}”: {why_incomplete(run)}" for run in chosen[:_MOST_DIFFERENCES_SHOWN]]
        raise InputError(" ".join(["This project has no finished run to learn again.", *reasons]))
    results, kept = list[dict[str, Any]](), list[Run]()
    with saving(save, kept):
        for old in chosen:
            if not isinstance(old, Run) or old not in repeatable:
                result = {"name": old.name, "same": None, "verdict": f"Left out. {why_incomplete(old)}"}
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
            output.show("", f"The same: {sum(compared):,} of {counted(len(results), 'run')}.")
    if not all(compared):
        raise typer.Exit(1)


def _repeated(old: Run) -> tuple[dict[str, Any], Run]:
    new = old.again()
    new.name = f"{old.name} again"
    try:
        output.with_progress(new.steps(), output.starting(new))
    except InputError as error:
        return {"name": old.name, "same": False, "verdict": f"It could not be learnt again. {error}"}, new
    result = {"name": old.name, **new.report(), "headline": verdict(new).headline}
    if not old.finished:
        return result | {"same": None, "verdict": "It had not finished, so there is nothing to compare."}, new
    before, after = (output.plain({"scores": run.scores, "model": run.summary}) for run in (old, new))
    differences = list(_differences(before, after, ""))
    what = "scores" if old.scores else "results"
    if differences:
        said = "The scores differ." if differences[0]["what"].startswith("scores") else "The model differs."
    else:
        said = f"The {what} are the same{'' if before == after else ', apart from rounding'}."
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
    output.show(f"{result['name']}: {result['verdict']} {result.get('headline', '')}".rstrip())
    for found in result.get("differences", [])[:_MOST_DIFFERENCES_SHOWN]:
        saved, now = (json.dumps(found[when], ensure_ascii=False) for when in ("saved", "now"))
        output.show(f"    {found['what']} was {saved}, and is now {now}")
