"""An algorithm's help, in the window."""

from importlib.metadata import EntryPoint

import pytest
from PySide6.QtCore import Qt

from fivetribes import Plugin, hookimpl
from fivetribes.contract.discovery import discover
from support.samples import SAMPLE

MARKUP = '<b>x</b> <img src="a.png"> ![picture](b.png) [link](c.html) a<b'


@hookimpl
def fivetribes_plugins():
    code, tasks = "support.strangers:LMS", ["regression"]
    return [
        Plugin("bare", "<i>Bare</i>", tasks, code, summary="R&D <br> only."),
        Plugin("lost", "Lost", tasks, code, help="fivetribes_resources:help/lost.md"),
        Plugin("marked", "Marked", tasks, code, help=f"## Heading\n\n{MARKUP}"),
        Plugin("absent", "Absent", tasks, "no_such_module:Thing", help="Still *here*."),
    ]


@pytest.fixture
def catalogue():
    return discover(EntryPoint(name, name, "fivetribes") for name in ("fivetribes_plugins.trees", __name__))


def text_of(driver):
    driver.until(lambda: not driver.window.help.busy)
    return driver.window.help.page.toPlainText()


def test_it_opens_by_button_or_key_and_follows_the_chosen_algorithm(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("c45")
    driver.click(driver.page.settings.help)
    text, shown = text_of(driver), driver.window.help
    parts = ["C4.5", "then prunes", "The idea", "gain ratio =", "Source", "Settings", "Default: Error-based."]
    assert [text.index(part) for part in parts] == sorted(text.index(part) for part in parts)
    assert "Used when Pruning is Error-based." in text and not shown.isModal()
    driver.choose("cart")
    assert "Breiman" in text_of(driver)
    shown.close()
    driver.choose("id3")
    assert not shown.isVisible()
    with driver.qtbot.waitActive(driver.window):
        driver.window.activateWindow()
    driver.qtbot.keyClick(driver.window, Qt.Key.Key_F1)
    assert shown.isVisible() and text_of(driver).startswith("ID3")


def test_strangers_pages_before_any_data_is_open(driver):
    driver.window.commands.help.trigger()

    def about(name):
        driver.window.help.choice.set_value(name)
        return text_of(driver)

    assert about("bare").startswith("<i>Bare</i>\nR&D <br> only.\nSettings\nEpochs")
    assert "help/lost.md” is missing" in about("lost") and "Allowed: at least 1." in about("lost")
    assert f"Heading\n{MARKUP}" in about("marked")
    assert "<img" not in driver.window.help.page.toHtml()
    assert "Still here." in about("absent") and "could not be loaded" in about("absent")
