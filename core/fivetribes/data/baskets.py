"""Sets of items, stored sparsely."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fivetribes.data.origin import Origin
from fivetribes.translation import marked


@dataclass(frozen=True, eq=False)
class Baskets:
    """Basket `b` holds `items[starts[b]:starts[b + 1]]`: positions in `names`, in any order, each once."""

    starts: np.ndarray  # int64
    items: np.ndarray  # int32
    names: tuple[str, ...]
    name: str = "baskets"
    notes: tuple[str, ...] = ()
    origin: Origin | None = None  # None for lists

    kind: ClassVar[str] = marked("baskets")

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def arrays(self) -> list[np.ndarray]:
        return [self.starts, self.items]

    def basket(self, index: int) -> list[str]:
        return [self.names[item] for item in self.items[self.starts[index] : self.starts[index + 1]]]

    @classmethod
    def from_lists(cls, baskets: Iterable[Iterable[object]]) -> "Baskets":
        codes: dict[str, int] = {}
        rows = [{codes.setdefault(str(item), len(codes)) for item in basket} for basket in baskets]
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int64)
        return cls(starts, np.array([item for row in rows for item in row], dtype=np.int32), tuple(codes))
