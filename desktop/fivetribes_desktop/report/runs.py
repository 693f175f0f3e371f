"""The section on one run."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fivetribes.contract.algorithm import Parameters
from fivetribes.contract.fields import settings_in_effect, spelt
from fivetribes.data.ordering import parts_of
from fivetribes.data.series_columns import series_columns
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.tuning.trials import ranked
from fivetribes.running.picks import choice_in_words, chosen_trial
from fivetribes.running.run import Run
from fivetribes.running.verdict import caption_of, checked, duration, verdict
from fivetribes.storage.scripts import as_python
from fivetribes.translation import tr
from fivetribes.words import all_of, counted, listed
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.report.blocks import Block, Callout, Code, Fact, Facts, Grid, Heading, Text, sentence
from fivetribes_desktop.report.camera import Camera
from fivetribes_desktop.report.data import Shelf
from fivetribes_desktop.report.folders import Folders
from fivetribes_desktop.report.overview import question_of
from fivetribes_desktop.report.views import views_of
from fivetribes_desktop.window.tune.plots import TrialPlot
from fivetribes_desktop.window.tune.tables import trial_columns

_MOST_TRIALS = 15
_LONGEST_SCRIPT = 4000  # characters: about a page


def section(run: Run, shelf: Shelf, camera: Camera, project: Path | None) -> list[Block]:
    notes = [camera.folders.removed_from(note) for note in run.own_notes]
    return [
        Heading(run.name, aside="" if run.plugin.title in run.name else run.plugin.title),
        *[Text(run.plugin.summary, "muted")] * bool(run.plugin.summary),
        _verdict(run, question_of(run, shelf), camera.folders),
        Callout(tr("Notes"), "", notes, "warning"),
        *method_of(run),
        *_tuning(run, camera),
        *views_of(run, camera),
        *_script(run, project, camera.folders),
    ]


def _verdict(run: Run, question: str, folders: Folders) -> Callout:
    if run.problem and not run.finished:
        return Callout(
            question, tr("It could not finish"), [folders.removed_from_fault(run.problem)], "warning"
        )
    if run.model is None:
        return Callout(question, tr("Stopped before there was a model"), look="warning")
    said = verdict(run)
    if run.finished:
        size = caption_of(run) if run.task.scoring else ""
        lines = [
            sentence(*said.details),
            sentence(size, tr("learnt in {seconds}", seconds=duration(run.seconds))),
        ]
        return Callout(question, said.headline, [sentences(*lines)])
    if checked(run):
        lines = [tr("So far: {headline}.", headline=said.headline), sentence(*said.details)]
        return Callout(question, tr("Stopped while it was being checked"), lines, "warning")
    state = tr("The model is finished, but has no score") if run.learnt else tr("This is the model so far")
    return Callout(question, tr("Stopped before the end"), [sentence(state, caption_of(run))], "warning")


def method_of(run: Run) -> list[Block]:
    """The settings, the preparation and the check."""
    own = list(settings_of(run.learner.algorithm))
    rest = [Fact(tr("Seed"), str(run.seed))]
    if run.task.takes_folds and isinstance(run.source, Table):
        ways = [
            str(run.check or ""),
            "" if run.test is None else tr("the test file {name}", name=run.test.name),
        ]
        unused = [column.name for column in run.source.columns if column.role in ("label", "ignored")]
        inputs = counted(len(run.source.inputs), "column")
        if unused:
            inputs = tr("{columns}; not {unused}", columns=inputs, unused=listed(unused, 8))
        check = Fact(tr("Check"), all_of(filter(None, ways)) or tr("None"))
        given = [Fact(tr("Inputs"), inputs), *settings_of(run.learner.recipe)]
        if run.task.form:
            given = [Fact(tr("Series"), str(series_columns(run.source)))]
        elif run.task.sequential:
            given = [Fact(tr("Sequences"), str(parts_of(run.source, run.task.name == "labelling")))]
        rest = [check, *rest, *given]
    elif run.task.unsupervised and run.data is not None:
        names = [feature.name for feature in run.dataset.features]
        rest += [Fact(tr("Inputs"), listed(names, 8)), *settings_of(run.recipe)]
    elif not run.task.scoring:
        own, rest = own + rest, []
    changed = tr("Bold ones differ from the defaults") if any(fact.strong for fact in own + rest) else ""
    blocks: list[Block] = [Heading(tr("Settings"), 2, changed), Facts(own)] if own else []
    return blocks + (
        [
            Heading(
                tr("Check and preparation") if run.task.takes_folds else tr("Preparation"),
                2,
                "" if own else changed,
            ),
            Facts(rest),
        ]
        if rest
        else []
    )


def settings_of(settings: Parameters) -> Iterator[Fact]:
    return (Fact(*setting) for setting in settings_in_effect(settings))


def _tuning(run: Run, camera: Camera) -> list[Block]:
    if run.search is None or (chosen := chosen_trial(run)) is None:
        return []
    trials, metric = run.trials, run.search.aim(run.metrics)
    position = {trial: at for at, trial in enumerate(trials)}
    best = [position[trial] for trial in dict.fromkeys([chosen, *ranked(trials, metric)])][:_MOST_TRIALS]
    extent = tr("The best {shown} of {total:,}.", shown=len(best), total=len(trials)) * (
        len(best) < len(trials)
    )
    caption = sentences(
        extent, tr("○ marks the one chosen. Picked for their scores, the best trials flatter.")
    )
    honest = run.scores.get(run.leading, {}).get(metric.key, np.nan) if run.leading != "train" else np.nan

    def plot() -> TrialPlot:
        made = TrialPlot()
        made.show_trials(trials, metric, chosen, honest)
        return made

    method = spelt(type(run.search).model_fields["method"], run.search.method)
    return [
        Heading(tr("Tuning"), 2),
        Text(
            tr(
                "{method}: {trials}, aiming at {title}.",
                method=method,
                trials=counted(len(trials), "trial"),
                title=metric.title,
            )
        ),
        Text(choice_in_words(run, chosen)),
        *camera.figures(run.name, {tr("The score of each trial"): plot}),
        Grid.of(tr("Trials"), trial_columns(run, trials, metric, chosen), best, caption),
    ]


def _script(run: Run, project: Path | None, folders: Folders) -> list[Block]:
    heading = Heading(
        tr("To reproduce it"), 2, "" if run.finished else tr("This script carries on to the end")
    )
    try:
        script = folders.removed_from(as_python(run, project))
    except InputError as error:
        reason = folders.removed_from_fault(str(error))
        return [Heading(heading.text, 2), Text(tr("There is no script. {reason}", reason=reason), "muted")]
    if len(script) > _LONGEST_SCRIPT:
        return [
            Heading(heading.text, 2),
            Text(tr("Its script is too long to print. “Copy as Python” gives it.")),
        ]
    return [heading, Code(script.strip())]
