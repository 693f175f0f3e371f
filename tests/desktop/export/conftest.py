import pytest

from fivetribes_desktop.export import notices
from support.exporting import Exporter


@pytest.fixture
def exporter(driver, tmp_path, monkeypatch):
    monkeypatch.setattr(notices, "_PAINTING_SECONDS", 0)
    folder = tmp_path / "out"
    folder.mkdir()
    return Exporter(driver, folder)
