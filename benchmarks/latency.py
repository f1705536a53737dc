"""In Chromium: from a key press on a control to the painted chart, and playback."""

import re
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks.timing import Row, fresh_rng
from benchmarks.visitors import serve_page
from tests.browser import chromium, new_page, settle, upload, visit

# For each view, the control that is changed, and what is typed or pressed in turn.
ARROWS = ("ArrowLeft", "ArrowRight")
PICK = ("ArrowDown Enter", "Backspace")
CHANGES: dict[str, tuple[str, tuple[str, ...]]] = {
    "optimization?view=race": ("epochs", ARROWS),
    "optimization?view=landscape": ("multiple", ARROWS),
    "optimization?view=step-size": ("multiple", ARROWS),
    "optimization?view=one-update": ("step", ("=0.2", "=0.1")),
    "optimization?view=why-sgd": ("updates", ARROWS[::-1]),
    "optimization?view=check": ("answer", ("=2xy, x^2", "=2x, x^2 + 6(3y - 1)")),
    "classifiers?view=train": ("epochs", ARROWS),
    "classifiers?view=by-hand": ("b", ARROWS),
    "classifiers?view=losses": ("epochs", ARROWS),
    "classifiers?view=inside": ("l2", ARROWS[::-1]),
    "classifiers?view=build": ("seed", ("=1", "=2")),
    "probability-tables?view=ask": ("q", ("=P(Wet | Rain)", "=P(Rain)")),
    "probability-tables?view=rules": (
        "order",
        ("ArrowDown ArrowDown ArrowDown Enter", "Backspace"),
    ),
    "probability-tables?view=independence": ("given", PICK),
    "probability-tables?view=continuous": ("width", ARROWS),
    "probability-tables?view=parameters": ("words", ARROWS),
    "probability-tables?view=nets": ("evidence", PICK),
    "maximum-likelihood?view=fit": ("sample.guess.rate", ARROWS),
    "maximum-likelihood?view=why-logs": ("n", ARROWS),
    "maximum-likelihood?view=how-good": ("n", ARROWS),
    "generative-vs-discriminative?view=side-by-side": ("l2", ARROWS[::-1]),
    "generative-vs-discriminative?view=learning-curves": ("seed", ("=1", "=2")),
    "generative-vs-discriminative?view=text": ("alpha", ARROWS),
}
# Where a view needs other settings before it shows an upload. Two views never use one.
ON_UPLOAD: dict[str, tuple[str, tuple[str, tuple[str, ...]] | None] | None] = {
    "optimization?view=one-update": ("source=data", None),
    "optimization?view=check": ("show=weights", ("step", ("=0.2", "=0.1"))),
    "probability-tables?view=ask": ("", ("q", ("=P(label=no)", "=P(label=yes)"))),
    "probability-tables?view=independence": ('table.columns=["x1","label","group"]', None),
    "probability-tables?view=continuous": None,
    "probability-tables?view=parameters": ("show=data", ("seed", ("=1", "=2"))),
    "probability-tables?view=nets": ("net=data", None),
    "maximum-likelihood?view=fit": (
        "sample.source=file&sample.family=gaussian",
        ("reveal", ("Space",)),
    ),
    "maximum-likelihood?view=why-logs": ("sample.source=file&sample.family=gaussian", None),
    "maximum-likelihood?view=how-good": ("sample.source=file&sample.family=gaussian", None),
}

# Seconds from the last key to the paint after the chart is redrawn, and after progress is shown.
WATCH = """() => {
  let pressed, progress;
  const stop = new AbortController(), since = () => (performance.now() - pressed) / 1000;
  const options = { capture: true, signal: stop.signal };
  addEventListener("keydown", (event) => (pressed = event.timeStamp), options);
  const inText = (node) => node.parentElement?.closest(".st-key-trivial");
  const drawn = ({ target }) => target.matches?.(".player") || inText(target);
  window.painted = new Promise((done) => {
    const watcher = new MutationObserver((changes) => {
      if (document.querySelector(".stProgress")) progress ??= since();
      if (!changes.some(drawn)) return;
      watcher.disconnect();
      stop.abort();
      requestAnimationFrame(() => setTimeout(() => done([since(), progress ?? since()])));
    });
    watcher.observe(document.body, {
      subtree: true, childList: true, characterData: true, attributeFilter: ["data-frame"],
    });
    setTimeout(() => done(null), 20000);
  });
}"""
FOLLOW = """(link) => {  // within the visit, which a reload would end
  history.pushState({}, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}"""
