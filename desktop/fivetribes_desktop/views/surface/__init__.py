"""The decision surface or fitted curve that every classifier and regressor gets. `view` has the API."""

from fivetribes.running.surface.sheet import Sheet
from fivetribes_desktop.views.surface.plot import Spot
from fivetribes_desktop.views.surface.view import SmallSurfaceView, SurfaceView

__all__ = ["Sheet", "SmallSurfaceView", "Spot", "SurfaceView"]
