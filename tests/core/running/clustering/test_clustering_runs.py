import csv
import io
import json
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_clusterer
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

import fivetribes
from fivetribes import InputError, fit
from fivetribes.cli.commands import execute
from fivetribes.contract.discovery import installed
from fivetribes.running.verdict import verdict
from fivetribes.sklearn import estimator
from support.samples import SAMPLE

BUILT_IN = [plugin.id for plugin in installed().plugins.values() if "clustering" in plugin.tasks]
BANDS = [1] * 30 + [2] * 20 + [3] * 10


def inputs(run):
    return [feature.name for feature in run.dataset.features]


def test_the_scores_are_of_the_scaled_inputs_and_the_class_that_was_left_out():
    frame = pd.read_csv(SAMPLE["iris"])
    run = fit("acme.signs", frame)
    scores, kept = run.scores["train"], run.clusters > 0
    width = silhouette_score(scale(frame.iloc[:, :4])[kept], run.clusters[kept])
    assert scores["silhouette"] == pytest.approx(width)
    assert scores["adjusted_rand"] == pytest.approx(adjusted_rand_score(frame["species"], run.clusters))
    assert run.summary == {"sizes": [81, 53], "noise": 16}
    assert verdict(run).headline == "2 clusters and 16 rows of noise"
    assert "Left out the target, “species”" in run.notes[0]
    assert verdict(fit("acme.signs", frame, margin=9)).headline == "Found no cluster: every row is noise"


@pytest.mark.parametrize(
    ("columns", "used"),
    [
        ({"a": "amount", "b": "amount"}, True),
        ({"x": "amount", "y": "rating"}, True),
        ({"q1": "rating", "q2": "rating", "q3": "rating"}, True),
        ({"a": "amount"}, True),
        ({"a": "amount", "job": "word", "region": "word"}, True),
        ({"a": "amount", "job": "word", "label": "word"}, False),
        ({"a": "amount", "kind": "rating"}, False),
        ({"a": "amount", "kind": "word"}, False),
        ({"a": "amount", "class": "many"}, False),
        ({"q1": "rating", "q2": "rating", "label": "rating"}, False),
    ],
)
def test_a_guessed_target_is_left_out_only_if_it_holds_classes(columns, used):
    rng = np.random.default_rng(0)
    kinds = {"amount": rng.normal(size=90), "rating": range(1, 6), "many": range(20), "word": ["u", "v"]}
    run = fit(
        "acme.bands", pd.DataFrame({name: rng.choice(kinds[kind], 90) for name, kind in columns.items()})
    )
    assert inputs(run) == [*columns][: None if used else -1]
    assert ("adjusted_rand" in run.scores["train"]) != used


