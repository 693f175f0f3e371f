"""Giving a loaded run again what a project does not hold."""

from typing import TYPE_CHECKING

from fivetribes.contract.algorithm import Steps
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import preparing_again
from fivetribes.evaluation.learner import Stream
from fivetribes.running.scoring import scores_the_same
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.running.run import Run


def restoring(run: "Run") -> Steps[None]:
    """Give a loaded run its `prepared` rows again, for its views. Nothing is learnt."""
    if run.prepared is not None or run.model is None:
        return
    if not isinstance(data := run.data, Dataset):
        run.prepared = run.task.arrange(run.source, run.recipe, [])
        return
    if run.task.sequential:
        run.prepared = data.in_order
        return
    recipe, rng = run.learner.recipe, Stream.PREPARATION.of(run.seed)
    run.prepared = yield from preparing_again(run.preparation, data, recipe, run.learner.algorithm, rng)


def refitting(run: "Run") -> Steps[None]:
    """Learn the final model again, where a project could not hold it. The scores stay."""
    yield from restoring(run)
    if not run.needs_refit or not isinstance(run.prepared, Dataset):
        return
    model = yield from run.learner.fitting(run.prepared)
    if not (yield from scores_the_same(run, model)):
        run.remark(
            tr("The refitted model is not the one that was scored. Run it again for scores that hold.")
        )
    run.model = model
