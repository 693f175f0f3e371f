"""The bar under the views: the pace, a run's progress and, once it has ended, its timeline."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar

from fivetribes.translation import tr
from fivetribes_desktop.forms.slider import Slider
from fivetribes_desktop.text import label, mid_sentence
from fivetribes_desktop.window.parts import Card, Line
from fivetribes_desktop.window.timeline import Timeline
from fivetribes_desktop.workers.pace import DEFAULT_PACE, PACES, Pace


class PaceBar(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(horizontal=True)
        self.box.setContentsMargins(12, 6, 12, 6)
        self.box.setSpacing(10)
        self.slider = Slider()
        self.slider.setRange(0, len(PACES) - 1)
        self.slider.setPageStep(1)
        self.slider.setFixedWidth(90)
        self.slider.setAccessibleName(tr("Pace"))
        self._name = Line()
        self._name.setMinimumWidth(max(self.fontMetrics().horizontalAdvance(p.name) for p in PACES) + 4)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setFixedWidth(90)
        self.timeline = Timeline()
        self.box.addWidget(self.timeline, 20)
        self.box.addWidget(label(tr("Pace"), "muted"))
        self.box.addWidget(self.slider)
        self.box.addWidget(self._name, 1)
        self.box.addWidget(self.progress)
        self.slider.valueChanged.connect(self._moved)
        self.set_pace(DEFAULT_PACE)

    @property
    def pace(self) -> Pace:
        return PACES[self.slider.value()]

    def set_pace(self, pace: Pace) -> None:
        self.slider.setValue(PACES.index(pace))

    def show_progress(self, fraction: float | None) -> None:
        self._name_pace()
        self.progress.setVisible(bool(fraction))
        self.progress.setValue(round(1000 * (fraction or 0)))

    def _moved(self) -> None:
        self.timeline.pace = self.pace
        self.slider.setToolTip(self.pace.help)
        self._name_pace()
        self.changed.emit()

    def _name_pace(self) -> None:
        """Beside the timeline there is room for its name alone."""
        if not self.timeline.isHidden():
            return self._name.setText(self.pace.name)
        self._name.setText(tr("{title}: {value}", title=self.pace.name, value=mid_sentence(self.pace.help)))
