"""The views that a plugin can name instead of supplying its own."""

from fivetribes.lazy import load
from fivetribes_desktop.views.base import View

STOCK_VIEWS = {"curves": "fivetribes_desktop.views.curves:CurvesView"}


def view_class(widget: str) -> type[View]:
    return load(STOCK_VIEWS.get(widget, widget))
