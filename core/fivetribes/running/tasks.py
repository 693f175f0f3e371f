"""What differs between tasks, so that the runner and the window need not know."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from fivetribes.contract.challenge import KINDS
from fivetribes.contract.plugin import PICTURES, Plugin, ViewSpec
from fivetribes.data.baskets import Baskets
from fivetribes.data.challenge import Challenge
from fivetribes.data.dataset import Dataset, inputs_alone, labelled_rows, training_data
from fivetribes.data.facts import Facts
from fivetribes.data.network import Network
from fivetribes.data.pixels import could_be_pixels
from fivetribes.data.preparation import Recipe
from fivetribes.data.table import Table
from fivetribes.data.table_items import table_baskets
from fivetribes.data.timeline import timeline_like, training_timeline
from fivetribes.data.tokens import tokens_like, training_tokens
from fivetribes.data.unsupervised import with_measurements
from fivetribes.errors import InputError, unknown_name
from fivetribes.evaluation.check import Check, Dealer
from fivetribes.evaluation.series import series_dealer
from fivetribes.running import sequencing, series, task_scorings, task_views
from fivetribes.running.judging import Judge
from fivetribes.running.judging.clustering import ClusteringJudge
from fivetribes.running.judging.inference import InferenceJudge
from fivetribes.running.judging.optimisation import OptimisationJudge
from fivetribes.running.judging.reinforcement import ReinforcementJudge
from fivetribes.running.judging.relational import RelationalJudge
from fivetribes.running.judging.representation import RepresentationJudge
from fivetribes.running.task_scorings import Scoring
from fivetribes.running.task_words import FORM_NAMES, KIND_NAMES, task_title
from fivetribes.translation import tr
from fivetribes.words import all_of

# Each has a `kind`, a `name`, `notes`, an `origin`, its `arrays` and a length.
Source = Table | Baskets | Facts | Network | Challenge


def _row_dealer(check: Check, data: Dataset, table: Table) -> Dealer:
    return check.dealer(table)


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
                "needs sequences, and baskets keep no order. Read the file with a sequence on each line "
                "(--sequences lines)"
            )
        if self.sequential:
            needs = tr("{table} of sequences", table=needs)
        elif self.scoring:
            needs = tr("{table} with a column to predict", table=needs)
        if source.kind in KINDS:
            return tr("needs {needs}, and this is {kind}", needs=needs, kind=KIND_NAMES[source.kind])
        return tr("needs {needs}, and this data is {kind}", needs=needs, kind=KIND_NAMES[source.kind])


def _needs_target(source: Table) -> str:
    too_few = source.target is None and len(source.inputs) < 2
    if too_few and (empty := [column for column in source.columns if column.missing == len(source)]):
        return tr("needs an input and a target, and “{name}” has no values", name=empty[0].name)
    return tr("needs a target: the column to predict") if source.target is None else ""


def _needs_pictures(plugin: Plugin, source: Table) -> str:
    if PICTURES in plugin.suits and not could_be_pixels(source):
        return tr("needs pictures: a folder of images, or a table with a numbered column for each pixel")
    return ""


def _needs_classes(plugin: Plugin, source: Table) -> str:
    if lack := _needs_pictures(plugin, source):
        return lack
    if (target := source.target) and not target.looks_like_classes:
        return tr("predicts classes, and “{name}” is a {kind}", name=target.name, kind=tr(target.kind))
    return _needs_target(source)


def _needs_number(plugin: Plugin, source: Table) -> str:
    if (target := source.target) and target.kind != "number":
        return tr("predicts numbers, and “{name}” does not hold numbers", name=target.name)
    return _needs_target(source)


def _labelled(
    classify: bool, source: Table, recipe: Recipe, notes: list[str], borrow: bool = False
) -> Dataset:
    return training_data(source, classify, notes, recipe.column_order == "name", borrow)


def _unlabelled(source: Table, recipe: Recipe, notes: list[str]) -> Dataset:
    return inputs_alone(with_measurements(source, notes), notes, by_name=recipe.column_order == "name")


def _tokens(tagged: bool, source: Table, recipe: Recipe, notes: list[str]) -> Dataset:
    return training_tokens(source, tagged, notes)


def _suits_anything(plugin: Plugin, source: Source) -> str:
    return ""


def _baskets(source: Table | Baskets, recipe: Recipe, notes: list[str]) -> Baskets:
    baskets = source if isinstance(source, Baskets) else table_baskets(source, notes)
    if not len(baskets.items):
        raise InputError(tr("There are no items in these baskets."))
    return baskets


def _with_examples(source: Facts, recipe: Recipe, notes: list[str]) -> Facts:
    target = source.title_of(source.target)
    if not len(source.examples.positives):
        example = f"pos({source.examples.name}({', '.join('abcdefgh'[: source.examples.arity])}))"
        raise InputError(
            tr(
                "{name} has no positive examples of “{target}”. Add some, such as {example}.",
                name=source.name,
                target=target,
                example=example,
            )
        )
    if not source.background:
        raise InputError(
            tr(
                "{name} has no facts to define “{target}” by. Add some, such as parent(ann, bob).",
                name=source.name,
                target=target,
            )
        )
    return source


def _needs_network(plugin: Plugin, source: Network | Table) -> str:
    suited = not plugin.suits or source.kind in plugin.suits
    return (
        ""
        if suited
        else tr(
            "needs a network from a BIF file, and this data is {kind}",
            kind=KIND_NAMES[source.kind],
        )
    )


def _as_it_is(source: Source, recipe: Recipe, notes: list[str]) -> Source:
    return source


def _needs_form(plugin: Plugin, source: Challenge) -> str:
    if source.checked is None:
        return tr("cannot use {title}. {absence}", title=source.title, absence=source.absence.rstrip(".。"))
    if not plugin.suits or source.checked.form in plugin.suits:
        return ""
    suited = tr(" or ").join(FORM_NAMES.get(form, str(form)) for form in plugin.suits)
    return tr(
        "works with {suited}, and {title} has {form}",
        suited=suited,
        title=source.title,
        form=FORM_NAMES[source.checked.form],
    )


def _afresh(source: Challenge, recipe: Recipe, notes: list[str]) -> Any:
    if source.checked is None:
        raise InputError(source.absence)
    return source.checked.afresh()


_TABLE = ("table",)


def _sequential(name: str, scoring: Scoring, views: tuple[ViewSpec, ...] = task_views.TOKEN_SCORES) -> Task:
    tagged = name == "labelling"
    misfit, arrange = partial(sequencing.misfit, tagged), partial(_tokens, tagged)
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
            _needs_classes,
            partial(_labelled, True),
            task_views.CURVES,
            task_scorings.ACCURACY,
            task_views.CLASS_SCORES,
            common_views=(ViewSpec("Decision surface", "surface"),),
            borrowing=partial(_labelled, True, borrow=True),
        ),
        Task(
            "regression",
            _TABLE,
            _needs_number,
            partial(_labelled, False),
            task_views.CURVES,
            task_scorings.ERROR,
            task_views.NUMBER_SCORES,
            common_views=(ViewSpec("Fitted curve", "surface"),),
            borrowing=partial(_labelled, False, borrow=True),
        ),
        Task(
            "clustering",
            _TABLE,
            _suits_anything,
            _unlabelled,
            task_views.CLUSTER_CURVES,
            score_views=task_views.CLUSTER_SCORES,
            common_views=task_views.CLUSTERS,
            judge=ClusteringJudge(),
            unsupervised=True,
        ),
        Task(
            "representation",
            _TABLE,
            _suits_anything,
            _unlabelled,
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
        Task("itemsets", ("baskets", "table"), _suits_anything, _baskets, task_views.CURVES),
        Task(
            "relational",
            ("facts",),
            _suits_anything,
            _with_examples,
            task_views.CURVES,
            judge=RelationalJudge(),
        ),
        Task(
            "inference",
            ("network", "table"),
            _needs_network,
            _as_it_is,
            task_views.CURVES,
            judge=InferenceJudge(),
        ),
        Task("optimisation", ("problem",), _needs_form, _afresh, task_views.BEST, judge=OptimisationJudge()),
        Task(
            "reinforcement",
            ("environment",),
            _needs_form,
            _afresh,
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
    if wanted == "classification" and isinstance(source, Table) and not _needs_target(source):
        if lack := _needs_pictures(plugin, source):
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
