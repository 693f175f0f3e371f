"""What the family's plugins have in common. The error views suit any model with a `history`."""

from dataclasses import replace

from fivetribes.contract.plugin import ViewSpec
from fivetribes.translation import marked

FAMILY = marked("Neural networks")

ERROR = ViewSpec("Error", "fivetribes_plugins.neural.error:ErrorView")
SMALL_ERROR = replace(ERROR, title=marked("Error as it learns"), place="left")
