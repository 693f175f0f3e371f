import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes import ViewSpec
from fivetribes.running.fit import plan
from fivetribes.storage.runs import Shelved
from fivetribes_desktop.views.base import View
from fivetribes_desktop.workers.background import Background
from support import strangers
from support.commands import INPUTS
from support.samples import SAMPLE

IRIS = SAMPLE["iris"]


def plain(algorithm, data, **keywords):
    """A run without views, for tests of the words alone."""
    run = fivetribes.fit(algorithm, data, **keywords)
    run.plugin, run.task = replace(run.plugin, views=()), replace(run.task, views=(), score_views=())
    return run


def test_a_run_has_its_own_figures_settings_and_scores(page_about):
    run = fivetribes.fit("cart", IRIS, cv=3, seed=7, max_depth=2, pruning="none")
    page = page_about(run)
    ((row,),) = page.with_column("Check")
    accuracy = f"{run.scores['cv']['accuracy']:.1%}"
    assert (row["Unseen"], row["Baseline"], row["Training"]) == (accuracy, "33.3%", "96.0%")
    assert page.with_column("Score")[0][0]["Unseen"] == accuracy
    matrix = [[int(row[name]) for name in run.classes] for row in page.with_column("Actual")[0]]
    assert matrix == run.evaluations["cv"].predictions.confusion()[:3].tolist()
    assert [rule["Then"] for rule in page.with_column("If")[0]] == ["versicolor", "setosa", "virginica"]
    assert {"Tree", "ROC", "Error by fold", "Candidate splits"} <= set(page.figures)
    assert "Greatest depth2" in page.text and "Seed7" in page.text
    assert "Folds for the price" not in page.text  # it has no effect without pruning
    assert not page.with_column("Row") and "Click" not in page.text
    assert "script" not in page.tags and "url(" not in page.source
    assert all(link.startswith(("#", "data:image/png")) for link in page.links)


def test_a_list_that_is_cut_says_so(page_about):
    run = fivetribes.fit("fp-growth", SAMPLE["shopping"])
    page = page_about(run)
    (rules,) = page.with_column("Lift")
    assert len(rules) == 20 and "Only the top 20 by “Leverage”" in page.text
    assert float(rules[0]["Leverage"]) == pytest.approx(run.model.rules.measure("leverage").max(), abs=0.001)
    assert "too large for the page" in page.text


def test_many_classes_and_columns_are_summed_up(page_about):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 70))).add_prefix("x")
    page = page_about(
        fivetribes.fit("baseline", frame.assign(y=[f"c{n % 15}" for n in range(150)]), target="y")
    )
    (columns,) = page.with_column("Kind")
    assert len(columns) == 60 and columns[-1]["Column"] == "y" and "Only 60 of the 71" in page.text
    assert [row["Rows"] for row in page.with_column("Predicted")[0]] == ["10"] * 14
    assert "There is no script" in page.text and "Training rows only" in page.text


def test_only_runs_on_the_same_data_share_a_table(page_about):
    page = page_about(
        plain("baseline", IRIS, cv=3),
        plain("cart", IRIS, cv=3, ignore=["petal width"]),
        plain("c45", IRIS, cv=3, where=["sepal length > 5"]),
        plain("cart", IRIS, cv=3, target="petal width"),
    )
    names = [[row["Run"] for row in table] for table in page.with_column("Check")]
    assert names == [["Baseline", "CART"], ["C4.5"], ["CART (2)"]]
    assert "cannot be compared" in page.text and "Filterssepal length > 5" in page.text
    assert "not “petal width”" in page.text and len(page.with_column("Kind")) == 2


def test_a_score_that_flatters_does_not_lead(page_about):
    picked, memorised = plain("cart", IRIS, cv=3), plain("c45", IRIS)
    picked.caution = "These settings were picked on these same rows."
    page = page_about(plain("baseline", IRIS, cv=3), picked, memorised)
    assert "Baseline: Right on" in page.text
    assert [row["Unseen"][-1] for row in page.with_column("Check")[0]] == ["%", "*", "–"]


