"""The generated form, with lists to choose the evidence from."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from pydantic.fields import FieldInfo
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from fivetribes.algorithms.bayes.network.bayes_net import FOR_TABLES
from fivetribes.data.network import Network
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Choice, Editor, Nesting
from fivetribes_desktop.forms.panel import GeneratedPanel
from fivetribes_desktop.views.parts import Caption


class Observation(QWidget):
    def __init__(self, name: str, state: str, states: Sequence[str]) -> None:
        super().__init__()
        title, self.state, self.remove = Caption(), Choice(), QToolButton()
        title.write(name)
        self.state.offer({each: each for each in (*states, state)}, state)
        self.state.setAccessibleName(tr("The state of {name}", name=name))
        self.remove.setText("×")
        self.remove.setToolTip(tr("Clear this observation"))
        self.remove.setAccessibleName(tr("Clear {name}", name=name))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(3)
        row.addWidget(title, 1)
        row.addWidget(self.state, 1)
        row.addWidget(self.remove)


class EvidenceEditor(Nesting):
    """A row for each observed variable, and a list of the others."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, Observation] = {}
        self._states: Mapping[str, Sequence[str]] = {}
        self.adder = Choice()
        self.adder.setAccessibleName(tr("Observe a variable"))
        self.adder.activated.connect(self._add_chosen)
        self.column.addWidget(self.adder)
        self.offer({})

    def offer(self, states: Mapping[str, Sequence[str]]) -> None:
        """Evidence about other variables or states is dropped."""
        kept = {name: state for name, state in self.value().items() if state in states.get(name, ())}
        self._states = states
        self.adder.offer(
            {None: tr("Observe a variable…")} | {name: name for name in sorted(states, key=str.casefold)}
        )
        self.adder.setEnabled(bool(states))
        self.set_value({})
        self.set_value(kept)

    def value(self) -> dict[str, str]:
        return {name: row.state.value() for name, row in self.rows.items()}

    def set_value(self, value: Mapping[str, str]) -> None:
        if (before := self.value()) == value:
            return
        for name in [name for name, state in before.items() if value.get(name) != state]:
            self.rows[name].hide()
            self.rows.pop(name).deleteLater()
        for name in [name for name in value if name not in self.rows]:
            self.rows[name] = row = Observation(name, value[name], self._states.get(name, ()))
            row.state.changed.connect(self.changed)
            row.remove.clicked.connect(partial(self._remove, name))
            self.column.insertWidget(self.column.indexOf(self.adder), row)
        self.changed.emit()

    def use_task(self, task: str) -> None:
        """It is the same for every task."""

    def show_advanced(self, shown: bool) -> None:
        """None of it is advanced."""

    def _add_chosen(self) -> None:
        if (name := self.adder.value()) is not None:
            self.set_value({name: self._states[name][0]} | self.value())
            self.adder.set_value(None)
            self.rows[name].state.setFocus()

    def _remove(self, name: str) -> None:
        self.set_value({other: state for other, state in self.value().items() if other != name})


class NetworkPanel(GeneratedPanel):
    _learns = True

    def applies(self, name: str) -> bool:
        return (self._learns or name not in FOR_TABLES) and super().applies(name)

    def editor_for(self, name: str, field: FieldInfo) -> Editor:
        if name != "evidence":
            return super().editor_for(name, field)
        self.evidence = EvidenceEditor()
        return self.evidence

    def use_source(self, source: Any) -> None:
        self._learns = not isinstance(source, Network)
        self._arrange()
        if isinstance(source, Network):
            self.evidence.offer(dict(zip(source.names, source.states, strict=True)))
        elif isinstance(source, Table):
            used = [column for column in source.columns if column.role in ("input", "target")]
            self.evidence.offer({c.name: c.categories for c in used if c.kind == "category" and c.categories})
