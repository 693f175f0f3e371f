"""The child process that `fivetribes.storage.report` starts."""

import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any

from fivetribes.contract.algorithm import finish
from fivetribes.contract.pauses import relayed
from fivetribes.errors import InputError
from fivetribes.storage.report import NEWS, ORDER, REPORT, Order
from fivetribes.translation import tr
from fivetribes_desktop import screen


def main(folder: Path) -> None:
    def tell(**news: Any) -> Any:
        with (folder / NEWS).open("a", encoding="utf-8") as file:
            print(json.dumps(news), file=file)

    status = 0
    try:
        _leave_the_screen()
        from fivetribes_desktop.report.printing import printing  # it imports Qt

        steps = printing(Order(**json.loads((folder / ORDER).read_text("utf-8"))), folder / REPORT)
        tell(notes=finish(relayed(steps, lambda now: tell(step=now.step, total=now.total, stage=now.stage))))
    except InputError as error:
        tell(error=str(error))
    except MemoryError:
        tell(error=tr("There is not enough memory for this report. Choose fewer runs."))
    except Exception:
        traceback.print_exc()
        status = 1
    sys.stderr.flush()
    os._exit(status)  # without waiting for the thread of a view that never finished


def _leave_the_screen() -> None:
    screen.leave()
    if problem := screen.obstacle():
        raise InputError(
            tr(
                "A report needs no screen, but is drawn with the window's libraries. {problem}",
                problem=problem,
            )
        )
