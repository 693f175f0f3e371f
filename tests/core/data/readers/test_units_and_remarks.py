import numpy as np
import pytest

import fivetribes
from fivetribes.data.readers import Pasted


def read(header, *columns):
    return fivetribes.read(
        Pasted("\n".join([header, *(";".join(map(str, row)) for row in zip(*columns, strict=True))]))
    )


@pytest.mark.parametrize("spelling", ["{}cm", "{} kg", "{}岁", "{},0 °C"])
def test_numbers_that_share_a_unit_are_numbers(spelling):
    table = read("size;y", map(spelling.format, range(150, 162)), "ab" * 6)
    assert (table["size"].role, table["size"].values.tolist()) == ("input", list(range(150, 162)))


def test_mixed_units_are_not_mixed_up():
    assert read("size;y", ["150cm", "1.6m", "170cm", "1.8m"] * 3, "ab" * 6)["size"].kind == "category"
    run = fivetribes.fit("c45", read("size;y", [f"{n}cm" for n in range(150, 162)], "a" * 6 + "b" * 6))
    assert run.predict(Pasted("size;id\n151cm;1\n161;2")).tolist() == ["a", "b"]
    with pytest.raises(fivetribes.InputError, match="should hold numbers"):
        run.predict(Pasted("size;id\n1.6m;1\n1.5m;2"))


def test_namesakes_and_remarks_in_a_mark_sheet():
    names = [f"学生{n % 15}号" for n in range(20)]
    table = read("姓名;语文;及格;备注", names, np.arange(20) * 3.5, "是否" * 10, ["转学生"] + [""] * 19)
    assert (table["姓名"].role, table.target.name) == ("label", "及格")


def test_predicting_warns_of_a_category_that_was_never_seen():
    run = fivetribes.fit("c45", read("site;y", ["north", "south"] * 4, "ab" * 4))
    with pytest.warns(UserWarning, match="not seen in training"):
        assert len(run.predict(Pasted("site;note\nwest;x\nnorth;y"))) == 2
