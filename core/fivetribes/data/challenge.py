"""A problem or an environment with its parameters: the source of a run that reads no file."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.contract.definition import Facts
from fivetribes.contract.fields import changed_settings, settings_in_effect, values_of
from fivetribes.translation import tr
from fivetribes.words import joined

if TYPE_CHECKING:
    import numpy as np

    from fivetribes.contract.algorithm import Parameters
    from fivetribes.contract.problem import Objective
    from fivetribes.contract.world import World

_LONGEST_CHANGES = 60


@dataclass(frozen=True, eq=False)
class Challenge:
    """A project holds the first four fields. Where its plugin is missing, `absence` replaces the rest."""

    kind: str  # "problem" or "environment"
    id: str  # empty for one that was made in Python, and that no plugin announces
    title: str
    parameters: dict[str, Any]  # all of them, as JSON values
    spec: ChallengeSpec | None = None
    definition: "Parameters | None" = None  # the Problem or the Environment
    checked: "Objective | World | None" = None
    absence: str = ""
    notes: tuple[str, ...] = ()

    origin: ClassVar[None] = None

    def __len__(self) -> int:
        """Its rows, wherever a source is listed, are its facts."""
        return len(self.facts)

    @property
    def name(self) -> str:
        """With what has been changed, since runs on two sizes of one problem cannot be compared."""
        changes = joined(changed_settings(self.definition)) if self.definition is not None else ""
        changes = changes if len(changes) <= _LONGEST_CHANGES else changes[: _LONGEST_CHANGES - 1] + "…"
        return tr("{title} ({changes})", title=self.title, changes=changes) if changes else self.title

    @property
    def arrays(self) -> list["np.ndarray"]:
        tables = getattr(self.checked, "tables", None)
        return [] if tables is None else [tables.next_state, tables.reward, tables.done, tables.probability]

    @property
    def values(self) -> dict[str, Any]:
        """The parameters in their own types."""
        return {} if self.definition is None else values_of(self.definition)

    @property
    def nature(self) -> Facts:
        return [] if self.checked is None else self.checked.facts()

    @property
    def about(self) -> str:
        summary = [self.spec.summary] if self.spec is not None else [self.absence]
        return " ".join(
            filter(
                None,
                [
                    *summary,
                    *(tr("{label} {value}.", label=label, value=value) for label, value in self.nature[:1]),
                ],
            )
        )

    @property
    def facts(self) -> Facts:
        own = [(name, str(value)) for name, value in self.parameters.items()]
        if self.definition is not None:
            own = [(title, value) for title, value, _ in settings_in_effect(self.definition)]
        return [(tr(self.kind).capitalize(), self.id or self.title), *self.nature, *own]

    def is_like(self, other: object) -> bool:
        if not isinstance(other, Challenge):
            return False
        # A title depends on the language, so it counts only where there is no id.
        return (self.id or self.title, self.parameters) == (other.id or other.title, other.parameters)
