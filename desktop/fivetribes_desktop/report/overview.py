"""The answers that open a report, and the tables of all its runs."""

from collections.abc import Mapping, Sequence

from fivetribes.data.exploring.giveaways import giveaway_note
from fivetribes.running.comparison import Comparison
from fivetribes.running.run import Run
from fivetribes.running.standing import Standing
from fivetribes.running.task_words import task_title
from fivetribes.running.verdict import duration, extent, naive_score, verdict
from fivetribes.storage.project import Project
from fivetribes.storage.runs import Shelved
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.report import predictors
from fivetribes_desktop.report.blocks import Block, Callout, Grid, Heading, Text, clauses, sentence
from fivetribes_desktop.report.data import Shelf
from fivetribes_desktop.report.folders import Folders
from fivetribes_desktop.text import shortened

_MOST_ANSWERS = 4
_LONGEST_SETTINGS = 90


def question_of(run: Run, shelf: Shelf) -> str:
    """Runs can be set side by side only if they have the same one."""
    data = shelf.name_of(run.source)
    if run.target is None:
        return tr("{task} in {data}", task=task_title(run.task.name).capitalize(), data=data)
    if run.test is None:
        return tr("Predicting {target} in {data}", target=run.target, data=data)
    return tr(
        "Predicting {target} in {data}, tested on {test}",
        target=run.target,
        data=data,
        test=shelf.name_of(run.test),
    )


def _groups(runs: Sequence[Run], shelf: Shelf) -> list[list[Run]]:
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        groups.setdefault((question_of(run, shelf), run.task.name), []).append(run)
    return list(groups.values())


def _unseen_rows(run: Run) -> object:
    """Within a group, runs that agree in this were scored on the same rows."""
    return "test file" if run.test is not None else (run.check, run.seed)


def _is_checked(run: Run) -> bool:
    return run.finished and run.task.scoring is not None and run.leading != "train"


def answers(runs: Sequence[Run], standings: Mapping[Comparison, Standing], shelf: Shelf) -> list[Block]:
    """One for each question: the verdict of its latest comparison, or else its leading run."""
    found: dict[object, tuple[Callout, Run]] = {}
    for group in _groups([run for run in runs if run.finished], shelf):
        found[question_of(group[0], shelf), group[0].task] = _answer(group, shelf)
    for comparison, standing in standings.items():
        if standing.best is not None and standing.best.run is not None:
            said, best = standing.verdict, standing.best.run
            lines = [
                sentence(*said.details),
                tr("Checked by {method}.", method=comparison.method),
                *_afterwords(best),
            ]
            question = question_of(best, shelf)
            _, earlier = found.get((question, best.task), (None, best))
            if earlier.giveaways or not best.giveaways:
                found[question, best.task] = Callout(question, said.headline, [*filter(None, lines)]), best
    more = Text(
        tr(
            "These are the latest {most_answers} of {count} results. “All runs” has the rest.",
            most_answers=_MOST_ANSWERS,
            count=len(found),
        ),
        "muted",
    )
    shown = list(found.values())[-_MOST_ANSWERS:]
    rankings = [grid for _, run in shown for grid in predictors.table(run)]
    return [*(answer for answer, _ in shown), *[more] * (len(found) > _MOST_ANSWERS), *rankings]


def _afterwords(run: Run) -> list[str]:
    return [run.caution, giveaway_note(run.giveaways) or predictors.in_words(run)]


def _answer(group: Sequence[Run], shelf: Shelf) -> tuple[Callout, Run]:
    run, remark = (
        group[-1],
        tr("It is the latest of {count} runs.", count=len(group)) if len(group) > 1 else "",
    )
    if checked := [each for each in group if _is_checked(each)]:
        sound = [each for each in checked if not each.giveaways] or checked
        honest = [each for each in sound if not each.caution] or sound
        rivals = [each for each in honest if _unseen_rows(each) == _unseen_rows(honest[-1])]
        assert run.task.scoring is not None
        metric = run.task.scoring.metrics[0]
        run = max(rivals, key=lambda each: metric.sign * each.scores[each.leading][metric.key])
        if len(rivals) > 1:
            remark = tr(
                "It has the best score of {count} runs on the same rows. That lead could be luck.",
                count=len(rivals),
            )
        elif len(sound) < len(checked):
            remark = tr("Runs in which a column gives the answer away are not ranked against it.")
        elif len(group) > 1:
            remark = tr("The other runs were not checked in the same way, so they are not ranked against it.")
    said = verdict(run)
    lines = list(filter(None, [sentence(*said.details), remark, *_afterwords(run)]))
    headline = tr("{name}: {headline}", name=run.name, headline=said.headline)
    return Callout(question_of(run, shelf), headline, lines), run


