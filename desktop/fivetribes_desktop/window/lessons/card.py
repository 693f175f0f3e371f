"""The step of a lesson, above the page that it speaks of."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from fivetribes.translation import tr
from fivetribes_desktop.text import label
from fivetribes_desktop.window.parts import GAP, ActionButton, Card, Line, action, scrolling, show_text, stack

if TYPE_CHECKING:
    from fivetribes.teaching.lesson import Lesson

_LINES = 4  # a longer text scrolls, so that the page keeps its room


class LessonCard(Card):
    def __init__(self) -> None:
        super().__init__("lesson", horizontal=True)
        self.back = action(self, tr("Back"), None, "Alt+Left")
        self.next = action(self, tr("Next"), None, "Alt+Right")
        self.leave = action(self, tr("Leave"))
        self.addActions([self.back, self.next])
        self.place, self.title = Line(style="muted"), label(style="title", wrap=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Steps of the lesson"))
        self.text, self.problem = label(wrap=True), label(style="error", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = {
            "back": ActionButton(self.back),
            "next": ActionButton(self.next, "primary"),
            "leave": ActionButton(self.leave),
        }
        heading, words = QWidget(), QWidget()
        heading.setFixedWidth(28 * self.fontMetrics().horizontalAdvance("0"))
        stack(heading, self.place, self.title, self.progress, gap=3).insertStretch(2)
        stack(words, self.problem, self.text, gap=0)
        self._scroller = scrolling(words)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroller.setFixedHeight(_LINES * self.fontMetrics().lineSpacing() + GAP)
        self.box.setSpacing(2 * GAP)
        self.box.addWidget(heading)
        self.box.addWidget(self._scroller, 1)
        self.box.addLayout(stack(None, *self.buttons.values(), horizontal=True, gap=4))
        self.hide()

    def show_step(self, lesson: "Lesson", index: int) -> None:
        step, count = lesson.steps[index], len(lesson.steps)
        self.place.setText(f"{index + 1}/{count} · {lesson.heading}")
        self.title.setText(step.heading)
        self.text.setText(step.body)
        self._scroller.setAccessibleName(step.heading)
        self._scroller.setAccessibleDescription(step.body)
        self._scroller.verticalScrollBar().setValue(0)
        self.progress.setRange(0, count)
        self.progress.setValue(index + 1)
        self.back.setEnabled(index > 0)
        self.next.setText(tr("Finish") if index + 1 == count else tr("Next"))
        self.say("")
        self.show()

    def say(self, problem: str) -> None:
        show_text(self.problem, problem)
