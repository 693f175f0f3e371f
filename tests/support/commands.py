"""The installed command, and the awkward files."""

import sysconfig
from pathlib import Path

PROGRAM = Path(sysconfig.get_path("scripts")) / "fivetribes"
INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
