"""A table past the limits is refused before it is built, so a memory cap is never reached."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = r"""
import resource
from engine.data import read_table
from engine.errors import LabError

used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 600 * 2**20,) * 2)
for top, piece, count in [
    (b"x,y\n" + (b"1," + b"a" * 400 + b"\n") * 300, b"1,a\n", 25_000_000),
    (b"", b"," * 3999 + b"1\n", 30_000),
    (b"", b"1,", 30_000_000),
    (b"", b"1 ", 30_000_000),
    (b"", b'"a",', 20_000_000),
]:
    try:
        read_table(top + piece * count)
    except LabError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_refusals_under_a_memory_cap():
    root = Path(__file__).parents[2]
    said = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=root, text=True, timeout=300)
    units = [line.split(", and the limit")[0].split()[-1] for line in said.splitlines()]
    assert units == ["rows", "cells", "columns", "columns", "columns"]
