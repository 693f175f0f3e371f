"""Prints the details, then each finding beside its floor. Exits with 1 if one is missed."""

import argparse
import sys

from benchmarks.application import PARTS, measure

parser = argparse.ArgumentParser(description="Check the floors of the window and the command.")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
findings = measure(parser.parse_args().only)
print("", *findings, sep="\n")
sys.exit(not all(finding.met for finding in findings))
