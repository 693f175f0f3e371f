"""The member that lists all the others, and a whole project to and from its members."""

from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.soundness import Damaged, is_array, require
from fivetribes.data.filtering import Condition, Filter, Picked
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source
from fivetribes.storage.members import MANIFEST, Member, Members
from fivetribes.storage.packing import Lost, as_json
from fivetribes.storage.parts import ProjectPacker, ProjectUnpacker
from fivetribes.storage.places import stored_place
from fivetribes.storage.runs import Shelved
from fivetribes.storage.studies import restored_study, stored_study
from fivetribes.storage.unpacking import Stored
from fivetribes.translation import tr
from fivetribes.words import counted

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
    studies: list[Any] = field(default_factory=list)  # comparisons, curves, and any that cannot be opened
    window: dict[str, Any] = field(default_factory=dict)  # what was on show, as JSON values
    problems: list[str] = field(default_factory=list)  # what could not be opened or saved


class _Filtering(Stored):
    whole: Any
    filters: tuple[Condition | Picked, ...]


def members_of(contents: Contents, folder: Path, private: bool = True) -> dict[str, Member]:
    """Original files are named from `folder`; less fully unless the project is `private` to this machine."""
    packer = ProjectPacker()
    parts = {
        "data": contents.data,
        "filtering": {"whole": contents.whole, "filters": contents.filters} if contents.filters else None,
        "runs": contents.runs,
        "studies": [stored_study(study) for study in contents.studies],
        "window": contents.window,
    }
    manifest: dict[str, Any] = {"format": FORMAT, "version": VERSION, "made_by": version("fivetribes")}
    manifest |= packer.packed(parts, 0)
    manifest["files"] = {
        member: stored_place(source.origin.path, folder, private)
        for source, member in packer.sources.items()
        if source.origin is not None and source.origin.path
    }
    contents.problems += [problem for problem in packer.problems if problem not in contents.problems]
    return {MANIFEST: as_json(manifest), **packer.members}


def checked_manifest(members: Members, name: str) -> dict[str, Any]:
    manifest = members.json(MANIFEST)
    require(
        isinstance(manifest, dict) and manifest.get("format") == FORMAT,
        tr("{manifest} is not a project's", manifest=MANIFEST),
    )
    require(
        type(number := manifest.get("version")) in (int, float) and number >= 1, "it has no format version"
    )
    if number > VERSION:
        raise NewerFormat(
            tr(
                "{name} was saved by a newer Five Tribes, in format version {number}; this one reads up to "
                "{version}. Update Five Tribes to open it. The file has been left as it is.",
                name=name,
                number=number,
                version=VERSION,
            )
        )
    return manifest


def reading_contents(members: Members, name: str, folder: Path, catalogue: Catalogue) -> Steps[Contents]:
    """Damage costs only the runs that it touches."""
    manifest = checked_manifest(members, name)
    listed, studied, files = (manifest.get(key) for key in ("runs", "studies", "files"))
    if not (isinstance(listed, list) and isinstance(studied, list) and isinstance(files, dict)):
        raise Damaged(tr("its list of contents is garbled"))
    unpacker, runs, problems = ProjectUnpacker(members, files, folder, catalogue), [], []
    yield Progress(0, len(listed), stage="Opening")
    data, whole, filters = unpacker.part(manifest.get("data")), None, ()
    for position, entry in enumerate(listed):
        yield Progress(position, len(listed), stage="Opening")
        if isinstance(run := unpacker.part(entry, 2), Run | Shelved):
            runs.append(run)
    if missing := len(listed) - len(runs):
        problems.append(
            tr("The list of runs is damaged, so {runs} cannot be shown.", runs=counted(missing, "run"))
        )

    if not isinstance(data, Source):
        reason = data.reason if isinstance(data, Lost) else tr("its data is missing")
        data = next((run.source for run in reversed(runs) if isinstance(run, Run)), None)
        require(data is not None, reason)
        problems.append(
            tr("The data that was open is damaged ({reason}), so the latest run's is shown.", reason=reason)
        )
    elif manifest.get("filtering") is not None:
        try:
            whole, filters = _filtering(unpacker.part(manifest["filtering"]))
        except Damaged as damage:
            problems.append(tr("The rows that were filtered out are lost: {damage}.", damage=damage))
    members.all_read &= not problems
    studies = []
    for entry in studied:
        yield Progress(stage="Opening")
        studies.append(restored_study(unpacker.part(entry, 2), problems))
    window = shown if isinstance(shown := unpacker.part(manifest.get("window")), dict) else {}
    return Contents(data, whole, filters, runs, studies, window, list(dict.fromkeys(problems)))


def _filtering(stored: Any) -> tuple[Any, Any]:
    found = _Filtering.checked(stored)
    picks = [each.kept for each in found.filters if isinstance(each, Picked)]
    sound = isinstance(found.whole, Table) and all(is_array(kept, bool, len(found.whole)) for kept in picks)
    require(sound, "its filters are garbled")
    return found.whole, found.filters
