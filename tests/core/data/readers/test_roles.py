import numpy as np
import pytest

import fivetribes


@pytest.mark.parametrize(
    ("name", "lowest", "role"),
    [
        *((name, 100_000, "label") for name in ("会员卡号", "studentid", "custid", "Policy Number", "SEQN")),
        *((name, 13_800_000_000, "label") for name in ("手机号", "联系方式", "家长")),
        ("Mobile", 7_700_900_000, "label"),
        *((name, 100_000, "input") for name in ("paid", "lipid", "Reynolds number", "loan", "mobile")),
        *((name, 13_800_000_000, "input") for name in ("revenue", "营业额")),
    ],
)
def test_ids_are_labels_and_distinct_measurements_are_not(read_text, name, lowest, role):
    values = lowest + np.random.default_rng(0).choice(90_000, 40, replace=False)
    table = read_text(f"x,{name},y\n" + "".join(f"{i}.5,{v},{i % 2}\n" for i, v in enumerate(values)))
    assert table[name].role == role


@pytest.mark.parametrize("review", ["Parcel {} came {}", "第{}次买，质量真是{}"])
def test_text_and_one_other_column_are_input_and_target(read_text, review):
    rows = "".join(f"R{i},{i % 2},{review.format(i, ['late', 'early'][i % 2])}\n" for i in range(40))
    table = read_text("id,stars,review\n" + rows)
    assert [column.role for column in table.columns] == ["label", "target", "input"]
    run = fivetribes.fit("cart", table)
    assert run.scores["train"]["accuracy"] == 1
    assert not any("review" in note for note in table.notes)


def test_names_are_not_text_to_learn_from(read_text):
    assert read_text("name,mark\n" + "".join(f"Ann B Lee{i},{i % 7}\n" for i in range(20))).target is None
