"""Follows each control from the panel to the parameters, and each parameter into the fit."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice, product
from typing import Any
from unittest.mock import patch

from PySide6.QtWidgets import QTabBar

from fivetribes.conformance.cases import CASES
from fivetribes.conformance.exam import Exam, Flaw
from fivetribes.contract.algorithm import Algorithm
from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.running.fit import algorithm_class
from fivetribes.running.run import Run
from fivetribes.words import listed
from fivetribes_desktop.conformance.controls import Move, has_choices, moves_for, name_of, operable
from fivetribes_desktop.conformance.showing import showing
from fivetribes_desktop.forms.panel import GeneratedPanel, Panel
from fivetribes_desktop.report.camera import settle

Route = Sequence[tuple[int, Move]]  # controls, by their places, and what is done to them in turn

_SIZE = (260, 900)  # pixels
_FIRST_STEPS = 30  # of a run with each setting

_WIRE = "Return each control's value from `values()`, under its parameter's name."
_EMIT = "Connect the control's signal to the panel's `changed`."
_RESTORE = "Let `set_values` show every value that `values` gives. Reset and saved runs rely on it."
_USE = "Use the parameter in `fit`, or remove it."
_LIMIT = "Handle this value, or rule it out with the parameter's limits."


def reaches(exam: Exam) -> None:
    survey = _Survey(exam)
    with exam.trying("Opening the panel", "Correct the panel, or the parameters' declarations."):
        survey.explore()
    if exam.result.problems:
        return
    read: set[str] = set()
    for (name, settings), topic in product(survey.reached, exam.topics):
        with exam.trying(f"Running with {name} changed", _LIMIT, topic), suppress(InputError):
            _run(exam.planned(topic, None, dict(settings)), _FIRST_STEPS, read)
    # Some are used only late in a fit, or only on some data.
    for topic, (_, settings) in product(exam.topics, survey.reached):
        for case in CASES[topic].ordinary, *exam.awkward(topic).values():
            if survey.changed(settings) - read:
                with exam.trying("Following the parameters", _USE), suppress(Exception):
                    _run(exam.planned(topic, case, dict(settings)), None, read)
    unread = {name for _, settings in survey.reached for name in survey.changed(settings)} - read
    if unread and not exam.result.problems:
        exam.result.fail(f"The panel sets {listed(sorted(unread))}, which the algorithm never reads.", _USE)


class _Survey:
    """Tries every control, and those that come into reach when another is changed."""

    def __init__(self, exam: Exam) -> None:
        self.exam, self.kind = exam, algorithm_class(exam.plugin)
        self.reached: list[tuple[str, Algorithm]] = []  # a control's name, and settings that it led to

    def changed(self, settings: Algorithm) -> set[str]:
        defaults = self.kind.configured({})
        return {name for name, value in settings if value != getattr(defaults, name)}

    def explore(self) -> None:
        routes, tried = deque[Route]([()]), set[int]()
        while routes:
            with self._panel(route := routes.popleft()) as panel:
                fresh = {place: each for place, each in operable(panel).items() if place not in tried}
                plans = [(p, name_of(c), moves_for(c), has_choices(c)) for p, c in fresh.items()]
                if not route:
                    self.kind.configured(panel.values())
            tried |= fresh.keys()
            for plan in plans:
                with self.exam.trying(f"Operating {plan[1]}", _WIRE):
                    routes += self._operate(route, *plan)

    def _operate(
        self, route: Route, place: int, name: str, moves: list[Move], all_moves: bool
    ) -> list[Route]:
        """Gives the routes that bring other controls into reach."""
        onward: list[Route] = []
        noticed = False
        for move in moves:
            with self._panel(route) as panel:
                before, controls, signals = self._settings(panel), operable(panel), list[None]()
                panel.changed.connect(lambda signals=signals: signals.append(None))
                move(controls[place])
                settle(panel)
                after = self._settings(panel)
                if operable(panel).keys() - controls.keys():
                    onward.append([*route, (place, move)])
                folds = operable(panel).keys() != controls.keys() or isinstance(controls[place], QTabBar)
            # A value that is refused has been read too.
            noticed |= after != before or folds
            if after is not None and after != before:
                if not signals:
                    raise Flaw("the panel did not say that it had changed", _EMIT)
                self._require_restored(after)
                self.reached.append((name, after))
                if not all_moves:
                    break
        if not noticed:
            raise Flaw("no parameter changed")
        return onward

    def _require_restored(self, settings: Algorithm) -> None:
        with self._panel(()) as panel:
            try:
                panel.set_values(dict(settings))
            except NotImplementedError:
                raise Flaw("the panel has no `set_values`", _RESTORE) from None
            if self._settings(panel) != settings:
                raise Flaw("`set_values` did not bring its value back", _RESTORE)

    def _settings(self, panel: Panel) -> Algorithm | None:
        with suppress(InputError):
            return self.kind.configured(panel.values())
        return None

    @contextmanager
    def _panel(self, route: Route) -> Iterator[Panel]:
        with showing(load(self.exam.plugin.panel or GeneratedPanel), Panel, self.kind, _SIZE) as panel:
            panel.use_task(CASES[self.exam.topics[0]].task)
            panel.show_advanced(True)
            settle(panel)
            for place, move in route:
                move(operable(panel)[place])
                settle(panel)
            yield panel


def _run(run: Run, steps: int | None, read: set[str]) -> None:
    """Adds to `read`. Whether a value changes the result depends on the data, but one never read cannot."""
    kind = type(run.algorithm)
    usual = kind.__getattribute__

    def note(algorithm: Algorithm, name: str) -> Any:
        read.update(kind.model_fields if name == "__dict__" else [name])  # as `model_dump` reads them
        return usual(algorithm, name)

    with patch.object(kind, "__getattribute__", note), closing(run.learning()) as learning:
        deque(islice(learning, steps), maxlen=0)
