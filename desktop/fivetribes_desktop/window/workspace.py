"""The pages, and the work that they share. Each project gets a new one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QStackedWidget, QWidget

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.executor import Executor
from fivetribes.contract.plugin import Plugin
from fivetribes.data.challenge import Challenge
from fivetribes.data.table import Ordering, Table
from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.running.claiming import table_takers
from fivetribes.running.compiling import Compiler
from fivetribes.running.curves import Curve
from fivetribes.running.picks import Pick
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source, Task, kinds_for, task_for
from fivetribes.storage.manifest import Contents
from fivetribes.translation import marked, tr
from fivetribes_desktop.window.commands import PAGES, Commands
from fivetribes_desktop.window.data_card import DataCard
from fivetribes_desktop.window.document import Document, posing_on
from fivetribes_desktop.window.history import History, Removal
from fivetribes_desktop.window.model_page import ModelPage
from fivetribes_desktop.window.opener import Opener, import_parts_of
from fivetribes_desktop.window.page import CONTROLS, Page
from fivetribes_desktop.window.project.view_state import ViewState
from fivetribes_desktop.window.run_list import run_of
from fivetribes_desktop.window.second_file import SecondFile
from fivetribes_desktop.window.studies import Studies
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.worker import Worker


class Workspace(QStackedWidget):
    shown = Signal(object)  # the Document that has become current
    turned = Signal(str)  # to this page
    changed = Signal()  # `state` may have

    def __init__(
        self, parent: QWidget, catalogue: Catalogue, commands: Commands, compiler: Compiler, opener: Opener
    ) -> None:
        super().__init__(parent)  # given now, since each later move styles every widget again
        self.catalogue, self.commands, self.compiler, self.opener = catalogue, commands, compiler, opener
        self.executor: Callable[[], Executor] = Executor  # where work that starts now is to run
        self.history = History()
        self._typing: tuple[Document, str, object] | None = None  # the form's last edit, and its occasion
        self.studies = Studies(self)
        self.data_card = DataCard()
        self.pages: dict[str, Any] = {}
        self.model_page: ModelPage = self._page_named(marked("Model"))
        self._lend_data_card()
        self.data_card.target_chosen.connect(self._change_target)
        self.model_page.settings.sequences.chosen.connect(self._change_ordering)
        self.data_card.task_changed.connect(self._data_changed)
        self.data_card.form.edited.connect(self._change_challenge)
        self.data_card.form.unsettled.connect(self._hold_back_runs)
        commands.undo.triggered.connect(self._undo)
        commands.redo.triggered.connect(self._redo)
        for name in CONTROLS:
            getattr(commands, name).triggered.connect(self._pass_on)
        self.model_page.results.table_wanted.connect(self._use_table)
        self.model_page.results.table_made.connect(self.open_table)
        self.model_page.offers.chosen.connect(self._pose_on_table)
        self.model_page.runs.data_wanted.connect(self._go_back_to)
        self.model_page.runs_changed.connect(self.changed)
        self.studies.changed.connect(self.changed)
        for holder in (self.model_page.runs, self.studies):
            holder.removed.connect(self._note_removal)

    @property
    def source(self) -> Source:
        return self.history.current.source

    @property
    def page(self) -> Page:
        page = self.currentWidget()
        assert isinstance(page, Page)
        return page

    @property
    def page_name(self) -> str:
        return next(name for name, page in self.pages.items() if page is self.page)

    @property
    def has_results(self) -> bool:
        return bool(self.model_page.runs.entries or self.studies.items)

    @property
    def holds_work(self) -> bool:
        """Whether there is anything that opening the data file again would not bring back."""
        made = not all(_comes_with_its_file(run_of(entry)) for entry in self.model_page.runs.entries)
        return made or bool(self.studies.items) or not self.history.current.is_fresh

    @property
    def is_working(self) -> bool:
        return bool(self.studies.under_way) or not all(w.outcome for w in self.model_page.runs.workers)

    def state(self) -> Any:
        """Equal whenever a save would hold the same work."""
        entries = self.model_page.runs.entries
        runs = [(entry, run_of(entry).name, getattr(entry, "outcome", None)) for entry in entries]
        return self.history.current, runs, self.studies.items[:], set(self.studies.under_way)

    def contents(self) -> Contents:
        document, runs = self.history.current, list(map(run_of, reversed(self.model_page.runs.entries)))
        whole, window = document.whole if document.filters else None, ViewState.of(self).model_dump()
        return Contents(document.source, whole, document.filters, runs, self.studies.items[:], window)

    def input_files(self) -> list[str]:
        runs = [worker.job for worker in self.model_page.runs.workers]
        tables = [*(run.source for run in runs), *(run.test for run in runs if run.test is not None)]
        tables += [step.whole for step in self.history.past if isinstance(step, Document)]
        seconds = [second.path for second in self.findChildren(SecondFile)]
        return [*(table.origin.path for table in tables if table.origin), *seconds]

    def take(self, contents: Contents) -> None:
        """Begin with a project's work, shown as it was."""
        state, page = ViewState.stored_as(contents.window), self.model_page
        whole = contents.data if contents.whole is None else contents.whole
        self.add(Document(whole, contents.data, contents.filters, marked("open project")))
        tasks = [
            run.task.name for run in contents.runs if isinstance(run, Run) and run.source is contents.data
        ]
        self.data_card.choose_task(state.task or next(reversed(tasks), None))
        self.studies.items = contents.studies[:]
        page.picks += filter(None, map(Pick.of_curve, self.studies.of_kind(Curve)))
        page.results.open_tabs = state.tabs
        page.results.headline.switch.setCurrentIndex(state.scores)
        page.take_runs(contents.runs, state.run)
        self.show_page(state.page)

    def awaits_problem(self, plugin: Plugin | None) -> bool:
        """Whether it is an optimiser, for which the open table must first be made into a problem."""
        optimises = plugin is not None and kinds_for(plugin) == ["problem"]
        return optimises and self.source.kind == "table" and bool(table_takers())

    def task_of(self, plugin: Plugin) -> Task:
        """What it would do with the open data, or an InputError that says why it does not suit."""
        if self.awaits_problem(plugin):
            raise InputError(
                tr("{title} needs a problem to solve. Choose what to make of this table.", title=plugin.title)
            )
        predicts = {"classification", "regression"}.intersection(plugin.tasks)
        task = task_for(plugin, self.source, self.data_card.task if predicts else None)
        if obstacle := self.data_card.form.obstacle:
            raise InputError(obstacle)
        return task

    def add(self, document: Document) -> None:
        self.history.add(document)
        self._stepped(document)

    def show_page(self, name: str) -> None:
        if (page := self._page_named(name)) is not self.page:
            self.setCurrentWidget(page)
            self._lend_data_card()
            page.enter()
            self._follow_controls()
            self.turned.emit(name)

    def restyle(self) -> None:
        for page in self.pages.values():
            page.restyle()

    def stop_everything(self) -> None:
        for page in self.pages.values():
            page.stop_everything()
        for background in self.findChildren(Background):
            background.cancel()

    def _page_named(self, name: str) -> Any:
        if name not in self.pages:
            self.pages[name] = page = load(PAGES[name])(self)
            page.controls.changed.connect(self._follow_controls)
            self.addWidget(page)
        return self.pages[name]

    def _lend_data_card(self) -> None:
        if self.page.left is not None and isinstance(column := self.page.left.layout(), QBoxLayout):
            column.insertWidget(0, self.data_card)

    def _pass_on(self) -> None:
        name = next(name for name in CONTROLS if getattr(self.commands, name) is self.sender())
        getattr(self.page.controls, name).trigger()

    def _follow_controls(self) -> None:
        for name in CONTROLS:
            command, own = getattr(self.commands, name), getattr(self.page.controls, name)
            command.setEnabled(own.isEnabled())
            command.setText(own.text())

    def _change_target(self, name: str | None) -> None:
        document, source = self.history.current, self.source
        if name is not None:
            self.opener.give(document.with_role([name], "target"))
        elif isinstance(source, Table) and (target := source.target) is not None:
            self.opener.give(document.with_role([target.name], "label" if target.kind == "text" else "input"))

    def ignore(self, names: list[str]) -> None:
        task = self.data_card.task
        self.opener.give(self.history.current.with_role(names, "ignored"))
        self.data_card.choose_task(task)

    def _change_ordering(self, ordering: Ordering) -> None:
        self.opener.give(self.history.current.with_ordering(ordering))

    def open_table(self, table: Table) -> None:
        self.opener.give(Document(table, table))

    def _use_table(self, table: Table) -> None:
        """A problem's copy may hold only some of the rows, so the table that it came from is preferred."""
        opened = (step for step in reversed(self.history.past) if isinstance(step, Document))
        document = next((each for each in opened if each.holds(table)), Document(table, table))
        self.opener.give(document.with_inputs_of(table))

    def _pose_on_table(self, spec: ChallengeSpec) -> None:
        table = self.source
        assert isinstance(table, Table)

        def job() -> Document:
            import_parts_of(spec)
            return posing_on(spec, table)

        self.opener.work(tr("Setting up {title}", title=spec.title), job)

    def _change_challenge(self, challenge: Challenge, edit: str) -> None:
        """Runs on the same values are current again, and typing a number is one step for Undo."""
        used = [worker.job.source for worker in self.model_page.runs.workers]
        source = next((each for each in [self.source, *used] if challenge.is_like(each)), challenge)
        if source is self.source:
            return self.model_page.settings.changed.emit()
        occasion = len(used), getattr(self.data_card.form.panel, "gestures", 0)
        if self._typing == (self.history.past[-1], edit, occasion) and not self.history.future:
            self.history.past.pop()
        self.add(document := Document(source, source, edit=edit))
        self._typing = document, edit, occasion

    def _hold_back_runs(self) -> None:
        if self.data_card.form.busy:  # for a moment only, which a message would just flicker in
            self.model_page.controls.run.setEnabled(False)
        else:
            self.commands.undo.setEnabled(True)
            self.model_page.settings.changed.emit()

    def _go_back_to(self, worker: Worker) -> None:
        source = worker.job.source
        known = [step for step in self.history.past if isinstance(step, Document) and step.source is source]
        if source is not self.source:
            self.add(replace(known[-1] if known else Document(source, source), edit=marked("go back")))
        self.data_card.choose_task(worker.job.task.name)
        self.model_page.runs.select(worker)

    def _note_removal(self, removal: Removal) -> None:
        self.history.add(removal)
        self._stepped(removal)

    def _undo(self) -> None:
        """An edit that was refused, or is still being applied, is the first thing to take back."""
        unapplied = self.data_card.form.obstacle or len(self.history.past) == 1
        self._stepped(self.history.current if unapplied else self.history.undo())

    def _redo(self) -> None:
        self._stepped(self.history.redo())

    def _stepped(self, step: Document | Removal) -> None:
        past, future = self.history.past, self.history.future
        self.commands.undo.setEnabled(len(past) > 1)
        self.commands.undo.setText(
            tr("&Undo {edit}", edit=tr(past[-1].edit)) if len(past) > 1 else tr("&Undo")
        )
        self.commands.redo.setEnabled(bool(future))
        self.commands.redo.setText(tr("&Redo {edit}", edit=tr(future[-1].edit)) if future else tr("&Redo"))
        if isinstance(step, Document):
            self.opener.cancel()  # an edit under way began from data that is no longer current
            self.shown.emit(self.history.current)
            self.data_card.show_source(self.source)
            self._data_changed()
        self.changed.emit()

    def _data_changed(self) -> None:
        form = self.data_card.form
        self.model_page.results.use_preview(None if form.isHidden() else form.preview)
        self.model_page.use_data()  # even while hidden: the other pages start from its settings and runs
        self.page.enter()


def _comes_with_its_file(run: object) -> bool:
    """A network is run as it opens."""
    if not isinstance(run, Run) or run.source.kind != "network":
        return False
    return not run.changes and not run.seed and run.name == run.plugin.title
