"""One picture file as numbers from 0 to 255."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageOps

from fivetribes.data.pixels import Shape

MOST_PIXELS = 64_000_000  # of one picture, once unpacked
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "AVIF", "PPM")  # some others would start a program
_SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations
_DEEP = ("I", "F")  # how the modes with more than 8 bits begin

# It warns of odd metadata and of large pictures. The first does no harm, and the second has its limit here.
warnings.filterwarnings("ignore", module=r"PIL\.")


class Unreadable(Exception):
    """The file is damaged, or is no picture."""


class TooLarge(Unreadable):
    """Unpacking it could use up the memory."""


class Header(NamedTuple):
    width: int
    height: int
    grey: bool


def header_of(path: Path) -> Header:
    """The picture as it is seen, found without unpacking it."""
    with _opened(path) as image:
        # PNG's own `getexif` would unpack it, and a TIFF gives its size ready turned.
        turn = None if image.format == "TIFF" else Image.Image.getexif(image).get(ExifTags.Base.Orientation)
        width, height = image.size[::-1] if turn in _SIDEWAYS else image.size
        _shrink_early(image, 1)
        return Header(width, height, image.mode.startswith(("1", "L", *_DEEP)))


def pixels_of(path: Path, shape: Shape) -> np.ndarray:
    """Upright, on white where it is transparent, and stretched to this shape."""
    height, width, channels = shape
    with _opened(path) as file:
        _shrink_early(file, 2 * max(width, height))
        ImageOps.exif_transpose(file, in_place=True)
        image = _flattened(file, "L" if channels == 1 else "RGB")
        shrinks = image.width >= width and image.height >= height
        image = image.resize((width, height), Image.Resampling.BOX if shrinks else Image.Resampling.BILINEAR)
        return np.broadcast_to(np.atleast_3d(np.asarray(image)), shape)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    if not path.is_file():  # a pipe would be waited on for ever
        raise Unreadable
    try:
        with Image.open(path, formats=_FORMATS) as image:
            yield image
    except (TooLarge, Image.DecompressionBombError, Image.DecompressionBombWarning, MemoryError):
        raise TooLarge from None
    except Exception as error:  # each decoder has its own ways to fail
        raise Unreadable from error


def _shrink_early(image: Image.Image, side: int) -> None:
    """A JPEG can be unpacked at as little as an eighth of its size, which is far quicker."""
    image.draft(None, (side, side))
    if image.width * image.height > MOST_PIXELS:
        raise TooLarge


def _flattened(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith(_DEEP):  # Pillow's own conversion would cut off all above 255
        values = np.nan_to_num(np.asarray(image, np.float32))
        white = 65535 if image.mode != "F" or values.max() > 255 else 255 if values.max() > 1 else 1
        return Image.fromarray(values.clip(0, white) / np.float32(white / 255))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)
