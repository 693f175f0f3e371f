"""What is saved comes back the same."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import fivetribes
from fivetribes import Project
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.data.filtering import Condition
from fivetribes.data.table import Column, Table
from fivetribes.running.comparing import plan_comparison
from fivetribes.running.fit import plan
from fivetribes.storage import members, packing
from fivetribes.storage.manifest import members_of, reading_contents
from fivetribes.storage.members import Members, writing_folder
from fivetribes.storage.project import check_can_add
from support.kept_project import FOLDER, expected_of, with_all_strangers
from support.projects import TESTS, Opened, python, seen_of, seen_of_table, varied_project, write_visits
from support.samples import SAMPLE, table

KEPT = FOLDER / "version-1.tribes"
SHOW = """
import json, sys, fivetribes
from support.projects import seen_of
print(json.dumps(seen_of(fivetribes.load(sys.argv[1]))))
"""


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varied")
    project = varied_project(folder)
    project.save(folder / "工作.tribes")
    return project


def texts_in(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode("latin-1")


def test_every_algorithm_gives_the_same_in_a_fresh_process_without_its_data_file(varied):
    assert {run.plugin.id for run in varied.runs} == set(installed().plugins)
    child = python(SHOW, varied.path)
    expected, found = seen_of(varied), json.loads(child.communicate()[0])
    for before, after in zip(expected.pop("runs"), found.pop("runs"), strict=True):
        assert after == before
    assert found == expected


def test_opening_and_saving_again_changes_no_byte(varied):
    project = fivetribes.load(varied.path)
    seen_of(project)
    project.save(varied.path.with_name("again.tribes"))
    assert project.path.read_bytes() == varied.path.read_bytes()


def test_a_comparison_holds_the_very_runs_of_the_list_and_runs_share_their_arrays(varied):
    project = fivetribes.load(varied.path)
    assert all(run in project.runs for run in project.studies[0].runs)
    assert project["ID3"].data is project["C4.5"].data


def test_a_loaded_run_can_be_repeated(varied):
    for run in fivetribes.load(varied.path).runs:
        if run.finished:
            finish((again := replace(run)).steps())
            assert again.scores == run.scores


def test_it_holds_only_json_and_plain_arrays_and_names_no_module_or_folder(varied):
    assert all(isinstance(member, dict | np.ndarray) for member in Opened(varied.path).members.values())
    text = texts_in(varied.path)
    for secret in ("fivetribes.", "fivetribes_", varied.path.parent.name, f"{Path.home().as_posix()}/"):
        assert secret not in text


@pytest.mark.parametrize(
    ("data", "folder", "named"),
    [
        ("alice/work/data", "alice/work", "./data/visits.csv"),
        ("alice/data", "alice/work", "./../data/visits.csv"),
        ("alice/data", "shared", "~/data/visits.csv"),
    ],
)
def test_the_data_file_is_found_again_without_naming_the_user(tmp_path, monkeypatch, data, folder, named):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "alice"))
    for each in (data, folder):
        (tmp_path / each).mkdir(parents=True, exist_ok=True)
    file, path = write_visits(tmp_path / data / "visits.csv"), tmp_path / folder / "work.tribes"
    run = plan("baseline", file, {})
    run.problem = f"The details are in {Path.home() / 'faults.log'}."
    fivetribes.save(path, run)
    assert list(Opened(path).manifest["files"].values()) == [named]
    assert "alice" not in texts_in(path)
    origin = fivetribes.load(path).data.origin
    assert file.samefile(origin.path) and origin.unchanged


def test_a_sample_is_named_as_one_and_a_far_file_by_its_name_alone(tmp_path):
    sample = fivetribes.read("sample:iris")
    far = replace(sample, name="far", origin=replace(sample.origin, path=tmp_path.anchor + "far/away/x.csv"))
    Project(sample, far, [Condition("species", "is missing")]).save(path := tmp_path / "work.tribes")
    assert list(Opened(path).manifest["files"].values()) == ["sample:iris", "./x.csv"]
    assert fivetribes.load(path).data.origin.path == str(SAMPLE["iris"])


@pytest.mark.parametrize("file", sorted((TESTS / "fixtures" / "inputs").glob("[!.]*")), ids=lambda f: f.name)
def test_awkward_files_come_through_as_they_were_read(tmp_path, file):
    data = fivetribes.read(file)
    Project(data).save(tmp_path / "work.tribes")
    loaded = fivetribes.load(tmp_path / "work.tribes").data
    if isinstance(data, Table):
        assert seen_of_table(loaded) == seen_of_table(data)
    else:
        assert [*map(loaded.basket, range(len(data)))] == [*map(data.basket, range(len(data)))]
    typed = {"codes.csv": "900719925474099301', '900719925474099302", "markup.csv": "'=1+1', '@south'"}
    assert file.name not in typed or typed[file.name] in str(seen_of_table(loaded))


def test_many_texts_of_any_kind_come_back(tmp_path):
    texts = ("", "\0", "😀", "\udc80", *(f"第{number}行" for number in range(45_000)))
    column = Column("\udc80", "text", np.arange(len(texts)), texts)
    Project(Table((column,))).save(tmp_path / "work.tribes")
    (loaded,) = fivetribes.load(tmp_path / "work.tribes").data.columns
    assert (loaded.name, loaded.categories) == (column.name, texts)


def test_data_that_would_compress_enormously_stays_inside_the_readers_limits(tmp_path, monkeypatch):
    for name in ("_SPARE_FOR_ONE", "_SPARE_FOR_ALL", "_LARGEST_COMPRESSED", "_MOST_COMPRESSED"):
        monkeypatch.setattr(members, name, getattr(members, name) // 64)
    columns = [Column(f"x{number}", "number", np.full(2000, float(number))) for number in range(600)]
    Project(Table(tuple(columns))).save(tmp_path / "work.tribes")
    assert fivetribes.load(tmp_path / "work.tribes").data["x599"].values.sum() == 599 * 2000


def test_a_run_can_be_saved_at_every_step_of_its_work(tmp_path):
    run = plan("c45", table(x=range(12), y="aabaabbbabbb"), {}, cv=2)
    project, states = Project(run.source, runs=[run]), set()
    for moments in [None], run.steps(), [None]:
        for _ in moments:
            project.save(tmp_path / "work.tribes")
            (loaded,) = fivetribes.load(project.path).runs
            assert len(loaded.history.steps) == len(run.history.steps) and loaded.scores == run.scores
            states.add((loaded.learnt, loaded.finished))
    assert states == {(False, False), (True, False), (True, True)}


def test_runs_can_be_saved_while_another_thread_learns_them(tmp_path):
    comparison = plan_comparison("sample:wine", ["cart", ("mlp", {"epochs": 30})], cv=5)
    project = Project(comparison.runs[0].source, runs=comparison.runs, studies=[comparison])
    with ThreadPoolExecutor() as threads:
        learning, done = threads.submit(finish, comparison.steps()), False
        while not done:
            done = learning.done()
            project.save(tmp_path / "work.tribes")
            loaded = fivetribes.load(project.path)
            assert [loaded.runs[n].plugin.id for n in (0, 1)] == ["cart", "mlp"] and not loaded.problems
    assert [run.report() for run in loaded.runs] == [run.report() for run in comparison.runs]


def test_autosaving_again_neither_hashes_nor_writes_what_has_not_changed(varied, tmp_path, monkeypatch):
    project, hashed, digest = fivetribes.load(varied.path), [], packing._digest
    finish(writing_folder(tmp_path, members_of(project, tmp_path)))
    before = {path: path.stat().st_ino for path in tmp_path.glob("*/*")}
    monkeypatch.setattr(packing, "_digest", lambda *parts: hashed.append(parts) or digest(*parts))
    project.runs[0].name, dropped = "Renamed", project.runs.pop(1)
    finish(writing_folder(tmp_path, members_of(project, tmp_path)))
    after = {path: path.stat().st_ino for path in tmp_path.glob("*/*")}
    assert not hashed and after.items() < before.items()
    recovered = finish(reading_contents(Members(tmp_path), "work", tmp_path, installed()))
    assert seen_of(recovered) == seen_of(project) and dropped.name not in {r.name for r in recovered.runs}


def agrees(found, expected):
    """Later releases may say more, and other processors may round differently."""
    if isinstance(expected, dict):
        return all(agrees(found[key], each) for key, each in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(agrees, found, expected))
    return found == (
        pytest.approx(expected, rel=1e-4, abs=1e-6, nan_ok=True) if type(expected) is float else expected
    )


@pytest.mark.parametrize("kept", sorted(FOLDER.glob("*.tribes")), ids=lambda path: path.stem)
def test_the_kept_projects_still_open_with_the_same_results(kept, monkeypatch):
    with_all_strangers(monkeypatch)
    project, expected = fivetribes.load(kept), json.loads(kept.with_suffix(".json").read_text("utf-8"))
    assert [run.name for run in project.runs] == list(expected) and not project.problems
    for name, results in expected.items():
        assert agrees(expected_of(project[name]), results), name
    assert all(study.report() for study in project.studies)


def test_settings_that_an_older_file_lacks_take_their_defaults(tmp_path):
    opened = Opened(KEPT)
    name = next(run.name for run in fivetribes.load(KEPT).runs if run.search and run.plugin.id == "cart")
    lacking = "settings.recipe.bins", "settings.parameters.confidence", "check.repeats", "search.cautious"
    for path in (*lacking, "model.growth.max_features"):
        holder, key = opened.at(name, path)
        del holder[key]
    run = fivetribes.load(opened.write(tmp_path / "older.tribes"))[name]
    assert (run.recipe.bins, run.algorithm.confidence, run.check.repeats) == (5, 0.25, 1)


@pytest.mark.parametrize("cut", [0, 500])
def test_a_newer_format_is_refused_and_never_overwritten(tmp_path, cut):
    opened, run = Opened(KEPT), fivetribes.fit("baseline", "sample:weather")
    opened.manifest["version"] = 2
    whole = opened.write(path := tmp_path / "newer.tribes").read_bytes()
    path.write_bytes(before := whole[: len(whole) - cut])
    for attempt in (
        fivetribes.load,
        check_can_add,
        lambda path: fivetribes.save(path, run),
        lambda path: Project(run.source).save(path, overwrite=True),
    ):
        with pytest.raises(fivetribes.InputError, match="newer Five Tribes, in format version 2"):
            attempt(path)
    assert path.read_bytes() == before


def test_the_reader_in_the_manual_works_as_printed():
    manual, names = (TESTS.parent / "docs" / "format.md").read_text("utf-8"), {}
    exec(manual.split("```python\n")[1].split("```")[0], names)
    plain, project = names["read_project"](KEPT), fivetribes.load(KEPT)
    assert [run["scores"] for run in plain["runs"]] == [run.scores for run in project.runs]
    assert plain["runs"][0]["model"]["nodes"]["parent"].tolist() == project.runs[0].model.parent.tolist()
    for found, column in zip(plain["data"]["table"]["columns"], project.data.columns, strict=True):
        np.testing.assert_equal(found["values"], column.values)
