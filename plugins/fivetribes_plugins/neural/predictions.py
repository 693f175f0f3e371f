"""Predicted against actual values as the network learns: the closer to the diagonal, the better."""

from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.predictions import Predictions
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.scores.fit import FitPlot
from fivetribes_plugins.neural.plane import affordable_points, sample_of


class PredictionsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.fit = FitPlot()
        self.set_content(self.fit)
        self._sample: Dataset | None = None

    def draw(self, frame: Frame) -> None:
        model, data = frame.model, frame.run.prepared
        if model is None or not isinstance(data, Dataset):
            self.say("Waiting for the first weights…" if frame.learning else "This run has no model.")
            return
        self.say("")
        sample = self._sample = self._sample or sample_of(data)
        stride = 1 + len(sample) // max(1, affordable_points(model))
        shown = Predictions(sample.y[::stride], model.predict(sample.X[::stride]))
        self.fit.show_rows(shown, data.target.name, len(data), "training row")
