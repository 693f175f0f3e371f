"""Folders of pictures, as people really have them."""

import numpy as np
import pytest
from PIL import Image

import fivetribes
from fivetribes.data.pixels import picture_columns
from fivetribes.data.readers import image_decoding, image_files, preview, reading
from fivetribes.errors import InputError
from support.image_folders import bar, bars, save


def pictures(table):
    layout, columns = picture_columns(table)
    return np.column_stack([column.values for column in columns]).reshape(-1, *layout.shape)


def cells(table, name):
    return [table[name].cell(row) for row in range(len(table))]


def noted(table, *words):
    return any(all(word in note for word in words) for note in table.notes)


def test_a_folder_gives_names_classes_and_exact_pixels(tmp_path):
    table = fivetribes.read(bars(tmp_path, 11))
    assert (table["file"].role, table.target.name, table.notes) == ("label", "class", ())
    assert table.target.categories == ("across", "竖")
    assert cells(table, "file")[9:12] == ["across/9.png", "across/10.png", "竖/0.png"]
    assert np.array_equal(pictures(table)[13, ..., 0], bar(True, 2))


def test_what_cannot_be_read_is_left_out_and_named(tmp_path):
    bars(tmp_path)
    long = "a photo with a very long name, of which only the end differs 17.jpg"
    whole = save(tmp_path / "across" / long, bar(False, size=(200, 150)))
    whole.write_bytes(whole.read_bytes()[:-2000])
    for name in ("empty.png", "phone.HEIC", "Thumbs.db", ".DS_Store", "._0.png", "notes.txt"):
        (tmp_path / "across" / name).touch()
    save(tmp_path / "__MACOSX" / "across" / "0.png", bar(False))
    (tmp_path / "none yet").mkdir()
    table = fivetribes.read(tmp_path)
    assert len(table) == 12 and len(table.notes) == 3
    assert noted(table, "damaged", f"across/{long}", "empty.png", "phone.HEIC")
    assert noted(table, "not pictures", "notes.txt") and noted(table, "no pictures", "none yet")


def test_other_sizes_are_resized_and_named(tmp_path):
    save(bars(tmp_path) / "across" / "big.PNG", bar(False, size=(80, 90)))
    table = fivetribes.read(tmp_path)
    assert pictures(table).shape == (13, 6, 8, 1) and noted(table, "across/big.PNG (80×90)", "8×6")


def test_photos_are_scaled_down_to_a_size_that_can_be_changed(tmp_path):
    save(tmp_path / "a" / "photo.jpg", Image.new("RGB", (1200, 900), (200, 30, 30)))
    table = fivetribes.read(tmp_path)
    assert noted(table, "1200×900", "32×24")
    assert np.allclose(pictures(table), np.full((1, 24, 32, 3), (200, 30, 30)), atol=3)
    assert pictures(fivetribes.read(tmp_path, picture_size=8)).shape == (1, 6, 8, 3)
    assert pictures(fivetribes.read(tmp_path, picture_size=(5, 7), picture_colour="grey")).shape == (
        1,
        7,
        5,
        1,
    )
    assert preview(tmp_path).options.picture_size == "32x24"
    for size, complaint in (("big", "such as 48"), (500, "smaller picture size")):
        with pytest.raises(InputError, match=complaint):
            fivetribes.read(tmp_path, picture_size=size)


@pytest.mark.parametrize("beside_colour", [False, True])
def test_every_mode_of_one_picture_reads_alike(tmp_path, beside_colour):
    grey = bar(True)
    image, ink = Image.fromarray(grey), np.stack([0 * grey, 255 - grey], axis=-1)
    forms = {
        "palette.png": image.convert("P"),
        "palette.gif": image,
        "rgb.bmp": image.convert("RGB"),
        "cmyk.tif": image.convert("CMYK"),
        "deep.png": grey.astype(np.uint16) * 257,
        "deep.pgm": grey.astype(np.uint16) * 257,
        "float.tiff": grey.astype(np.float32) / 255,
        "ink.png": ink,
        "ink in colour.png": Image.fromarray(ink).convert("RGBA"),
    }
    for name, form in forms.items():
        save(tmp_path / "a" / name, form)
    if beside_colour:
        save(tmp_path / "b" / "red.png", Image.new("RGB", image.size, "red"))
    found = pictures(fivetribes.read(tmp_path))[: len(forms)]
    assert found.shape == (len(forms), 6, 8, 3 if beside_colour else 1)
    assert np.allclose(found, grey[..., None], atol=0.01)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
