"""Data and runs are members of their own, which anything else in a project can refer to."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.soundness import Damaged, require
from fivetribes.errors import InputError
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source
from fivetribes.storage.members import Member, Members
from fivetribes.storage.packing import Packer, Unstorable
from fivetribes.storage.places import restored_place
from fivetribes.storage.restoring import Restorer
from fivetribes.storage.runs import Shelved, label_of, progress_of, stored_run
from fivetribes.storage.sources import restored_source, stored_source
from fivetribes.storage.unpacking import Unfamiliar, Unpacker, garbled_as_damage
from fivetribes.translation import tr


@dataclass(frozen=True)
class _Part:
    member: str
    members: dict[str, Member]  # that one and its arrays
    sources: list[Source]  # the data that it refers to
    progress: Any = None  # how far its run had got
    problem: str = ""  # why its model was left out


# Kept while the data or the run lives, so that saving again costs nothing for what has not changed.
_parts: WeakKeyDictionary[Source | Run | Shelved, _Part] = WeakKeyDictionary()


class ProjectPacker(Packer):
    def __init__(self) -> None:
        super().__init__()
        self.sources: dict[Source, str] = {}  # each with its member
        self.problems: list[str] = []
        self._runs: dict[Run | Shelved, dict[str, str]] = {}

    def packed(self, value: Any, level: int) -> Any:
        if isinstance(value, Source):
            return {"$data": self._source(value)}
        if isinstance(value, (Run, Shelved)):
            return {"$run": self._run(value)}
        return super().packed(value, level)

    def _source(self, source: Source) -> str:
        if source not in self.sources:
            part = _parts[source] = _parts.get(source) or _packed_part("data", stored_source(source))
            self.sources[source] = part.member
            self.members |= part.members
        return self.sources[source]

    def _run(self, run: Run | Shelved) -> dict[str, str]:
        if run not in self._runs:  # one that is under way must be the same wherever it is named
            part = _run_part(run)
            for source in part.sources:
                self._source(source)
            self.members |= part.members
            self._runs[run] = label_of(run) | {"member": part.member}
            self.problems += [
                tr("{name}: {problem}", name=run.name or self._runs[run]["title"], problem=part.problem)
            ] * bool(part.problem)
        return self._runs[run]


def _run_part(run: Run | Shelved) -> _Part:
    progress = progress_of(run)
    if (part := _parts.get(run)) is not None and part.progress == progress:
        return part
    stored = run.stored if isinstance(run, Shelved) else stored_run(run)
    try:
        part = _packed_part("runs", stored, progress)
    except Unstorable as error:  # one plugin's model must not stop the save
        problem = tr(
            "Its model could not be saved, since it holds {error}. Run it again to get the model.",
            error=error,
        )
        unfinished = {"model": None, "learnt": False, "finished": False, "problem": problem}
        part = _packed_part("runs", stored | unfinished, progress, problem)
    _parts[run] = part
    return part


def _packed_part(folder: str, stored: Any, progress: Any = None, problem: str = "") -> _Part:
    packer = ProjectPacker()
    member = packer.document(folder, stored)
    for source in packer.sources:  # the runs on one table need not each list its thousands of columns
        for name in _parts[source].members:
            packer.members.pop(name, None)
    return _Part(member, packer.members, list(packer.sources), progress, problem)


class ProjectUnpacker(Unpacker):
    def __init__(self, members: Members, files: dict[str, Any], folder: Path, catalogue: Catalogue) -> None:
        super().__init__(members)
        self._files, self._folder, self._restorer = files, folder, Restorer(catalogue)
        self._catalogue = catalogue
        self._within: list[str] = []
        self.makers |= {"$data": self._source, "$run": self._run}

    def part(self, stored: Any, level: int = 1) -> Any:
        """One value of the manifest."""
        try:
            with garbled_as_damage():
                return self.unpacked(stored, level)
        except Damaged as damage:
            return self.lost(damage)

    def _member(self, folder: str, name: str) -> Any:
        """A run may refer to data, and nothing else to anything, so references cannot go round."""
        allowed = not self._within or (self._within, folder) == (["runs"], "data")
        require(allowed and str(name).startswith(f"{folder}/"), "its parts refer to each other")
        self._within.append(folder)
        try:
            return self.document(name)
        finally:
            self._within.pop()

    def _source(self, name: str) -> Source:
        stored, place = self._member("data", name), self._files.get(name)
        with garbled_as_damage():
            path = restored_place(place, self._folder) if isinstance(place, str) else ""
            return restored_source(stored, path, self._catalogue)

    def _run(self, entry: dict[str, str]) -> Run | Shelved:
        require(not self._within, "its parts refer to each other")
        label = {key: str(entry[key]) for key in ("name", "algorithm", "title", "headline")}
        stored: Any = None
        try:
            stored = self._member("runs", entry["member"])
            return self._restorer.restored(label, stored)
        except Unfamiliar as error:
            reason, why = (
                tr("It needs another version of Five Tribes or of its plugin: {error}.", error=error),
                str(error),
            )
        except Damaged as damage:
            reason, why = tr("It is damaged: {damage}.", damage=damage), str(damage)
        except InputError as error:
            reason = why = str(error)
        except MemoryError:
            reason, why = tr("There is not enough memory to open it."), tr("it was once too large to read")
        return Shelved(**label, reason=reason, stored=self.lost(why) if stored is None else stored)
