import numpy as np
import pytest

import fivetribes
from fivetribes import Facts, InputError, Table
from fivetribes.data.facts import among
from fivetribes.data.readers import Pasted, preview, prolog
from fivetribes.data.summary import summary_of


def read(text, name="facts.pl"):
    return fivetribes.read(Pasted(text, name))


def listed(facts):
    signs = {"fact": "", "positive example": "+", "negative example": "-"}
    return [signs[mark] + text for text, mark in map(facts.fact, range(len(facts)))]


@pytest.fixture
def read_file(tmp_path):
    def read_file(text, name="facts.pl", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return fivetribes.read(tmp_path / name)

    return read_file


@pytest.mark.parametrize(
    "text",
    [
        "p(a,b).p(b,c).",
        "% p(x, y).\np(a, b). /* p(y,\nz). it's */ p( b ,\n c ) . % end",
        "p('a', \"b\"). p(b, ‘c’)",
        "\ufeffp(a, b).\r\np(b, c).\r\n",
        "p（a，b）。\u3000ｐ（b、c）．",
        ":- dynamic p/2,\n  q/1.\n:- X =.. [f, 'a.b'].\np(a, b). p (b, c). p(a, b).",
    ],
    ids=["tight", "comments", "quotes", "windows", "full-width", "directives"],
)
@pytest.mark.parametrize("name", ["facts.pl", "facts.txt"])
def test_ways_of_writing_the_same_facts(read_file, text, name):
    assert listed(read_file(text, name)) == ["p(a, b)", "p(b, c)"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_chinese_names(read_file, encoding):
    facts = read_file("% 这是一个虚构的家庭，不是真人。\n父亲（张三，李明）。\n", "家.txt", encoding)
    assert listed(facts) == ["父亲(张三, 李明)"]


def test_constants_are_spelt_as_prolog_would():
    facts = read("p('Ann', 'it''s', 'a % b', mary-ann). q(007, -3, 1.50, 1e3, '7'). r(d(1, [x, []])).")
    assert listed(facts) == [
        r"p('Ann', 'it\'s', 'a % b', 'mary-ann')",
        "q(7, -3, 1.5, 1000.0, '7')",
        "r(d(1, [x, []]))",
    ]
    assert read("".join(f"{each}." for each in listed(facts))).constants == facts.constants
    assert facts.with_roles("p").named_rows().tolist() == [["Ann", "it's", "a % b", "mary-ann"]]


def test_ways_of_marking_examples():
    facts = read(
        r"pos(t(a)). +t(b). neg(t(c)). -t(d). \+ t(e). \+(t(f)). not(t(g)). not t(h). pos(a). pos(a, 1)."
        ":- begin_in_neg. t(i). :- end_in_neg. t(j)."
    )
    assert listed(facts) == [
        "+t(a)",
        "+t(b)",
        *(f"-t({n})" for n in "cdefghi"),
        "t(j)",
        "pos(a)",
        "pos(a, 1)",
    ]
    assert facts.target == "t/1" and len(facts.examples.positives) == 3


def test_what_is_left_out_is_noted():
    facts = read("p(a).\n:- table t/1.\nraining.\np(a). +t(a). -t(a). +t(b).")
    assert listed(facts) == ["p(a)", "+t(b)"]
    assert facts.notes == (
        "Skipped 1 directive, at line 2.",
        "Skipped 1 lone name, at line 3.",
        "Left out 1 example marked both true and false, such as “t(a)”.",
        "Left out 1 repeated fact.",
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("g(X, Z) :-\n p(X, Y), p(Y, Z).", "holds a rule"),
        ("p(Ann, bob).", "variable “Ann”.*ann or 'Ann'"),
        ("p(a, [H|_]).", "variable “H”"),
        ("p(a, b)", "needs a full stop"),
        (":- dynamic p/2", "needs a full stop"),
        ("p(a, b.", "has “.” where a comma or “\\)”"),
        ("p(mary ann, b).", "in quotes"),
        ("p(a,, b).", "a name or a number"),
        ("p('a, b).", "a quotation that is never closed"),
        ("/* p(a).", "a comment that is never closed"),
        ("[a, b].", "holds a list"),
        ("p(1, 2, 3, 4, 5, 6, 7, 8, 9).", "limit is 8"),
        pytest.param("p(" * 5000 + "a" + ")" * 5000 + ".", "20 deep", id="nested"),
    ],
)
def test_a_mistake_is_refused_with_its_line(line, said):
    with pytest.raises(InputError, match=f"^Line 3 of facts.pl .*{said}"):
        read(f"p(a, b).\n\n{line}\np(c, d).\n")


@pytest.mark.parametrize(("limit", "value"), [("MOST_FACTS", 2), ("MOST_RELATIONS", 2), ("MOST_BYTES", 9)])
def test_the_limits_on_size(monkeypatch, limit, value):
    monkeypatch.setattr(prolog, limit, value)
    with pytest.raises(InputError, match="limit"):
        read("p(a). q(a). r(a).")


def test_a_file_of_comments_holds_no_facts(read_file):
    with pytest.raises(InputError, match="holds no facts"):
        read_file("% nothing yet\n")


@pytest.mark.parametrize("heading", ["height(cm),weight(kg)", "f(x).1,y", "% done,Cost (est.).", "n(a).,b"])
def test_a_table_is_not_taken_for_facts(read_file, heading):
    assert isinstance(read_file(f"{heading}\n1,2\n3,4\n5,7\n", "table.txt"), Table)


def test_the_target_is_guessed_or_named():
    text = "ancestor(a, b). p(a, b). p(a). 'Q r'(b)."
    assert [read(text, name).target for name in ("Ancestor.pl", "other.pl")] == ["ancestor/2", "'Q r'/1"]
    facts = read(text + "+t(a). last(a).")
    assert isinstance(facts, Facts) and facts.target == "t/1"
    assert [facts.with_roles(name).target for name in ("p/1", "Q r")] == ["p/1", "'Q r'/1"]
    roles = [each["role"] for each in summary_of(facts.with_roles("last", ["p/2"]))["relations"]]
    assert roles == ["input", "ignored", "input", "input", "ignored", "target"]
    for name, said in (("p", "“p/2” and “p/1”"), ("ancester", "ancestor")):
        with pytest.raises(InputError, match=said):
            facts.with_roles(name)


def test_a_preview_shows_the_lines_even_where_reading_fails():
    seen = preview(Pasted("p(a).\np(X).\n"))
    assert seen.rows == (("p(a).",), ("p(X).",)) and "Line 2" in str(seen.problem)


def test_rows_too_wide_for_one_number_are_still_told_apart():
    rows = np.random.default_rng(0).choice([0, 1, 2**31 - 1], (600, 8)).astype(np.int32)
    held = set(map(tuple, rows[300:].tolist()))
    assert among(rows, rows[300:]).tolist() == [tuple(row) in held for row in rows.tolist()]
