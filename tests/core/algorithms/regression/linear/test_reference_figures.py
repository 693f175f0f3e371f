"""Against R's `lm`, `glm` and `step`, and NIST's certified values."""

import numpy as np
import pytest

import fivetribes
from support.reference import reference_answers, reference_path

FIGURES = ("n", "aic", "log_likelihood", "sigma", "r_squared", "adj_r_squared", "f_statistic", "deviance")


@pytest.mark.parametrize("entry", reference_answers("regression"))
def test_it_gives_what_r_gives(entry):
    table, expected = fivetribes.read(reference_path(entry["data"])), entry["values"]
    if entry["method"] == "step":
        algorithm, options = (
            "stepwise",
            {"direction": entry["direction"], "criterion": entry["criterion"].lower()},
        )
    else:
        unused = [c.name for c in table.columns if c.name not in [*expected["coefficients"], entry["target"]]]
        algorithm, options = {"lm": "ols", "glm": "logistic"}[entry["method"]], {"ignore": unused}
    found = fivetribes.fit(algorithm, table, target=entry["target"], **options).summary
    for key in ("coefficients", "std_errors", "path_criterion", "null_deviance", *FIGURES):
        if key in expected:
            assert found[key] == pytest.approx(expected[key], rel=3e-7), key
    assert found["p_values"] == pytest.approx(expected["p_values"], rel=5e-5, abs=0)
    assert found.get("path") == expected.get("path")
    assert found.get("positive_class") == expected.get("positive_class")
    assert set(found.get("selected", ())) == set(expected.get("selected", ()))


@pytest.mark.parametrize("entry", reference_answers("nist"))
def test_nists_sets_reach_eight_digits(entry):
    found = fivetribes.fit("ols", reference_path(entry["data"]), target="y", degree=entry["degree"]).summary
    assert found["collinear"] == []
    for key in ("coefficients", "std_errors"):
        np.testing.assert_allclose(list(found[key].values()), entry["values"][key], rtol=1e-8)
    for key in ("sigma", "r_squared", "rss"):
        np.testing.assert_allclose(found[key], entry["values"][key], rtol=1e-8)
