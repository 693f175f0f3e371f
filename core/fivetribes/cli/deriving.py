"""`predict` for a run that has learnt clauses."""

from pathlib import Path

from fivetribes.cli import output
from fivetribes.data.facts import unquoted
from fivetribes.data.readers.prolog import SUFFIXES
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source
from fivetribes.storage.files import replacing
from fivetribes.storage.sheets import Sheet, coded_column, writing
from fivetribes.translation import marked, tr
from fivetribes.words import counted


def derive(run: Run, facts: Source, destination: str | None) -> None:
    derived = output.with_progress(run.deriving(facts), marked("Deriving facts"))
    output.notes(
        [
            *derived.notes,
            tr("Derived {facts} of “{target}”.", facts=counted(len(derived), "fact"), target=run.target),
        ]
    )
    if destination is None:
        output.show(*derived.lines())
    elif Path(destination).suffix.lower() in SUFFIXES:
        with replacing(destination) as file:
            file.writelines(f"{line}\n".encode() for line in derived.lines())
    else:
        names, places = list(map(unquoted, derived.constants)), enumerate(derived.examples.rows.T, 1)
        columns = [coded_column(f"argument {place}", codes, names) for place, codes in places]
        output.with_progress(writing(Sheet(columns, len(derived)), destination), marked("Exporting"))
