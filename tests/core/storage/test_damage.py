"""A damaged project gets a clear error, and its intact runs still open."""

import io
import json
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest

import fivetribes
from fivetribes import InputError, Run
from fivetribes.storage.runs import Shelved
from support.kept_project import FOLDER
from support.projects import Opened, as_bytes, python

KEPT = FOLDER / "version-1.tribes"


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    """The kept project's first run of each algorithm, named by its id."""
    project = fivetribes.load(KEPT)
    project.runs, project.studies = list({r.plugin.id: r for r in project.runs[::-1]}.values())[::-1], []
    for run in project.runs:
        run.name = run.plugin.id
    project.save(tmp_path_factory.mktemp("few") / "few.tribes")
    return project.path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.tribes"


def put(position, value):
    return lambda array: array.put(position, value)


def shelved(path):
    return {run.name: run.reason for run in fivetribes.load(path).runs if isinstance(run, Shelved)}


TAMPERINGS = [
    ("id3", "model.nodes.first_child", put(0, 0), "do not form a tree"),
    ("id3", "model.nodes.first_child", put(0, 10**6), "do not form a tree"),
    ("id3", "model.nodes.first_child", lambda children: children.clip(0, 1), "do not form a tree"),
    ("id3", "model.nodes.parent", put([1, 2], [2, 1]), "do not form a tree"),
    ("id3", "model.nodes.branches", put(0, -1), "do not form a tree"),
    ("id3", "model.nodes.column", put(0, 500), "do not exist"),
    ("id3", "model.nodes.column", put(0, -1), "do not exist"),
    ("id3", "model.nodes.fallback", put(0, 9), "do not exist"),
    ("id3", "model.routes.code", put(0, 99), "do not exist"),
    ("id3", "model.routes.branch", put(0, 99), "do not exist"),
    ("id3", "model.counts.label", put(0, 3), "impossible classes"),
    ("id3", "model.nodes.counts_start", put(0, 2**63 - 1), "impossible classes"),
    ("id3", "model.nodes.depth", lambda depth: depth.astype(float), "wrong shape or type"),
    ("id3", "model.nodes.weight", lambda weight: weight[1:], "different lengths"),
    ("cart", "model.surrogates.column", put(0, 500), "do not exist"),
    ("cart", "model.growth.criterion", "squared-error", "how its tree was grown"),
    ("cart", "model.features.0.name", "other", "other columns"),
    ("cart", "preparation.stages.0.0.source", 99, "preparation"),
    ("cart", "evaluations.cv.predictions.rows", put(0, 10**6), "rows or classes"),
    ("cart", "evaluations.cv.scores.accuracy", put(0, np.nan), "no score"),
    ("mlp", "model.weights.0", lambda weights: weights[1:], "layers do not fit"),
    ("mlp", "model.weights.1", lambda weights: weights[:, 1:], "layers do not fit"),
    ("mlp", "model.weights.1", put(0, np.nan), "not numbers"),
    ("mlp", "model.history.best_epoch", 99, "errors by epoch"),
    ("mlp", "preparation.outputs.0.spread", 0, "preparation"),
    ("perceptron", "model.weights.0", np.ravel, "not matrices"),
    ("perceptron", "model.weights.0", lambda weights: weights.astype(object), "not a plain array"),
    ("baseline", "model.guess", lambda guess: guess[1:], "guess"),
    ("baseline", "model", {"$run": {}}, "refer to each other"),
    ("baseline", "model.guess", {"$array": "../secret.npy"}, "no project has"),
    ("apriori", "model.rules.itemsets.parent", put(0, 0), "impossible items"),
    ("apriori", "model.rules.itemsets.item", put(0, 99), "impossible items"),
    ("apriori", "model.rules.back", put(0, 1), "impossible items"),
    ("fp-growth", "model.tree.parent", put(1, 1), "FP-tree"),
]


@pytest.mark.parametrize(("name", "place", "how", "said"), TAMPERINGS)
def test_a_tampered_run_is_refused_by_name_and_the_others_open(few, path, name, place, how, said):
    (opened := Opened(few)).change(name, place, how)
    project = fivetribes.load(opened.write(path))
    with pytest.raises(InputError, match=f"“{name}” cannot be opened. It is damaged: .*{said}"):
        project[name]
    assert sum(isinstance(run, Shelved) for run in project.runs) == 1


def test_an_archive_cut_anywhere_gives_the_runs_before_the_cut(few, path):
    whole, counts = few.read_bytes(), []
    for size in [0, 3, 40, *np.linspace(200, len(whole) - 1, 14, dtype=int)]:
        path.write_bytes(whole[:size])
        try:
            counts.append(sum(isinstance(run, Run) for run in fivetribes.load(path).runs))
        except InputError as error:
            assert "work.tribes is damaged" in str(error)
            counts.append(-1)
    assert counts == sorted(counts) and counts[0] == -1 and len(set(counts)) > 4
    assert counts[-1] == len(Opened(few).manifest["runs"])


