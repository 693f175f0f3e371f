"""The commands `predict` and `explain`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from fivetribes.cli import output
from fivetribes.cli.deriving import derive
from fivetribes.cli.describing import described
from fivetribes.cli.projects import ProjectFile, RunName, check_writable, opened, predictor
from fivetribes.cli.reading_options import with_reading_options
from fivetribes.cli.request import FILE_HELP, Aim, AsJson, read
from fivetribes.contract.algorithm import finish
from fivetribes.data.facts import Facts
from fivetribes.data.readers import ReadOptions
from fivetribes.data.readers.prolog import SUFFIXES
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.explaining import Dependence, Importance
from fivetribes.evaluation.scores import metric_named
from fivetribes.running.explanation import REPEATS, dependence_of, importance_of
from fivetribes.running.predicting import predicting, predicting_ahead
from fivetribes.running.prediction import Prediction
from fivetribes.running.run import Run
from fivetribes.storage.files import refuse_inputs
from fivetribes.storage.sheets import check_suffix, streaming
from fivetribes.translation import marked, tr
from fivetribes.words import counted, short_number
from fivetribes_resources.samples import resolve

Refit = Annotated[bool, typer.Option("--refit", help=tr("Learn again a model that a project cannot hold."))]


@with_reading_options
@described(
    tr(
        "Predict a file's rows with a saved run: the file's own columns, then prediction and "
        "probabilities.\n\nFor a file of facts, it lists those that the clauses derive, as Prolog unless "
        "--output names a table."
    )
)
def predict(
    project: ProjectFile,
    file: Annotated[str | None, typer.Argument(help=FILE_HELP)] = None,
    run_name: RunName = None,
    destination: Annotated[
        str | None,
        typer.Option(
            "--output", metavar="FILE", help=tr("A .csv, .tsv or .xlsx file, in place of standard output.")
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="P", help=tr("Of two classes, predict the second from this probability up.")),
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="CLASS", help=tr("The class that --threshold is for."))
    ] = None,
    flags: Annotated[
        bool, typer.Option("--flags", help=tr("Add a column that says what is unusual about each row."))
    ] = False,
    ahead: Annotated[
        int | None,
        typer.Option(
            metavar="N", help=tr("Forecast a series' next N values, after the file's if one is given.")
        ),
    ] = None,
    refit: Refit = False,
    *,
    reading: dict[str, Any],
) -> None:
    if file is None and ahead is None:
        raise InputError(tr("Give a file to predict or, for a numeric series, --ahead N."))
    if ahead is not None and (threshold is not None or positive is not None):
        raise InputError(tr("--threshold and --positive are for classes. Leave them out, or --ahead."))
    options, file = ReadOptions.configured(reading), file and resolve(file)
    if destination is not None:
        refuse_inputs(destination, filter(None, [project, file]))
        if Path(destination).suffix.lower() not in SUFFIXES:
            check_suffix(destination)
        check_writable(destination)
    saved = opened(project)
    run = predictor(saved, run_name)
    if destination is not None:
        sources = [s for each in saved.runs if isinstance(each, Run) for s in (each.source, each.test)]
        refuse_inputs(destination, [s.origin for s in (saved.data, *sources) if s])
    if isinstance(run.source, Facts) and file is not None and ahead is None:
        if threshold is not None or positive is not None or flags:
            raise InputError(tr("--threshold, --positive and --flags are for tables. Leave them out."))
        return derive(run, read(file, reading, as_table=False, like=run.source), destination)
    if destination is not None:
        check_suffix(destination)
    _refit(run, refit)
    if ahead is None:
        found = output.with_progress(
            predicting(run, file, threshold, positive, options), marked("Predicting")
        )
    else:
        found = output.with_progress(predicting_ahead(run, ahead, file, options), marked("Forecasting"))
    output.notes([*_score(found, run), *found.notes])
    if destination is None:
        _print(found, flags)
    else:
        output.with_progress(found.saving(destination, flags), marked("Exporting"))
        output.notes(
            [tr("Wrote {rows} to {name}.", rows=counted(len(found), "row"), name=Path(destination).name)]
        )


def _refit(run: Run, asked: bool) -> None:
    if asked and run.needs_refit:
        known = run.remarks
        output.with_progress(run.refitting(), marked("Refitting"))
        output.notes(run.remarks[len(known) :])


def _score(found: Prediction, run: Run) -> list[str]:
    if not found.scored:
        return []
    metric = run.metrics[0]
    score = metric.spell(found.scores[metric.key])
    return [
        tr(
            "{metric} is {score} on the {rows} with a known “{target}”.",
            metric=metric.title,
            score=score,
            rows=counted(found.scored, "row"),
            target=run.target,
        )
    ]


def _print(found: Prediction, flags: bool) -> None:
    if sys.stdout.isatty():
        finish(streaming(found.sheet(flags), output.Terminal()))
        return
    try:
        # Whatever reads a pipe may be drawing on the terminal too, so only a file gets a progress bar.
        carry_out = output.with_progress if sys.stdout.seekable() else finish
        carry_out(streaming(found.sheet(flags), sys.stdout))
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            tr("The predictions could not be written: {reason}.", reason=error.strerror or error)
        ) from None


@with_reading_options
@described(tr("Which columns a saved run relies on or, with --column, how its answer depends on one."))
def explain(
    project: ProjectFile,
    run_name: RunName = None,
    column: Annotated[
        str | None,
        typer.Option("--column", metavar="COLUMN", help=tr("Show how the answer changes with it.")),
    ] = None,
    test: Annotated[
        str | None, typer.Option(metavar="FILE", help=tr("Measure importance on this file's rows."))
    ] = None,
    metric: Aim = None,
    repeats: Annotated[int, typer.Option(metavar="N", help=tr("Shuffles of each column."))] = REPEATS,
    as_json: AsJson = False,
    refit: Refit = False,
    *,
    reading: dict[str, Any],
) -> None:
    if column is not None and (test or metric or repeats != REPEATS):
        raise InputError(
            tr("--test, --metric and --repeats are for importance. Leave them out, or --column.")
        )
    if reading and test is None:
        raise InputError(tr("Reading options are for the file given with --test."))
    run = predictor(opened(project), run_name)
    if isinstance(run.source, Facts):
        raise InputError(
            tr("“{name}” has no columns to explain: its clauses are the explanation.", name=run.name)
        )
    _refit(run, refit)
    if column is not None:
        assert isinstance(run.source, Table)
        _dependence(output.with_progress(dependence_of(run, run.source[column].name)), run, as_json)
    else:
        rows = None if test is None else read(test, reading, as_table=True, like=run.source)
        _importance(output.with_progress(importance_of(run, rows, metric, repeats)), run, as_json)


def _importance(found: Importance, run: Run, as_json: bool) -> None:
    output.notes(found.notes)
    rows = list(zip(found.columns, found.means, found.spreads, strict=True))
    if as_json:
        columns = [dict(zip(("column", "loss", "spread"), row, strict=True)) for row in rows]
        facts = {name: getattr(found, name) for name in ("metric", "score", "rows", "method", "notes")}
        output.as_json({"run": run.name, **facts, "importance": columns})
        return
    metric = metric_named(found.metric, bool(run.classes))
    output.show(
        tr(
            "{name}: {title} is {score} on {method}.",
            name=run.name,
            title=metric.title,
            score=metric.spell(found.score),
            method=found.method,
        ),
        "",
    )
    spelt = [(name, metric.spell(loss), metric.spell(spread)) for name, loss, spread in rows]
    output.columns([(tr("column"), tr("worse when shuffled by"), tr("spread")), *spelt])


def _dependence(found: Dependence, run: Run, as_json: bool) -> None:
    output.notes(found.notes)
    assert isinstance(run.source, Table)
    column, values = run.source[found.feature.name], found.names or found.values.tolist()
    if column.kind == "date":
        dates = replace(column, values=found.values)
        values = [dates.cell(row) for row in range(len(values))]
    if as_json:
        facts = {name: getattr(found, name) for name in ("measure", "rows", "notes", "averages")}
        output.as_json(
            {"run": run.name, "column": column.name, "values": values, "classes": run.classes} | facts
        )
        return
    what = tr(found.measure) if run.classes else found.measure  # the target's own name
    output.show(
        tr(
            "{name}: average {what} when {rows} all take the same value.",
            name=run.name,
            what=what,
            rows=counted(found.rows, "row"),
        ),
        "",
    )
    rows = [
        (value if isinstance(value, str) else short_number(value), *map(short_number, averages))
        for value, averages in zip(values, found.averages, strict=True)
    ]
    output.columns([(column.name, *(run.classes or [what])), *rows])
