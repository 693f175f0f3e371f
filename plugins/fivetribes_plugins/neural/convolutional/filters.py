"""The filters' weights as small pictures."""

import numpy as np
from PySide6.QtWidgets import QWidget

from fivetribes.algorithms.neural.convolutional.model import ConvolutionalModel
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.gallery import Gallery
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.neural.convolutional.choosing import LayerChoice, across


class FirstFiltersView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.gallery = Gallery(tr("Filters"))
        self.set_content(self._around(self.gallery))

    def _around(self, gallery: Gallery) -> QWidget:
        return gallery

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            return self.say(
                tr("Waiting for the first weights…") if frame.learning else tr("This run has no model.")
            )
        self.say("")
        self._show(frame.model)

    def _show(self, model: ConvolutionalModel) -> None:
        filters = model.filters(0)
        self.gallery.show_pictures(filters, signed=filters.shape[3] == 1)


class FiltersView(FirstFiltersView):
    def _around(self, gallery: Gallery) -> QWidget:
        self.layer, self.caption = LayerChoice(), Caption()
        self.layer.changed.connect(self.selection.changed)
        return stacked(across(self.layer, self.caption, stretched=self.caption), gallery)

    def _show(self, model: ConvolutionalModel) -> None:
        self.layer.show_layers(len(model.pools))
        filters = model.filters(self.layer.chosen)
        names = [str(number) for number in range(1, len(filters) + 1)]
        if self.layer.chosen:
            # One strip of small squares would be unreadable, so each filter shows the part that counts most.
            sources = np.square(filters).sum(axis=(1, 2)).argmax(axis=1)
            filters = filters[np.arange(len(filters)), :, :, sources, None]
            names = [f"{name} ← {source + 1}" for name, source in zip(names, sources, strict=True)]
            self.caption.write(
                tr("Each filter’s weights on the earlier map that it relies on most (filter ← map).")
            )
        elif filters.shape[3] == 1:
            self.caption.write(
                tr("Each responds where a picture is light under its blue and dark under its orange.")
            )
        else:
            self.caption.write(tr("Each responds most to a patch that has these colours."))
        self.gallery.show_pictures(filters, names, signed=filters.shape[3] == 1)
