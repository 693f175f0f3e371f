"""Where a run has got to, in words, for the headline and the run list."""

from dataclasses import dataclass

from fivetribes.running.reel import Moment
from fivetribes.running.run import Run
from fivetribes.running.verdict import caption_of, checked, duration, verdict
from fivetribes.translation import tr
from fivetribes_desktop.text import mid_sentence
from fivetribes_desktop.workers.worker import Worker

_MOST_FIGURES = 4


@dataclass(frozen=True)
class Status:
    headline: str
    details: tuple[str, ...] = ()
    caption: str = ""  # the run list's second line
    score: str = ""
    fraction: float | None = None  # of the current stage, while running; 0 where that is unknown


def status_of(worker: Worker) -> Status:
    run = worker.job
    if worker.outcome is None:
        return _running(worker)
    if worker.outcome == "failed":
        return Status(tr("{title} could not finish", title=run.plugin.title), caption=tr("failed"))
    if worker.outcome == "stopped":
        return _stopped(worker)
    said, took = (
        verdict(run),
        tr("learnt in {time}", time=duration(run.seconds)).replace(" ", "\N{NO-BREAK SPACE}"),
    )
    return Status(said.headline, (*said.details, took), caption_of(run), said.score)


def status_at(moment: Moment, steps: int) -> Status:
    """Of an earlier step on the timeline. It has no score, since only the last step's model was checked."""
    headline = tr("Replay: {place}", place=moment.place)
    last = tr("the run's result is that of step {steps:,}", steps=steps)
    return Status(headline, (*moment.figures[:_MOST_FIGURES], last))


def is_searching(run: Run) -> bool:
    return run.search is not None and run.tuned is None


def _stopped(worker: Worker) -> Status:
    run = worker.job
    if run.model is None:
        return Status(
            tr("Stopped before there was a model"), (tr("Press Run to start again."),), tr("stopped")
        )
    if checked(run):
        said = verdict(run)
        source = (
            tr("the score so far is from {details}", details=said.details[0])
            if said.provisional
            else said.details[0]
        )
        details = (tr("the model is finished"), source, *said.details[1:])
        return Status(
            _after(tr("Stopped"), said.headline),
            details,
            _caption(tr("stopped"), said.details[0]),
            said.score,
        )
    caption = caption_of(run)
    headline = (
        tr("the model is finished, but not checked") if worker.job.learnt else tr("this is the model so far")
    )
    unchecked = (tr("not checked on unseen rows"),) if run.task.takes_folds else ()
    return Status(_after(tr("Stopped"), headline), (caption, *unchecked), _caption(tr("stopped"), caption))


def _running(worker: Worker) -> Status:
    run, progress = worker.job, worker.passing or worker.progress
    stage = tr((progress and progress.stage) or "Learning")
    count = ""
    if progress and (progress.step or progress.total):
        count = (
            tr("{step:,} of {total:,}", step=progress.step, total=progress.total)
            if progress.total
            else tr("step {step:,}", step=progress.step)
        )
    fraction = min(1.0, progress.step / progress.total) if progress and progress.total else 0
    if checked(run):
        said = verdict(run)
        headline = (
            _after(tr("Paused"), said.headline)
            if worker.paused
            else tr("{result} so far", result=said.headline)
            if said.provisional
            else said.headline
        )
        caption = _caption(tr("paused") if worker.paused else tr("checking"), said.details[0])
        return Status(headline, said.details, caption, said.score, fraction)
    if worker.paused and not worker.passing:
        figures = account.figures[:_MOST_FIGURES] if (account := worker.account) else ()
        hint = tr("Step takes one more step; Resume carries on")
        return Status(
            _after(tr("Paused"), stage), (count, *figures, hint), _caption(tr("paused"), count), "", fraction
        )
    afterwards = (
        tr("the best will then be learnt from all the rows, and checked") if is_searching(run) else ""
    )
    caption = _caption(mid_sentence(stage), count)
    return Status(f"{stage}…", (run.plugin.title, count, afterwards), caption, fraction=fraction)


def _after(word: str, sentence: str) -> str:
    return tr("{title}: {value}", title=word, value=mid_sentence(sentence))


def _caption(*parts: str) -> str:
    return " · ".join(filter(None, parts))