def test_a_photo_taken_sideways_is_turned_upright(tmp_path, suffix):
    upright, exif = np.zeros((16, 8), np.uint8), Image.Exif()
    upright[:8], exif[274] = 255, 6
    save(tmp_path / "a" / f"turned.{suffix}", np.rot90(upright), exif=exif)
    assert np.allclose(
        pictures(fivetribes.read(tmp_path, picture_colour="grey"))[0, ..., 0], upright, atol=12
    )


def test_wrapping_nested_and_loose_pictures(tmp_path):
    inner = bars(tmp_path / "unpacked" / "bars", 2)
    save(inner / "across" / "more" / "0.png", bar(False))
    save(inner / "loose.png", bar(False))
    table = fivetribes.read(tmp_path)
    assert cells(table, "class") == ["", "across", "across", "across", "竖", "竖"]
    assert noted(table, "no class", "loose.png") and noted(table, "across/more")


def test_train_and_test_folders_are_kept_apart(tmp_path):
    bars(tmp_path / "Train", 4), bars(tmp_path / "test", 2, seed=9), bars(tmp_path / "val", 1)
    table = fivetribes.read(tmp_path)
    assert len(table) == 8 and noted(table, "Train", "test", "val")
    assert {name.split("/")[0] for name in cells(fivetribes.read(tmp_path, like=table), "file")} == {"test"}


def test_a_train_may_be_a_class(tmp_path):
    for name in ("train", "bus"):
        save(tmp_path / name / "0.png", bar(True))
    assert fivetribes.read(tmp_path).target.categories == ("bus", "train")


def test_folders_named_by_numbers_can_be_a_number(tmp_path):
    for name in ("10", "2.5"):
        save(tmp_path / name / "0.png", bar(True))
    assert fivetribes.read(tmp_path, kinds={"class": "number"}).target.values.tolist() == [2.5, 10]


def test_refusals_name_the_cause(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no pictures in it"):
        fivetribes.read(tmp_path)
    (tmp_path / "bad.png").write_text("text")
    with pytest.raises(InputError, match=r"No picture could be read.*bad\.png"):
        fivetribes.read(tmp_path)
    with pytest.raises(InputError, match="open a folder"):
        fivetribes.read(save(tmp_path / "one.png", bar(True)))
    with pytest.raises(InputError, match="not pixels"):
        fivetribes.read(tmp_path, like=fivetribes.read("sample:iris"))
    monkeypatch.setattr(image_files, "MOST_FILES", 1)
    with pytest.raises(InputError, match="the limit"):
        fivetribes.read(tmp_path)


def test_a_picture_too_large_to_unpack_is_named(tmp_path, monkeypatch):
    save(bars(tmp_path) / "across" / "vast.png", Image.new("1", (100, 100)))
    monkeypatch.setattr(image_decoding, "MOST_PIXELS", 9999)
    table = fivetribes.read(tmp_path)
    assert len(table) == 12 and noted(table, "vast.png", "smaller size")


def test_reading_reports_progress_and_a_new_picture_is_noticed(tmp_path):
    assert any(step.total for step in reading(bars(tmp_path)))
    origin = fivetribes.read(tmp_path).origin
    assert origin.unchanged
    save(tmp_path / "third" / "0.png", bar(True))
    assert not origin.unchanged


def test_a_model_of_a_pixel_table_takes_picture_files(tmp_path):
    digits = fivetribes.read("sample:digits")
    for row, picture in enumerate(pictures(digits)[:10, ..., 0]):
        save(tmp_path / f"{row}.png", np.kron(picture * 255 / 16, np.ones((5, 5))).astype(np.uint8))
    with pytest.warns(UserWarning, match="white as 16"):
        assert fivetribes.fit("knn", digits, n_neighbors=1).predict(tmp_path).tolist() == list(range(10))


def test_dark_ink_on_paper_is_read_as_the_tables_own_ink(tmp_path):
    digits = fivetribes.read("sample:digits")
    for row, picture in enumerate(pictures(digits)[:10, ..., 0] * 255 / 16):
        save(tmp_path / f"{row}.png", (255 - picture if row % 2 else picture).astype(np.uint8))
    found = fivetribes.fit("knn", digits, n_neighbors=1).predictions(tmp_path)
    assert found.predictions.tolist() == list(range(10))
    assert "Swapped light and dark in 5 pictures" in " ".join(found.notes)
