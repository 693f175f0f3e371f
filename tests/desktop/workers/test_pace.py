import pytest

from fivetribes_desktop.workers.pace import DEFAULT_PACE, MOST_ROWS_TO_LINGER_ON


@pytest.mark.parametrize("total", [None, 500])
def test_the_default_pace_spreads_a_stage_over_its_time_and_no_more(total):
    elapsed = 0.0
    for step in range(1, 501):
        elapsed += DEFAULT_PACE.shortest_step(150, step, total, elapsed)
    assert elapsed == pytest.approx(DEFAULT_PACE.seconds_per_stage)


def test_the_default_pace_never_holds_up_large_data():
    assert DEFAULT_PACE.shortest_step(MOST_ROWS_TO_LINGER_ON + 1, 1, 10, 0.0) == 0
