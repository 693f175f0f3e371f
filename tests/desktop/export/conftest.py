import pytest

from support.exporting import Exporter


@pytest.fixture
def exporter(driver, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    return Exporter(driver, folder)
