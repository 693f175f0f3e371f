import numpy as np

from support.samples import SAMPLE


def cells(table, row):
    model = table.model()
    titles = [column.title for column in model.columns]
    return {title: model.data(model.index(row, at)) for at, title in enumerate(titles)}


def test_the_guesses_are_drawn_listed_and_scored_beside_the_labels_alone(driver):
    driver.open(SAMPLE["moons"])
    run = driver.run("self-training", k_best=50, max_iter=2)
    assert run.check.folds == 6

    spreading = driver.studied("Labels spreading")
    *guessed, given, rings = (len(item.data) for item in spreading.marks.items)
    assert (sum(guessed), given, rings) == (100, 12, 12)
    assert spreading.caption.sentence.startswith("Guessed 100 of 588 missing labels.")

    table, blank = driver.view("Guessed labels").table, run.dataset.unlabelled.rows
    driver.until(table.model().rowCount)
    first, last = int(np.argmax(run.model.guesses >= 0)), int(np.argmax(run.model.guesses < 0))
    shown = cells(table, first)
    assert (shown["Row"], shown["Guessed moon"]) == (
        str(blank[first] + 1),
        run.classes[run.model.guesses[first]],
    )
    assert cells(table, last)["Guessed moon"] == "" and table.model().rowCount() == 588

    bars = driver.view("Rows in each class").plot.plotItem.items
    assert [bar.opts["height"].tolist() for bar in bars] == [[6, 31, 56], [6, 31, 56], [588, 538, 488]]

    driver.switch_to("Scores")
    assert cells(driver.studied("Summary").table, 0)["Labels only"] == "83.3%"
