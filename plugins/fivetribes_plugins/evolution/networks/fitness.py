"""The population's fitness, generation by generation."""

from fivetribes.translation import tr
from fivetribes_desktop.views.base import Selection
from fivetribes_plugins.evolution.genetic.curves import FitnessView


class CostView(FitnessView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot.label_axes(tr("generation"), tr("error + price"))
