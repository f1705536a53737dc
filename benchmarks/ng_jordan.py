"""Redraw Figure 1 of Ng and Jordan (NIPS 2001), and compare it with the published curves.

    LAB_REFERENCE_DATA=folder python -m benchmarks.ng_jordan [--figure docs/ng-jordan.png]

The folder's ng_jordan/ holds the UCI files, and figure1_curves.csv: panel, model, m, error.
"""

import argparse
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import arff
from sklearn.preprocessing import minmax_scale

from engine.classify import (
    GaussianClassifier,
    LogisticRegression,
    NaiveBayes,
    RandomSeparator,
    learning_curve,
)
from engine.figures.chart import Chart, Panel, axis
from engine.figures.generative_vs_discriminative.marks import COLORS
from engine.figures.traces import dots, line

FEWEST = 10  # rows, from which the curves are compared
CONTINUOUS = ("pima", "adult_continuous", "ionosphere", "optdigits_0v1", "optdigits_2v3")
DISCRETE = ("adult_discrete", "promoters", "breast_cancer", "voting")


@dataclass(frozen=True)
class Table:
    inputs: pd.DataFrame
    y: Any


def read_panel(folder: Path, panel: str) -> Table:
    def csv(name: str) -> pd.DataFrame:
        return pd.read_csv(folder / name, header=None, skipinitialspace=True)

    if panel == "promoters":
        frame = csv("promoters.data")
        return Table(pd.DataFrame([list(bases.strip()) for bases in frame[2]]), frame[0])
    if panel in ("pima", "ionosphere"):
        frame = csv("pima-indians-diabetes.csv" if panel == "pima" else "ionosphere.csv")
        if panel == "ionosphere":  # its first input is a flag and its second a constant
            frame = frame.iloc[:, 2:]
    elif panel.startswith("adult"):
        frame = csv("adult-train.csv")
        numbers = frame.select_dtypes("number").columns
        frame = frame.drop(columns=numbers) if panel in DISCRETE else frame[[*numbers, 14]]
    else:
        name = {"voting": "vote", "breast_cancer": "breast-cancer"}.get(panel, "optdigits")
        frame = pd.DataFrame(arff.loadarff(folder / f"{name}.arff")[0])
        if name == "optdigits":
            frame = frame[frame.iloc[:, -1].astype(int).isin([int(panel[-3]), int(panel[-1])])]
    return Table(frame.iloc[:, :-1], pd.factorize(frame.iloc[:, -1])[0])


def contestants(panel: str, table: Table) -> dict[str, tuple[Any, Any, Any]]:
    """The paper's two models as its text describes them, and variants; each with its X and y."""
    inputs, y = table.inputs, np.asarray(table.y)
    if panel in CONTINUOUS:
        X, nearest = minmax_scale(inputs), GaussianClassifier("identity", priors=[0.5, 0.5])
        return {
            "logistic": (RandomSeparator(), X, y),
            "logistic, weak L2": (LogisticRegression(l2=0.001), X, y),
            "naive_bayes": (GaussianClassifier("shared-diagonal", prior_alpha=1), X, y),
            "naive_bayes, nearest mean": (nearest, X, y),
        }
    whole, found = ~inputs.isin(["?", b"?"]).any(axis=1).to_numpy(), {}
    for variant, rows in (("", np.ones_like(whole)), (", no gaps", whole)):
        codes = np.column_stack([pd.factorize(inputs[c][rows])[0] for c in inputs])
        flags = pd.get_dummies(inputs[rows]).to_numpy(float)
        found[f"logistic{variant}"] = (RandomSeparator(), flags, y[rows])
        found[f"naive_bayes{variant}"] = (NaiveBayes(prior_alpha=1), codes, y[rows])
    return dict(sorted(found.items()))


def reproduce(
    folder: Path, panel: str, repeats: int = 1000, only: str = "", every: int = 1
) -> pd.DataFrame:
    """Our error beside the paper's, at the sizes that it drew. A variant takes every third."""
    published, curves = pd.read_csv(folder / "figure1_curves.csv"), []
    for name, (model, X, y) in contestants(panel, read_panel(folder, panel)).items():
        if only in ("", name):
            kind, _, variant = name.partition(",")
            paper = published[(published["panel"] == panel) & (published["model"] == kind)]
            paper = paper[1::3] if variant else paper[::every]
            curve = learning_curve({name: model}, X, y, paper["m"].tolist(), repeats, seed=0)
            curves.append(curve.assign(panel=panel, paper=paper["error"].to_numpy()))
    return pd.concat(curves, ignore_index=True)


def differences(results: pd.DataFrame) -> str:
    """Ours minus the paper's, as Markdown: the mean, and in brackets the largest."""
    large = results[results["size"] >= FEWEST]
    gaps = (large["error"] - large["paper"]).groupby([large["panel"], large["model"]], sort=False)
    cells = gaps.agg(lambda gap: f"{gap.mean():+.3f} ({gap[gap.abs().idxmax()]:+.3f})")
    lines = []
    for panels in (CONTINUOUS, DISCRETE):
        models = list(cells[panels[0]].index)
        rows = [["Panel", *models], ["---", *["--:"] * len(models)]]
        rows += [[panel, *cells[panel]] for panel in panels]
        lines += [f"| {' | '.join(row)} |".replace("_", " ") for row in rows] + [""]
    return "\n".join(lines)


def figure(results: pd.DataFrame) -> Chart:
    panels: list[Panel] = []
    for title, curves in results.groupby("panel", sort=False):
        marks = []
        for model, color, dash, symbol in zip(
            ("naive_bayes", "logistic"),
            COLORS,
            ("solid", "dash"),
            ("circle", "diamond"),
            strict=True,
        ):
            curve, name = curves[curves["model"] == model], model.replace("_b", " B")
            m, ours, paper = curve[["size", "error", "paper"]].to_numpy().T
            marks.append(line(m, ours, f"{name}, this lab" * (not panels), color, dash))
            marks.append(dots(m, paper, f"{name}, the paper" * (not panels), color, symbol, 6))
        x, y = axis("training rows"), axis("test error")
        panels.append(Panel(title.replace("_", " "), x, y, marks))
    return Chart(*panels, columns=3, margin={"l": 60, "r": 15, "t": 30, "b": 90})


def save_picture(chart: Chart, path: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = os.environ.get("LAB_CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1000, "height": 880})
        page.set_content(chart.plotly().to_html(config={"displayModeBar": False}))
        page.add_style_tag(content="body { margin: 0 }")
        page.wait_for_selector(".legend")
        page.screenshot(path=path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Redraw Figure 1 of Ng and Jordan (2001).")
    parser.add_argument("--repeats", type=int, default=1000)
    parser.add_argument("--figure", type=Path, help="where to save a PNG (needs Chromium)")
    args = parser.parse_args()
    folder = Path(os.environ.get("LAB_REFERENCE_DATA", "")) / "ng_jordan"
    if not folder.is_dir():
        parser.error("set LAB_REFERENCE_DATA to the folder that holds ng_jordan/")
    results = pd.concat(
        [reproduce(folder, panel, args.repeats) for panel in (*CONTINUOUS, *DISCRETE)],
        ignore_index=True,
    )
    print(differences(results))
    if args.figure:
        save_picture(figure(results), args.figure)


if __name__ == "__main__":
    main()
