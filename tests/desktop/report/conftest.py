import pytest

from fivetribes.contract.algorithm import finish
from fivetribes.running.run import Run
from fivetribes.storage.project import Project
from fivetribes_desktop import theme
from fivetribes_desktop.report.outline import composing
from fivetribes_desktop.report.page import page_of
from fivetribes_desktop.style import apply_theme
from support.reports import Page


@pytest.fixture
def page_about(gui_thread_collection):
    """The report's page, composed in this process, which is quicker than ordering it."""
    apply_theme(theme.LIGHT)

    def compose(*runs, data=None, **others):
        data = data or next(run.source for run in runs if isinstance(run, Run))
        return Page(page_of(finish(composing(Project(data, runs=list(runs), **others), "", ""))))

    return compose
