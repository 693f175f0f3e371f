"""An export must know its inputs even where the project's paths no longer lead to them."""

import shutil
from pathlib import Path

import pytest

import fivetribes
from fivetribes import InputError

INPUTS = Path(__file__).parents[2] / "fixtures" / "inputs"
NEW = INPUTS / "new-rows.csv"


@pytest.fixture
def moved(tmp_path):
    training = shutil.copy(INPUTS / "clean.csv", tmp_path / "train.csv")
    test = shutil.copy(INPUTS / "excel-utf8.csv", tmp_path / "test.csv")
    fivetribes.save(tmp_path / "work.tribes", fivetribes.fit("c45", training, test=test))
    (tmp_path / "elsewhere").mkdir()
    return (tmp_path / "work.tribes").rename(tmp_path / "elsewhere" / "work.tribes")


def assert_refused(project, path):
    before = path.read_bytes()
    with pytest.raises(InputError, match="would be lost"):
        fivetribes.load(project).run().predictions(NEW).save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["train.csv", "test.csv"])
def test_an_input_is_known_by_its_name_even_if_it_has_grown(moved, tmp_path, name):
    with (tmp_path / name).open("a") as file:
        file.write("0.5,60,north,better\n")
    assert_refused(moved, tmp_path / name)


def test_a_renamed_input_is_known_by_its_size_and_time(moved, tmp_path):
    assert_refused(moved, (tmp_path / "train.csv").rename(tmp_path / "renamed.csv"))


def test_the_original_is_kept_when_the_project_has_a_copy_beside_it(moved, tmp_path):
    shutil.copy(tmp_path / "train.csv", moved.parent)
    (tmp_path / "train.csv").touch()
    assert_refused(moved, tmp_path / "train.csv")


def test_a_report_keeps_data_with_the_name_of_a_page(tmp_path):
    page = shutil.copy(INPUTS / "clean.csv", tmp_path / "export.html")
    fivetribes.save(tmp_path / "work.tribes", fivetribes.fit("baseline", page))
    (tmp_path / "elsewhere").mkdir()
    project = fivetribes.load(shutil.move(tmp_path / "work.tribes", tmp_path / "elsewhere"))
    with pytest.raises(InputError, match="would be lost"):
        project.report(page)


@pytest.mark.parametrize("name", ["answers.csv", NEW.name])
def test_an_earlier_export_can_be_replaced(moved, tmp_path, name):
    found = fivetribes.load(moved).run().predictions(NEW)
    found.save(tmp_path / name)
    found.save(tmp_path / name, flags=True)
    assert "flags" in (tmp_path / name).read_text("utf-8")
