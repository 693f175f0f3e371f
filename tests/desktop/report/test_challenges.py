import fivetribes
from support.challenges import Corridor
from support.posing import with_third_parties


def test_runs_on_problems_and_environments_are_reported(page_about, monkeypatch):
    with_third_parties(monkeypatch)
    page = page_about(
        fivetribes.fit("zenith.climber", problem="acme.sphere"),
        fivetribes.fit("zenith.tabular", environment=Corridor(size=5)),
        fivetribes.fit("zenith.planner", environment=Corridor(size=5)),
    )
    assert "3 numbers from -5 to 5" in page.text and "5 states and 2 actions" in page.text
    assert "random search finds" in page.text and 'environment="acme.corridor"' in page.text
    assert [len(table) for table in page.with_column("Result")] == [1, 2] and len(page.figures) == 3
