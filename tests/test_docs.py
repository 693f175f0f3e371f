"""The manual's example plugin works as printed."""

import re
import subprocess
import sys
from pathlib import Path

ARCHITECTURE = Path(__file__).parents[1] / "docs" / "architecture.md"


def test_the_example_plugin_is_found_through_its_entry_point_and_learns(tmp_path):
    (tmp_path / "acme").mkdir()
    for name, code in re.findall(
        r"```python\n# (acme/\S+)\n(.*?)```", ARCHITECTURE.read_text("utf-8"), re.DOTALL
    ):
        (tmp_path / name).write_text(code)
    (tmp_path / "acme-1.dist-info").mkdir()
    (tmp_path / "acme-1.dist-info" / "METADATA").write_text("Name: acme\nVersion: 1\n")
    (tmp_path / "acme-1.dist-info" / "entry_points.txt").write_text("[fivetribes]\nacme = acme\n")
    command = [
        sys.executable,
        "-c",
        "from fivetribes.cli import main; main()",
        "run",
        "acme.lms",
        "sample:diabetes",
    ]
    said = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert re.search(r"Typical error ±5\d\.\d on unseen rows", said)
