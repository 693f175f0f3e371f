"""Choosing the reader for a source. A file's content decides, not its extension."""

import re
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from fivetribes.contract.algorithm import Steps
from fivetribes.data.baskets import Baskets
from fivetribes.data.facts import Facts
from fivetribes.data.network import Network
from fivetribes.data.readers.arff import Arff, is_arff
from fivetribes.data.readers.bif import is_bif, read_network
from fivetribes.data.readers.conll import read_conll
from fivetribes.data.readers.conll_signs import conll_columns
from fivetribes.data.readers.delimited import Delimited
from fivetribes.data.readers.frames import first_rows, read_frame
from fivetribes.data.readers.image_files import is_picture
from fivetribes.data.readers.items import baskets_in_lists
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.line_signs import are_likely_lines, could_be_lines
from fivetribes.data.readers.options import SEQUENCE_FORMS, Ambiguous, Pasted, ReadOptions
from fivetribes.data.readers.prolog import is_prolog, read_facts
from fivetribes.data.readers.sequence_lists import read_lines, read_lists, wants_lines
from fivetribes.data.readers.sheets import read_sheet
from fivetribes.data.readers.text import Text
from fivetribes.data.readers.typed_row import read_row
from fivetribes.data.table import Table
from fivetribes.data.table_items import table_baskets
from fivetribes.errors import InputError
from fivetribes.translation import tr

Data = Table | Baskets | Facts | Network

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff")
_ARCHIVES = {
    b"\x1f\x8b": tr("a gzip archive"),
    b"7z\xbc\xaf": tr("a 7-Zip archive"),
    b"Rar!\x1a": tr("a RAR archive"),
}
_OTHER_FILES = _ARCHIVES | {
    b"%PDF-": tr("a PDF document"),
    b"PAR1\x15": tr("a Parquet file"),
    b"SQLite format": tr("a database"),
    b"$FL2@": tr("an SPSS file"),
}
_OTHER_TEXTS = {
    re.compile(r"\s*(\[\s*)?\{\s*\"[^\"\n]*\"\s*:|\s*\[\s*\["): "JSON",
    re.compile(r"\s*<(\?xml|!doctype|html|table)\b", re.IGNORECASE): tr("a web page or XML"),
}
_REMEDY = tr("Save the data as CSV, as a workbook or as ARFF.")


def name_of(source: Any) -> str:
    if isinstance(source, str | PathLike):
        return Path(source).name or str(source)
    if isinstance(source, Pasted | Data):
        return source.name
    if isinstance(source, Mapping):
        return tr("The row")
    return "baskets" if isinstance(source, list | tuple) else "table"


def read_source(source: Any, job: Job) -> Steps[Data]:
    data = yield from _read(source, job)
    if not isinstance(data, Table) or job.options.layout in (None, "table"):
        return data
    notes = list(data.notes)
    baskets = yield from job.aside(lambda: table_baskets(data, notes, job.options.layout))
    return replace(baskets, notes=tuple(notes))


def _read(source: Any, job: Job) -> Steps[Data]:
    if isinstance(source, Data):
        return source
    yield job.progress
    if isinstance(source, list | tuple) and job.options.sequences == "lines":
        return (yield from read_lists(source, job))
    if isinstance(source, list | tuple) and job.like is not None:
        raise InputError(tr("A list cannot be predicted. Give a path, a DataFrame, or one row as a dict."))
    if isinstance(source, list | tuple):
        return (yield from baskets_in_lists(source, job))
    if isinstance(source, Mapping) and job.like is not None:
        return (yield from read_row(source, job))
    if isinstance(source, Pasted):
        return (yield from _read_text(Text(source, job), job))
    if isinstance(source, str | PathLike):
        try:
            return (yield from _read_file(Path(source).expanduser(), job))
        except FileNotFoundError:
            raise InputError(tr("There is no file {source}.", source=source)) from None
        except OSError as error:
            raise InputError(
                tr("{name} cannot be opened: {strerror}.", name=job.name, strerror=error.strerror or error)
            ) from None
    if hasattr(source, "columns") and hasattr(source, "iloc"):
        if job.glance:
            job.head = first_rows(source, 100)
        return (yield from read_frame(source, job))
    raise InputError(
        tr(
            "A {name} cannot be read. Give a path, a pandas DataFrame or a list of baskets.",
            name=type(source).__name__,
        )
    )