@pytest.mark.parametrize(
    ("file", "options", "wanted"),
    [
        (None, {}, ["x", "y"]),
        (None, {"target": "y"}, ["x"]),
        (None, {"target": "x"}, ["y"]),
        (None, {"label": ["y"]}, ["x"]),
        (None, {"where": ["y > -1"]}, ["x", "y"]),
        ("weather", {"use": ["play"]}, ["humidity", "outlook", "play", "temperature", "windy"]),
        ("weather", {"ignore": ["play"]}, ["humidity", "outlook", "temperature", "windy"]),
    ],
)
def test_the_inputs_survive_saving_and_scripts(points, tmp_path, capsys, file, options, wanted):
    run = fit("acme.signs", SAMPLE.get(file, points), prepare={"scale": "range"}, **options)
    fivetribes.save(tmp_path / "work.tribes", run)
    loaded, script = fivetribes.load(tmp_path / "work.tribes")[0], {}
    exec(loaded.as_python(), script)
    assert inputs(run) == inputs(loaded) == inputs(script["run"]) == wanted
    assert loaded.clusters.tolist() == run.clusters.tolist() and loaded.notes == run.notes
    assert execute(["rerun", str(tmp_path / "work.tribes")]) == 0
    capsys.readouterr()
    assert execute([*shlex.split(loaded.as_command())[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["scores"] == run.scores


@pytest.mark.parametrize("labels", [np.zeros(59, np.int32), np.full(60, -2, np.int32), np.zeros(60)])
def test_labels_that_do_not_fit_the_rows_are_not_opened(points, tmp_path, labels):
    run = fit("acme.signs", points)
    run.model = run.model.model_copy(update={"labels": labels})
    fivetribes.save(tmp_path / "work.tribes", run)
    with pytest.raises(InputError, match="cannot be opened"):
        fivetribes.load(tmp_path / "work.tribes").run()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("run acme.bands sample:iris --cv 3", "takes no folds"),
        ("run acme.bands sample:iris --test sample:iris", "no test file"),
        ("run acme.bands sample:iris --prepare select=2", "needs a target"),
        ("run acme.bands sample:iris --prepare discretise=mdl", "needs a target"),
        ("tune acme.bands sample:iris", "sweep"),
        ("curve acme.bands sample:iris", "sweep"),
        ("compare sample:iris acme.bands acme.signs", "silhouette"),
        ("run cart sample:iris --output clusters.csv", "is for clusters"),
    ],
)
def test_what_needs_right_answers_is_refused(capsys, arguments, said):
    assert execute(arguments.split()) == 2
    assert said in capsys.readouterr().err


def test_the_command_line_exports_clusters_and_places_new_rows(points, tmp_path, capsys):
    project, written, new = (str(tmp_path / name) for name in ("work.tribes", "out.csv", "new.csv"))
    assert execute(["run", "acme.bands", str(points), "--output", str(points)]) == 2
    assert execute(["run", "acme.bands", str(points), "--save", project, "--output", written]) == 0
    pd.testing.assert_frame_equal(pd.read_csv(written), pd.read_csv(points).assign(cluster=BANDS))
    (tmp_path / "new.csv").write_text("name,y,x\nann,0.50,29\nbob,,1\n")
    capsys.readouterr()
    assert execute(["predict", project, new]) == 0
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
    assert header == ["name", "y", "x", "prediction", "P(1)", "P(2)", "P(3)"]
    assert [row[:4] for row in rows] == [["ann", "0.50", "29", "3"], ["bob", "", "1", "1"]]
    assert execute(["explain", project]) == 2


def test_a_clustering_that_cannot_place_new_rows_still_knows_its_own(points):
    frame = pd.read_csv(points)
    run = fit("acme.signs", frame, margin=0.3)
    assert run.predict(frame[::-2]).tolist() == run.clusters[::-2].tolist()
    cells = run.predictions(frame).sheet().columns[-1].texts(slice(0, 60))
    assert cells == ["noise" if number < 0 else str(number) for number in run.clusters] and "noise" in cells
    with pytest.raises(InputError, match="cannot place new rows"):
        run.predict(frame + 0.0001)


@pytest.mark.parametrize("algorithm", BUILT_IN)
def test_the_training_rows_are_predicted_as_they_were_clustered(algorithm):
    frame = pd.read_csv(SAMPLE["iris"])
    run = fit(algorithm, frame)
    assert run.predict(frame[::-1]).tolist() == run.clusters[::-1].tolist()
    assert run.predictions(SAMPLE["iris"]).predictions.tolist() == run.clusters.tolist()


def test_rows_that_weigh_nothing_keep_their_places(points, monkeypatch):
    monkeypatch.setattr("support.clusterers.Banding.accepts", fivetribes.Accepts(weights=True))
    run = fit("acme.bands", replace(fivetribes.read(points), weights=np.arange(60.0) % 2))
    assert run.clusters.tolist() == BANDS and run.summary["sizes"] == [15, 10, 5]
    assert "Did not learn from or count 30 rows of weight 0." in run.notes


def test_json_has_the_profile(capsys):
    assert execute(["run", "acme.signs", "sample:iris", "--json"]) == 0
    profile, frame = json.loads(capsys.readouterr().out)["profile"], pd.read_csv(SAMPLE["iris"])
    assert [(each["cluster"], each["rows"]) for each in profile] == [(1, 81), (2, 53), (-1, 16)]
    means = frame[fit("acme.signs", frame).clusters == 2].mean(numeric_only=True).to_dict()
    assert {each["column"]: each["mean"] for each in profile[1]["columns"]} == pytest.approx(means)


def test_an_estimator_numbers_clusters_as_scikit_learn_does(points):
    X = pd.read_csv(points).to_numpy()
    made = estimator("acme.bands")
    assert is_clusterer(made) and (made.fit_predict(X) + 1).tolist() == BANDS
    assert made.predict([[31, 0]]).tolist() == made.predict_proba([[31, 0]]).argmax(axis=1).tolist() == [2]
    signs = estimator("acme.signs", margin=0.3).fit(X)
    assert set(signs.labels_) == {-1, 0, 1} and not hasattr(signs, "predict")


@pytest.mark.parametrize("algorithm", BUILT_IN)
def test_scikit_learns_own_checks(algorithm):
    results = check_estimator(estimator(algorithm), on_fail=None, on_skip=None)
    failed = {each["check_name"]: str(each["exception"]) for each in results if each["status"] == "failed"}
    # Random starts, and the numbering by rows, differ between a weight and as many copies.
    assert "not equivalent" in failed.pop("check_sample_weight_equivalence_on_dense_data", "not equivalent")
    assert len(results) > 35 and not failed
