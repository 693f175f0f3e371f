"""What must hold between any two actions: all that is on show belongs to the current data and run."""

from fivetribes.translation import tr
from fivetribes_desktop.window.commands import PAGES, PLAYGROUND
from fivetribes_desktop.window.run_list import run_of
from fivetribes_desktop.window.run_status import status_of

_EARLIER = tr("On earlier data: {headline}", headline="")


def check(window):
    on_show, workspace = window.desk.currentWidget(), window.keeper.workspace
    if on_show is window.desk.playground and on_show.page is not None:
        _playground(on_show.page)
    if workspace is None:
        return
    tab = [*PAGES, PLAYGROUND][window.page_tabs.currentIndex()]
    assert tab == (workspace.page_name if on_show is workspace else PLAYGROUND), "the tab is another page's"
    _model(workspace.model_page, workspace.source)
    if on_show is workspace and tab in _OTHER_PAGES:
        _OTHER_PAGES[tab](workspace.page, workspace)


def _model(page, source):
    runs, results, worker = page.runs, page.results, page.runs.selected
    listed = [runs.list.item(row).text() for row in range(runs.list.count())]
    assert listed == [run_of(entry).name for entry in runs.entries], "the list shows other runs"
    assert len(set(listed)) == len(listed), "two runs have one name"
    assert page.settings._source is source, "Run would use earlier data"
    assert results._worker is worker, "the headline is not the selected run's"
    assert results.timeline._worker in (None, worker), "the timeline is not the selected run's"
    if worker is None:
        assert results.board is None, "views are on show with no run selected"
        return
    assert results._outdated or worker.job.source is source, "a run on earlier data is shown as current"
    assert results._outdated == runs.is_outdated(worker), "the list and the headline disagree on the data"
    assert results.board is None or results.board.worker is worker, "the views are not the selected run's"
    if page.idle and worker.outcome and not results.timeline.rewound:
        assert results.headline.sentence.text() == status_of(worker).headline, "the headline lags behind"
        for card in results.board.cards.values() if results.board else ():
            assert card._frame.run is worker.job and card._frame.ended, "a view shows an earlier frame"


def _data(page, workspace):
    assert page.document is workspace.history.current, "the Data page shows earlier data"


def _compare(page, workspace):
    if page.comparison is not None and page.comparison.runs[0].source is not workspace.source:
        assert page.headline.sentence.text().startswith(_EARLIER), "an earlier comparison is shown as current"


def _tune(page, workspace):
    assert page._start is None or page._start.source is workspace.source, "Tune would use earlier data"
    curve = getattr(page.errand, "curve", None)
    if curve is not None and curve.run.source is not workspace.source:
        assert page.headline.sentence.text().startswith(_EARLIER), "an earlier curve is shown as current"


def _predict(page, workspace):
    assert page.tab.worker is page.choice.value(), "the prediction is not the chosen run's"
    assert page.tab.worker in (None, *workspace.model_page.runs.workers), "a removed run predicts"


def _playground(page):
    for panel in page.panels:
        if not panel.busy and (fit := panel.refitter.shown) is not None:
            assert fit.points is page.easel.sketch.points, "a panel shows earlier points"
            assert fit.plugin is panel.plugin, "a panel shows another algorithm"


_OTHER_PAGES = {"Data": _data, "Compare": _compare, "Tune": _tune, "Predict": _predict}