def test_a_cut_archive_with_members_too_large_for_plain_zip_is_read_too(few, path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 500)
    fivetribes.load(few).save(path)
    path.write_bytes(path.read_bytes()[:-200])
    assert not shelved(path)


def test_a_flipped_bit_costs_one_run_and_saving_keeps_the_damaged_file(few, path):
    opened = Opened(few)
    holder, key = opened.at("mlp", "model.weights.0")
    cells = as_bytes(opened.members[holder[key]["$array"]])[-40:]
    damaged = opened.write(path).read_bytes().replace(cells, bytes([cells[0] ^ 1]) + cells[1:])
    path.write_bytes(damaged)
    before = shelved(path)
    assert list(before) == ["mlp"]
    project = fivetribes.save(path, fivetribes.fit("baseline", "sample:weather"))
    assert "kept as work (damaged).tribes" in project.problems[0]
    assert path.with_stem("work (damaged)").read_bytes() == damaged
    fivetribes.load(path).save()
    assert shelved(path) == before and len(list(path.parent.iterdir())) == 2


@pytest.mark.parametrize("place", ["novelty", "settings.recipe.novelty", "settings.parameters.x", "model.x"])
def test_a_run_from_a_later_release_is_not_called_damaged_and_survives_a_save(few, path, place):
    (opened := Opened(few)).change("cart", place, [1, 2])
    fivetribes.load(opened.write(path)).save()
    assert shelved(path)["cart"].startswith("It needs another version")
    holder, key = Opened(path).at("cart", place)
    assert holder[key] == [1, 2] and list(path.parent.iterdir()) == [path]


def claiming(shape):
    np.lib.format.write_array_header_1_0(
        stream := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    return stream.getvalue()


@pytest.mark.parametrize(
    ("kind", "content", "declared"),
    [
        ("array", lambda: claiming((2**40,)), None),
        ("array", lambda: claiming((2**22,)) + bytes(2**25), None),
        ("array", lambda: claiming((2**22,)) + bytes(2**25), (None, 200)),
        ("array", lambda: claiming((2**28,)), (2**31, 2**31 + 128)),
        ("run", lambda: b"[" + b"[]," * 5_000_000 + b"[]]", None),
        ("run", lambda: b"[" * 200_000 + b"]" * 200_000, None),
        ("run", lambda: b"[" * 300 + b"]" * 300, None),
    ],
    ids=["shape", "bomb", "says small", "says large", "many lists", "very deep", "deep"],
)
def test_oversized_and_lying_members_are_refused_in_little_memory(few, path, kind, content, declared):
    opened = Opened(few)
    holder, key = opened.at("baseline", "model.guess")
    holder[key] = {"$array": "arrays/large.npy"}
    name = "arrays/large.npy" if kind == "array" else opened.member_of("baseline")
    opened.members[name] = content()
    raw = bytearray(opened.write(path, zipfile.ZIP_DEFLATED).read_bytes())
    for offset, size in zip((26, 22), declared or (), strict=False):  # back from its name in the directory
        if size is not None:
            struct.pack_into("<I", raw, raw.rindex(name.encode()) - offset, size)
    path.write_bytes(raw)
    tracemalloc.start()
    found, peak = shelved(path), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(found) == ["baseline"] and "damaged" in found["baseline"] and peak < 10_000_000


def test_where_the_open_data_is_damaged_a_runs_data_takes_its_place(few, path):
    opened = Opened(few)
    del opened.members[opened.manifest["data"]["$data"]]
    project = fivetribes.load(opened.write(path))
    assert project.data is project.runs[-1].source and "data that was open is damaged" in project.problems[0]


@pytest.mark.parametrize(
    "place", ["//server/share/x.csv", ".///server/share/x.csv", "./\\\\server\\a\\x.csv"]
)
def test_a_project_cannot_point_at_another_machine(few, path, place):
    opened = Opened(few)
    opened.manifest["files"] = dict.fromkeys(opened.manifest["files"], place)
    assert fivetribes.load(opened.write(path)).data.origin.path == str(path.resolve().with_name("x.csv"))


def test_no_mutation_of_any_member_crashes_or_hangs_under_a_memory_cap():
    child = python("from support.fuzzing import main; main()")
    try:
        outcomes = json.loads(child.communicate(timeout=280)[0])
    finally:
        child.kill()
    assert outcomes.keys() == {"opened", "refused"}
