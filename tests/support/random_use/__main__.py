"""`python -m support.random_use [--actions 10000] [--seed N] [--patient]` prints each fault found.

QT_QPA_PLATFORM=xcb, cocoa or windows shows it on the screen, where it also uses the clipboard.
What the window offers next depends on timing, so a seed repeats closely only with `--patient`, which waits
after each action.
"""

import argparse
import multiprocessing
import os
import random
import sys
import tempfile
from pathlib import Path

from fivetribes.lazy import load


def use(folder, seed, actions, patient):
    sys.exit(load("support.random_use.session:main")(folder, seed, actions, patient))


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--actions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000))
    parser.add_argument("--patient", action="store_true")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["FIVETRIBES_HOME"] = f"{folder}/home"
        # In a child, so that the last actions can be told after a crash too.
        given = Path(folder), asked.seed, asked.actions, asked.patient
        child = multiprocessing.get_context("spawn").Process(target=load(f"{__spec__.name}:use"), args=given)
        child.start()
        child.join()
        if child.exitcode:
            last = Path(folder, "journal.txt").read_text(encoding="utf-8").splitlines()[-20:]
            print(f"Seed {asked.seed} failed with status {child.exitcode}. It ended with:", *last, sep="\n  ")
    return bool(child.exitcode)


if __name__ == "__main__":
    sys.exit(main())
