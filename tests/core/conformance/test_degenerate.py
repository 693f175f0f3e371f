"""What the conformance checks leave out: infinities, the ends of floats, and whether the result is right.

They try one row, one class, and constant, copied and empty columns. `python -m support.degenerate` tries all.
"""

import pytest

from support.degenerate.cases import DEGENERATE
from support.degenerate.checks import TOPICS, refusal_of

TRIED = {
    "an infinite row",
    "a column as wide as floats go",
    "a target times 1e+68",
    "weights times 1e-12",
    "scores times 1e+306",
    "a reward of 1e+120",
    "a reward of -1e+308",
    "extreme numbers",
    "exact, with evidence of chance 1e-308",
    "copies with conflicting tags",
}


@pytest.mark.parametrize(("plugin_id", "topic"), TOPICS)
def test_the_result_is_sound_or_refused(plugin_id, topic):
    names = [name for name in DEGENERATE[topic] if name.removeprefix("a table, ") in TRIED]
    assert names
    for name in names:
        refusal_of(plugin_id, topic, name)
