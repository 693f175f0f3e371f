"""`python -m support.tour [--pictures FOLDER] [--dark] [--hurried] [pages] [ID...]` prints each fault found.

FIVETRIBES_LANGUAGE picks the language, and QT_SCALE_FACTOR=2 gives 200%.
"""

import argparse
import sys
from itertools import chain
from pathlib import Path

from fivetribes.contract.discovery import installed
from fivetribes.language import ENGLISH, current
from support.tour import stops
from support.tour.inspecting import english_in, faults_of_controls
from support.tour.opening import opened_window

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("wanted", nargs="*")
parser.add_argument("--pictures", type=Path)
parser.add_argument("--dark", action="store_true")
parser.add_argument("--hurried", action="store_true")
asked = parser.parse_args()

found, count = set(), 0
with opened_window("dark" if asked.dark else "light") as driver:
    window, wanted = driver.window, asked.wanted or ["pages", *installed().plugins]
    pages = stops.pages(driver) if "pages" in wanted else ()
    for name in chain(pages, stops.algorithms(driver, wanted, asked.hurried)):
        top, count = stops.on_show(window), count + 1
        if asked.pictures:
            asked.pictures.mkdir(parents=True, exist_ok=True)
            driver.qtbot.wait(60)  # axes and scroll bars settle only after a first paint
            top.grab().save(str(asked.pictures / f"{name}.png"))
        faults = set(faults_of_controls(top))
        if current() != ENGLISH and name not in (
            "help",
            "reading",
            "plugins",
        ):  # citations, encodings and ids
            past = window.keeper.workspace.history.past if window.keeper.workspace else ()
            faults |= set(english_in(top, [document.source for document in past]))
        for fault in sorted(faults - found):
            print(f"{name}: {fault}", flush=True)
        found |= faults
print(f"{count} stops, {len(found)} faults")
sys.exit(bool(found))
