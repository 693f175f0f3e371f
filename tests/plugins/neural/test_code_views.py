"""The Boltzmann machine's and the autoencoder's own views, in the real window."""

import numpy as np

from support.samples import SAMPLE


def test_weights_and_samples_of_pixels_are_pictures(driver):
    driver.open(SAMPLE["digits"])
    run = driver.run("rbm", epochs=3, n_components=12)
    pictures = driver.studied("Weights").sheet.gallery.grid.content.pictures
    assert np.array_equal(pictures.reshape(12, 64), run.model.weights.T)
    view = driver.studied("Made-up rows")
    first = view.sheet.gallery.grid.content.pictures
    assert first.shape[1:3] == (8, 8) and first.min() >= 0 and 8 < first.max() <= 16
    driver.click(view.again)
    assert not np.array_equal(driver.studied("Made-up rows").sheet.gallery.grid.content.pictures, first)


def test_other_columns_make_a_heat_map_in_their_own_order_and_units(driver):
    driver.open(SAMPLE["wine"])
    run = driver.run("rbm", epochs=50)
    names = [column.name for column in run.source.inputs]
    table = driver.studied("Weights").sheet.table
    assert table.isVisible() and list(table._names) == names
    first = [feature.name for feature in run.prepared.features].index(names[0])
    assert np.array_equal(np.sign(table.shades[0]), np.sign(run.model.weights[first]))
    cell = driver.studied("Made-up rows").sheet.table.model().index(0, 1).data()
    assert run.source[names[0]].values.min() < float(cell) < run.source[names[0]].values.max()


def test_each_stage_of_an_autoencoder_has_its_line(driver):
    driver.open(SAMPLE["iris"])
    run = driver.run("autoencoder", epochs=20, pretrain_epochs=5)
    view = driver.view("Stages")
    driver.until(lambda: len(view.key.entries) == 3)
    assert [text for _, _, text in view.key.entries] == [
        "Layer 1: 4 → 128",
        "Layer 2: 128 → 2",
        "Fine-tuning",
    ]
    line = view.plot.lines["2"]
    assert line.xData[0] == 10 and np.array_equal(line.yData, run.model.history.training)
