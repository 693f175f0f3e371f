"""The one size that a folder's pictures are all brought to."""

from collections import Counter
from collections.abc import Mapping
from statistics import median_low

from fivetribes.data.pixels import Shape
from fivetribes.data.readers.image_decoding import Header
from fivetribes.data.readers.image_files import PictureFile, named
from fivetribes.data.readers.job import MOST_CELLS, MOST_COLUMNS, Job
from fivetribes.errors import InputError
from fivetribes.translation import tr

_LONGEST_SIDE = {1: 64, 3: 32}  # by channels; either makes a few thousand columns

Headers = Mapping[PictureFile, Header]


def shape_for(headers: Headers, job: Job) -> Shape:
    """What was asked for; otherwise their usual size, scaled down if that is large."""
    colour, asked = job.options.picture_colour, job.options.picture_size
    channels = 1 if colour == "grey" or (colour is None and all(h.grey for h in headers.values())) else 3
    sides = [int(side) for side in asked.split("x")] if asked else []
    width, height = _usual_size(headers)
    if len(sides) == 2:
        return sides[1], sides[0], channels
    longest = max(width, height)
    factor = (sides[0] if sides else min(longest, _LONGEST_SIDE[channels])) / longest
    return max(1, round(height * factor)), max(1, round(width * factor)), channels


def check_room(pictures: int, shape: Shape, job: Job) -> None:
    height, width, channels = shape
    if (each := height * width * channels) > MOST_COLUMNS or pictures * each > MOST_CELLS:
        raise InputError(
            tr(
                "At {size} pixels, {name} would take {each:,} numbers for each picture and {total:,} in all. "
                "The limits are {most_each:,} and {most:,}. Choose a smaller picture size.",
                size=_spelt(width, height),
                name=job.name,
                each=each,
                total=pictures * each,
                most_each=MOST_COLUMNS,
                most=MOST_CELLS,
            )
        )
    job.require_room(8 * pictures * each)


def note_resizing(headers: Headers, shape: Shape, job: Job) -> None:
    size = shape[1], shape[0]
    usual = _usual_size(headers)
    odd = [f"{file.name} ({_spelt(*header[:2])})" for file, header in headers.items() if header[:2] != usual]
    words = {"size": _spelt(*size), "usual": _spelt(*usual), "names": named(odd)}
    if usual != size and job.like is not None:
        job.notes.append(tr("Scaled the pictures from {usual} to {size} pixels, as in training.", **words))
    elif usual != size:
        note = tr(
            "Scaled the pictures from {usual} to {size} pixels. The picture size can be changed.", **words
        )
        job.notes.append(note)
    if odd:
        job.notes.append(tr("Pictures of other sizes than {usual} were resized to {size}: {names}.", **words))


def _usual_size(headers: Headers) -> tuple[int, int]:
    """The commonest. Where sizes are all over the place, the middle width and height."""
    sizes = [(header.width, header.height) for header in headers.values()]
    size, count = Counter(sizes).most_common(1)[0]
    if 3 * count > len(sizes):
        return size
    return median_low(width for width, _ in sizes), median_low(height for _, height in sizes)


def _spelt(width: int, height: int) -> str:
    return f"{width}×{height}"
