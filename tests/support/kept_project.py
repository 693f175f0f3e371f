"""Makes the projects that later releases must go on opening: `python -m support.kept_project`, from tests.

Once a format version has been released, its files are never made again.
"""

import json
import tempfile
from pathlib import Path

import pytest

import fivetribes
from fivetribes.storage.manifest import VERSION
from support import strangers, wrapped
from support.posing import with_third_parties
from support.projects import TESTS, answers, varied_project

FOLDER = TESTS / "fixtures" / "projects"
_ROWS = 12


def expected_of(run):
    """Figures only, since wording may change."""
    run.refit()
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


def with_all_strangers(monkeypatch):
    plugins = with_third_parties(monkeypatch).plugins
    plugins |= {each.id: each for module in (strangers, wrapped) for each in module.fivetribes_plugins()}


def strangers_project():
    """The kinds of model that only other people's plugins make."""
    runs = [
        fivetribes.fit("acme.lms", "sample:diabetes", cv=3),
        fivetribes.fit("sk.neighbours", "sample:wine", cv=3),
        fivetribes.fit("zenith.climber", problem="acme.knapsack"),
        fivetribes.fit("zenith.tabular", environment="acme.corridor"),
    ]
    project = fivetribes.Project(runs[0].source)
    for run in runs:
        project.add(run)
    return project


def keep(project, name, scratch):
    project.save(scratch / f"{name}.tribes")
    (FOLDER / f"{name}.tribes").write_bytes(project.path.read_bytes())
    lines = [
        f"{json.dumps(run.name)}: {json.dumps(expected_of(run), ensure_ascii=False)}" for run in project.runs
    ]
    (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        keep(varied_project(Path(folder)), f"version-{VERSION}", Path(folder))
        with_all_strangers(pytest.MonkeyPatch())
        keep(strangers_project(), f"version-{VERSION}-plugins", Path(folder))
