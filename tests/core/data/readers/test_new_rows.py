"""Test and prediction data are read as the training file was."""

import json

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.cli.commands import execute
from fivetribes.data.readers import Pasted, read_like
from fivetribes.sklearn import estimator

PRICES = "price\ty\n300,50\tlo\n400\tlo\n500\tlo\n1.800\thi\n2.400,50\thi\n2.900\thi\n"
PEOPLE = "age,x,city,y\n" + "".join(f"{20 + i},{i - 9.5},{'AB'[i % 2]},{'ny'[i > 9]}\n" for i in range(20))


def cells(table, name):
    return [table[name].cell(row) for row in range(len(table))]


def new_rows(training, new, **options):
    return read_like(Pasted(new), fivetribes.read(Pasted(training), **options), every_row=True)


@pytest.mark.parametrize(
    ("trained", "new", "expected"),
    [
        (["1.234,5", "7"], ["2.500"], ["2500"]),
        (["1.25", "7"], ["2.500"], ["2.5"]),
        (["1,234.5", "7"], ["2,500"], ["2500"]),
        (["1.234,5", "7"], ["2.500", "0.25"], ["2.5", "0.25"]),
        (["25/06/2024", "01/02/2024"], ["02/11/2024"], ["2024-11-02"]),
        (["06.25.2024", "01.02.2024"], ["11.02.2024"], ["2024-11-02"]),
        (["06/25/2024", "01/02/2024"], ["11/02/2024", "13/02/2024"], ["2024-02-11", "2024-02-13"]),
        (["NA", "EU", "APAC"], ["NA"], ["NA"]),
        (["north", "NA", "south"], ["NA", "EU"], ["", "EU"]),
        (["01", "1.50", "A1", "B", "C"], ["1.50"], ["1.50"]),
        (["1", "12", "130"], ["-"], [""]),
        (["1", "12", "130"], ["007"], ["7"]),
        (["1.5", "absent", "2.5", "3.5"], ["absent"], [""]),
    ],
)
def test_a_column_is_read_as_in_training_unless_its_rows_prove_otherwise(trained, new, expected):
    training, rows = ("a\ty\n" + "".join(f"{cell}\tu\n" for cell in column) for column in (trained, new))
    assert cells(new_rows(training, rows), "a") == expected


def test_the_options_given_in_training_carry_over():
    training = "day,n,y\n01/02/2024,5,u\n03/04/2024,-999,v\n"
    table = new_rows(training, "day,n\n05/06/2024,-999\n", date_order="mdy", missing="-999")
    assert (cells(table, "day"), cells(table, "n")) == (["2024-05-06"], [""])


def test_one_column_can_prove_that_the_whole_file_is_written_another_way():
    table = new_rows("a;b;y\n1,5;2,5;u\n3,5;1,5;v\n", "a;b\n2.500;0.25\n")
    assert cells(table, "a") == ["2.5"]


def test_a_column_that_the_model_lacks_raises_no_question():
    assert cells(new_rows(PEOPLE, "age,x,city,seen\n30,1,A,01/02/2024\n"), "seen") == ["01/02/2024"]


@pytest.mark.parametrize(
    ("rows", "ages"),
    [
        ("30,1,A\n,,\n40,-1,B\n", ["30", "", "40"]),
        (",,\n30,1,A\n\nNA,NA,NA\n,,\n", ["", "30", ""]),
        ("-,-,-\n30,1,A\n", ["", "30"]),
        ("NA,?,NA\n", [""]),
        ("1,1,\n2,2,\n3,3,\n6,6,\n", ["1", "2", "3", "6"]),
        ("30,1,A\n40,2,B\n35,9,Total\n", ["30", "40", "35"]),
        ("30,1,A\n40,2,B\n70,3,Total\n", ["30", "40"]),
        ("30,1,A\nage,x,city\n40,2,B\n", ["30", "40"]),
    ],
)
def test_rows_to_predict_keep_their_places(rows, ages):
    assert cells(new_rows(PEOPLE, "age,x,city\n" + rows), "age") == ages


def test_a_blank_line_is_a_row_where_there_is_one_column():
    assert cells(new_rows("x,y\n1.5,u\n2.5,v\n", "x\n1.5\n\n-2\n"), "x") == ["1.5", "", "-2"]


def test_headers_are_as_in_training():
    assert len(new_rows("1.5,red,u\n2.5,blue,v\n3.5,red,u\n", "NA,green\n2.5,red\n")) == 2
    assert len(new_rows("a,b,y\na,b,u\nc,d,v\na,d,u\n", "a,b\na,b\nc,d\n", header_row=1)) == 2
    described = "q1,q2,y\nYour age,Your pay,Happy\n30,5,u\n40,6,v\n50,7,u\n"
    assert cells(new_rows(described, "q1,q2\nYour age,Your pay\n33,4\n"), "q1") == ["33"]


@pytest.mark.parametrize("blank_line", ["", "\n"])
@pytest.mark.parametrize("count", [10, 120_000])
def test_a_row_of_missing_marks_is_kept_whatever_the_size_of_the_file(saved, count, blank_line):
    path = saved("a,b\n" + "1.25,2.75\n" * count + f"NA,NA\n,\n{blank_line}3.5,4.5\n")
    table = fivetribes.read(path)
    assert (len(table), table["a"].missing) == (count + 2, 1)
    assert len(read_like(path, table, every_row=True)) == count + 3


def test_predict_and_test_follow_training(saved):
    new = saved("price\ty\n2.500\tHi.\n1.900\thi.\n300\tlo.\n", "new.csv")
    run = fivetribes.fit("cart", saved(PRICES), test=new, pruning="none")
    assert run.scores["test"]["accuracy"] == 1
    assert list(run.predict(new)) == ["hi", "hi", "lo"]
    assert list(run.predict(pd.DataFrame({"price": ["2.500", 2.125, None]}))[:2]) == ["hi", "lo"]


def test_the_command_line_follows_training(saved, capsys):
    new = saved("price\ty\n2.500\thi\n", "new.csv")
    arguments = ["run", "cart", str(saved(PRICES)), "--test", str(new), "--set", "pruning=none", "--json"]
    assert execute(arguments) == 0
    assert json.loads(capsys.readouterr().out)["scores"]["test"]["accuracy"] == 1


def test_an_estimator_follows_training():
    X = pd.DataFrame({0: ["NA", "EU", "EU", "APAC"] * 10})
    model = estimator("cart").fit(X, np.where(X[0] == "NA", "west", "east"))
    assert list(model.predict(X[:1])) == ["west"]
