"""What the family's plugins have in common. The error views suit any model with a `history`."""

from dataclasses import replace

from fivetribes.contract.plugin import ViewSpec

FAMILY = "Neural networks"

ERROR = ViewSpec("Error", "fivetribes_plugins.neural.error:ErrorView")
SMALL_ERROR = replace(ERROR, title="Error as it learns", place="left")
