"""The cheap records through which a plugin announces an optimisation problem or an environment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from fivetribes.contract.plugin import ViewSpec
from fivetribes.translation import marked

# Each is also the setting that names one, as in `--set environment=ID`.
KINDS = (marked("problem"), marked("environment"))


@dataclass(frozen=True)
class ChallengeSpec:
    """What an algorithm works on in place of a file. `definition` is a class, or `"module:Class"`.

    Left empty, `panel` is a form made from the parameters. `views` are shown beside any algorithm's own.
    """

    kind: ClassVar[str]

    id: str
    title: str
    definition: str | type
    summary: str = ""
    views: Sequence[ViewSpec] = ()
    panel: str | type = ""
    api: int = 1
    files: Sequence[str] = ()  # endings such as ".tsp", which a problem's `from_file` reads
    table: str = ""  # what its `from_table` takes, such as "a table of coordinates"
    icon: str = ""  # for the first screen: a picture in a package, named as "package:folder/name.svg"

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in (self.id, self.title, self.summary)) or not self.id:
            raise TypeError("id, title and summary must be text")
        if not all(isinstance(view, ViewSpec) for view in self.views):
            raise TypeError("views must be ViewSpec records")
        code = (self.definition, self.panel, *(view.widget for view in self.views))
        if not all(isinstance(each, str | type) for each in code):
            raise TypeError('definition, panel and each widget must be a class or "module:Class"')


class ProblemSpec(ChallengeSpec):
    """Announces a `Problem`."""

    kind = marked("problem")


class EnvironmentSpec(ChallengeSpec):
    """Announces an `Environment`."""

    kind = marked("environment")
