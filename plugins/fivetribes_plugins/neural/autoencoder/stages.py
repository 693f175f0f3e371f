"""The error through each layer's pre-training and then the fine-tuning, one after another."""

import numpy as np

from fivetribes.algorithms.neural.autoencoder.model import AutoencoderModel
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.plot import Plot

_MOST_POINTS = 300


class StagesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key, self.caption = (
            Plot(tr("epoch"), tr("typical error (RMSE)"), legend=False),
            Key(),
            Caption(),
        )
        self.plot.x_axis.whole = True
        self.caption.write(
            tr("A layer’s error is in rebuilding its own inputs. Fine-tuning’s is in rebuilding the rows.")
        )
        self.set_content(stacked(self.key.above(self.plot), self.caption))

    def draw(self, frame: Frame) -> None:
        model: AutoencoderModel | None = frame.model
        if model is None or not (model.pretraining or len(model.history.training)):
            self.say(
                tr("Waiting for the first epoch…")
                if frame.learning
                else tr("It ended before the first epoch.")
            )
            return
        self.say("")
        histories, sizes = [*model.pretraining, model.history], model.sizes
        entries, start, highest = [], 0, 0.0
        for line in self.plot.lines.values():
            line.hide()  # a replay can go back to before its stage
        for stage, history in enumerate(histories):
            name = tr("Fine-tuning")
            if history is not model.history or not model.whole:
                name = tr(
                    "Layer {stage}: {inputs:,} → {outputs:,}",
                    stage=stage + 1,
                    inputs=sizes[stage],
                    outputs=sizes[stage + 1],
                )
            errors, colour = history.training, theme.class_colour(stage)
            epochs = np.linspace(0, history.epochs, min(len(errors), _MOST_POINTS)).round().astype(int)
            self.plot.set_line(str(stage), start + epochs, errors[epochs], colour)
            self.plot.lines[str(stage)].show()
            entries.append(("line", colour, name))
            start, highest = start + history.epochs, max(highest, errors[epochs].max(initial=0))
        self.key.show_entries(entries)
        self.plot.setXRange(0, max(1, start), padding=0.02)
        self.plot.setYRange(0, highest or 1, padding=0.1)
