"""`fivetribes lessons`."""

from pathlib import Path
from typing import Annotated

import typer

from fivetribes.cli import output
from fivetribes.cli.describing import described
from fivetribes.translation import tr


@described(tr("List the lessons, or check one that you have written."))
def lessons(
    file: Annotated[
        Path | None, typer.Argument(help=tr("A lesson to check, with its data and settings."))
    ] = None,
) -> None:
    from fivetribes.teaching.lesson import read_lesson
    from fivetribes.teaching.planning import check_lesson
    from fivetribes.teaching.shelf import own_folder, shelf

    if file is not None:
        check_lesson(lesson := read_lesson(file))
        for number, step in enumerate(lesson.steps, 1):
            print(f"{number}. {step.heading}")
        return output.tell(tr("Every step of {name} can be set up.", name=lesson.path.name))
    found = shelf()
    for lesson in found.lessons:
        print(f"{lesson.heading}\n    {lesson.path}")
    for note in (*found.problems, tr("Lessons of your own go in {folder}.", folder=own_folder())):
        output.tell(note)
