"""A report's sections in order, with their numbers."""

import platform
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version
from itertools import count

from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.plugin import PROJECT
from fivetribes.running.comparison import Comparison
from fivetribes.running.curves import Curve
from fivetribes.running.run import Run
from fivetribes.storage.project import Project, unused_name
from fivetribes.storage.report import all_runs
from fivetribes.translation import tr
from fivetribes.words import all_of, joined
from fivetribes_desktop.report import data, overview, runs, studies
from fivetribes_desktop.report.blocks import Block, Callout, Figures, Grid, Heading, Report, Text
from fivetribes_desktop.report.camera import Camera
from fivetribes_desktop.report.folders import Folders

_LIBRARIES = ("NumPy", "SciPy", "Numba", "scikit-learn", "pandas", "PySide6-Essentials", "pyqtgraph")


def composing(project: Project, title: str, author: str) -> Steps[Report]:
    for each in project.runs:
        if isinstance(each, Run) and not each.name:
            each.name = unused_name(each.plugin.title, project.runs)
    folders = Folders(project)
    camera, own = Camera(folders), [run for run in project.runs if isinstance(run, Run)]
    comparisons = [study for study in project.studies if isinstance(study, Comparison)]
    curves = [study for study in project.studies if isinstance(study, Curve)]
    step, total = count(), 2 + len(comparisons) + len(curves) + len(own)

    yield Progress(next(step), total, stage="Describing the data")
    shelf = data.Shelf([each for run in all_runs(project) for each in (run.source, run.test)], project.data)
    standings = {comparison: finish(comparison.judging()) for comparison in comparisons}
    blocks = [*overview.answers(own, standings, shelf), *data.section(shelf, folders)]
    blocks += overview.section(project, shelf, folders)
    for comparison, standing in standings.items():
        yield Progress(next(step), total, stage="Drawing a comparison")
        blocks += studies.comparison_section(comparison, standing, shelf, camera)
    for curve in curves:
        yield Progress(next(step), total, stage="Drawing a curve")
        blocks += studies.curve_section(curve, shelf, camera)
    for run in own:
        yield Progress(next(step), total, stage=tr("Drawing {name}", name=run.name))
        blocks += runs.section(run, shelf, camera, project.path)
    blocks += _versions(all_runs(project))
    blocks = [block for block in blocks if not isinstance(block, Callout) or block.headline or block.lines]
    _number(blocks)
    names = list(dict.fromkeys(source.name for source in shelf.sources))
    subject = all_of(names) if len(names) <= 2 else tr("{count} sets of data", count=len(shelf.sources))
    title = title.strip() or tr("Report on {subject}", subject=subject)
    return Report(title, author.strip(), date.today().isoformat(), blocks, camera.faults)


def _versions(used: Sequence[Run]) -> list[Block]:
    ids, titles = {run.plugin.id for run in used}, {(PROJECT, version(PROJECT)): list[str]()}
    ids |= {getattr(run.source, "id", "") for run in used}  # problems and environments
    known = installed().plugins | installed().challenges
    for outcome in installed().outcomes:
        if outcome.state == "loaded" and (own := [each for each in outcome.ids if each in ids]):
            titles[outcome.origin.name, outcome.origin.version] = [known[i].title for i in own]
    rows = [["Five Tribes" if name == PROJECT else name, v, joined(t)] for (name, v), t in titles.items()]
    libraries = joined(f"{name} {version(name)}" for name in _LIBRARIES)
    return [
        Heading(tr("Versions")),
        Grid(tr("What made this report"), [tr("Package"), tr("Version"), tr("Used")], rows, ["left"] * 3),
        Text(
            tr(
                "Python {python_version} on {system}, with {libraries}.",
                python_version=platform.python_version(),
                system=platform.system(),
                libraries=libraries,
            ),
            "muted",
        ),
    ]


def _number(blocks: Sequence[Block]) -> None:
    sections, tables, figures = count(1), count(1), count(1)
    for block in blocks:
        if isinstance(block, Heading) and block.level == 1:
            block.number = str(next(sections))
        elif isinstance(block, Grid):
            block.number = tr("Table {number}", number=next(tables))
        elif isinstance(block, Figures):
            for figure in block.figures:
                figure.number = tr("Figure {number}", number=next(figures))
