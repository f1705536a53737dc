"""Each part imports only the parts below it, and the heavy libraries stay where they belong."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = [
    ROOT / "app.py",
    *(p for d in ("engine", "pages", "ui") for p in (ROOT / d).rglob("*.py")),
]

FORMULAS = {"formulas"}
OPTIMIZE = FORMULAS | {"optimize"}
PROBABILITY = OPTIMIZE | {"probability"}
CLASSIFY = PROBABILITY | {"data", "classify"}
FIGURES = CLASSIFY | {"figures"}
MAY_IMPORT = {
    "formulas": FORMULAS,
    "optimize": OPTIMIZE,
    "probability": PROBABILITY,
    "data": {"data"},
    "classify": CLASSIFY,
    "figures": FIGURES,
    "practice": CLASSIFY,
    "warmup": CLASSIFY,
    "ui": FIGURES | {"ui", "practice", "warmup"},
    "pages": FIGURES | {"ui"},
    "app": FIGURES | {"ui"},
}


def part(module):
    names = module.split(".")
    return names[1] if names[0] == "engine" and len(names) > 1 else names[0]


def imports():
    for path in SOURCES:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{module} has a relative import"
                yield from ((module, f"{node.module}.{alias.name}") for alias in node.names)


IMPORTS = list(imports())


def test_imports_point_one_way():
    upward = [
        (module, name)
        for module, name in IMPORTS
        if part(name) in MAY_IMPORT and part(name) not in MAY_IMPORT.get(part(module), ())
    ]
    assert not upward


@pytest.mark.parametrize(
    ("library", "homes"),
    [
        ("streamlit", ("app", "pages.", "ui.", "engine.launcher")),
        ("plotly", ("engine.figures.", "ui.player.")),
        ("numba", ("engine.formulas.compiler",)),
    ],
)
def test_library_stays_at_home(library, homes):
    users = {module for module, name in IMPORTS if name.split(".")[0] == library}
    assert users
    assert not {module for module in users if not module.startswith(homes)}


def test_scikit_learn_is_never_the_back_end():
    models = ("linear_model", "naive_bayes", "neural_network", "discriminant_analysis", "svm")
    assert not [
        pair for pair in IMPORTS if pair[1].startswith(tuple(f"sklearn.{m}" for m in models))
    ]
