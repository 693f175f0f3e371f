import os
import subprocess
import sys
from pathlib import Path

import pytest

from fivetribes_desktop.language import lacks_font


@pytest.mark.timeout(600)
def test_the_chinese_window_has_no_english_no_unnamed_control_and_no_cut_off_label(qapp):
    """In a process of its own, since the language is settled once."""
    if lacks_font("zh_Hans"):
        pytest.skip("No font for Chinese is installed")
    tour = [sys.executable, "-m", "support.tour", "--hurried"]
    chinese = os.environ | {"FIVETRIBES_LANGUAGE": "zh_Hans", "PYTHONIOENCODING": "utf-8"}
    ended = subprocess.run(
        tour, env=chinese, cwd=Path(__file__).parents[1], capture_output=True, encoding="utf-8"
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr[-2000:]
    assert int(ended.stdout.split()[0]) > 200  # stops
