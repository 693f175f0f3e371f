"""A project: data and runs in one `.tribes` file."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.contract.discovery import Catalogue, installed
from fivetribes.contract.soundness import Damaged, require
from fivetribes.data.origin import Stamp, stamp_of
from fivetribes.errors import InputError, unknown_name
from fivetribes.running.comparison import Comparison
from fivetribes.running.curves import Curve
from fivetribes.running.run import Run
from fivetribes.storage.archive import Archive
from fivetribes.storage.files import SUFFIX, AnyPath, remove_leftovers, replacing
from fivetribes.storage.manifest import Contents, checked_manifest, members_of, reading_contents
from fivetribes.storage.members import Members, writing_archive
from fivetribes.storage.packing import Unstorable
from fivetribes.storage.runs import Shelved
from fivetribes.translation import tr
from fivetribes.words import joined

_SECONDS_TO_WAIT = 120  # for another program that is saving the same project

_partly_read: set[tuple[Path, Stamp | None]] = set()  # files that hold more than could be opened


class ChangedMeanwhile(InputError):
    """Saving would lose what another program has put in the file."""


@dataclass(eq=False, repr=False)
class Project(Contents):
    path: Path | None = None  # where it was opened from or last saved
    stamp: Stamp | None = None  # of that file, then

    def __repr__(self) -> str:
        return f"<Project on {self.data.name} with the runs {[run.name for run in self.runs]}>"

    def __getitem__(self, key: str | int) -> Run:
        return self.run(key if isinstance(key, str) else self.runs[key].name)

    def __iter__(self) -> Iterator[Run | Shelved]:
        return iter(self.runs)

    def __contains__(self, wanted: object) -> bool:
        return any(wanted in (run, run.name, _id_of(run)) for run in self.runs)

    def run(self, name: str | None = None, predicting: bool = False) -> Run:
        """The run of this name, or the latest of this algorithm id; by default the latest with a model."""
        if name is None:
            usable = (
                run for run in reversed(self.runs) if not isinstance(run, Run) or _usable(run, predicting)
            )
            if (found := next(usable, None)) is None:
                raise InputError(
                    tr("This project has no run that predicts.")
                    if predicting
                    else tr("This project has no run with a model.")
                )
        else:
            named = [run for run in self.runs if run.name.casefold() == name.casefold()]
            exact = [run for run in named if run.name == name]
            found = next(
                reversed(exact or [r for r in self.runs if _id_of(r) == name.lower()] or named), None
            )
            if found is None:
                raise unknown_name("run", name, [run.name for run in self.runs])
        if isinstance(found, Shelved):
            others = [run.name for run in self.runs if isinstance(run, Run)]
            remedy = tr(" The runs that can be used are: {others}.", others=joined(others)) if others else ""
            raise InputError(
                tr(
                    "The run “{name}” cannot be opened. {reason}{remedy}",
                    name=found.name,
                    reason=found.reason,
                    remedy=remedy,
                )
            )
        return found

    def add(self, work: Run | Comparison | Curve) -> None:
        """Its data becomes the data that the project opens on, unless that would lose some."""
        runs = [work] if isinstance(work, Run) else work.runs if isinstance(work, Comparison) else []
        source = runs[0].source if runs else work.run.source  # type: ignore[union-attr]
        if not self.filters and any(isinstance(run, Run) and run.source is self.data for run in self.runs):
            self.data, self.window = source, {}
        for run in runs:
            if run not in self.runs:
                run.name = unused_name(run.name or run.plugin.title, self.runs)
                self.runs.append(run)
        if not isinstance(work, Run):
            self.studies.append(work)

    def report(self, path: AnyPath, title: str = "", author: str = "", runs: Iterable[str] = ()) -> list[str]:
        """Write a report as .html or .pdf, on all the runs or those named. Gives notes on what it lacks."""
        from fivetribes.storage.report import reporting

        return finish(reporting(self, path, title, author, runs))

    def save(self, path: AnyPath | None = None, overwrite: bool = False) -> None:
        finish(self.saving(path, overwrite))

    def saving(self, path: AnyPath | None = None, overwrite: bool = False) -> Steps[None]:
        """Only with `overwrite` does it replace anything but the file as it was opened."""
        if path is None and self.path is None:
            raise InputError(tr("Name a file to save the project in, such as work{suffix}.", suffix=SUFFIX))
        target = project_path(path or self.path or "")
        with _alone_with(target):
            yield from self._writing(target, overwrite)

    def _writing(self, target: Path, overwrite: bool) -> Steps[None]:
        if (found := stamp_of(target)) is not None:
            with suppress(Damaged), _opened(target) as members:
                checked_manifest(members, target.name)
            if not overwrite and target != self.path:
                raise ChangedMeanwhile(
                    tr("{name} exists already, and would be lost. Choose another name.", name=target.name)
                )
            if not overwrite and found != self.stamp:
                raise ChangedMeanwhile(
                    tr("{name} has been changed by another program since it was opened.", name=target.name)
                )
        yield Progress(stage="Saving")
        try:
            contents = members_of(self, target.parent, private=False)
        except Unstorable as error:
            raise InputError(
                tr("{name} could not be saved, since it would hold {error}.", name=target.name, error=error)
            ) from None
        remove_leftovers(target)
        if (target, found) in _partly_read:
            copy = _kept_aside(target)
            _partly_read.discard((target, found))
            self.problems.append(
                tr(
                    "Some of {name} could not be read, so it was kept as {copy}.",
                    name=target.name,
                    copy=copy.name,
                )
            )
        yield from writing_archive(target, contents)
        self.path, self.stamp = target, stamp_of(target)


def load(path: AnyPath) -> Project:
    """Open a project. Nothing is retrained, and the original data file is not needed."""
    return finish(loading(path))


def loading(path: AnyPath, catalogue: Catalogue | None = None) -> Steps[Project]:
    source = Path(path).expanduser().resolve()
    stamp = stamp_of(source)
    try:
        with _opened(source) as members:
            contents = yield from reading_contents(
                members, source.name, source.parent, catalogue or installed()
            )
    except Damaged as damage:
        raise InputError(
            tr("{name} is damaged, or is not a project: {damage}.", name=source.name, damage=damage)
        ) from None
    except MemoryError:
        raise InputError(tr("There is not enough memory to open {name}.", name=source.name)) from None
    if not members.all_read:
        _partly_read.add((source, stamp))
    return Project(**vars(contents), path=source, stamp=stamp)


def save(path: AnyPath, *works: Run | Comparison | Curve) -> Project:
    """Add runs, comparisons or curves to the project at `path`, which is made if there is none."""
    return finish(adding(path, works))


def adding(path: AnyPath, works: Iterable[Any]) -> Steps[Project]:
    works = list(works)
    if not works or not all(isinstance(work, Run | Comparison | Curve) for work in works):
        raise InputError(tr("Give a file name, then the runs, comparisons or curves to save in it."))
    target = project_path(path)
    with _alone_with(target):
        if target.exists():
            project = yield from loading(target)
        else:
            first = (
                works[0].runs[0] if isinstance(works[0], Comparison) else getattr(works[0], "run", works[0])
            )
            project = Project(first.source)
        for work in works:
            project.add(work)
        yield from project._writing(target, overwrite=False)
    return project


def project_path(path: AnyPath) -> Path:
    """Where a project may be saved. The suffix is what keeps it from landing on a data file."""
    target = Path(path).expanduser().resolve()
    if target.suffix.lower() != SUFFIX:
        raise InputError(
            tr(
                "A project's name ends in {suffix}, as in {stem}{suffix}.",
                suffix=SUFFIX,
                stem=Path(path).stem or "work",
            )
        )
    if not target.parent.is_dir():
        raise InputError(
            tr("There is no folder {parent} to save {name} in.", parent=target.parent, name=target.name)
        )
    return target


def check_can_add(path: AnyPath) -> None:
    """Raise now what `adding` would raise about the file, before any work is done for it."""
    if (target := project_path(path)).exists():
        try:
            with _opened(target) as members:
                checked_manifest(members, target.name)
        except Damaged as damage:
            raise InputError(
                tr("{name} is damaged, or is not a project: {damage}.", name=target.name, damage=damage)
            ) from None


def unused_name(wanted: str, runs: Iterable[Run | Shelved]) -> str:
    taken, name, number = {run.name.casefold() for run in runs}, wanted, 1
    while name.casefold() in taken:
        number += 1
        name = f"{wanted} ({number})"
    return name


def _usable(run: Run, predicting: bool) -> bool:
    return run.model is not None and (run.task.takes_test or run.task.unsupervised or not predicting)


def _id_of(run: Run | Shelved) -> str:
    return run.algorithm if isinstance(run, Shelved) else run.plugin.id


@contextmanager
def _opened(path: Path) -> Iterator[Members]:
    if not path.is_file():
        raise InputError(
            tr("{path} is not a file.", path=path)
            if path.exists()
            else tr("There is no file {path}.", path=path)
        )
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(
            tr("{name} cannot be opened: {reason}.", name=path.name, reason=error.strerror)
        ) from None
    with file:
        archive = Archive(file)
        require(archive.entries, "it is not a ZIP archive")
        yield Members(archive)


def _kept_aside(path: Path) -> Path:
    """A copy of a file that is about to be replaced by only the part of it that could be read."""
    endings = (f" (damaged{f' {number}' * (number > 1)})" for number in count(1))
    copy = next(each for ending in endings if not (each := path.with_stem(path.stem + ending)).exists())
    with replacing(copy) as file, path.open("rb") as original:
        shutil.copyfileobj(original, file)
    return copy


@contextmanager
def _alone_with(target: Path) -> Iterator[None]:
    """Two programs that add to one project take turns, so that neither loses the other's run."""
    from filelock import FileLock, Timeout  # slow to import, and needed only to save

    key = hashlib.sha256(repr((Path.home(), os.path.normcase(target))).encode()).hexdigest()[:24]
    with ExitStack() as held:
        try:
            mark = Path(tempfile.gettempdir(), f"fivetribes-{key}.lock")
            held.enter_context(FileLock(mark, _SECONDS_TO_WAIT, thread_local=False))
        except Timeout:
            raise InputError(
                tr("Another program is still saving {name}. Try again in a while.", name=target.name)
            ) from None
        except OSError as error:
            raise InputError(
                tr(
                    "{name} could not be saved: {reason}.",
                    name=target.name,
                    reason=error.strerror or error,
                )
            ) from None
        yield
