"""What the open data is and which column to predict, or the open problem or environment and its form."""

import numpy as np
from PySide6.QtCore import Signal

from fivetribes.data.baskets import Baskets
from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import Facts
from fivetribes.data.network import Network
from fivetribes.data.pixels import picture_columns
from fivetribes.data.table import Column, Table
from fivetribes.running.tasks import Source
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.forms.panel import Row
from fivetribes_desktop.text import label
from fivetribes_desktop.window.challenge_form import ChallengeForm
from fivetribes_desktop.window.parts import Card, Line

_TARGET_WORDS = {
    False: (tr("Predict"), tr("The column that a model learns to predict from the others.")),
    True: (tr("Learn"), tr("The relation that clauses will define by the others.")),
}


class DataCard(Card):
    target_chosen = Signal(object)  # a name, or None for no target
    task_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = Line(style="title")
        self.facts = label(style="muted", wrap=True)
        self.target = Choice()
        self.target_kind = Choice()
        self._target_row = Row(tr("Predict"), self.target, _TARGET_WORDS[False][1])
        self.target_kind.setAccessibleName(tr("Predict classes or a number"))
        self.form = ChallengeForm()
        for widget in (self.name, self.facts, self._target_row, self.target_kind, self.form):
            self.box.addWidget(widget)
        self.target.changed.connect(self._target_changed)
        self.target_kind.changed.connect(self.task_changed)

    @property
    def task(self) -> str | None:
        """Set where the target's whole numbers could be classes or amounts."""
        return self.target_kind.value()

    def show_source(self, source: Source) -> None:
        challenge = source if isinstance(source, Challenge) else None
        self.name.setText(source.name if challenge is None else challenge.title)
        self.form.show_challenge(challenge)
        self.facts.setText(facts_of(source))
        self._target_row.setVisible(isinstance(source, Table | Facts))
        self._target_row.retitle(*_TARGET_WORDS[isinstance(source, Facts)])
        if isinstance(source, Facts):
            self.target.offer(_relations(source), source.target)
        target = source.target if isinstance(source, Table) else None
        if isinstance(source, Table):
            choices = {column.name: _offer(column) for column in source.columns}
            self.target.offer({None: tr("Nothing: find groups"), **choices}, target and target.name)
        either = target is not None and target.kind == "number" and target.looks_like_classes
        self.target_kind.offer(
            {"classification": tr("as classes"), "regression": tr("as a number")} if either else {}
        )
        self.target_kind.setVisible(either)

    def choose_task(self, task: str | None) -> None:
        if self.task is not None and task in ("classification", "regression"):
            self.target_kind.set_value(task)

    def _target_changed(self) -> None:
        self.target_chosen.emit(self.target.value())


def facts_of(source: Source) -> str:
    if isinstance(source, Challenge):
        return source.about
    return " · ".join(fact.replace(" ", "\N{NO-BREAK SPACE}") for fact in _facts(source))


def _facts(source: Table | Baskets | Facts | Network) -> list[str]:
    if isinstance(source, Facts | Network):
        return source.sizes
    if isinstance(source, Baskets):
        return [counted(len(source), "basket"), counted(len(source.names), "item")]
    if source.from_pictures and (found := picture_columns(source)):
        size = tr("{width}×{height} pixels", width=found[0].width, height=found[0].height)
        return [
            counted(len(source), "picture"),
            size,
            tr("grey") if found[0].channels == 1 else tr("in colour"),
        ]
    if source.ordering.as_read:
        sequences = 1 + int(np.count_nonzero(np.diff(source[source.ordering.id or ""].values)))
        return [counted(sequences, "sequence"), counted(len(source), "token")]
    missing = sum(column.missing for column in source.columns if column.role in ("input", "target"))
    gaps = counted(missing, "gap") if missing else tr("no gaps")
    return [counted(len(source), "row"), counted(len(source.inputs), "input"), gaps]


def _relations(facts: Facts) -> dict[str, str]:
    return {r.key: f"{facts.title_of(r.key)}  ({counted(len(r.rows), 'example')})" for r in facts.relations}


def _offer(column: Column) -> str:
    kind = (
        counted(len(column.categories), "class", "classes") if column.kind == "category" else tr(column.kind)
    )
    return f"{column.name}  ({kind})"
