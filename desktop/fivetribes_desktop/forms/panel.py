"""A parameter panel, and the default one that is generated from the parameters' declarations."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fivetribes.contract.fields import hints_of, limits_of, title_of
from fivetribes.contract.refusals import reason_for
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import exact_number
from fivetribes_desktop.forms.editors import Editor, Nesting, Switch, editor_for
from fivetribes_desktop.text import as_html, label

if TYPE_CHECKING:
    from pydantic import BaseModel
    from pydantic.fields import FieldInfo

_LIMIT_WORDS = {
    "ge": marked("at least {limit}"),
    "gt": marked("above {limit}"),
    "le": marked("at most {limit}"),
    "lt": marked("below {limit}"),
}


class Panel(QWidget):
    """Subclass this for a panel of your own, and emit `changed` after each edit."""

    changed = Signal()
    gestures = 0  # Undo takes back a parameter's edits together, as suits typing, until this goes up

    def __init__(self, algorithm: "type[BaseModel]") -> None:
        super().__init__()
        self.algorithm = algorithm

    def values(self) -> dict[str, Any]:
        """The parameters by name; any left out keep their defaults. May raise an InputError."""
        raise NotImplementedError

    def set_values(self, values: Mapping[str, Any]) -> None:
        raise NotImplementedError

    def show_advanced(self, shown: bool) -> None:
        """Follow the "More settings" switch."""

    def preview(self) -> QWidget | None:
        """For a problem or an environment: what fills the window until there is a run. Asked for once."""
        return None

    def use_source(self, source: Any) -> None:
        """Told the open data, and again whenever that changes."""

    def use_task(self, task: str) -> None:
        """Told what the open data asks for, such as "regression", so that only what suits it is offered."""
        for editor in self.findChildren(Nesting):
            editor.use_task(task)


class Row(QWidget):
    """A labelled control with its help, and a place to say what is wrong with its value."""

    def __init__(self, title: str, editor: Editor, help: str = "") -> None:
        super().__init__()
        self.editor = editor
        self._label = label(style="muted", wrap=True)
        self.problem = label(style="error", wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        if not isinstance(editor, Switch):
            layout.addWidget(self._label)
        layout.addWidget(editor)
        layout.addWidget(self.problem)
        self.problem.hide()
        self.retitle(title, help)

    def retitle(self, title: str, help: str) -> None:
        self.title = title
        self._label.setText(title)
        self.editor.setAccessibleName(title)
        self.editor.setAccessibleDescription(help)
        self.setToolTip(as_html(help) if help else "")

    def complain(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))


class GeneratedPanel(Panel):
    def __init__(self, algorithm: "type[BaseModel]") -> None:
        super().__init__(algorithm)
        self.rows: dict[str, Row] = {}
        self._advanced_shown = False
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        fields = sorted(
            algorithm.model_fields.items(), key=lambda item: bool(hints_of(item[1]).get("advanced"))
        )
        for name, field in fields:
            title = title_of(name, field)
            editor = self.editor_for(name, field)
            if not field.is_required():
                editor.set_value(field.get_default(call_default_factory=True))
            editor.changed.connect(self._edited)
            self.rows[name] = Row(title, editor, f"{field.description or ''}\n{_limits(field)}".strip())
            layout.addWidget(self.rows[name])
        self._arrange()

    def editor_for(self, name: str, field: "FieldInfo") -> Editor:
        """Override it to give one parameter an editor of your own."""
        return editor_for(title_of(name, field), field)

    def values(self) -> dict[str, Any]:
        values, problems = self._read()
        for name, problem in problems.items():
            raise type(problem)(tr("{title}: {value}", title=self.rows[name].title, value=problem))
        return values

    def set_values(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self.rows[name].editor.set_value(value)

    def show_advanced(self, shown: bool) -> None:
        self._advanced_shown = shown
        for row in self.rows.values():
            if isinstance(row.editor, Nesting):
                row.editor.show_advanced(shown)
        self._arrange()

    def _edited(self) -> None:
        self._arrange()
        self.changed.emit()

    def applies(self, name: str) -> bool:
        """Whether a parameter has an effect, and so is shown and given."""
        for other, wanted in hints_of(self.algorithm.model_fields[name]).get("shown_when", {}).items():
            try:
                if self.rows[other].editor.value() not in wanted:
                    return False
            except InputError:
                continue
        return True

    def _read(self) -> tuple[dict[str, Any], dict[str, InputError]]:
        from pydantic import ValidationError  # loaded by now, with the algorithm; too slow for launch

        values, problems = {}, {}
        for name in filter(self.applies, self.rows):
            try:
                values[name] = self.rows[name].editor.value()
            except InputError as error:
                problems[name] = error
        try:
            self.algorithm.model_validate(values)
        except ValidationError as error:
            for problem in error.errors():
                if problem["loc"]:
                    name = str(problem["loc"][0])
                    limits = _limits(self.algorithm.model_fields[name]) if "_than" in problem["type"] else ""
                    said = tr("{reason}.", reason=reason_for(problem))
                    problems.setdefault(name, InputError(limits or said[:1].upper() + said[1:]))
        return values, problems

    def _arrange(self) -> None:
        values, problems = self._read()
        for name, row in self.rows.items():
            folded = hints_of(self.algorithm.model_fields[name]).get("advanced") and not self._advanced_shown
            row.setVisible(name in problems or (self.applies(name) and not folded))
            said_inside = isinstance(row.editor, Nesting) and name not in values
            row.complain("" if said_inside else str(problems.get(name, "")))


def _limits(field: "FieldInfo") -> str:
    if not (limits := limits_of(field)):
        return ""
    words = [tr(_LIMIT_WORDS[key], limit=exact_number(limit)) for key, limit in limits.items()]
    both = tr_in("between limits", " and ").join(words)
    if 1 in (limits.get("le"), limits.get("lt")):
        return tr("Must be {limits}, or a percentage such as 5%.", limits=both)
    return tr("Must be {limits}.", limits=both)
