"""A run of a `Searcher`: search without the rows kept back, score on those, then learn from all of them."""

from dataclasses import replace
from hashlib import blake2b
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.pauses import quietly
from fivetribes.contract.sampling import sample_of
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.cautions import check_cautions, fold_cautions, untested_cautions
from fivetribes.evaluation.checking import STAGE, evaluating
from fivetribes.evaluation.learner import Fitted, Learner, Stream
from fivetribes.evaluation.searcher import Errand, Found, Overrun, Searcher, Stopwatch
from fivetribes.translation import tr
from fivetribes.words import counted

if TYPE_CHECKING:
    from fivetribes.running.run import Run

MOST_TRAINING_ROWS_SCORED = 5000
_LATEST_REFIT = 1.02  # times the budget; it is given up then, should the computer have slowed


def settling(run: "Run") -> Steps[None]:
    waited = Stopwatch(run.waited)
    yield from waited.timing(_settle(run, waited))


def _settle(run: "Run", waited: Stopwatch) -> Steps[None]:
    data = searched = run.arrange()
    run.note_unlabelled()
    held, notes = None, list[str]()
    if run.check is not None and run.held_out_once:
        run.remark(*check_cautions(data, run.check, 1))
        searched = yield from quietly(
            run.splits[0].taking(data, _rows_searched(run)), Progress(stage="Preparing")
        )
        held = yield from quietly(data.taking(run.splits[0].held), Progress(stage="Preparing"))
    learner, started = learner_for(run, searched, run.shown), waited()
    run.preparation, run.prepared = yield from learner.preparing(searched, notes)
    scored = min(len(data), MOST_TRAINING_ROWS_SCORED) + len(held or ()) + len(run.test_rows or ())
    refit_rows = 0 if held is None else len(data)
    preparing_again = (waited() - started) * refit_rows / len(searched)
    errand = Errand(waited, preparing_again, refit_rows, scored, run.dealer)
    found = yield from _searcher(learner).searching(run.prepared, Stream.FIT.of(run.seed), errand)
    if held is not None:
        checking = evaluating(Fitted(run.preparation, found), searched, held, str(run.check))
        run.kept_back = yield from quietly(checking, Progress(stage=STAGE))
        run.remark(*fold_cautions(searched, held), *untested_cautions(searched, held))
    if held is not None and found.wants_refit:
        end = _LATEST_REFIT * _searcher(learner).seconds or np.inf
        try:
            found, notes = yield from waited.until(end, _refitting(run, found))
        except Overrun:
            found = found.without_refit()
    run.remark(*notes)
    run.settled[_name_of(searched)] = found.settings()
    run.model, run.tuned, run.learnt = found, _following(run, found), True


def _refitting(run: "Run", found: Found) -> Steps[tuple[Found, list[str]]]:
    """The model so far goes with the run's preparation, so that is replaced only at the very end."""
    learner, notes = _following(run, found), list[str]()
    preparation, prepared = yield from learner.preparing(run.dataset, notes)
    model = yield from quietly(learner.fitting(prepared), Progress(stage="Learning from all the rows"))
    run.preparation, run.prepared = preparation, prepared
    return found.refitted(model), notes


def _following(run: "Run", found: Found) -> Learner:
    return replace(run.shown, algorithm=run.algorithm.with_values(found.settings()))


def _searcher(learner: Learner) -> Searcher:
    assert isinstance(learner.algorithm, Searcher)
    return learner.algorithm


def _rows_searched(run: "Run") -> np.ndarray:
    rows, most = run.splits[0].training, _searcher(run.shown).most_rows
    return sample_of(rows, int(min(most, len(rows))), Stream.THINNING.of(run.seed))


def settling_fold(run: "Run", training: Dataset) -> Steps[Fitted]:
    """A whole search, with a budget of its own."""
    errand, learner = Errand(dealer=run.dealer), learner_for(run, training, run.shown)
    preparation, prepared = yield from learner.preparing(training, [])
    searching = _searcher(learner).searching(prepared, Stream.FIT.of(run.seed), errand)
    found = yield from errand.waited.timing(searching)
    run.settled[_name_of(training)] = found.settings()
    return Fitted(preparation, found)


def learner_for(run: "Run", rows: Dataset, otherwise: Learner) -> Learner:
    """With what a search of these very rows has found already, if there was one."""
    settings = run.settled.get(_name_of(rows)) if run.settled else None
    return (
        otherwise if settings is None else replace(otherwise, algorithm=run.algorithm.with_values(settings))
    )


def _name_of(data: Dataset) -> str:
    assert data.rows is not None
    return blake2b(data.rows.astype("<i4").tobytes(), digest_size=8).hexdigest()


def cost_of(run: "Run") -> str:
    """A sentence for where the check multiplies the search; otherwise empty."""
    check = run.check
    if not (run.settles and _searcher(run.shown).seconds) or check is None or run.held_out_once:
        return ""
    folds = {"folds": min(check.folds, run.labelled), "leave-one-out": run.labelled, "hold-out": 1}
    searches = folds[check.method] * check.repeats + 1
    seconds = searches * _searcher(run.shown).seconds
    time = counted(round(seconds), "second") if seconds < 120 else counted(round(seconds / 60), "minute")
    return tr(
        "This check makes a whole search in each fold: {searches:,} searches in all, which can take {time}. "
        "A hold-out needs only one.",
        searches=searches,
        time=time,
    )
