import itertools

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from support.samples import SAMPLE


def pick(driver, choice, text):
    choice.showPopup()
    row = choice.findText(text, Qt.MatchFlag.MatchStartsWith)
    choice.view().setCurrentIndex(choice.model().index(row, 0))
    driver.qtbot.keyClick(choice.view(), Qt.Key.Key_Return)


def cells(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def test_choosing_a_relation_and_a_second_family(driver, monkeypatch):
    driver.open(SAMPLE["family"])
    card, check = driver.window.workspace.data_card, driver.page.settings.facts_check
    assert card.target.currentText().startswith("ancestor") and driver.page.settings.plugin.id == "foil"
    pick(driver, check.way, "A separate")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(SAMPLE["other-family"]), ""))
    driver.click(check.file.button)
    pick(driver, card.target, "grandparent")
    driver.until(lambda: check.file.table is not None and check.file.table.target == "grandparent/2")
    driver.run("foil")
    assert driver.headline == "Precision 100% and recall 100% on unseen facts"
    driver.view("Program").copy.trigger()
    assert "grandparent(A, B) :- parent(A, C), parent(C, B)." in QGuiApplication.clipboard().text()
    derived = driver.studied("Derived facts")
    facts = [line.rstrip(".") for line in check.file.table.lines()]
    assert sorted(cells(derived.table, 0)) == sorted(facts)
    assert derived.caption.sentence == f"From other-family.pl: {len(facts)} right."
    for page in ("Compare", "Tune", "Predict", "Data"):
        driver.window.workspace.show_page(page)
    assert cells(driver.window.workspace.page.relations, 0)[0] == "parent/2"


def test_the_views_follow_a_clause_as_it_grows(driver):
    driver.open(SAMPLE["family"])
    driver.choose("foil")
    for _ in range(3):
        before = driver.worker and driver.worker.progress
        driver.press("step")
        driver.until(lambda before=before: driver.worker.progress is not before)
    listing, squares = driver.view("Program").listing, driver.view("Positive examples")
    driver.until(lambda: "% Growing" in listing.toPlainText() and len(squares.key.entries) == 2)
    assert [text for _, _, text in squares.key.entries] == ["not derived: 32", "clause 1: 28"]
    driver.press("pause")
    driver.wait()

    table, candidates = driver.view("Growth").table, driver.view("Candidates for a literal").table
    driver.until(lambda: cells(table, 1) == ["parent(A, B)", "parent(A, C)", "ancestor(C, B)"])
    driver.click(table.viewport(), table.visualRect(table.model().index(1, 1)).center())
    driver.until(lambda: cells(candidates, 0)[0] == "✓ parent(A, C)")

    canvas = driver.view("Graph").canvas
    assert not any(one.intersects(other) for one, other in itertools.combinations(canvas.boxes(), 2))
    driver.click(canvas, canvas.boxes()[canvas.names.index("dan")].center().toPoint())
    assert {canvas.names[node]: clause for node, clause in canvas.fills.items()} == {
        "max": 0,
        "ted": 1,
        "una": 1,
    }


def test_derived_facts_begin_with_the_mistakes(driver, tmp_path):
    links = "".join(f"link(a{n}, b{n}). near(a{n}, b{n}).\n" for n in range(20))
    (tmp_path / "near.pl").write_text(links + "link(x, y). near(p, q).")
    driver.open(tmp_path / "near.pl")
    driver.run("foil")
    view = driver.studied("Derived facts")
    assert cells(view.table, 0)[:2] == ["near(p, q)", "near(x, y)"]
    assert view.caption.sentence.startswith("From near.pl: 1 missed, 1 unlisted, 20 right.")
