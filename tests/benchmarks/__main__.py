"""`python -m benchmarks [WORD]... [--all]`, from the tests folder. Exits with 1 if a floor is missed."""

import argparse
import json
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import compare, measure

parser = argparse.ArgumentParser(description="Time Five Tribes beside its peers.")
parser.add_argument("words", nargs="*", help="run only the jobs whose names hold one of these")
parser.add_argument("--all", action="store_true", help="add the small, wide, incomplete and large jobs")
parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
asked = parser.parse_args()

modules = [
    found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.name != "__main__"
]
jobs = {job.name: job for name in modules for job in getattr(import_module(f"benchmarks.{name}"), "JOBS", ())}

if asked.measure:
    print(json.dumps(measure(jobs[asked.measure[0]].contenders[asked.measure[1]])))
    sys.exit()

named = [job for job in jobs.values() if any(word.lower() in job.name.lower() for word in asked.words)]
chosen = named if asked.words else [job for job in jobs.values() if asked.all or not job.extra]
missed = [job.name for job in chosen if not compare(job)]
sys.exit(f"\nFloors not met: {'; '.join(missed)}" if missed else 0)
