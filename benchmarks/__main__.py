"""Run every benchmark, or those named, and print Markdown tables."""

import argparse
from importlib import import_module

from benchmarks.timing import print_table

AREAS = (
    "training", "optimum", "streaming", "generative", "curves", "inference", "reading",
    "latency", "classroom", "first_view",
)  # fmt: skip

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
areas = parser.parse_args().areas or AREAS
if unknown := set(areas) - set(AREAS):
    parser.error(f"no such area: {', '.join(unknown)}")
for area in areas:
    print(f"\n### {area}\n")
    print_table(import_module(f"benchmarks.{area}").rows())