def test_runs_that_did_not_finish_or_open_are_listed_without_folders(page_about, tmp_path):
    (folder := tmp_path / "Ann's lab").mkdir()
    file = shutil.copy(INPUTS / "clean.csv", folder)
    failed, stopped = plan("cart", file, {}), plan("c45", file, {})
    failed.problem = r"No C:\Users\ann\My files\a.bin. The details are in /home/ann/log/fivetribes.log."
    shelved = Shelved("Old", "acme.x", "X", "Right on 9%", "It lacks /home/ann/env/x.so.", None)
    page = page_about(failed, stopped, shelved, path=folder / "work.tribes", problems=["A curve is damaged."])
    assert [row["Check"] for row in page.with_column("Check")[0]] == ["failed", "stopped"]
    assert page.with_column("Why") == [
        [{"Run": "Old", "Algorithm": "X", "Result when saved": "Right on 9%", "Why": "It lacks x.so."}]
    ]
    assert "No a.bin." in page.text and "A curve is damaged." in page.text
    assert '"clean.csv"' in page.text and "Ann" not in page.text and tmp_path.name not in page.text


def test_comparisons_tuning_and_curves(page_about):
    comparison = fivetribes.compare(IRIS, ["cart", "c45"], cv=3)
    curve = fivetribes.validation_curve("cart", IRIS, "max_depth", [1, 2, 3], cv=3)
    tuned = fivetribes.tune("cart", IRIS, search={"max_depth": [1, 3]}, cv=2, pruning="none")
    tuned.plugin, tuned.task = replace(tuned.plugin, views=()), replace(tuned.task, views=(), score_views=())
    page = page_about(tuned, studies=[comparison, curve, {"unopened": True}])
    standing = comparison.standing
    assert page.text.index(standing.verdict.headline) < page.text.index("Table 1")
    assert [row["Finding"] for row in page.with_column("Finding")[0]] == list(map(str, standing.tests))
    assert [row["Greatest depth"] for row in page.with_column("Trial")[0]] == ["3", "1"]
    assert page.with_column("On unseen rows")[0][0]["On unseen rows"] == f"{curve.points[0].score:.1%}"
    assert len(page.figures) == 5 and curve.reading()[0] in page.text


class LateFault(View):
    def draw(self, frame):
        Background(self).run(lambda: 1 / 0)


def test_a_view_that_throws_costs_only_its_figure(page_about, catalogue, monkeypatch):
    plugin = strangers.fivetribes_plugins()[-1]
    monkeypatch.setattr(strangers, "LateFault", LateFault, raising=False)
    plugin = replace(plugin, views=[ViewSpec("Late", "support.strangers:LateFault"), *plugin.views])
    monkeypatch.setitem(catalogue.plugins, plugin.id, plugin)
    page = page_about(fivetribes.fit(plugin.id, SAMPLE["diabetes"], epochs=5))
    assert "Not shown: Broken. It could not be drawn (RuntimeError: no paint)." in page.text
    assert "Not shown: Late. It could not be drawn (ZeroDivisionError" in page.text
    assert page.figures == ["Predicted against actual", "Residuals", "Curves", "Fitted curve"]


def test_data_alone(page_about):
    page = page_about(data=fivetribes.read(INPUTS / "missing-marks.csv"))
    assert page.with_column("Kind")[0][0]["Gaps"] == "3" and "There are no runs" in page.text


def test_the_opening_says_what_predicts_and_is_not_led_by_a_leak(page_about, tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 3)), columns=["age", "calls", "fee"])
    left = frame["calls"] + random.normal(size=300) > 0
    frame.assign(refund=left * 9.5, left=np.where(left, "yes", "no")).to_csv(tmp_path / "a.csv", index=False)
    sound, leaky = (plain("cart", tmp_path / "a.csv", cv=3, ignore=each) for each in (["refund"], []))
    page = page_about(sound, leaky)
    assert "CART (2): Right on 100%" not in page.text and "most is told by “calls”" in page.text
    (ranked,) = page.with_column("Share of uncertainty removed")
    assert ranked[0]["Input"] == "calls" and len(ranked) == 3
    assert page.with_column("Check")[0][1]["Unseen"] == "100.0%†"