FRAME_RATE = """async () => {
  const { player } = document.querySelector(".player:not(.still)") ?? {};
  if (!player) return null;
  const began = performance.now();
  for (let frame = 0; frame < 60; frame++) {
    player.glide(frame % (player.last + 1));
    await new Promise(requestAnimationFrame);
  }
  return [60000 / (performance.now() - began), player.options.chart.length];
}"""


def time_changes(page: Page, key: str, turns: tuple[str, ...], times: int) -> tuple[float, float]:
    """Median seconds to the chart, and to the chart or a progress bar, after one warm-up."""
    widget = page.locator(f"[data-testid=stElementContainer][class*='-{key.replace('.', '-')} ']")
    box = (widget if key else page).locator("input, [role=slider]").first
    if not (box.count() and box.is_visible()) and page.get_by_text("More settings").count():
        page.get_by_text("More settings").click()
        settle(page)
    seconds = []
    for turn in islice(cycle(turns), times + 1):
        page.evaluate(WATCH)
        box.focus()
        if turn.startswith("="):
            box.fill(turn[1:])
        for press in ["Enter"] if turn.startswith("=") else turn.split():
            page.wait_for_timeout(150)
            page.keyboard.press(press)
        seconds.append(page.evaluate("window.painted"))
        assert seconds[-1], f"{key} did not change the chart at {page.url}"
        settle(page)
        page.get_by_text(re.compile(r"After \d+ of .* splits")).wait_for(state="detached")
    chart, progress = zip(*seconds[1:], strict=True)
    return median(chart), median(progress)


def playback(page: Page, name: str) -> Iterator[Row]:
    if played := page.evaluate(FRAME_RATE):
        work = f"{name}: one frame of its {played[1] / 1000:.0f} kB animation"
        yield Row(work, 1 / played[0], "30 a second", 1 / 30, 1)


def large_table(path: Path, n: int = 100_000) -> None:
    rng = fresh_rng()
    X = rng.normal(size=(n, 7))
    y = X @ rng.normal(size=7) + rng.logistic(size=n) > 0
    words = rng.choice([f"{a}{b}{c}" for a in "bdkmst" for b in "aeiou" for c in "nrlp"], (n, 8))
    frame = pd.DataFrame(X.round(4), columns=[f"x{j}" for j in range(7)])
    frame["group"] = rng.choice(["north", "south", "east"], n)
    frame["note"] = [" ".join(row) for row in words]
    frame.assign(label=np.where(y, "yes", "no")).to_csv(path, index=False)


def rows(only: str = "") -> Iterator[Row]:
    views = {view: change for view, change in CHANGES.items() if re.search(only, view)}
    with (
        chromium() as browser,
        serve_page("trivial_page") as plain,
        serve_page("uncached_lab") as url,
    ):
        page, beside = new_page(browser), new_page(browser)
        visit(beside, plain)
        time_changes(beside, "", ARROWS[::-1], 5)

        timed: list[tuple[str, float, float | None]] = []  # seconds to the chart, and to progress
        trivials = []  # timed between the views, since a shared machine's speed drifts
        for view, change in views.items():
            visit(page, f"{url}/{view}")
            timed.append((f"`{view}`", time_changes(page, *change, 6)[0], None))
            trivials.append(time_changes(beside, "", ARROWS[::-1], 3)[0])
            yield from playback(page, f"`{view}`")
        visit(page, f"{url}/optimization?view=landscape&show=3d")
        yield from playback(page, "A 3-D surface")

        with tempfile.TemporaryDirectory() as folder:
            large_table(file := Path(folder) / "large.csv")
            visit(page, f"{url}/optimization")
            upload(page, file)
        for view, change in views.items():
            if special := ON_UPLOAD.get(view, ("", None)):
                page.evaluate(FOLLOW, f"/{view}&data=upload&{special[0]}")
                settle(page)
                seconds = time_changes(page, *(special[1] or change), 3)
                timed.append((f"`{view}`, 100,000 rows", *seconds))

    trivial = median(trivials)
    for work, chart, progress in timed:
        if progress is None:
            yield Row(work, chart, "trivial page", trivial, 1 / 3)
        elif chart <= 15 * trivial or progress == chart:
            yield Row(work, chart, "trivial page", trivial, 1 / 15)
        else:
            work += f": progress (chart at {chart:.1f} s)"
            yield Row(work, progress, "trivial page", trivial, 1 / 5)
