"""The choice of language, and what a translated caption needs."""

import pytest
from PySide6.QtGui import QAction

from fivetribes import language
from fivetribes.contract import hooks
from fivetribes_desktop.window import language_menu
from fivetribes_desktop.window.algorithm_list import AlgorithmList
from fivetribes_desktop.window.parts import ActionButton, action
from fivetribes_resources.samples import SAMPLES


@pytest.fixture
def menu(window, monkeypatch, tmp_path):
    monkeypatch.setattr(language, "home", lambda: tmp_path / "home")
    monkeypatch.setattr(language_menu, "of_desktop", lambda: "en")
    monkeypatch.setattr(language_menu, "lacks_font", lambda _: False)
    return window.commands.languages


def pick(menu, tag) -> None:
    next(choice for choice in menu.actions() if choice.data() == tag).trigger()


def ticked(menu):
    return [choice.data() for choice in menu.actions() if choice.isChecked()]


def test_another_language_is_remembered_and_restarts_the_window(window, menu):
    assert [choice.text() for choice in menu.actions()][1:] == ["English", "简体中文", "繁體中文"]
    assert ticked(menu) == [""]
    pick(menu, "zh_Hant")
    assert language.chosen() == "zh_Hant" and menu.switched
    assert window.wants_restart and not window.isVisible()


@pytest.mark.parametrize("tag", ["en", ""])
def test_the_language_in_use_needs_no_restart(window, menu, tag):
    pick(menu, tag)
    assert language.chosen() == tag and ticked(menu) == [tag]
    assert not window.wants_restart and window.isVisible()


def test_unsaved_work_holds_the_restart_back(driver, window, menu):
    driver.open(SAMPLES[0].path)
    window.workspace.data_card.target.set_value(window.workspace.source.inputs[0].name)
    driver.until(lambda: window.keeper.unsaved)
    pick(menu, "zh_Hans")
    assert not window.wants_restart and window.isVisible()


def test_a_language_with_no_font_is_refused(window, menu, monkeypatch):
    monkeypatch.setattr(language_menu, "lacks_font", lambda _: True)
    pick(menu, "zh_Hans")
    assert "no font" in window.banner.message.text()
    assert language.chosen() == "" and ticked(menu) == [""] and not window.wants_restart


@pytest.mark.parametrize(("text", "shown"), [("打开(&O)…", "打开"), ("运行(&R)", "运行"), ("S&tep", "Step")])
def test_buttons_and_tips_show_no_shortcut_mark(qtbot, text, shown):
    holder = QAction()
    qtbot.addWidget(button := ActionButton(action(holder, text, None, "F5")))
    assert (button.text(), button.toolTip()) == (shown, f"{shown} (F5)")


def test_a_translated_algorithm_is_found_by_either_name_and_by_its_id(qtbot, catalogue, monkeypatch):
    english = catalogue.plugins["knn"]
    monkeypatch.setattr(hooks, "tr", lambda text: "近邻" if text == english.title else "")
    qtbot.addWidget(listed := AlgorithmList([hooks._translated(english)]))
    for query, found in (("近邻", True), (english.title, True), ("knn", True), ("森林", False)):
        listed.search.setText(query)
        assert listed.items["knn"].isHidden() != found
