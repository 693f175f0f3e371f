"""What a relational learner returns."""

from typing import TYPE_CHECKING

from fivetribes.contract.model import Model

if TYPE_CHECKING:
    from fivetribes.contract.pauses import Pauses
    from fivetribes.data.facts import Facts


class Theory(Model):
    """A definition of one relation in terms of others. The host scores it by what it derives."""

    target: str  # such as "ancestor/2"

    def deriving(self, facts: "Facts") -> "Pauses[Facts]":
        """All facts of the target that follow from `facts.background`, each once.

        Their constants begin with those of `facts`, in the same order.
        """
        raise NotImplementedError

    def needs(self) -> list[str]:
        """The keys of the relations that it uses, so that new facts which lack one can be pointed out."""
        return []
