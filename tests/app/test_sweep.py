"""Every view on every kind of data, with each control at its extremes.

Each run tries a seeded sample of the combinations. LAB_SWEEP=all tries every one.
"""

import os
import random
import re
from urllib.parse import urlencode

import numpy as np
import pytest

from engine.data import DATASETS
from tests.lab import VIEWS, charts, last_run, open_link, parts, prose, uploading


def sample(cases, most, seed):
    everything = os.environ.get("LAB_SWEEP") == "all"
    return cases if everything else random.Random(seed).sample(cases, min(most, len(cases)))


def has_marks(chart):
    for i, trace in enumerate(chart.data):
        drawn = {**trace, **chart.changes.get(i, [{}])[-1]}
        values = np.ravel(drawn.get("z", drawn.get("y", drawn.get("x", []))))
        if any(value is not None and value == value for value in values):
            return True
    return False


def check(link, **session):
    """A view draws charts that can be played, or says in words why it cannot."""
    lab = open_link(link, **session)
    assert charts(lab) or lab.warning, link
    for chart in charts(lab):
        assert has_marks(chart), link
        assert all(len(changes) == len(chart.captions) for changes in chart.changes.values()), link
    assert not re.search(r"\bnan\b", prose(lab)), link
    return lab


@pytest.mark.parametrize("view", VIEWS)
def test_opens_on_a_valid_figure_of_under_a_megabyte(view):
    for link in parts(view):
        lab = check(link)
        assert charts(lab), link
        for chart in charts(lab):
            assert len(chart.to_json()) < 1_000_000, link
            assert len(chart.plotly().frames) == len(chart.captions), link


@pytest.mark.parametrize("view", VIEWS)
def test_built_in_data(view):
    links = [f"{part}&data={name}" for part in parts(view) for name in DATASETS]
    for link in sample(links, 6, view):
        check(link)


@pytest.mark.parametrize("view", VIEWS)
def test_controls_at_their_extremes(view):
    links = [
        f"{part}&{urlencode({key: choice})}"
        for part in parts(view)
        for key, control in last_run(open_link(part)).controls.items()
        if key not in ("view", "show", "data")
        for choice in {*control.choices, "?!"} - {control.value}
    ]
    for link in sample(sorted(links), 10, view):
        check(link)


@pytest.mark.parametrize("view", VIEWS)
def test_reference_tables(view, reference):
    files = sorted([*reference.glob("tables/*"), *reference.glob("text/*")])
    for part, file in sample([(part, file) for part in parts(view) for file in files], 2, view):
        try:
            check(f"{part}&data=upload", **uploading(file))
        except AssertionError as error:
            raise AssertionError(f"{part} on {file.name}: {error}") from error
