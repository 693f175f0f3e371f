import pytest

from fivetribes.contract.algorithm import finish
from fivetribes.errors import InputError
from fivetribes.running.curves import Curve
from fivetribes.teaching.lesson import read_lesson
from fivetribes.teaching.planning import check_lesson
from fivetribes.teaching.shelf import own_folder, shelf
from fivetribes_resources import LESSONS

HEAD = 'title = "Mine"\n[[steps]]\ntitle = "First"\n'
IRIS = HEAD + 'data = "sample:iris"\n'


def ran(name, *numbers):
    """The finished runs of these steps, counted from 1."""
    planned = check_lesson(read_lesson(next(LESSONS.glob(f"*-{name}.toml"))))
    runs = [planned[number - 1][0] for number in numbers]
    for run in runs:
        finish(run.steps())
    return runs


def right(run, key=None):
    return run.scores[key or run.leading]["accuracy"]


def test_every_lesson_can_be_set_up_and_has_its_chinese():
    lessons, problems = shelf()
    assert len(lessons) == 11 and not problems
    for lesson in lessons:
        assert any(check_lesson(lesson))
        assert all(part.text and part.title_zh and part.text_zh for part in (lesson, *lesson.steps))


# The lessons tell students what they will see. These keep that true.


def test_overfitting_shows():
    perfect, honest, simple, about_right = ran("overfitting", 1, 2, 3, 5)
    assert right(perfect) == 1 and 0.75 < right(honest) < 0.79
    assert right(simple, "train") - right(simple) < 0.04 and right(simple) < right(about_right)
    assert right(about_right) > right(honest) + 0.02
    curve = Curve.planned(honest, "max_depth", "1..12")
    finish(curve.steps())
    assert 2 < curve.points.index(curve.best) < 8


def test_a_hold_out_is_partly_luck():
    first, second = ran("cross-validation", 1, 2)
    assert abs(right(first) - right(second)) > 0.03


def test_pruning_halves_the_tree_at_no_cost():
    small, thicket, pruned = ran("trees", 3, 4, 5)
    assert small.summary["leaves"] == 5 and "temperature" not in small.model.text()
    assert 85 <= thicket.summary["leaves"] <= 95 and 2 * pruned.summary["leaves"] < thicket.summary["leaves"]
    assert right(pruned) >= right(thicket)


def test_only_hidden_units_solve_xor_and_only_many_the_spirals():
    one, linear, hidden, few, deep = map(right, ran("hidden-layer", 1, 2, 3, 4, 5))
    assert one <= 0.75 and linear < 0.6 and hidden == 1 and few < 0.75 and deep > 0.95


def test_a_softer_margin_has_more_support_vectors():
    hard, soft = (run.summary["support_vectors"] for run in ran("margins", 2, 3))
    assert soft > 3 * hard


def test_both_spam_filters_are_right_about_97_percent():
    assert [right(run) for run in ran("spam-filter", 2, 3)] == pytest.approx([0.97, 0.97], abs=0.01)


def test_the_quoted_rules_are_found():
    few, many = ({str(rule): rule for rule in run.model.rules} for run in ran("market-baskets", 3, 4))
    quoted = few["crisps → beer"]
    assert (quoted.confidence, round(quoted.lift, 1)) == (0.75, 4.7) and "nappies → baby wipes" in many


def test_density_finds_the_shapes():
    (run,) = ran("clustering", 5)
    assert len(run.summary["sizes"]) == 4 and run.summary["noise"]


def test_evolution_needs_diversity_and_finds_gravity():
    healthy, inbred, law = ran("evolution", 2, 3, 5)
    assert healthy.summary["best_value"] < 0.01 and inbred.summary["best_value"] > 1
    formula = law.model.text().splitlines()[0]
    assert "4.9" in formula and "mass" not in formula


def test_the_cliff_is_walked_as_told():
    early, edge, safe = (run.summary["greedy_return"] for run in ran("cliff-walking", 2, 3, 4))
    assert early < -100 and edge == -13 and -20 < safe < -13


def test_a_teacher_adds_a_lesson_with_its_own_data(tmp_path, monkeypatch):
    monkeypatch.setenv("FIVETRIBES_HOME", str(tmp_path))
    own_folder().mkdir()
    (own_folder() / "成绩.csv").write_text("结果;时长\n" + "及格;9\n不及格;2\n" * 10, "utf-8")
    step = 'data = "成绩.csv"\ntarget = "结果"\nalgorithm = "cart"\n'
    (own_folder() / "Mine.TOML").write_text((HEAD + step).replace("\n", "\r\n"), "utf-8-sig", newline="")
    (own_folder() / "broken.toml").write_text("title = ")
    lessons, (problem,) = shelf()
    assert lessons[0].heading == "Mine" and len(lessons) == 12 and "broken.toml" in problem
    assert check_lesson(lessons[0])[0][0].target == "结果"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "“title” is missing"),
        ('title = "x"\nsteps = []', "from 1 to 100 steps"),
        ("title = [" * 5000, "not valid TOML"),
        ("#" * 1_000_001, "larger than 1 MB"),
        (HEAD + 'algoritm = "cart"', "step 1: “algoritm” is not something"),
        (HEAD + 'check = "maybe"', "“check” is wrong: should be 'folds'"),
        (HEAD + 'view = "Tree"', "“view” needs “algorithm”"),
        (HEAD + 'algorithm = "cart"', "It needs “data”"),
        (HEAD + 'data = "sample:irs"', "Did you mean “iris”"),
        (HEAD + 'data = "problem:nothing"', "no problem “nothing”"),
        (HEAD + 'data = "../secret.csv"', "outside the lesson's folder"),
        (HEAD + "data = '\\\\\\\\server\\\\share\\\\x.csv'", "outside the lesson's folder"),
        (HEAD + 'playground = { pattern = "moon" }', "Did you mean “moons”"),
        (IRIS + 'algorithm = "cart"\ncompare = ["knn"]', "does one thing"),
        (IRIS + 'algorithm = "cart"\nsettings = { max_depth = -1 }', "max_depth cannot be -1"),
        (IRIS + 'algorithm = "cart"\nview = "Tre"', "Did you mean “Tree”"),
        (IRIS + 'algorithm = "cart"\nvary = "pruning"', "not a number"),
        (IRIS + 'compare = ["cart", "kmeans"]', "Only algorithms that predict"),
        (IRIS + '[[steps]]\ntitle = "Second"\nalgorithm = "ols"', "step 2: .*predicts numbers"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_mistake_is_named_with_its_step(tmp_path, text, said):
    (path := tmp_path / "mine.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=said):
        check_lesson(read_lesson(path))
