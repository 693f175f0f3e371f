import csv
import io
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import fivetribes
from fivetribes import InputError
from fivetribes.contract.algorithm import finish
from fivetribes.data.readers import Ambiguous, Pasted, ReadOptions
from fivetribes.running.predicting import predicting
from fivetribes.running.typical import typical_row
from fivetribes.storage.sheets import streaming
from support.checks import mixed_frame, predictors

INPUTS = Path(__file__).parents[2] / "fixtures" / "inputs"


@pytest.fixture(scope="module")
def run():
    return fivetribes.fit("c45", INPUTS / "clean.csv")


def rows_of(path):
    if path.suffix == ".xlsx":
        return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def test_new_rows_are_matched_by_name_carried_along_and_flagged(run, tmp_path):
    found = run.predictions(INPUTS / "new-rows.csv")
    assert found.flags.counts == {"site": {"unseen": 1}, "weight": {"missing": 1}}
    assert found.notes == [
        "“site” has 1 value not seen in training: “west”.",
        "“weight” has 1 missing value.",
    ]
    assert (found.scored, found.scores) == (0, {})
    found.save(tmp_path / "out.csv", flags=True)
    assert rows_of(tmp_path / "out.csv") == [
        ["note", "site", "weight", "dose", "prediction", "P(better)", "P(same)", "flags"],
        ["first", "east", "70", "0.7", "better", "1", "0", ""],
        ["second", "west", "65", "0.1", "same", "0", "1", "not seen in training: site"],
        ["third", "north", "", "0.55", "better", "1", "0", "missing: weight"],
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (INPUTS / "new-rows-without-dose.csv", "new-rows-without-dose.csv has no column “dose”"),
        (Pasted("weight\n70\n"), "lacks 2 columns that the model needs: “dose” and “site”"),
        (Pasted("dose,weight,site\n"), "no rows"),
        (Pasted("dose,weight,site\nlots,70,east\n"), "“dose” should hold numbers, but it holds “lots”"),
        ({"dose": [0.1, 0.2], "weight": 70, "site": "east"}, "“dose” should be one cell"),
        ({}, "no cells"),
        ([[0.1, 70, "east"]], "A list cannot be predicted"),
    ],
)
def test_mistakes_are_refused(run, rows, message):
    with pytest.raises(InputError, match=message):
        run.predictions(rows)


def test_a_run_that_does_not_predict_is_refused():
    with pytest.raises(InputError, match="does not predict"):
        fivetribes.fit("apriori", [["a", "b"], ["a"]]).predictions(INPUTS / "clean.csv")


@pytest.mark.parametrize(("algorithm", "task"), predictors())
def test_every_way_to_give_rows_has_the_same_answers_before_and_after_saving(algorithm, task, tmp_path):
    frame = mixed_frame(task)
    run = fivetribes.fit(algorithm, frame[:70], target="y", use="review", test=frame[70:])
    fivetribes.save(tmp_path / "work.tribes", run)
    new = frame[70:].iloc[:, ::-1]
    new.to_csv(tmp_path / "new.csv", index=False)
    new[:1].drop(columns="y").to_csv(tmp_path / "one.csv", index=False)
    wanted, loaded = run.predictions(new), fivetribes.load(tmp_path / "work.tribes").run()
    assert wanted.predictions.tolist() == pytest.approx(run.predict(new).tolist())
    assert wanted.scores.items() <= run.scores["test"].items() and wanted.scored == 20
    for model in (run, loaded):
        for rows in (new, tmp_path / "new.csv", tmp_path / "one.csv", new.iloc[0].to_dict()):
            found = model.predictions(rows)
            np.testing.assert_allclose(found.answers, wanted.answers[: len(found)], rtol=1e-5)
            if wanted.probabilities is not None:
                np.testing.assert_allclose(found.probabilities, wanted.probabilities[: len(found)], atol=1e-5)


