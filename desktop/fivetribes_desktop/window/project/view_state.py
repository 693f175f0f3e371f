"""What was on show when a project was saved."""

from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError

from fivetribes.translation import marked
from fivetribes_desktop.window.commands import PAGES
from fivetribes_desktop.window.run_list import run_of

if TYPE_CHECKING:
    from fivetribes_desktop.window.workspace import Workspace


class ViewState(BaseModel, defer_build=True):
    page: str = marked("Model")
    task: str | None = None  # where the target could be classes or a number
    run: str | None = None  # the selected one's name; None for the latest, and empty for none
    scores: bool = False  # rather than the model
    tabs: dict[str, dict[str, int]] = {}

    @classmethod
    def of(cls, workspace: "Workspace") -> "ViewState":
        results, entry = workspace.model_page.results, workspace.model_page.runs.selected_entry
        return cls(
            page=workspace.page_name,
            task=workspace.data_card.task,
            run="" if entry is None else run_of(entry).name,
            scores=bool(results.headline.switch.currentIndex()),
            tabs=results.open_tabs,
        )

    @classmethod
    def stored_as(cls, values: dict[str, Any]) -> "ViewState":
        try:
            state = cls.model_validate(values)
        except ValidationError:  # no work is lost with it
            return cls()
        return state if state.page in PAGES else cls()
