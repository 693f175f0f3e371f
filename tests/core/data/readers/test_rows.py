"""Which rows are headers, which are summaries, and which are data."""

import pytest

MARKS = "Ann,80,90\nBob,70,60\nCat,60,75\nDan,90,95\n"
BODY = "".join(f"{'MF'[i % 2]},{20 + i * 3 % 17},{20 + i % 7}.5,{'yn'[i % 3 == 0]}\n" for i in range(20))


@pytest.mark.parametrize(
    ("row", "is_data"),
    [
        ("M,unknown,unknown,y", True),
        ("F,lost,torn,n", True),
        ("X,缺考,免考,q", True),
        (",withheld,withheld,", True),
        (",<5,n.d.,", True),
        (",years,kg/m2,", False),
        (",cm,cm,", False),
        ("性别,年龄,体重指数,结果", False),
    ],
)
def test_a_first_row_with_words_for_figures_is_not_always_units(read_text, row, is_data):
    assert len(read_text(f"sex,age,bmi,y\n{row}\n{BODY}")) == 20 + is_data


@pytest.mark.parametrize(
    ("closing", "kept"),
    [
        ("平均分,75,80\n最高分,90,95\n最低分,60,60", 0),
        ("Mean,75,80\nSD,12.9,15.8", 0),
        ("Max,90,95\nMin,60,60", 0),
        ("Total,300,320\nAverage,75,80\nSource: a survey,,", 0),
        ("Total,300,80", 0),
        ("Total,85,70", 1),
        ("Max,90,70", 1),
        ("SD,65,70", 1),
        ("Max,85,70\nMean,77,78", 1),
    ],
)
def test_closing_summaries_are_told_from_names(read_text, closing, kept):
    assert len(read_text(f"name,a,b\n{MARKS}{closing}\n")) == 4 + kept


@pytest.mark.parametrize("label", ["{},Subtotal", "{} Total,", "小计,", "{},Total"])
def test_subtotals_are_set_aside(read_text, label):
    east, west = label.format("East"), label.format("West")
    rows = f"East,tea,1,5\nEast,jam,2,7\n{east},3,12\nWest,tea,4,1\nWest,jam,6,3\n{west},10,4\nTotal,,13,16\n"
    table = read_text("area,item,a,b\n" + rows)
    assert table["a"].values.tolist() == [1, 2, 4, 6]
    assert "3 rows, from line 4" in table.notes[0]


def test_a_total_that_does_not_add_up_is_kept_with_a_note(read_text):
    table = read_text("firm,a,b\nShell,10,4\nBP,12,5\nTotal,11,9\nEni,7,9\n")
    assert len(table) == 4
    assert "Kept line 4, “Total”" in table.notes[0]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("sex,Q1,Q2,Q3\nSex,Age?,BMI?,Happy?\n" + ",".join(['"{""ImportId"":""x""}"'] * 4), "sex|Q1|Q2|Q3"),
        ("Sex,Body,,Happy\nResponse,age,bmi,Response", "Sex|Body age|Body bmi|Happy"),
        ("sex,spring,,y\n,a,b,", "sex|spring a|spring b|y"),
        (",spring,autumn,\nsex,mark,mark,y", "sex|spring mark|autumn mark|y"),
        (",v,v,u\n,mean,max,max\nsex,,,", "sex|v mean|v max|u max"),
        ("Author,Ann,,\nsex,a,a,y", "sex|a|a (2)|y"),
    ],
)
def test_headers_of_several_rows(read_text, header, names):
    table = read_text(f"{header}\n{BODY}")
    assert ("|".join(column.name for column in table.columns), len(table)) == (names, 20)


@pytest.mark.parametrize("header", [",0,1,2", "0,1,2,3", ",0,1,y"])
def test_the_numbers_that_pandas_gives_columns_are_a_header(read_text, header):
    table = read_text(header + "\n" + "".join(f"{i},{i * 5 % 7},{i * 3 % 4},{i % 5}\n" for i in range(20)))
    assert (len(table), table.columns[-1].name) == (20, header[-1])


def test_total_can_be_a_category_above_and_a_sum_below(read_text):
    rows = "".join(f"{['Total knee', 'Hip'][i % 2]},{i % 3 == 0:d},2\n" for i in range(12))
    assert len(read_text(f"operation,ill,days\n{rows}Total,4,24\n")) == 12
