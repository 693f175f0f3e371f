"""Facts through the host: scores, commands, projects and scripts."""

import json
from dataclasses import replace

import pytest

import fivetribes
from fivetribes import InputError
from fivetribes.cli.commands import execute
from fivetribes.contract.soundness import Damaged
from fivetribes.data.readers import Pasted
from fivetribes.running.verdict import verdict
from fivetribes.storage.sources import restored_source, stored_source

NEW = "parent(a, 'B b'). parent('B b', c). parent(c, d)."


@pytest.fixture(scope="module")
def run():
    return fivetribes.fit(
        "foil", "sample:family", target="grandparent", ignore="male", test="sample:other-family"
    )


@pytest.mark.parametrize(
    ("examples", "precision", "recall"),
    [
        ("grandparent(a, c). grandparent(a, d). grandparent(d, a).", 1 / 2, 1 / 3),
        ("+grandparent(a, c). -grandparent(a, d).", 1, 1),
        ("+grandparent(a, c). -grandparent('B b', d).", 1 / 2, 1),
    ],
)
def test_scores_set_what_is_derived_against_the_examples(examples, precision, recall):
    tested = fivetribes.fit("foil", "sample:family", target="grandparent", test=Pasted(NEW + examples))
    assert (tested.scores["test"]["precision"], tested.scores["test"]["recall"]) == (precision, recall)
    assert verdict(tested).headline == f"Precision {precision:.0%} and recall {recall:.0%} on unseen facts"


def test_a_recursive_call_cannot_look_up_the_examples():
    tested = fivetribes.fit(
        "foil", "sample:family", test=Pasted("parent(a, b). ancestor(b, c). ancestor(a, c).")
    )
    assert tested.scores["test"]["recall"] == 0


def test_new_facts_that_lack_a_relation_are_pointed_out(run):
    derived = run.derive(Pasted("father(a, b)."))
    assert not len(derived) and "no facts of “parent/2”" in derived.notes[0]


@pytest.mark.parametrize(
    ("algorithm", "data", "options", "said"),
    [
        ("foil", "sample:iris", {}, "needs a file of Prolog facts, and this data is a table"),
        ("c45", "sample:family", {"target": "uncle"}, "this data is a file of Prolog facts"),
        ("c45", "sample:iris", {"test": "sample:family"}, "holds facts, and a table is needed"),
        ("foil", "sample:family", {"test": "sample:iris"}, "iris.csv must hold facts"),
        ("foil", "sample:family", {"test": "sample:streets"}, "no positive examples of “ancestor”"),
        ("foil", "sample:family", {"cv": 3}, "with --test"),
        ("foil", "sample:family", {"where": "age > 3"}, "not columns"),
        ("foil", "sample:streets", {"ignore": "street"}, "no facts to define"),
    ],
)
def test_what_does_not_suit_is_refused(algorithm, data, options, said):
    with pytest.raises(InputError, match=said):
        fivetribes.fit(algorithm, data, **options)


def test_from_the_command_line(tmp_path, capsys):
    project, new = str(tmp_path / "family.tribes"), tmp_path / "new.pl"
    new.write_text(NEW)
    command = ["run", "foil", "sample:family", "--target", "grandparent", "--test", "sample:other-family"]
    assert execute([*command, "--json", "--save", project]) == 0
    said = json.loads(capsys.readouterr().out)
    assert said["model"]["clauses"] == ["grandparent(A, B) :- parent(A, C), parent(C, B)."]
    assert said["scores"]["test"]["f1"] == 1
    assert execute(["predict", project, str(new)]) == 0
    lines = "grandparent(a, c).\ngrandparent('B b', d).\n"
    assert capsys.readouterr().out == lines
    for name, expected in (("out.pl", lines), ("out.csv", "argument 1,argument 2\na,c\nB b,d\n")):
        assert execute(["predict", project, str(new), "--output", str(tmp_path / name)]) == 0
        assert (tmp_path / name).read_text("utf-8-sig") == expected
    assert execute(["predict", project, str(new), "--output", str(new)]) == 2 and new.read_text() == NEW
    assert execute(["rerun", project]) == 0
    assert [execute(each) for each in (["explain", project], ["tune", "foil", "sample:family"])] == [2, 2]


def test_a_project_and_a_script_bring_the_run_back(run, tmp_path):
    fivetribes.save(tmp_path / "family.tribes", run)
    loaded, made = fivetribes.load(tmp_path / "family.tribes")[0], {}
    exec(loaded.as_python(), made)
    for again in (loaded, made["run"]):
        assert (again.summary, again.scores, again.source.ignored) == (run.summary, run.scores, ("male/1",))
    assert run.as_command().endswith("--target grandparent --ignore male --test sample:other-family")


def test_garbled_facts_in_a_project_are_refused(run):
    facts, parent = run.source, run.source.relations[0]
    for relation in (replace(parent, rows=parent.rows + 99), replace(parent, marks=parent.marks[1:])):
        with pytest.raises(Damaged):
            restored_source(stored_source(replace(facts, relations=(relation,))), "", None)
    with pytest.raises(Damaged):
        restored_source(stored_source(replace(facts, target="uncle/99")), "", None)
