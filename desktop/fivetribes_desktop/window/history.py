"""What Undo can take back: changes to the data, and removals. No Qt."""

from collections.abc import Callable
from dataclasses import dataclass, field

from fivetribes_desktop.window.document import Document

_MOST_STEPS = 100
_MOST_BYTES = 1 << 30


@dataclass(frozen=True, eq=False)
class Removal:
    edit: str  # for the Undo menu
    remove: Callable[[], object]
    restore: Callable[[], object]


@dataclass
class History:
    past: list[Document | Removal] = field(default_factory=list)  # begins with a Document
    future: list[Document | Removal] = field(default_factory=list)

    @property
    def current(self) -> Document:
        return self._documents()[-1]

    @property
    def size(self) -> int:
        """In bytes. Edits share most arrays, so each is counted once."""
        sources = {source for document in self._documents() for source in (document.whole, document.source)}
        return sum({id(array): array.nbytes for source in sources for array in source.arrays}.values())

    def add(self, step: Document | Removal) -> None:
        self.past.append(step)
        self.future.clear()
        while len(self._documents()) > 2 and self._is_too_long():
            self.past[0] = self.past.pop(self.past.index(self._documents()[1]))  # removals stay undoable

    def undo(self) -> Document | Removal:
        self.future.append(step := self.past.pop())
        if isinstance(step, Removal):
            step.restore()
        return step

    def redo(self) -> Document | Removal:
        self.past.append(step := self.future.pop())
        if isinstance(step, Removal):
            step.remove()
        return step

    def _documents(self) -> list[Document]:
        return [step for step in self.past if isinstance(step, Document)]

    def _is_too_long(self) -> bool:
        return len(self._documents()) > _MOST_STEPS or self.size > _MOST_BYTES
