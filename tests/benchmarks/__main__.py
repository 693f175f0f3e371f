"""`python -m benchmarks [WORD]... [--all]`, from the tests folder. Exits with 1 if a floor is missed."""

import argparse
import json
import pkgutil
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from benchmarks.harness import measure, measure_apart
from benchmarks.standings import GOAL, Standing, markdown, table

parser = argparse.ArgumentParser(
    description="Time the jobs that have a floor beside their peers, then the application."
)
parser.add_argument("words", nargs="*", help="run only the jobs whose names hold one of these")
parser.add_argument("--all", action="store_true", help="add the jobs with no floor: small, wide, large...")
parser.add_argument("--hurried", action="store_true", help="time each contender once, for a rough survey")
parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
asked = parser.parse_args()

modules = [
    found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.name != "__main__"
]
jobs = {job.name: job for name in modules for job in getattr(import_module(f"benchmarks.{name}"), "JOBS", ())}

if asked.measure:
    print(json.dumps(asdict(measure(jobs[asked.measure[0]].contenders[asked.measure[1]], asked.hurried))))
    sys.exit()

standings = []
for job in jobs.values():
    named = not asked.words or any(word.lower() in job.name.lower() for word in asked.words)
    if named and (job.floors or asked.all):
        standings.append(
            Standing(job, {name: measure_apart(job, name, asked.hurried) for name in job.contenders})
        )
        print(standings[-1].details(), end="\n\n", file=sys.stderr, flush=True)
if not standings:
    parser.error("no such job; those with no floor need --all")
print(table(standings), flush=True)

findings = [] if asked.words else import_module("benchmarks.application").measure()
if findings:
    print(
        "",
        markdown(["Measure", "Found", "Floor"], [[f.measure, f.found, f.floor] for f in findings]),
        sep="\n",
    )

missed = [s.job.name for s in standings if s.missed] + [f.measure for f in findings if not f.met]
for heading, names in (
    (f"Short of {GOAL} times the fastest peer", [s.job.name for s in standings if s.short_of_goal]),
    ("Floors not checked, for want of the peer", [s.job.name for s in standings if s.unchecked]),
    ("Floors missed", missed),
):
    print(f"\n{heading}:", *names or ["none"], sep="\n  ")
sys.exit(bool(missed))