def section(project: Project, shelf: Shelf, folders: Folders) -> list[Block]:
    groups = _groups([run for run in project.runs if isinstance(run, Run)], shelf)
    blocks: list[Block] = [Heading(tr("All runs"), aside=counted(len(project.runs), "run"))]
    if not project.runs:
        blocks = [] if project.studies else [*blocks, Text(tr("There are no runs in this report."))]
    if len(groups) > 1:
        blocks.append(Text(tr("These tables differ in their data or their aim, so they cannot be compared.")))
    blocks += [_scored(group, shelf) if group[0].task.scoring else _plain(group, shelf) for group in groups]
    if shelved := [run for run in project.runs if isinstance(run, Shelved)]:
        rows = [[r.name, r.title, r.headline or "–", folders.removed_from_fault(r.reason)] for r in shelved]
        head, caption = (
            [tr("Run"), tr("Algorithm"), tr("Result when saved"), tr("Why")],
            tr("They are not described further."),
        )
        blocks.append(Grid(tr("Runs that cannot be opened"), head, rows, ["left"] * 4, caption))
    problems = [folders.removed_from_fault(problem) for problem in project.problems]
    return [*blocks, Callout(tr("Missing from this report"), "", problems, "warning")]


def outcome_of(run: Run) -> str:
    return tr("finished") if run.finished else tr("failed") if run.problem else tr("stopped")


def _settings(run: Run) -> str:
    return shortened(clauses(run.changes) or tr("defaults"), _LONGEST_SETTINGS)


def _scored(group: Sequence[Run], shelf: Shelf) -> Grid:
    assert group[0].task.scoring is not None
    metric, rows = group[0].task.scoring.metrics[0], []
    for run in group:
        training = metric.spell(run.scores.get("train", {}).get(metric.key))
        unseen, naive, way = "–", "–", tr("not checked") if run.finished else outcome_of(run)
        if run.finished:
            naive = metric.spell(naive_score(run, run.leading))
        if _is_checked(run):
            unseen = metric.spell(run.scores[run.leading][metric.key]) + "*" * bool(run.caution)
            unseen += "†" * bool(run.giveaways)
            way = extent(run.evaluations[run.leading])
        rows.append([run.name, _settings(run), way, unseen, naive, training, duration(run.seconds)])
    checked = [run for run in group if _is_checked(run)]
    caption = tr(
        "{metric}: higher is better. The baseline only guesses."
        if metric.sign > 0
        else "{metric}: lower is better. The baseline only guesses.",
        metric=metric.title,
    )
    if len({_unseen_rows(run) for run in checked}) > 1:
        caption = sentences(
            caption, tr("The checks or seeds differ, so not all were scored on the same folds.")
        )
    if any(run.caution for run in checked):
        caption = sentences(caption, tr("* Its settings were picked on these rows, so this score flatters."))
    if any(run.giveaways for run in checked):
        caption = sentences(caption, tr("† One of its inputs all but gives the answer away."))
    head = [tr("Run"), tr("Settings"), tr("Check"), tr("Unseen"), tr("Baseline"), tr("Training"), tr("Time")]
    return Grid(question_of(group[0], shelf), head, rows, ["left"] * 3 + ["right"] * 4, caption)


def _plain(group: Sequence[Run], shelf: Shelf) -> Grid:
    rows = [
        [r.name, _settings(r), verdict(r).headline if r.finished else outcome_of(r), duration(r.seconds)]
        for r in group
    ]
    head = [tr("Run"), tr("Settings"), tr("Result"), tr("Time")]
    return Grid(question_of(group[0], shelf), head, rows, ["left"] * 3 + ["right"])