def _read_file(path: Path, job: Job) -> Steps[Data]:
    if path.is_dir():
        return (yield from _read_pictures(path, job))
    if path.exists() and not path.is_file():  # a pipe could not be read twice
        raise InputError(tr("{path} is not an ordinary file.", path=path))
    with path.open("rb") as file:
        opening = file.read(16)
    if is_picture(path) or opening.startswith(_PICTURES):
        if job.like is not None:
            return (yield from _read_pictures(path, job))
        raise InputError(
            tr(
                "{name} is a picture. To learn from pictures, open a folder that has a subfolder for each "
                "class.",
                name=job.name,
            )
        )
    if opening.startswith(_WORKBOOKS):
        from fivetribes.data.readers.workbook import open_worksheet

        return (yield from read_sheet((yield from open_worksheet(path, job)), "", job))
    for signature, what in _OTHER_FILES.items():
        if opening.startswith(signature):
            remedy = tr("Unpack it first.") if signature in _ARCHIVES else _REMEDY
            raise InputError(tr("{name} is {what}. {remedy}", name=job.name, what=what, remedy=remedy))
    return (yield from _read_text(Text(path, job), job))


def _read_pictures(path: Path, job: Job) -> Steps[Table]:
    from fivetribes.data.readers.images import read_pictures  # Pillow is loaded only for this

    return read_pictures(path, job)


def _read_text(text: Text, job: Job) -> Steps[Data]:
    yield job.progress
    if is_prolog(text):
        return (yield from read_facts(text, job))
    if is_arff(text):
        return (yield from Arff(text, job).read())
    if is_bif(text):
        return (yield from read_network(text, job))
    if columns := conll_columns(text, job):
        return (yield from read_conll(text, columns, job))
    if wants_lines(text, job):
        return (yield from read_lines(text, job))
    for pattern, what in _OTHER_TEXTS.items():
        if pattern.match(text.first):
            raise InputError(tr("{name} is {what}. {remedy}", name=job.name, what=what, remedy=_REMEDY))
    try:
        return (yield from read_sheet(Delimited(text, job), text.suffix, job))
    except Ambiguous as error:
        unasked = job.like is None and job.options.layout is None and job.options.sequences is None
        if not (unasked and error.option in ("layout", "uneven_rows") and are_likely_lines(text)):
            raise
    choices = {form: SEQUENCE_FORMS[form] for form in ("lines", "none")}
    raise Ambiguous(
        tr("The lines of {name} differ in length. Is each a sequence?", name=job.name), "sequences", choices
    )


def reading_for_sequences(source: Any) -> dict[str, Any]:
    """The options that an algorithm for sequences implies: a text that is no table has one on each line."""
    source = Path(source).expanduser() if isinstance(source, str | PathLike) else source
    if not (isinstance(source, Pasted) or (isinstance(source, Path) and source.is_file())):
        return {}
    job = Job(name_of(source), ReadOptions(), glance=True)
    try:
        text = Text(source, job)
    except (InputError, OSError):  # reading it will say why
        return {}
    other = is_prolog(text) or is_arff(text) or is_bif(text) or bool(conll_columns(text, job))
    other = other or any(pattern.match(text.first) for pattern in _OTHER_TEXTS)
    other = other or text.first.encode(errors="replace").startswith((*_WORKBOOKS, *_PICTURES, *_OTHER_FILES))
    return {"sequences": "lines"} if not other and could_be_lines(text) else {}
