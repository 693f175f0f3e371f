"""Opening a large CSV file beside pandas, which does not work out what the columns mean."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import OURS, Job

# Written by a process of its own, so that the readers' peak memory is theirs alone.
WRITE = """
import sys, numpy as np, pandas as pd
rng, rows = np.random.default_rng(0), 1_000_000
frame = pd.DataFrame(rng.normal(size=(rows, 20)).round(5)).add_prefix("x")
if sys.argv[2] == "mixed":
    for name in frame.columns[:6]:
        frame[name] = rng.choice(["north", "south", "east", "west", ""], rows)
    frame["x6"] = np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)
    frame = frame.mask(rng.random(frame.shape) < 0.02)
frame.to_csv(sys.argv[1], index=False)
"""


def contender(ours, flavour):
    if ours:
        from fivetribes import read
    else:
        from pandas import read_csv as read

    folder = tempfile.TemporaryDirectory()
    subprocess.run([sys.executable, "-c", WRITE, Path(folder.name) / "large.csv", flavour], check=True)
    return (
        lambda: read(Path(folder.name) / "large.csv"),
        lambda table: f"{len(table):,} rows, {len(table.columns)} columns",
    )


JOBS = [
    Job(
        f"Open a CSV file, 1M x 20 {flavour}",
        {OURS: partial(contender, True, flavour), "pandas": partial(contender, False, flavour)},
        floors={"pandas": 0.34},  # no more than three times as long
    )
    for flavour in ("numbers", "mixed")
]
