"""The lab's pages, by URL path, in teaching order."""

from pathlib import Path

TITLES = {
    "": "Home",
    "optimization": "Optimization",
    "classifiers": "Classifiers",
    "probability-tables": "Probability Tables",
    "maximum-likelihood": "Maximum Likelihood",
    "generative-vs-discriminative": "Generative vs Discriminative",
}


def script(path: str) -> Path:
    return Path(__file__).parent.parent / "pages" / f"{path.replace('-', '_') or 'home'}.py"
