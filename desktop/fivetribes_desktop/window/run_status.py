"""Where a run has got to, in words, for the headline and the run list."""

from dataclasses import dataclass

from fivetribes.running.verdict import duration, verdict
from fivetribes_desktop.workers.worker import Worker


@dataclass(frozen=True)
class Status:
    headline: str
    details: tuple[str, ...] = ()
    caption: str = ""  # the run list's second line
    score: str = ""
    fraction: float | None = None  # of the current stage, while running; 0 where that is unknown


def status_of(worker: Worker) -> Status:
    run = worker.job
    caption = run.model.caption() if run.model and worker.outcome else ""
    if worker.outcome == "failed":
        return Status(f"{run.plugin.title} could not finish", caption="failed")
    if worker.outcome == "stopped" and run.model is None:
        return Status("Stopped before there was a model", ("Press Run to start again.",), "stopped")
    if worker.outcome == "stopped":
        unchecked = ("not checked on unseen rows",) if run.task.scoring else ()
        return Status(
            "Stopped: this is the model so far", (caption, *unchecked), f"stopped · {caption}".strip(" ·")
        )
    if worker.outcome == "finished":
        said = verdict(run)
        took = f"learnt in {duration(run.seconds)}".replace(" ", "\N{NO-BREAK SPACE}")
        return Status(said.headline, (*said.details, took), caption, said.score)
    if worker.compiling:
        once = "This algorithm is being compiled for your computer. It happens only once."
        return Status("Getting ready…", (once,), "getting ready", fraction=0)
    progress = worker.progress
    stage = (progress and progress.stage) or "Learning"
    count = ""
    if progress and (progress.step or progress.total):
        count = f"{progress.step:,} of {progress.total:,}" if progress.total else f"step {progress.step:,}"
    fraction = min(1.0, progress.step / progress.total) if progress and progress.total else 0
    if worker.paused:
        hint = "Step takes one more step; Resume carries on"
        return Status(
            f"Paused: {stage.lower()}", (count, hint), f"paused · {count}".strip(" ·"), fraction=fraction
        )
    return Status(
        f"{stage}…", (run.plugin.title, count), f"{stage.lower()} · {count}".strip(" ·"), fraction=fraction
    )