def test_a_one_row_file_works_with_a_note(run):
    found = run.predictions(Pasted("site,dose,weight,outcome\nsouth,0.66,71,better\n"))
    assert (found.predictions.tolist(), found.scores["accuracy"]) == (["better"], 1)
    assert found.notes == ["The score is of one row, so it has no spread and says little about the model."]
    (note,) = run.predictions(Pasted("site,dose,weight\nsouth,0.66,71\n")).notes
    assert "has one row" in note and not run.predictions({"site": "south", "dose": 0.66, "weight": 71}).notes


def test_the_score_is_of_the_rows_that_have_an_answer(run):
    rows = "dose,weight,site,outcome\n0.7,70,east,{}\n0.7,71,east,{}\n0.1,72,east,\n0.1,73,east,{}\n"
    found = run.predictions(Pasted(rows.format("BETTER", "same", "worse")))
    assert (len(found), found.scored, found.scores["accuracy"]) == (4, 3, pytest.approx(1 / 3))
    assert "1 row of a class not seen in training, such as “worse”" in found.notes[0]
    senseless = run.predictions(Pasted(rows.format("x", "y", "z")))
    assert (senseless.answers.tolist(), senseless.scored) == (found.answers.tolist(), 0)
    assert senseless.notes[0].startswith("There is no score.")


def test_the_training_file_is_known_again(run):
    found = run.predictions(INPUTS / "semicolon-decimal-comma.csv")
    assert found.seen and "its score flatters" in found.notes[0]


def test_flags_of_each_kind_and_of_many_columns(run):
    found = run.predictions(Pasted("dose,weight,site\n435,,west\n0.9,?,\n0.1,70,North \n"))
    assert list(map(found.flags.describe, range(3))) == [
        "not seen in training: site; missing: weight; far outside the training range: dose",
        "missing: site, weight",
        "",
    ]
    assert "“dose” has 1 value far outside the training range of 0.075 to 0.72: “435”." in found.notes
    wide = pd.DataFrame(np.random.default_rng(0).random((20, 30))).add_prefix("x")
    (note,) = fivetribes.fit("baseline", wide).predictions(wide[:2] * np.nan).notes
    assert note.startswith("29 columns have values that are missing: 2 in “x0”")


def test_a_category_that_was_filtered_out_counts_as_unseen():
    run = fivetribes.fit("c45", INPUTS / "clean.csv", where="site != east")
    assert run.predictions(INPUTS / "clean.csv").flags.counts["site"] == {"unseen": 3}


