"""Random tables, saved in random ways, come back as they were."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from engine.data import read_table

LABELS = ["red", "New York", "café", "a,b", "x;y", 'say "hi"', "it's", "None", "EUR", "<b>", "=1+1"]


def random_table(rng):
    n = int(rng.choice([6, 30, 320]))
    makers = [
        lambda: (rng.normal(size=n) * 10.0 ** rng.integers(1, 6)).round(2),
        lambda: rng.integers(-50, 9000, n),
        lambda: rng.choice(rng.choice(LABELS, 3, replace=False), n),
    ]
    kinds = rng.permutation([0, *rng.integers(3, size=rng.integers(1, 7))])
    frame = pd.DataFrame({f"col {chr(97 + j)}": makers[k]() for j, k in enumerate(kinds)})
    if rng.random() < 0.5:
        frame.iloc[rng.integers(n), list(kinds).index(0)] = np.nan
    return frame


def resave(frame, rng):
    def pick(*options):
        return options[rng.integers(len(options))]

    separator, gap = pick(",", ";", "\t", "|", " "), pick("", "?", "NaN", "n/a", "#N/A", "NA")
    marks = pick({}, {ord("."): ",", ord(","): "."}) if separator in ";\t" else {}
    style = pick("{}", "{}", "{:,}", "${:,}", "{}%")

    def cell(value):
        if isinstance(value, str):
            return value
        if np.isnan(value):
            return gap or "?" * (separator == " ")
        return style.format(value).translate(marks)

    width = frame.shape[1]
    rows = [list(frame), *([*map(cell, row)] for row in frame.itertuples(index=False))]
    numeric = [frame[c].dtype.kind != "O" for c in frame]
    if separator != " ":
        if rng.random() < 0.2:
            rows.insert(1, ["(cm)" * number for number in numeric])
        if rng.random() < 0.2:
            rows.append(
                [
                    "Total",
                    *(
                        cell(frame[c].sum().round(2).item()) if number else ""
                        for c, number in zip(frame, numeric, strict=True)
                    ),
                ]
            )
            del rows[-1][1]
        if rng.random() < 0.2:
            rows.insert(4, pick([], [""] * width))
        if rng.random() < 0.2:
            rows = [[*row, ""] for row in rows]
        rows = pick([], [], [["My results"], []], [["# Exported: today"], ["# By: me"]]) + rows
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=separator,
        lineterminator=pick("\n", "\r\n", "\r"),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    ).writerows(rows)
    return text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16"))


@pytest.mark.parametrize("seed", range(150))
def test_text_files(seed):
    rng = np.random.default_rng(seed)
    frame = random_table(rng)
    pd.testing.assert_frame_equal(read_table(resave(frame, rng)), frame)


@pytest.mark.parametrize("seed", range(10))
def test_workbooks(seed):
    rng = np.random.default_rng(seed)
    frame = random_table(rng).replace("=1+1", "sum")
    frame.to_excel(file := io.BytesIO(), index=seed % 2 == 1, startrow=seed % 3, startcol=seed % 4)
    pd.testing.assert_frame_equal(read_table(file.getvalue()), frame)
