"""The member that lists all the others, and a whole project to and from its members."""

from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.soundness import Damaged, is_array, require
from fivetribes.data.baskets import Baskets
from fivetribes.data.filtering import Condition, Filter, Picked
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source
from fivetribes.storage.members import MANIFEST, Member, Members
from fivetribes.storage.packing import Lost, Packer, Stored, Unpacker, Unstorable, garbled_as_damage
from fivetribes.storage.runs import Restorer, Shelved, label_of, stored_run
from fivetribes.storage.sources import restored_source, stored_source
from fivetribes.storage.studies import restored_study, stored_study

FORMAT, VERSION = "fivetribes", 1


class NewerFormat(InputError):
    pass


@dataclass(eq=False)
class Contents:
    """All that a project holds."""

    data: Source  # as it is open
    whole: Source | None = None  # before `filters`, if there are any
    filters: tuple[Filter, ...] = ()
    runs: list[Run | Shelved] = field(default_factory=list)  # oldest first
    studies: list[Any] = field(
        default_factory=list
    )  # comparisons and curves; a dict where one cannot be opened
    window: dict[str, Any] = field(default_factory=dict)  # what was on show, as JSON values
    problems: list[str] = field(default_factory=list)  # what could not be opened, other than runs


class _Filtering(Stored):
    whole: Any
    filters: tuple[Condition | Picked, ...]


def members_of(contents: Contents, folder: Path) -> dict[str, Member]:
    """`folder` is where the project will be."""
    packer = _ProjectPacker(folder)
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "made_by": version("fivetribes"),
        "data": contents.data,
        "filtering": {"whole": contents.whole, "filters": contents.filters} if contents.filters else None,
        "runs": contents.runs,
        "studies": [stored_study(study) for study in contents.studies],
        "window": contents.window,
    }
    return {MANIFEST: packer.text(manifest), **packer.members}


def checked_manifest(members: Members, name: str) -> dict[str, Any]:
    manifest = members.json(MANIFEST)
    require(isinstance(manifest, dict) and manifest.get("format") == FORMAT, f"{MANIFEST} is not a project's")
    require(
        type(number := manifest.get("version")) in (int, float) and number >= 1, "it has no format version"
    )
    if number > VERSION:
        raise NewerFormat(
            f"{name} was saved by a newer Five Tribes, in format version {number}; this one reads up to "
            f"{VERSION}. Update Five Tribes to open it. The file has been left as it is."
        )
    return manifest


def reading_contents(members: Members, name: str, folder: Path, catalogue: Catalogue) -> Steps[Contents]:
    """Damage costs only the runs that it touches."""
    manifest, unpacker = checked_manifest(members, name), _ProjectUnpacker(members, folder, catalogue)
    listed, runs, problems = manifest.get("runs"), [], []
    require(isinstance(listed, list), "its list of runs is garbled")
    for position, entry in enumerate(listed or ()):
        yield Progress(position, len(listed or ()), stage="Opening")
        run = unpacker.part(entry)
        if not isinstance(run, Run | Shelved):
            run = Shelved(
                f"Run {position + 1}", "", "Unknown", "", "It is damaged: its entry is garbled.", None
            )
        runs.append(run)

    data, whole, filters = unpacker.part(manifest.get("data")), None, ()
    if not isinstance(data, Source):
        reason = data.reason if isinstance(data, Lost) else "its data is missing"
        data = next((run.source for run in reversed(runs) if isinstance(run, Run)), None)
        require(data is not None, reason)
        problems.append(f"The data that was open is damaged ({reason}), so the latest run's is shown.")
    elif manifest.get("filtering") is not None:
        try:
            whole, filters = _filtering(unpacker.part(manifest["filtering"]))
        except Damaged as damage:
            problems.append(f"The rows that were filtered out are lost: {damage}.")
    studies = []
    for entry in found if isinstance(found := manifest.get("studies"), list) else ():
        yield Progress(stage="Opening")
        studies.append(restored_study(unpacker.part(entry), problems))
    window = manifest.get("window")
    return Contents(data, whole, filters, runs, studies, window if isinstance(window, dict) else {}, problems)


def _filtering(stored: Any) -> tuple[Any, Any]:
    found = _Filtering.checked(stored)
    picks = [each.kept for each in found.filters if isinstance(each, Picked)]
    sound = isinstance(found.whole, Table) and all(is_array(kept, bool, len(found.whole)) for kept in picks)
    require(sound, "its filters are garbled")
    return found.whole, found.filters


class _ProjectPacker(Packer):
    """Data and runs are members of their own, which anything can refer to."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._references: dict[Any, Any] = {}

    def packed(self, value: Any) -> Any:
        if not isinstance(value, Table | Baskets | Run | Shelved):
            return super().packed(value)
        if value not in self._references:
            if isinstance(value, Table | Baskets):
                self._references[value] = {"$data": self.document("data", stored_source(value, self._folder))}
            else:
                self._references[value] = {"$run": label_of(value) | {"member": self._run(value)}}
        return self._references[value]

    def _run(self, run: Run | Shelved) -> str:
        stored = run.stored if isinstance(run, Shelved) else stored_run(run)
        try:
            return self.document("runs", stored)
        except (Unstorable, RecursionError) as error:  # one plugin's model must not stop the save
            what = error if isinstance(error, Unstorable) else "records nested too deeply"
            return self.document(
                "runs", stored | {"model": Lost(f"its model was not saved, since it holds {what}")}
            )


class _ProjectUnpacker(Unpacker):
    def __init__(self, members: Members, folder: Path, catalogue: Catalogue) -> None:
        super().__init__(members)
        self._folder, self._restorer = folder, Restorer(catalogue)
        self._within: list[str] = []
        self.makers |= {"$data": self._source, "$run": self._run}

    def part(self, stored: Any) -> Any:
        try:
            with garbled_as_damage():
                return self.unpacked(stored)
        except Damaged as damage:
            return Lost(str(damage))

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
        stored = self._member("data", name)
        with garbled_as_damage():
            return restored_source(stored, self._folder)

    def _run(self, entry: dict[str, str]) -> Run | Shelved:
        label = {key: str(entry[key]) for key in ("name", "algorithm", "title", "headline")}
        stored = None
        try:
            stored = self._member("runs", entry["member"])
            return self._restorer.restored(label, stored)
        except Damaged as damage:
            return Shelved(**label, reason=f"It is damaged: {damage}.", stored=stored or Lost(str(damage)))
        except InputError as error:
            return Shelved(**label, reason=str(error), stored=stored)
