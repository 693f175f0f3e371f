"""The scores that rise while a network is learnt from a table."""

import numpy as np

from fivetribes.algorithms.bayes.network.learning.learner import BIC, LIKELIHOOD
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.plot import Plot


class ScoreView(View):
    score, labels = BIC, (tr("improvements"), "BIC")
    waiting, absent = tr("Waiting for the first arrow…"), tr("There was no search for arrows.")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot(*self.labels, legend=False)
        self.plot.x_axis.whole = True
        self.plot.x_axis.setTickDensity(0.6)
        self.set_content(self.plot)

    def draw(self, frame: Frame) -> None:
        points = [
            (step.step, step.metrics[self.score]) for step in frame.history if self.score in step.metrics
        ]
        learnt = frame.model is not None and frame.model.bic is not None
        if len(points) == 1 and learnt:
            return self.say(
                tr(
                    "Nothing improved on the start, where the {score} is {value:,.1f}.",
                    score=tr(self.score),
                    value=points[0][1],
                )
            )
        unfinished = self.waiting if frame.learning else tr("The run ended before it got this far.")
        self.say("" if points else self.absent if learnt else unfinished)
        if points:
            steps, values = np.array(points).T
            self.plot.set_line(self.score, steps, values, theme.class_colour(0))


class LikelihoodView(ScoreView):
    score, labels = LIKELIHOOD, (tr("rounds"), tr("log-likelihood"))
    waiting, absent = (
        tr("Where values are missing, EM follows the search."),
        tr("No value is missing, so counting was enough."),
    )
