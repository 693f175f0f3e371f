"""Whatever happens to a save, the old project or the new one is there, whole."""

import errno
import io
import multiprocessing
import os
import subprocess
import time
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import fivetribes
from fivetribes import InputError
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.storage.manifest import members_of, reading_contents
from fivetribes.storage.members import Members, writing_folder
from fivetribes.storage.project import ChangedMeanwhile
from support.projects import keep_saving, numbered, python

ADD = """
import sys, fivetribes
runs = [fivetribes.fit("baseline", "sample:weather", seed=int(sys.argv[2]) + n) for n in range(6)]
print(flush=True), input()
for run in runs:
    fivetribes.save(sys.argv[1], run)
"""


@pytest.fixture
def path(tmp_path):
    numbered(0).save(tmp_path / "work.tribes")
    return tmp_path / "work.tribes"


def test_killing_a_save_at_100_random_moments_leaves_the_old_or_the_new(path):
    old, started = path.read_bytes(), time.perf_counter()
    numbered(1).save(path, overwrite=True)
    new, seconds = path.read_bytes(), time.perf_counter() - started
    context = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
    context.set_forkserver_preload(["pytest", "filelock", "fivetribes.storage.project"])
    cut_short = 0
    for moment in np.random.default_rng(0).uniform(0, 2 * min(seconds, 0.03), 100):
        path.write_bytes(old)
        ours, theirs = context.Pipe()
        (child := context.Process(target=keep_saving, args=(path, theirs))).start()
        theirs.close()
        ours.recv()
        time.sleep(moment)
        child.kill()
        child.join()
        assert path.read_bytes() in (old, new)
        cut_short += len(list(path.parent.iterdir())) > 1
    assert cut_short
    fivetribes.load(path).save()
    assert list(path.parent.iterdir()) == [path]


def fill_disk_after(room, monkeypatch):
    left, usual = [room], Path.open

    class Filling(io.FileIO):
        def write(self, data):
            if not left[0]:
                raise OSError(errno.ENOSPC, "No space left on device")
            left[0] -= (written := super().write(data[: left[0]]))
            return written

    def opening(file, mode="r", *others, **options):
        return (
            io.BufferedWriter(Filling(file, mode)) if mode == "xb" else usual(file, mode, *others, **options)
        )

    monkeypatch.setattr(Path, "open", opening)


@pytest.mark.parametrize("share", [0, 0.0001, 0.001, 0.3, 0.9, 0.9999])
def test_a_full_disk_leaves_the_old_project_and_no_litter(path, monkeypatch, share):
    before = path.read_bytes()
    fill_disk_after(int(share * len(before)), monkeypatch)
    with pytest.raises(InputError, match="could not be written: No space left"):
        numbered(1).save(path, overwrite=True)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_disk_that_fails_only_on_flushing_leaves_the_old_project(path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        numbered(1).save(path, overwrite=True)
    assert fivetribes.load(path).window == {"number": 0}


def test_an_autosave_onto_a_full_disk_leaves_the_one_before(tmp_path, monkeypatch):
    finish(writing_folder(tmp_path, members_of(numbered(0), tmp_path)))
    fill_disk_after(700_000, monkeypatch)
    with pytest.raises(InputError, match="No space left"):
        finish(writing_folder(tmp_path, members_of(numbered(1), tmp_path)))
    found = finish(reading_contents(Members(tmp_path), "work", tmp_path, installed()))
    assert np.array_equal(found.data["x3"].values, numbered(0).data["x3"].values)


def test_cancelling_a_save_leaves_the_old_project_and_frees_it(path):
    steps = numbered(1).saving(path, overwrite=True)
    assert len(list(islice(steps, 3))) == 3
    steps.close()
    assert list(path.parent.iterdir()) == [path]
    (project := fivetribes.load(path)).save()
    assert project.window == {"number": 0}


def test_two_programs_that_add_to_one_project_lose_no_run(tmp_path):
    children = [python(ADD, tmp_path / "work.tribes", first, stdin=subprocess.PIPE) for first in (0, 6)]
    for child in children:
        child.stdout.readline()
    for child in children:
        print(file=child.stdin, flush=True)
    assert [(child.communicate(), child.returncode)[1] for child in children] == [0, 0]
    runs = fivetribes.load(tmp_path / "work.tribes").runs
    assert sorted(run.seed for run in runs) == list(range(12)) and len({run.name for run in runs}) == 12


def test_another_programs_work_is_not_overwritten_unasked(path):
    project = fivetribes.load(path)
    fivetribes.save(path, fivetribes.fit("baseline", "sample:weather"))
    with pytest.raises(ChangedMeanwhile, match="changed by another program"):
        project.save()
    with pytest.raises(ChangedMeanwhile, match="exists already"):
        numbered(1).save(path)
    assert len(fivetribes.load(path).runs) == 1


def test_adding_a_run_on_other_data_keeps_data_that_no_run_holds(path):
    fivetribes.save(path, fivetribes.fit("baseline", "sample:weather"))
    assert len(fivetribes.load(path).data) == 40_000


def test_a_file_that_is_no_project_is_not_added_to(tmp_path):
    (path := tmp_path / "notes.tribes").write_text("notes")
    with pytest.raises(InputError, match="not a ZIP archive"):
        fivetribes.save(path, fivetribes.fit("baseline", "sample:weather"))
    assert path.read_text() == "notes"
