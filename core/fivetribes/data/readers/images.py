"""A folder of pictures as a table: each file's name, its class and its pixels. See docs/images.md."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.data.pixels import PixelLayout, Shape, darkest_and_lightest, picture_columns, pixel_names
from fivetribes.data.readers.image_decoding import MOST_PIXELS, TooLarge, Unreadable, header_of, pixels_of
from fivetribes.data.readers.image_files import PictureFile, named, picture_files
from fivetribes.data.readers.image_sizes import check_room, note_resizing, shape_for
from fivetribes.data.readers.job import Job
from fivetribes.data.table import Column, Kind, Role, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, short_number

FILE, CLASS = "file", "class"
_THREADS, _FILES_PER_TASK = 4, 8  # more threads would hold too many unpacked photos at once
_GLANCED = 100
_GROUNDS_LOOKED_AT = 1000
_MOST_FAILURES_NAMED = 50
_CELLS_PER_STEP = 2_000_000

Failures = dict[PictureFile, Unreadable]


def read_pictures(path: Path, job: Job) -> Steps[Table]:
    """With `job.like`, they are given the shape and the columns that its model learnt from."""
    trained = None if job.like is None else _trained_picture(job.like, job)
    files, failures = (yield from picture_files(path, job)), Failures()
    files = files[:: -(-len(files) // _GLANCED)] if job.glance else files
    headers = yield from _each(header_of, files, failures, job)
    shape = shape_for(headers, job) if trained is None else trained[0].shape
    job.settled["picture_size"] = f"{shape[1]}x{shape[0]}"
    job.head = [[f.name, f.group, f"{h.width}×{h.height}"] for f, h in list(headers.items())[:_GLANCED]]
    check_room(len(headers), shape, job)
    pictures = yield from _each(partial(pixels_of, shape=shape), list(headers), failures, job)
    job.notes[:0] = _failure_notes(failures)
    note_resizing({file: headers[file] for file in pictures}, shape, job)
    arrays = list(pictures.values())
    if trained is None:
        if job.options.picture_colour is None and (yield from job.aside(lambda: all(map(_is_grey, arrays)))):
            shape, arrays = (*shape[:2], 1), [array[..., :1] for array in arrays]
        job.settled["picture_colour"] = "grey" if shape[2] == 1 else "colour"
    pixels = yield from _pixel_columns(arrays, shape, trained, job)
    columns = (*_naming_columns(list(pictures), job), *pixels)
    if job.like is None and job.options.kinds:
        columns = tuple(_as_kind(column, job.options.kinds.get(column.name)) for column in columns)
    return Table(columns, job.name, tuple(job.notes), from_pictures=True)


def _trained_picture(like: Table, job: Job) -> tuple[PixelLayout, list[Column]]:
    if (found := picture_columns(like)) is None:
        raise InputError(
            tr(
                "The model learnt from the columns of {table}, which are not pixels, so it cannot take "
                "{name}. Choose a data file with those columns, not a folder or a picture.",
                table=like.name,
                name=job.name,
            )
        )
    return found


def _each(
    read: Callable[[Path], Result], files: Sequence[PictureFile], failures: Failures, job: Job
) -> Steps[dict[PictureFile, Result]]:
    """What `read` gives for the files that it can read. It runs on threads that Cancel need not wait for."""

    def attempt(file: PictureFile) -> Result | Unreadable:
        try:
            return read(file.path)
        except Unreadable as failure:
            return type(failure)()  # its traceback would keep the picture in memory

    found: dict[PictureFile, Result] = {}
    pool, finished = ThreadPoolExecutor(_THREADS, "fivetribes"), False
    try:
        batches = [files[first : first + _FILES_PER_TASK] for first in range(0, len(files), _FILES_PER_TASK)]
        tasks = [pool.submit(list, map(attempt, batch)) for batch in batches]
        for number, (batch, task) in enumerate(zip(batches, tasks, strict=True)):
            job.progress = Progress(number, len(batches), stage="Reading")
            yield job.progress
            for file, result in zip(batch, (yield from job.result_of(task)), strict=True):
                if isinstance(result, Unreadable):
                    failures[file] = result
                else:
                    found[file] = result
        finished = True
    finally:
        pool.shutdown(wait=finished, cancel_futures=True)
    if not found:
        raise InputError(" ".join([tr("No picture could be read."), *_failure_notes(failures)]))
    return found


def _failure_notes(failures: Failures) -> list[str]:
    large = [file.name for file, failure in failures.items() if isinstance(failure, TooLarge)]
    damaged = [file.name for file, failure in failures.items() if not isinstance(failure, TooLarge)]
    unreadable = tr(
        "Left out what is damaged, cut short or in a format that cannot be read: {names}. "
        "Save such pictures again as PNG or JPEG.",
        names=named(damaged, _MOST_FAILURES_NAMED),
    )
    huge = tr(
        "Left out what has more than {most:,} pixels: {names}. Save such pictures at a smaller size.",
        most=MOST_PIXELS,
        names=named(large, _MOST_FAILURES_NAMED),
    )
    return [unreadable] * bool(damaged) + [huge] * bool(large)


def _is_grey(picture: np.ndarray) -> bool:
    return bool((picture == picture[..., :1]).all())


def _pixel_columns(
    pictures: list[np.ndarray], shape: Shape, trained: tuple[PixelLayout, list[Column]] | None, job: Job
) -> Steps[list[Column]]:
    values = np.empty((pictures[0].size, len(pictures)))
    step = max(1, _CELLS_PER_STEP // len(values))
    for first in range(0, len(pictures), step):
        values[:, first : first + step] = np.reshape(pictures[first : first + step], (-1, len(values))).T
        yield job.progress
    if trained is None:
        return [Column(name, "number", row) for name, row in zip(pixel_names(shape), values, strict=True)]
    layout, columns = trained
    if job.like is not None and not job.like.from_pictures:
        low, high = yield from job.aside(lambda: darkest_and_lightest(columns))
        inverted = yield from job.aside(lambda: _on_other_ground(values, layout, columns, (low + high) / 2))
        if inverted.any():
            values[:, inverted] = 255 - values[:, inverted]
            pictures_inverted = counted(int(inverted.sum()), "picture")
            job.notes.append(
                tr(
                    "Swapped light and dark in {pictures}, to match the training rows.",
                    pictures=pictures_inverted,
                )
            )
        values = low + values * (high - low) / 255
        ends = {"low": short_number(low), "high": short_number(high), "table": job.like.name}
        job.notes.append(tr("Black was read as {low} and white as {high}, to match {table}.", **ends))
    return [Column(each.name, "number", values[at]) for each, at in zip(columns, layout.places, strict=True)]


def _on_other_ground(
    values: np.ndarray, layout: PixelLayout, columns: list[Column], middle: float
) -> np.ndarray:
    """Which pictures have a light border where nearly all training rows have a dark one, or the reverse.

    A table does not say whether its high values are ink or paper.
    """
    frame = np.ones(layout.shape, bool)
    frame[1:-1, 1:-1] = False
    if not len(border := np.flatnonzero(frame.ravel()[layout.places])):
        return np.zeros(values.shape[1], bool)
    step = max(1, len(columns[0].values) // _GROUNDS_LOOKED_AT)
    trained_light = np.mean([columns[at].values[::step] > middle for at in border], axis=0) > 0.5
    light = np.mean(values[layout.places[border]] > 255 / 2, axis=0) > 0.5
    return np.abs(light - trained_light.mean()) > 0.99


def _naming_columns(files: list[PictureFile], job: Job) -> list[Column]:
    columns = [_coded(FILE, [file.name for file in files], "text", "label")]
    if any(classes := [file.group for file in files]):
        target = None if job.like is None or job.like.from_pictures else job.like.target
        columns.append(_coded(CLASS if target is None else target.name, classes, "category", "target"))
    return columns


def _coded(name: str, cells: list[str], kind: Kind, role: Role) -> Column:
    codes = {cell: code for code, cell in enumerate(dict.fromkeys(filter(None, cells)))}
    return Column(name, kind, np.array([codes.get(cell, -1) for cell in cells], np.int32), tuple(codes), role)


def _as_kind(column: Column, kind: Kind | None) -> Column:
    """Folders named by an age or a count can be a number to predict."""
    if kind is None or kind == column.kind:
        return column
    if kind in ("category", "text"):
        return replace(column.as_category(), kind=kind)
    with suppress(ValueError):
        if kind == "number" and np.isfinite(numbers := np.array(column.categories, np.float64)).all():
            return Column(column.name, kind, np.append(numbers, np.nan)[column.values], role=column.role)
    raise InputError(
        tr("“{name}” cannot have that kind: it holds “{cell}”.", name=column.name, cell=column.cell(0))
    )
