"""The stock views "solution" and "policy": what an optimiser or a reinforcement learner found."""

from typing import Any

import numpy as np

from fivetribes.contract.environment import Environment
from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

_MOST_ACTIONS_LISTED = 20


class _Listing(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self._shown: Any = None
        self.set_content(self.table)

    def draw(self, frame: Frame) -> None:
        absent = tr("Waiting for the first step…") if frame.learning else tr("This run has no result.")
        self.say(absent if frame.model is None else "")
        if frame.model is not None and frame.model is not self._shown:
            self._shown = frame.model
            self.table.show_records(*self._listed(frame.model, frame.run.source))

    def _listed(self, model: Any, source: Any) -> tuple[list[TableColumn], np.ndarray]:
        raise NotImplementedError


class SolutionView(_Listing):
    def _listed(self, model: Any, source: Any) -> tuple[list[TableColumn], np.ndarray]:
        places, best = np.arange(len(model.best)), model.best.astype(np.float64)
        if model.listed:
            named = TableColumn(tr("Name"), lambda place: str(model.listed[place]))
            return [figures(tr_in("in an order", "Place"), places + 1, str), named], places
        return [
            TableColumn(tr("Name"), model.names.__getitem__)
            if model.names
            else figures(tr("Position"), places + 1, str),
            figures(tr("Value"), best, lambda v: short_number(v, 7)),
        ], places


class PolicyView(_Listing):
    def _listed(self, model: Any, source: Any) -> tuple[list[TableColumn], np.ndarray]:
        states = np.arange(len(model.actions))
        environment = source.definition or Environment()  # its plugin may be missing
        columns = [
            figures(tr("State"), states, environment.state_name),
            figures(tr("Action to take"), model.actions, environment.action_name),
        ]
        if model.values is not None:
            columns.append(figures(tr_in("of a state", "Value"), model.values, short_number))
        if model.action_values is not None and model.action_values.shape[1] <= _MOST_ACTIONS_LISTED:
            for action, each in enumerate(model.action_values.T):
                name = environment.action_name(action)
                columns.append(
                    figures(f"Q({name})", each, short_number, tr("Value of action {action}", action=name))
                )
        return columns, model.states_met()
