"""The lessons that there are: those that come with the application, and a teacher's own."""

from pathlib import Path
from typing import NamedTuple

from fivetribes.contract.home import files_in, home
from fivetribes.errors import InputError
from fivetribes.teaching.lesson import Lesson, read_lesson
from fivetribes_resources import LESSONS


class Shelf(NamedTuple):
    lessons: list[Lesson]
    problems: list[str]  # one for each file that could not be read


def own_folder() -> Path:
    return home() / "lessons"


def shelf() -> Shelf:
    """A teacher's own come first. Within a folder, they go by file name."""
    found = Shelf([], [])
    for path in (*files_in(own_folder(), "*.[tT][oO][mM][lL]"), *files_in(LESSONS, "*.toml")):
        try:
            found.lessons.append(read_lesson(path))
        except InputError as error:
            found.problems.append(str(error))
    return found
