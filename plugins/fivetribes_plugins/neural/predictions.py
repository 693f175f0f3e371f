"""Predicted against actual values as the network learns: the closer to the diagonal, the better."""

from fivetribes.data.dataset import Dataset
from fivetribes.data.exploring.sampling import sample
from fivetribes.evaluation.predictions import Predictions
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.scores.fit import FitPlot

_MOST_ROWS = 800
_PRODUCTS_PER_DRAWING = 400_000_000  # a few milliseconds
_COST_OF_AN_INPUT = 150  # in products


class PredictionsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.fit = FitPlot()
        self.set_content(self.fit)

    def draw(self, frame: Frame) -> None:
        model, data = frame.model, frame.run.prepared
        if model is None or not isinstance(data, Dataset):
            self.say(tr("Waiting for the first weights…") if frame.learning else tr("This run has no model."))
            return
        self.say("")
        affordable = _PRODUCTS_PER_DRAWING // (model.weight_count + _COST_OF_AN_INPUT * len(data.features))
        rows = sample(len(data), 1, min(_MOST_ROWS, max(1, affordable)))
        shown = Predictions(data.y[rows], model.predict(data.X[rows]))
        self.fit.show_rows(shown, data.target.name, len(data), "training row")