def test_predict_warns_of_unseen_categories(run):
    with pytest.warns(UserWarning, match="“site” has 1 value not seen"):
        assert run.predict(INPUTS / "new-rows.csv").tolist() == ["better", "same", "better"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize("name", ["markup.csv", "codes.csv", "headers.csv", "missing-marks.csv", "dates.csv"])
def test_an_export_gives_back_the_cells_as_typed(name, suffix, tmp_path):
    run, path = fivetribes.fit("cart", INPUTS / name), tmp_path / f"out{suffix}"
    found = run.predictions(INPUTS / name)
    found.save(path)
    (names, *typed), (header, *rows) = rows_of(INPUTS / name), rows_of(path)
    assert header == [*names, "prediction", *(f"P({each})" for each in run.classes)]
    for row, cells, answer, chances in zip(rows, typed, found.predictions, found.probabilities, strict=True):
        for name, cell, text in zip(names, row, cells, strict=False):
            is_figure = suffix == ".xlsx" and ("dose" in name or "weight" in name or name == "a<b")
            assert cell == (float(text) if is_figure and text[:1].isdigit() else text)
        assert [row[-3], *map(float, row[-2:])] == [answer, *chances]
    if suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_an_export_can_be_predicted_again_and_its_names_stay_distinct(run, tmp_path):
    run.predictions(INPUTS / "new-rows.csv").save(tmp_path / "out.xlsx", flags=True)
    frame = run.predictions(tmp_path / "out.xlsx").to_frame(flags=True)
    assert list(frame)[8:] == ["prediction (2)", "P(better) (2)", "P(same) (2)", "flags (2)"]
    assert frame["prediction"].tolist() == frame["prediction (2)"].tolist()


@pytest.mark.parametrize("victim", ["train.csv", "test.csv", "new.csv"])
def test_an_export_replaces_none_of_its_inputs(victim, tmp_path):
    train, test, new = (
        shutil.copy(INPUTS / "clean.csv", tmp_path / f"{n}.csv") for n in ("train", "test", "new")
    )
    run = fivetribes.fit("c45", train, test=test)
    for rows in (new, fivetribes.read(new)):
        with pytest.raises(InputError, match=f"{victim} is an input"):
            run.predictions(rows).save(tmp_path / victim)
    assert (tmp_path / victim).read_bytes() == (INPUTS / "clean.csv").read_bytes()


def test_a_frame_keeps_its_index_and_types_and_a_file_its_codes(run):
    frame = pd.read_csv(INPUTS / "new-rows.csv", index_col="note").astype({"site": "category"})
    pd.testing.assert_frame_equal(run.predictions(frame).to_frame()[list(frame)], frame)
    first = run.predictions(INPUTS / "codes.csv").to_frame().iloc[0]
    assert first.tolist()[:3] == ["900719925474099301", "00501", 0.435]


@pytest.mark.parametrize(("positive", "code"), [(None, 1), ("better", 0)])
def test_a_threshold_decides_the_answers_and_their_score(positive, code):
    run = fivetribes.fit("mlp", INPUTS / "clean.csv", epochs=5)
    chances = run.predict_proba(INPUTS / "clean.csv")[:, code]
    found = run.predictions(INPUTS / "clean.csv", float(np.sort(chances)[-3]), positive)
    assert np.flatnonzero(found.answers == code).tolist() == sorted(chances.argsort()[-3:])
    assert found.scores["accuracy"] == pytest.approx(np.mean(found.answers == run.dataset.y))


@pytest.mark.parametrize(
    ("threshold", "positive", "message"),
    [(30, None, "from 0 to 1"), (0.3, "worse", "worse"), (None, "same", "Give a threshold")],
)
def test_a_senseless_threshold_is_refused(run, threshold, positive, message):
    with pytest.raises(InputError, match=message):
        run.predictions(INPUTS / "clean.csv", threshold, positive)


@pytest.fixture(scope="module")
def touchy(tmp_path_factory):
    """A network from a project. Any change in any cell would change its probabilities."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("touchy")
    frame = pd.DataFrame(
        {
            "Größe": rng.uniform(500, 5000, 60).round(2),
            "city": rng.choice(["Zürich", "Köln", "Bern"], 60),
            "smoker": rng.choice([True, False], 60),
            "insured": rng.integers(0, 2, 60),
            "visit": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 360, 60), "D"),
            "outcome": rng.choice(["yes", "no"], 60),
        }
    )
    frame.to_csv(folder / "train.csv", index=False)
    fivetribes.save(folder / "work.tribes", fivetribes.fit("mlp", folder / "train.csv", epochs=3))
    return fivetribes.load(folder / "work.tribes").run()


PLAIN = "Größe,city,smoker,insured,visit\n1234.5,Zürich,True,0,2024-03-25\n980,Köln,False,1,2024-11-02\n"


@pytest.mark.parametrize(
    ("changes", "encoding"),
    [
        ({",": ";", ".5": ",5"}, "utf-8"),
        ({",": ";", "1234.5": "1.234,50"}, "cp1252"),
        ({",": "\t", "\n": "\r\n"}, "utf-16"),
        ({"1234.5": '"1,234.50"'}, "utf-8-sig"),
        ({"city": " CITY", "Zürich": "ZÜRICH ", "Köln": "köln", "True": "TRUE"}, "utf-8"),
        ({"2024-03-25": "25/03/2024", "2024-11-02": "02/11/2024"}, "utf-8"),
        ({"2024-03-25": "3/25/24", "2024-11-02": "11/2/24"}, "utf-8"),
        ({"2024-03-25": "25 Mar 2024", "2024-11-02": "2024年11月2日"}, "utf-8"),
        ({"Größe": "Visits of the year,,,,\n\nGröße"}, "utf-8"),
        ({"True,0": "1,False", "False,1": "0,True"}, "utf-8"),
        ({"True,0": "yes,no", "False,1": "no,yes"}, "utf-8"),
    ],
)
def test_a_file_saved_another_way_has_the_same_answers(touchy, changes, encoding, tmp_path):
    text = PLAIN
    for old, new in changes.items():
        text = text.replace(old, new)
    (tmp_path / "new.csv").write_bytes(text.encode(encoding))
    found = touchy.predictions(tmp_path / "new.csv")
    assert not found.flags.cells
    assert found.probabilities.tolist() == touchy.predictions(Pasted(PLAIN)).probabilities.tolist()


def test_a_date_that_training_does_not_settle_is_asked_about(touchy):
    rows = Pasted("Größe,city,smoker,insured,visit\n980,Köln,False,1,02/11/2024\n")
    with pytest.raises(Ambiguous, match="date_order"):
        touchy.predictions(rows)
    found = finish(predicting(touchy, rows, options=ReadOptions(date_order="dmy")))
    assert found.table["visit"].cell(0) == "2024-11-02"


def test_without_headers_the_target_may_be_left_out_wherever_it_was():
    rows = [f"{'ab'[n % 2]},{n % 2 + n / 100},{n * 7 % 5}.5" for n in range(20)]
    run = fivetribes.fit("cart", Pasted("\n".join(rows)), target="column 1")
    found = run.predictions(Pasted("\n".join(row[2:] for row in rows[:4])))
    assert found.predictions.tolist() == [*"abab"] and "taken to be “column 1”" in found.notes[-1]
    with pytest.raises(InputError, match="column 3"):
        run.predictions(Pasted("0.5\n"))


def test_the_typical_row_reads_back_as_it_is_shown():
    run = fivetribes.fit("mlp", INPUTS / "semicolon-decimal-comma.csv", epochs=3)
    typical = finish(typical_row(run))
    shown = {column.name: typical.text(column.name) for column in typical.table.columns}
    assert shown == {"dose": "0,38", "weight": "70,25", "site": "north"}
    assert (typical.limits("dose"), typical.choices("site")) == ("0,075 to 0,72", ["east", "north", "south"])
    for typed, row in [({}, {}), (shown, {}), ({"dose": "0.5", "site": ""}, {"dose": 0.5, "site": None})]:
        wanted = run.predict_proba({"dose": 0.38, "weight": 70.25, "site": "north"} | row)
        np.testing.assert_array_equal(finish(typical.predicting(typed)).probabilities, wanted)


def test_no_cell_can_make_a_spreadsheet_call_anything(tmp_path):
    calls, plain = ['=HYPERLINK("a", "b")', "+sum (A1)", "-2|x!A0"], ["-", "+1 (high)", "@south", "f(x)"]
    frame = pd.DataFrame({"x": np.arange(7.0), "y": calls + plain})
    found = fivetribes.fit("cart", frame, target="y", task="classification", pruning="none").predictions(
        frame
    )
    for name in "a.csv", "a.xlsx":
        found.save(tmp_path / name)
    written, book = pd.read_csv(tmp_path / "a.csv"), fivetribes.read(tmp_path / "a.xlsx")
    assert written["prediction"].tolist() == ["'" + call for call in calls] + plain
    assert written["y"].equals(written["prediction"]) and set(calls) <= set(book["prediction"].categories)
    finish(streaming(found.sheet(), stream := io.StringIO()))
    piped = pd.read_csv(io.StringIO(stream.getvalue()))
    assert piped["y"].tolist() == calls + plain and piped["prediction"].equals(written["prediction"])
