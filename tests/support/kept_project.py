"""Makes the project that later releases must go on opening: `python -m support.kept_project`, from tests.

Once a format version has been released, its files are never made again.
"""

import json
import tempfile
from pathlib import Path

from fivetribes.storage.manifest import VERSION
from support.projects import TESTS, answers, varied_project

FOLDER = TESTS / "fixtures" / "projects"
_ROWS = 12


def expected_of(run):
    """Figures only, since wording may change."""
    said = {key: values and values[:_ROWS] for key, values in answers(run).items()}
    if hasattr(run.model, "rules"):
        said["rules"] = [
            [rule.antecedent, rule.consequent, rule.count] for rule in run.model.rules.top(_ROWS)
        ]
    summary = run.model and run.summary
    return {
        "algorithm": run.plugin.id,
        "finished": run.finished,
        "scores": run.scores,
        "summary": summary,
    } | said


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        project = varied_project(Path(scratch))
        project.save(Path(scratch, "kept.tribes"))
        (FOLDER / f"version-{VERSION}.tribes").write_bytes(project.path.read_bytes())
    lines = [
        f"{json.dumps(run.name)}: {json.dumps(expected_of(run), ensure_ascii=False)}" for run in project.runs
    ]
    (FOLDER / f"version-{VERSION}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
