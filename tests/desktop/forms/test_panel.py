from typing import Literal

import pytest

from fivetribes import Algorithm, Field, InputError
from fivetribes.contract.discovery import installed
from fivetribes.running.fit import algorithm_class
from fivetribes_desktop.forms.panel import GeneratedPanel


class Everything(Algorithm):
    solver: Literal["sgd", "adam"] = Field("adam", labels={"sgd": "Gradient descent"})
    momentum: float = Field(0.9, ge=0, lt=1, shown_when={"solver": ["sgd"]})
    rate: float = Field(0.1, gt=0, title="Step <size>")
    depth: int | None = Field(None, ge=1, if_none="No limit")
    layers: tuple[int, ...] = Field((8, 4))
    scale: bool = Field(True, advanced=True)
    evidence: dict[str, str] = Field({})


@pytest.fixture
def panel(qtbot, gui_thread_collection):
    made = GeneratedPanel(Everything)
    qtbot.addWidget(made)
    made.show()
    return made


def typed(qtbot, panel, name, text):
    panel.rows[name].editor.clear()
    qtbot.keyClicks(panel.rows[name].editor, text)
    return getattr(Everything.configured(panel.values()), name)


@pytest.mark.parametrize("plugin", installed().plugins.values(), ids=lambda plugin: plugin.id)
def test_an_untouched_panel_gives_the_defaults(qtbot, gui_thread_collection, plugin):
    algorithm = algorithm_class(plugin)
    made = GeneratedPanel(algorithm)
    qtbot.addWidget(made)
    assert algorithm.configured(made.values()) == algorithm()
    assert all(field.title and field.description for field in algorithm.model_fields.values())


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("rate", "0,25", 0.25),
        ("rate", "1e-3", 0.001),
        ("rate", "28%", 0.28),
        ("rate", "0.5abc", 0.5),
        ("depth", "1,000", 1000),
        ("depth", "", None),
        ("layers", "3, 2", (3, 2)),
        ("evidence", '{"a": "b"}', {"a": "b"}),
    ],
)
def test_typing_reaches_the_algorithm(qtbot, panel, name, text, value):
    assert typed(qtbot, panel, name, text) == value


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("rate", "0", "above 0"),
        ("rate", "1,000", "such as"),
        ("depth", "2.5", "whole"),
        ("layers", "x", "whole number"),
    ],
)
def test_a_bad_value_is_explained_beside_its_control(qtbot, panel, name, text, said):
    with pytest.raises(InputError, match=said):
        typed(qtbot, panel, name, text)
    assert panel.rows[name].problem.isVisible()


def test_settings_show_only_where_they_matter(panel):
    assert not panel.rows["momentum"].isVisible()
    assert not panel.rows["scale"].isVisible()
    panel.rows["solver"].editor.setCurrentText("Gradient descent")
    panel.show_advanced(True)
    assert panel.rows["momentum"].isVisible()
    assert panel.rows["scale"].isVisible()
