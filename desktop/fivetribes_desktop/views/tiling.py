"""Where each of many small pictures goes, so that they are as large as the room allows."""

from dataclasses import dataclass
from itertools import chain

from PySide6.QtCore import QPoint, QRect, QSize

GAP = 6
_SMALLEST, _LARGEST = 32, 160  # a picture's longer side, in screen pixels
_LARGEST_SCROLLED = 56
_TINIEST = 8  # where the number of columns is fixed


@dataclass(frozen=True)
class Tiling:
    count: int = 0
    columns: int = 1
    picture: tuple[int, int] = (1, 1)  # width and height
    width: int = 1  # of a tile, which its caption may make wider than its picture
    below: int = 0  # the height of what goes under a picture
    left: int = 0

    @classmethod
    def fitted(
        cls, count: int, aspect: float, room: QSize, caption: QSize, columns: int | None, indent: int
    ) -> "Tiling":
        """`aspect` is width over height. Past the smallest size, the rows run on below the room."""
        across = room.width() - indent - GAP

        def sized(side: int) -> Tiling:
            picture = max(1, round(side * min(1, aspect))), max(1, round(side / max(1, aspect)))
            width = max(picture[0], min(caption.width(), across // (columns or 1) - GAP))
            used = columns or max(1, min(count, across // (width + GAP)))
            left = indent + GAP + max(0, across - used * (width + GAP)) // 2
            return cls(count, used, picture, width, caption.height(), left)

        tilings = map(sized, range(_LARGEST, _TINIEST, -2))
        narrow = [each for each in tilings if each.columns * (each.width + GAP) <= across]
        whole = (each for each in narrow if each.height <= room.height() and max(each.picture) >= _SMALLEST)
        # Where there must be scrolling, pictures may as well be as wide as their captions.
        side = min(max(caption.width(), _SMALLEST), _LARGEST_SCROLLED) if columns is None else _SMALLEST
        scrolled = (each for each in narrow if max(each.picture) <= side)
        return next(chain(whole, scrolled), sized(_TINIEST))

    @property
    def pitch(self) -> int:
        return self.picture[1] + self.below + GAP

    @property
    def height(self) -> int:
        return -(-self.count // self.columns) * self.pitch + GAP

    def tile(self, index: int) -> QRect:
        row, column = divmod(index, self.columns)
        return QRect(
            self.left + column * (self.width + GAP), GAP + row * self.pitch, self.width, self.pitch - GAP
        )

    def between(self, top: int, bottom: int) -> range:
        """The tiles that show between these heights."""
        first, end = max(0, top // self.pitch), bottom // self.pitch + 1
        return range(first * self.columns, min(self.count, end * self.columns))

    def at(self, point: QPoint) -> int | None:
        return next((i for i in self.between(point.y(), point.y()) if self.tile(i).contains(point)), None)
