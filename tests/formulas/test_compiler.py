"""The disk cache, tried on a copy of the engine in processes of their own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import engine

# One update from zero on x = 2, y = 1. The bare package skips the imports of its __init__.
ONE_UPDATE = """
import sys, types
import numpy as np
sys.modules["engine.optimize"] = types.ModuleType("engine.optimize")
sys.modules["engine.optimize"].__path__ = ["engine/optimize"]
from engine.optimize.kernels import training_loop

loop, state, none = training_loop("linear", "logistic", "plain"), np.zeros((4, 2)), np.empty(0)
examples = np.array([[2.0]]), np.array([1]), none, np.array([1, 1]), np.zeros(1), np.zeros(1)
first, schedule = np.array([0]), (1.0, 0.0, np.inf, 0.0)
loop(tuple(state), examples, np.zeros(2), first, 0, 1, 1, schedule, first, np.zeros((1, 2)))
print(state[0, 1], "cached" if loop.stats.cache_hits else "compiled")
"""


@pytest.fixture
def copy(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__", "data", "figures", "classify", "probability")
    shutil.copytree(Path(engine.__file__).parent, tmp_path / "engine", ignore=ignore)
    return tmp_path


def slope(folder, **settings):
    env = {k: v for k, v in os.environ.items() if not k.startswith(("NUMBA_", "PYTHON"))}
    command = [sys.executable, "-c", ONE_UPDATE]
    return subprocess.check_output(command, cwd=folder, env=env | settings, text=True).strip()


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert text.count(old) == 1
    file.write_text(text.replace(old, new), "utf-8")


def test_a_kernel_is_cached_until_any_of_its_parts_is_edited(copy):
    assert slope(copy) == "1.0 compiled"
    assert slope(copy) == "1.0 cached"
    edit(copy / "engine/formulas/losses.py", "sigmoid(s[0]) - y", "3 * (sigmoid(s[0]) - y)")
    assert slope(copy) == "3.0 compiled"
    edit(copy / "engine/optimize/kernels.py", "(a[scores:], y[i],", "(a[scores:], 1 - y[i],")
    assert slope(copy) == "-3.0 compiled"


def test_an_install_with_nowhere_to_write_still_trains(copy):
    blocked = copy / "engine/optimize/__pycache__"
    blocked.touch()  # a file in a folder's place stops even the administrator
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(blocked))
    assert slope(copy, **homes) == "1.0 compiled"
    assert not list(copy.rglob("*.nbi"))
