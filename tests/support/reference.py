"""Public data with answers from other tools. It is not part of the project, so tests skip without it."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3] / "shared" / "reference"


def reference_path(relative):
    if not (ROOT / relative).exists():
        pytest.skip(f"the reference file {relative} is not beside this checkout")
    return ROOT / relative


def reference_answers(name):
    """The entries of one answers file as pytest parameters, or a single skipped one."""
    path = ROOT / "answers" / f"{name}.json"
    if not path.exists():
        reason = f"the reference answers {name}.json are not beside this checkout"
        return [pytest.param(None, marks=pytest.mark.skip(reason=reason))]
    entries = json.loads(path.read_text(encoding="utf-8"))["entries"]
    return [pytest.param(entry, id=f"{Path(entry['data']).name}-{n}") for n, entry in enumerate(entries)]
