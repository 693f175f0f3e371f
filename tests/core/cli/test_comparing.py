import json

import pytest

from fivetribes.cli.commands import execute


def printed(capsys, line):
    assert execute(line.split()) == 0
    out = capsys.readouterr().out
    return json.loads(out) if "--json" in line else out


def test_each_result_is_what_run_gives(capsys):
    found = printed(capsys, "compare sample:wine perceptron baseline cart --seed 3 --json")
    assert [result["algorithm"] for result in found["results"]] == ["perceptron", "baseline", "cart"]
    for result in found["results"]:
        alone = printed(capsys, f"run {result['algorithm']} sample:wine --cv 10 --seed 3 --json")
        assert all(result[key] == alone[key] for key in alone if key != "seconds")
    pairs = [(pair["first"], pair["second"]) for pair in found["pairs"]]
    assert pairs == [("Perceptron", "Baseline"), ("Perceptron", "CART"), ("Baseline", "CART")]
    assert all(pair["p"] <= pair["adjusted_p"] for pair in found["pairs"])


def test_settings_go_to_all_that_have_them_or_to_one(capsys):
    settings = "--set cart.max_depth=1 --set max_depth=2 --set epochs=5"
    found = printed(capsys, f"compare sample:iris cart c45 perceptron {settings} --cv 3 --metric f1 --json")
    cart, c45, perceptron = (result["parameters"] for result in found["results"])
    assert (cart["max_depth"], c45["max_depth"], perceptron["epochs"]) == (1, 2, 5)
    assert (found["metric"], len(found["pairs"]), len(found["baseline"]["pairs"])) == ("f1", 3, 3)


def test_the_verdict_comes_first(capsys):
    lines = printed(capsys, "compare sample:iris cart c45 --set cart.max_depth=1").splitlines()
    assert lines[2] == "C4.5 is best"
    assert [line.split()[0] for line in lines[6:9]] == ["C4.5", "CART", "Baseline"]
    assert lines[10].startswith("C4.5 is better than CART by 2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--set max_dept=2", "Did you mean “max_depth”"),
        ("--set mlp.epochs=2", "not being compared"),
        ("--set cart.epochs=2", "CART: There is no parameter"),
        ("--set max_depth=-1", "CART: max_depth cannot be -1"),
        ("--cv 0", "needs unseen"),
        ("c46", "Did you mean “c45”"),
    ],
)
def test_mistakes(capsys, options, message):
    assert execute(f"compare sample:iris cart c45 {options}".split()) == 2
    assert message in capsys.readouterr().err
