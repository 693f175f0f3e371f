"""What the views of the front share."""

from fivetribes.algorithms.evolution.programs.model import Formulas
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, View


class FormulasView(View):
    """Draws each model once, and can ask for another of its formulas."""

    model: Formulas | None = None
    learning = True

    def draw(self, frame: Frame) -> None:
        self.learning = frame.learning
        if frame.model is None:
            return self.say(
                tr("Waiting for the first generation…") if frame.learning else tr("There is no formula.")
            )
        self.say("")
        if frame.model is not self.model:
            self.model = frame.model
            self.show_model(frame.model)

    def show_model(self, model: Formulas) -> None:
        raise NotImplementedError

    def choose(self, position: int) -> None:
        if (model := self.model) is not None and not self.learning and position != model.chosen:
            size = None if position == model.suggested else model.front[position].size
            self.selection.adjust(formula_size=size)
