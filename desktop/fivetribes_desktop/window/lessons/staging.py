"""Does to the pages what a lesson's step says, as a student would by clicking."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from fivetribes.errors import InputError

if TYPE_CHECKING:
    from fivetribes.running.run import Run
    from fivetribes.teaching.lesson import Playground, Step
    from fivetribes_desktop.window.desk import Desk
    from fivetribes_desktop.window.workspace import Workspace

Script = Iterator[Callable[[], object]]  # it goes on once what it yields is true


def staging(desk: "Desk", step: "Step", runs: "list[Run]") -> Script:
    """The step's data is open already."""
    if step.playground is not None:
        return _play(desk, step.playground)
    if not (runs or step.data):
        return
    workspace = desk.prepared_workspace()
    desk.show_work()
    if not runs:
        return workspace.show_page("Data")
    workspace.data_card.choose_task(runs[0].task.name)
    page = workspace.model_page
    page.algorithms.choose(runs[0].plugin.id)
    yield lambda: not page.settings.loading
    if page.settings.panel is None:
        raise InputError(page.settings.problem.text())
    page.use_settings(runs[0])
    yield lambda: not page.settings.loading
    if step.compare:
        _compare(workspace, step, runs)
    elif step.vary or step.tune:
        _tune(workspace, step, runs[0])
    else:
        yield from _run(workspace, step, runs[0])


def _play(desk: "Desk", wanted: "Playground") -> None:
    entrants = [(entrant.algorithm, entrant.settings) for entrant in wanted.algorithms]
    desk.show_playground(**wanted.model_dump(exclude={"algorithms"}, exclude_none=True), algorithms=entrants)


def _compare(workspace: "Workspace", step: "Step", runs: "list[Run]") -> None:
    workspace.show_page("Compare")
    page = workspace.pages["Compare"]
    page.controls.stop.trigger()
    page.tick_only({run.plugin.id for run in runs}, runs[0])
    if step.start != "wait":
        page.controls.run.trigger()


def _tune(workspace: "Workspace", step: "Step", run: "Run") -> None:
    workspace.show_page("Tune")
    page = workspace.pages["Tune"]
    errand = page.searching if step.tune else page.varying
    page.chooser.choose_errand(page.errands.index(errand))
    page.controls.stop.trigger()
    if step.vary:
        errand.form.vary(step.vary, step.values)
        page.check.set_value(run.check)
    if step.start != "wait":
        page.controls.run.trigger()


def _run(workspace: "Workspace", step: "Step", run: "Run") -> Script:
    workspace.show_page("Model")
    page, results = workspace.model_page, workspace.model_page.results
    page.controls.stop.trigger()
    results.put_main_view_first(not step.small_views)
    if step.start == "wait":
        return
    worker = page.start(run, paused=step.start == "step")
    own = step.view in [spec.title for spec in run.plugin.views]
    of_scores = not own and step.view in [spec.title for spec in run.task.score_views]
    results.headline.switch.setCurrentIndex(int(of_scores))
    yield lambda: results.board is not None or worker.outcome
    if (board := results.board) is not None and board.worker is worker:
        board.selection.view_wanted.emit(step.view)
