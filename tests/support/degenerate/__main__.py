"""The full sweep: `python -m support.degenerate [--only WORD]... [ALGORITHM]...`, from `tests`."""

import argparse
import faulthandler
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from fivetribes.conformance.challenges import SPECS
from fivetribes.contract.discovery import installed
from support.degenerate import checks
from support.degenerate.cases import DEGENERATE

PATIENCE = 300  # seconds for one case, which may have to compile its kernels


def main():
    parser = argparse.ArgumentParser(description="Run every algorithm on degenerate and extreme input.")
    parser.add_argument("algorithms", nargs="*", metavar="ALGORITHM")
    parser.add_argument("--only", action="append", metavar="WORD", help="cases whose name holds this")
    parser.add_argument("--refusals", action="store_true", help="print each refusal too")
    asked = parser.parse_args()
    faulthandler.enable()
    installed().challenges.update({spec.id: spec for spec in SPECS})  # or their runs would not reopen
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for plugin_id, topic in checks.TOPICS:
            if plugin_id in (asked.algorithms or [plugin_id]):
                tally += sweep(plugin_id, topic, asked, Path(folder, "saved.tribes"))
    print(f"{tally.total():,} cases: {described(tally)}")
    return bool(tally["failed"])


def sweep(plugin_id, topic, asked, path):
    tally, started = Counter(), time.perf_counter()
    for name in DEGENERATE[topic]:
        if any(word in name for word in asked.only or [""]):
            faulthandler.dump_traceback_later(PATIENCE, exit=True)
            outcome, said = tried(plugin_id, topic, name, path)
            tally[outcome] += 1
            if outcome == "failed" or (said and asked.refusals):
                print(f"  {outcome}: {plugin_id}, {topic}, {name}: {said}", flush=True)
    print(f"{plugin_id}, {topic}: {described(tally)}, in {time.perf_counter() - started:.1f} s", flush=True)
    return tally


def tried(plugin_id, topic, name, path):
    try:
        refusal = checks.refusal_of(plugin_id, topic, name, path)
    except Exception as error:
        place = traceback.extract_tb((error.__cause__ or error).__traceback__)[-1]
        return "failed", f"{type(error).__name__}: {error}, at {place.filename}:{place.lineno}"
    return "refused" if refusal else "sound", refusal


def described(tally):
    return ", ".join(f"{tally[outcome]:,} {outcome}" for outcome in ("sound", "refused", "failed"))


sys.exit(main())
