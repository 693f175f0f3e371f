"""A report is handed to others, so it names files without their folders."""

import re
from pathlib import Path

from fivetribes.storage.project import Project
from fivetribes.storage.report import inputs_of
from fivetribes_desktop.log import log_path

_LOG_POINTER = re.compile(r" The details are in .*\.log\.|(?<=。)[^。]*\.log[^。]*。")  # in either language
_ANY_FOLDER = re.compile(
    r"""(?<![^\s'"“(\[=（：，、；。])(?:[A-Za-z]:|~)?(?:[\\/]+[^\\/'"\n]*[^\\/'"\s])+[\\/]+"""
)


class Folders:
    def __init__(self, project: Project) -> None:
        known = {Path(path).parent for path in inputs_of(project)} | {Path.home(), log_path().parent}
        named = sorted((folder for folder in known if folder.name), key=lambda folder: -len(str(folder)))
        # With either slash, doubled or not, as paths are written in messages and in scripts.
        ways = [r"[\\/]+".join(map(re.escape, re.split(r"[\\/]", str(folder)))) for folder in named]
        self._known = re.compile(rf"(?<!\w)(?:{'|'.join(ways) or '(?!)'})[\\/]+", re.ASCII)

    def removed_from(self, text: str) -> str:
        """Only the project's own folders, since a value in the data may look like a path."""
        return self._known.sub("", text)

    def removed_from_fault(self, text: str) -> str:
        """A fault may name any file, and may have happened on another computer."""
        return _ANY_FOLDER.sub("", self.removed_from(_LOG_POINTER.sub("", text)))
