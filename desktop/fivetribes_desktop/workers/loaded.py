"""A run from a project, in the place of the worker that once carried it out."""

from typing import TYPE_CHECKING

from fivetribes.contract.algorithm import Steps
from fivetribes_desktop.views.stock import import_views
from fivetribes_desktop.workers.worker import Worker

if TYPE_CHECKING:
    from fivetribes.running.compiling import Compiler
    from fivetribes.running.run import Run


class Loaded(Worker):
    """Its thread is never started."""

    def __init__(self, job: "Run", compiler: "Compiler") -> None:
        super().__init__(job, compiler)
        self.outcome = "finished" if job.finished else "failed" if job.problem else "stopped"
        self.problem = job.problem
        self.drawable = self._learning = False
        self._model, self.steps_taken = job.model, None

    def restoring(self) -> Steps[None]:
        """All that its views need and a project does not store."""
        yield from self._compiler.waiting(self.job)
        import_views(self.job.plugin)
        yield from self.job.restoring()
        self.drawable = True
