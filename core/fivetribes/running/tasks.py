"""What differs between tasks, so that the runner and the window need not know."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from fivetribes.contract.challenge import KINDS
from fivetribes.contract.plugin import Plugin, ViewSpec
from fivetribes.data.baskets import Baskets
from fivetribes.data.challenge import Challenge
from fivetribes.data.dataset import Dataset, labelled_rows
from fivetribes.data.facts import Facts
from fivetribes.data.network import Network
from fivetribes.data.preparation import Recipe
from fivetribes.data.table import Table
from fivetribes.data.timeline import timeline_like, training_timeline
from fivetribes.data.tokens import tokens_like
from fivetribes.errors import InputError, unknown_name
from fivetribes.evaluation.check import Check, Dealer
from fivetribes.evaluation.series import series_dealer
from fivetribes.running import sequencing, series, task_scorings, task_views
from fivetribes.running.arranging import (
    afresh,
    as_baskets,
    as_it_is,
    as_tokens,
    with_examples,
    with_target,
    without_target,
)
from fivetribes.running.judging import Judge
from fivetribes.running.judging.clustering import ClusteringJudge
from fivetribes.running.judging.inference import InferenceJudge
from fivetribes.running.judging.optimisation import OptimisationJudge
from fivetribes.running.judging.reinforcement import ReinforcementJudge
from fivetribes.running.judging.relational import RelationalJudge
from fivetribes.running.judging.representation import RepresentationJudge
from fivetribes.running.misfits import (
    needs_classes,
    needs_form,
    needs_network,
    needs_number,
    needs_pictures,
    needs_target,
    suits_anything,
)
from fivetribes.running.task_scorings import Scoring
from fivetribes.running.task_words import KIND_NAMES, task_title
from fivetribes.translation import tr
from fivetribes.words import all_of

# Each has a `kind`, a `name`, `notes`, an `origin`, its `arrays` and a length.
Source = Table | Baskets | Facts | Network | Challenge


def _row_dealer(check: Check, data: Dataset, table: Table) -> Dealer:
    return check.dealer(table, data)


def _rows_like(table: Table, source: Table, training: Dataset, notes: list[str]) -> Dataset:
    return labelled_rows(table, training.features, training.target, notes)


@dataclass(frozen=True)
class Task:
    name: str
    takes: tuple[str, ...]  # the kinds of source; the next two are given no other
    misfit: Callable[[Plugin, Any], str]  # why one does not suit all the same; empty if it does
    arrange: Callable[[Any, Recipe, list[str]], Any]  # gives what the algorithm takes, and may add notes
    views: tuple[ViewSpec, ...]
    scoring: Scoring | None = None
    score_views: tuple[ViewSpec, ...] = ()  # every plugin has these, beside its own
    judge: Judge | None = None  # in place of `scoring`, where there are no rows
    common_views: tuple[ViewSpec, ...] = ()  # every plugin has each too, unless it places one of its kind
    unsupervised: bool = False  # it learns from a table's inputs, and needs no target
    encodes: bool = False  # its answer for a row is a code, from which the row can be rebuilt
    sequential: bool = False  # it takes a table as sequences, and as they are
    borrowing: Callable[[Any, Recipe, list[str]], Any] | None = None  # `arrange`, copying nothing if it can
    untagged: "Task | None" = None  # the same task, for sequences that have no tags
    numeric: "Task | None" = None  # the same task, for a series of numbers
    form: str = ""  # what it makes of a table, where `ViewSpec.sources` can name that
    target_of: Callable[[Table], str] | None = None  # where the table's own target need not be the one
    dealer: Callable[[Check, Any, Table], Dealer] = _row_dealer  # given the arranged data and its table
    rows_like: Callable[[Table, Table, Any, list[str]], Dataset] = _rows_like  # arranges a test file
    least_check: Check | None = None  # for a run that was given neither a check nor a test file

    def on(self, source: Source, plugin: Plugin) -> "Task":
        if self.numeric and series.is_for(plugin, source):
            return self.numeric
        lacks_tags = self.untagged and isinstance(source, Table) and sequencing.lacks_tags(source)
        return self.untagged if self.untagged and lacks_tags else self

    @property
    def prepares(self) -> bool:
        """Whether the algorithm is given a prepared `Dataset`."""
        return self.scoring is not None or self.unsupervised

    @property
    def clusters(self) -> bool:
        return self.unsupervised and not self.encodes

    @property
    def naive(self) -> str:
        """What its baseline does, such as "guessing"."""
        return self.scoring.naive if self.scoring else ""

    @property
    def takes_folds(self) -> bool:
        return self.scoring is not None or (self.judge is not None and self.judge.takes_folds)

    @property
    def takes_test(self) -> bool:
        return self.scoring is not None or (self.judge is not None and self.judge.takes_test)

    def obstacle(self, plugin: Plugin, source: Source) -> str:
        """What follows the plugin's title to say why this source does not suit; empty if it does."""
        if source.kind in self.takes:
            return self.misfit(plugin, source)
        needs = tr(" or ").join(KIND_NAMES[kind] for kind in self.takes)
        if self.sequential and source.kind == "baskets":
            return tr(
                "needs sequences, and baskets keep no order. "
                "If each line is a sequence, say so under “Read again…” (--sequences lines)"
            )
        if self.sequential:
            needs = tr("{table} of sequences", table=needs)
        elif self.scoring:
            needs = tr("{table} with a column to predict", table=needs)
        if source.kind in KINDS:
            return tr("needs {needs}, and this is {kind}", needs=needs, kind=KIND_NAMES[source.kind])
        return tr("needs {needs}, and this data is {kind}", needs=needs, kind=KIND_NAMES[source.kind])


