"""Keeps a network's layout and camera up to date, and paints them."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, QRectF, QSize, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from fivetribes.data.network import Network, Parents
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.diagram.camera import COLUMN_GAP, Camera
from fivetribes_desktop.views.network.layers import Arrow, Layout, layered, scattered
from fivetribes_desktop.views.network.painting import Painting
from fivetribes_desktop.views.network.scene import Scene, Shown, camera_for
from fivetribes_desktop.workers.background import Background

MOST_NODES, MOST_ARROWS = 1200, 5000

_MOST_ARROWS_AT_ONCE = 80  # larger networks are laid out off the GUI thread
_GLIDE_MILLISECONDS = 400
_LONGEST_PICTURE = 12_000  # pixels
_TOO_LARGE = tr(
    "A diagram has room for {most_nodes:,} variables and {most_arrows:,} arrows, and this network has more.",
    most_nodes=MOST_NODES,
    most_arrows=MOST_ARROWS,
)


class Canvas(QWidget):
    """A network diagram without mouse or keys."""

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.selected = -1
        self._hovered = (-1, -1)
        self._shown: Shown | None = None
        self._layered_for: Parents | None = None
        self._fresh: set[Arrow] = set()
        self._fitting = True
        self._background = Background(self)
        self._background.done.connect(self._lay_out)
        self._glide = QVariantAnimation(self, duration=_GLIDE_MILLISECONDS, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._glided)
        self._glide_from: Scene | None = None
        self.setMinimumSize(160, 100)

    @property
    def busy(self) -> bool:
        return self._background.busy or self._glide.state() == QVariantAnimation.State.Running

    def show_network(
        self,
        network: Network,
        marginals: np.ndarray | None = None,
        evidence: np.ndarray | None = None,
        changing: bool = False,
    ) -> None:
        """While the arrows are `changing`, nodes stay put and new arrows stand out. Then layers form."""
        before, self._shown = self._shown, Shown(network, marginals, evidence)
        fits = len(network) <= MOST_NODES and network.arrows <= MOST_ARROWS
        if before is None or before.network.names != network.names or not fits:
            self._background.cancel()
            self.scene = self._layered_for = self._glide_from = None
            self.selected, self._fitting = -1, True
        elif not changing or before.network.parents != network.parents:
            self._fresh = _arrows(network) - _arrows(before.network) if changing else set()
        if fits and not changing and self._layered_for != network.parents:
            self._layered_for = network.parents
            if max(network.arrows, len(network)) > _MOST_ARROWS_AT_ONCE:
                self._background.run(partial(layered, network.parents))
            else:
                self._lay_out(layered(network.parents))
        elif fits and self.scene is None and not self._background.busy:
            self._lay_out(scattered(len(network)))
        self._change()

    def select(self, node: int) -> None:
        """Mark a node, or none with -1, and bring it into view."""
        if node != self.selected:
            self.selected = node
            self._change()
            if node >= 0 and self.scene is not None:
                self._change(self.scene.camera.showing(self.scene.boxes[node].area))

    def fit(self) -> None:
        self._fitting = True
        self._change()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """About a pixel: by default the selected node, or else the middle."""
        if (scene := self.scene) is not None:
            if about is None:
                about = (
                    QRectF(self.rect()) if self.selected < 0 else scene.boxes[self.selected].area
                ).center()
            zoomed = scene.camera.zoomed(scene.camera.zoom * factor)
            self._fitting = zoomed.zoom == zoomed.whole_zoom and factor < 1
            self._change(zoomed.aimed(*scene.camera.column_and_level(about), about))

    def pan(self, by: QPointF) -> None:
        if self.scene is not None:
            self._change(self.scene.camera.moved(by))

    def _lay_out(self, layout: Layout) -> None:
        assert self._shown is not None
        camera = camera_for(self._shown.network, layout, self.font(), self.width(), self.height())
        self._glide_from, self.scene, self._fitting = self.scene, Scene(self._shown, layout, camera), True
        self._change()
        if self._glide_from is not None:
            self._glide.start()

    def _change(self, camera: Camera | None = None) -> None:
        if self.scene is not None and self._shown is not None:
            camera = replace(camera or self.scene.camera, view_width=self.width(), view_height=self.height())
            camera = camera.zoomed(0 if self._fitting else camera.zoom).moved(QPointF())
            self.scene = Scene(self._shown, self.scene.layout, camera, self.selected)
        self.update()

    def _glided(self) -> None:
        self.update()

    def _on_the_way(self, scene: Scene) -> Scene:
        if (start := self._glide_from) is None or self._glide.state() != QVariantAnimation.State.Running:
            return scene
        columns, levels = start.layout.places.T
        was = QPointF(start.camera.left, start.camera.top)
        column, level = scene.camera.column_and_level(was)
        across = start.camera.column_width / scene.camera.column_width
        down = start.camera.level_height / scene.camera.level_height
        places = np.column_stack([column + columns * across, level + levels * down])
        return replace(
            scene, layout=Layout(places + self._glide.currentValue() * (scene.layout.places - places), {})
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._change()

    def paint_whole(self, painter: QPainter) -> QSize:
        if (scene := self.scene) is None:
            return QSize(0, 0)
        camera = scene.camera
        width = max(self.width(), round(camera.columns * (camera.box_width + COLUMN_GAP)) + 10)
        size = QSize(width, round(camera.levels * camera.level_pitch)).boundedTo(
            QSize(1, 1) * _LONGEST_PICTURE
        )
        camera = (
            replace(camera, view_width=size.width(), view_height=size.height()).zoomed(0).moved(QPointF())
        )
        painter.save()
        Painting(painter, Scene(scene.shown, scene.layout, camera)).paint(QRectF(QPointF(), size))
        painter.restore()
        return size

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().card))
            if self.scene is not None:
                Painting(painter, self._on_the_way(self.scene), self._hovered).paint(
                    QRectF(self.rect()), self._fresh
                )
            elif self._shown is not None:
                painter.setPen(QColor(theme.current().muted))
                words = tr("Laying out the network…") if self.busy else _TOO_LARGE
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, words)


def _arrows(network: Network) -> set[Arrow]:
    return {(parent, child) for child, parents in enumerate(network.parents) for parent in parents}
