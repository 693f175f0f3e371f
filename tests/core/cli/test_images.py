"""A folder of pictures, from the first look to predictions."""

import shutil

from support.image_folders import bar, bars, save


def test_a_project_keeps_the_pictures_and_predicts_new_ones(command, tmp_path):
    folder, project = bars(tmp_path / "bars"), tmp_path / "bars.tribes"
    (folder / "across" / "broken.png").touch()
    listing, notes = command("inspect", folder)
    assert "across/broken.png" in notes and "48 columns" in listing
    test = bars(tmp_path / "later", 3, size=(40, 30), seed=20)
    result, _ = command(
        "run", "knn", folder, "--picture-size", 4, "--cv", 3, "--test", test, "--save", project, "--json"
    )
    assert result["scores"]["test"]["accuracy"] == result["scores"]["cv"]["accuracy"] == 1
    shutil.rmtree(folder)
    command("rerun", project)
    save(tmp_path / "new" / "a.jpg", bar(False, size=(64, 64)))
    one = save(tmp_path / "new" / "b.png", bar(True))
    rows = [line.split(",") for line in command("predict", project, one.parent)[0].splitlines()]
    assert [row[:2] for row in rows] == [["file", "prediction"], ["a.jpg", "across"], ["b.png", "竖"]]
    assert command("predict", project, one)[0].splitlines()[1].startswith("b.png,竖,")
    assert "100" in command("predict", project, test)[1]