_TABLE = ("table",)


def _sequential(name: str, scoring: Scoring, views: tuple[ViewSpec, ...] = task_views.TOKEN_SCORES) -> Task:
    tagged = name == "labelling"
    misfit, arrange = partial(sequencing.misfit, tagged), partial(as_tokens, tagged)
    return replace(
        Task(name, _TABLE, misfit, arrange, task_views.CURVES, scoring, views, sequential=True),
        target_of=partial(sequencing.target_of, tagged),
        dealer=sequencing.sequence_dealer,
        rows_like=tokens_like,
    )


_SERIES = Task(
    "forecasting",
    _TABLE,
    series.misfit,
    lambda source, recipe, notes: training_timeline(source, notes),
    task_views.CLUSTER_CURVES,
    task_scorings.NEXT_VALUE,
    task_views.SERIES_SCORES,
    common_views=(task_views.FORECAST,),
    sequential=True,
    form=series.FORM,
    target_of=series.target_of,
    dealer=series_dealer,
    rows_like=timeline_like,
    least_check=Check(method="hold-out"),
)


# In order of preference, where an algorithm could do several with the same data.
TASKS = {
    task.name: task
    for task in (
        Task(
            "classification",
            _TABLE,
            needs_classes,
            partial(with_target, True),
            task_views.CURVES,
            task_scorings.ACCURACY,
            task_views.CLASS_SCORES,
            common_views=(ViewSpec("Decision surface", "surface"),),
            borrowing=partial(with_target, True, borrow=True),
        ),
        Task(
            "regression",
            _TABLE,
            needs_number,
            partial(with_target, False),
            task_views.CURVES,
            task_scorings.ERROR,
            task_views.NUMBER_SCORES,
            common_views=(ViewSpec("Fitted curve", "surface"),),
            borrowing=partial(with_target, False, borrow=True),
        ),
        Task(
            "clustering",
            _TABLE,
            suits_anything,
            without_target,
            task_views.CLUSTER_CURVES,
            score_views=task_views.CLUSTER_SCORES,
            common_views=task_views.CLUSTERS,
            judge=ClusteringJudge(),
            unsupervised=True,
        ),
        Task(
            "representation",
            _TABLE,
            suits_anything,
            without_target,
            task_views.CLUSTER_CURVES,
            common_views=task_views.CODES,
            judge=RepresentationJudge(),
            unsupervised=True,
            encodes=True,
        ),
        replace(
            _sequential("labelling", task_scorings.TAGS),
            untagged=_sequential(
                "labelling", task_scorings.EXPECTED, (*task_views.TOKEN_SCORES[:2], task_views.FOLDS)
            ),
        ),
        replace(_sequential("forecasting", task_scorings.NEXT), numeric=_SERIES),
        Task("itemsets", ("baskets", "table"), suits_anything, as_baskets, task_views.CURVES),
        Task(
            "relational",
            ("facts",),
            suits_anything,
            with_examples,
            task_views.CURVES,
            judge=RelationalJudge(),
        ),
        Task(
            "inference",
            ("network", "table"),
            needs_network,
            as_it_is,
            task_views.CURVES,
            judge=InferenceJudge(),
        ),
        Task("optimisation", ("problem",), needs_form, afresh, task_views.BEST, judge=OptimisationJudge()),
        Task(
            "reinforcement",
            ("environment",),
            needs_form,
            afresh,
            task_views.RETURNS,
            judge=ReinforcementJudge(),
        ),
    )
}


def task_for(plugin: Plugin, source: Source, wanted: str | None = None) -> Task:
    """The task that this algorithm would do on this data, or an InputError that says why there is none."""
    if wanted is not None and wanted not in TASKS:
        raise unknown_name("task", wanted, TASKS)
    if wanted is not None and wanted not in plugin.tasks:
        raise InputError(
            tr(
                "{title} does {tasks}, not {wanted}.",
                title=plugin.title,
                tasks=all_of(map(task_title, plugin.tasks)),
                wanted=task_title(wanted),
            )
        )
    if wanted == "classification" and isinstance(source, Table) and not needs_target(source):
        if lack := needs_pictures(plugin, source):
            raise InputError(tr("{title} {lack}.", title=plugin.title, lack=lack))
        return TASKS[wanted]  # asked for, any column's values can be classes
    offered = [task for task in TASKS.values() if task.name in plugin.tasks and wanted in (None, task.name)]
    if not offered:
        raise InputError(
            tr(
                "{title} does {tasks}, which this version cannot run.",
                title=plugin.title,
                tasks=all_of(plugin.tasks),
            )
        )
    offered = [task.on(source, plugin) for task in offered]
    if series.comes_first(plugin, source):
        offered.sort(key=lambda task: task is not _SERIES)
    for task in offered:
        if not task.obstacle(plugin, source):
            return task
    nearest = max(offered, key=lambda task: source.kind in task.takes)
    raise InputError(tr("{title} {obstacle}.", title=plugin.title, obstacle=nearest.obstacle(plugin, source)))


def takes_sequences(plugin: Plugin, wanted: str | None = None) -> bool:
    return all(name in TASKS and TASKS[name].sequential for name in ([wanted] if wanted else plugin.tasks))


def kinds_for(plugin: Plugin) -> list[str]:
    """The kinds of source that it can use."""
    return list(dict.fromkeys(kind for name in plugin.tasks if name in TASKS for kind in TASKS[name].takes))
