"""Editing and asking in a real browser."""

from itertools import combinations
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from engine.probability.sheet import Sheet
from tests.browser import settle, visit


def linked(url):
    return Sheet.from_link(parse_qs(urlsplit(url).query)["table.typed"][0])


def type_from(page, place, *cells):
    """Type into one cell after another, without waiting for the server."""
    page.get_by_role("textbox", name=place).select_text()
    for cell in cells:
        page.keyboard.type(cell, delay=40)
        page.keyboard.press("Tab")
    page.wait_for_url(lambda url: "table.typed" in url and cells[-1] in linked(url).cells)
    settle(page)


def test_three_edits_in_a_row_survive_leaving_saving_and_opening(page, url, tmp_path):
    visit(page, f"{url}/probability-tables?table=typed")
    type_from(page, "true, true", "1/6", ".025", "?")
    assert linked(page.url).cells == ("1/6", ".025", "?", "0.8")
    expect(page.get_by_text("is 1/120")).to_be_visible()

    for name in ("Home", "Probability Tables"):
        page.get_by_role("link", name=name, exact=True).first.click()
        settle(page)
    type_from(page, "false, false", "0.5")
    edited = linked(page.url)
    assert edited.cells == ("1/6", ".025", "?", "0.5")

    page.get_by_role("button", name="save or open").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save this table").click()
    download.value.save_as(tmp_path / "table.csv")
    visit(page, f"{url}/probability-tables")
    page.get_by_role("button", name="save or open").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "table.csv")
    page.wait_for_url("**table.typed**")
    assert (linked(page.url).states, linked(page.url).read()) == (edited.states, edited.read())


CAPITALS = dict.fromkeys(
    ("HOME_SMOKE", "CHRONIC_COUGH", "ASTHMA"), ("PRESENT", "ABSENT", "UNKNOWN")
)
LOUD = urlencode({"table": "typed", "table.typed": Sheet(CAPITALS, ("2",) * 27).to_link()})


@pytest.mark.parametrize(
    ("width", "link"),
    [(390, "table=berkeley"), (390, "view=nets&show=elimination&step=3"), (1280, LOUD)],
    ids=["phone", "factors", "capitals"],
)
def test_no_label_touches_another(page, url, width, link):
    page.set_viewport_size({"width": width, "height": 900})
    visit(page, f"{url}/probability-tables?{link}")
    boxes = page.locator(".annotation-text").evaluate_all(
        "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 20
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert across <= 0 or down <= 3  # a box is taller than its letters


def test_a_matrix_keeps_its_labels_after_a_scalar(page, url):
    visit(page, f"{url}/probability-tables?table=eight-rows&q=P(y=1)")
    page.get_by_role("button", name="P(y | x)").click()
    expect(page.locator(".annotation text[data-unformatted='0']")).to_have_count(4, timeout=30_000)
