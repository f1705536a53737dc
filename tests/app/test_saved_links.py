"""A saved link keeps its meaning: the same settings, the same options and the same numbers.

To record new links, or a change that the changelog announces: python -m tests.app.test_saved_links
"""

import json
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest

from tests.lab import VIEWS, last_run, open_link, parts
from ui.export import outcome
from ui.lessons.course import built_in

FILE = Path(__file__).with_name("saved_links.jsonl")
SAVED = [json.loads(line) for line in FILE.read_text("utf-8").splitlines()]


def size(column, link):
    """A sweep's largest twentieth is left out: steps far too long give chaos, led by rounding."""
    values = np.sort(np.abs(column[np.isfinite(column)]))
    chaotic = len(values) // 20 if "view=step-size" in link else 0
    return float(f"{values[: len(values) - chaotic].sum():.4g}")


def meaning(link):
    run = last_run(open_link(link))
    table = outcome(run)[1].numbers().select_dtypes("number") if outcome(run) else {}
    columns = [table[name].to_numpy(float) for name in table if "second" not in str(name)]
    return {
        "link": link,
        "values": {key: control.value for key, control in run.controls.items()},
        "choices": {key: list(control.choices) for key, control in run.controls.items()},
        "sizes": [size(column, link) for column in columns[:8]],
    }


@pytest.mark.parametrize("saved", SAVED, ids=[saved["link"][:70] for saved in SAVED])
def test_link_means_what_it_did(saved):
    now = meaning(saved["link"])
    assert {key: now["values"].get(key) for key in saved["values"]} == saved["values"]
    for key, choices in saved["choices"].items():
        assert set(choices) <= set(now["choices"][key]), key
    slack = 0.02 if "view=learning-curves" in saved["link"] else 0.01  # a random walk's rounding
    assert now["sizes"] == pytest.approx(saved["sizes"], rel=slack, abs=1e-6)


def test_every_view_is_recorded():
    assert set(VIEWS) <= {saved["link"] for saved in SAVED}


if __name__ == "__main__":
    lessons = [f"{one.page}?{urlencode(one.settings)}" for one in built_in().values()]
    links = [*(saved["link"] for saved in SAVED), *(p for v in VIEWS for p in parts(v)), *lessons]
    records, seen = [meaning(link) for link in dict.fromkeys(links)], set()
    for record in records:  # a list of choices is recorded where it first appears
        fresh = {key: c for key, c in record["choices"].items() if (key, *c) not in seen}
        record["choices"] = fresh
        seen |= {(key, *c) for key, c in fresh.items()}
    FILE.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), "utf-8")
