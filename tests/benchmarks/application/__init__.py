"""The window's and the command's floors: `python -m benchmarks.application`, on a screen."""

from collections.abc import Iterable
from pathlib import Path
from subprocess import SubprocessError
from tempfile import TemporaryDirectory

from benchmarks.application import clicks, first_minutes, watching, working
from benchmarks.application.finding import Finding

PARTS = {
    "launch": first_minutes.launch,
    "first-tree": first_minutes.first_tree,
    "command": first_minutes.command,
    "clicks": clicks.findings,
    "working": working.findings,
    "watching": watching.findings,
}


def measure(parts: Iterable[str] = PARTS) -> list[Finding]:
    """Prints the details as it goes. A part that cannot be measured counts as a miss."""
    findings = []
    with TemporaryDirectory() as folder:
        for part in parts:
            try:
                findings += PARTS[part](Path(folder))
            except SubprocessError as error:
                findings.append(
                    Finding(part.capitalize(), f"not measured: {type(error).__name__}", "", False)
                )
    return findings
