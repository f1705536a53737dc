from itertools import combinations
from urllib.parse import quote

import pytest

from engine.figures.probability_tables.net_layout import arrange
from engine.figures.probability_tables.nets import HALF, THIRD, WIDE
from engine.probability.classic_nets import classic_net
from engine.probability.network import BayesNet
from tests.browser import settle, visit
from tests.lab import charts, open_link, prose, results
from tests.nets.random_nets import random_net
from ui.calls import Upload

NETS, COUNTS = "probability-tables?view=nets", "probability-tables?view=parameters"
PARTS = ["evidence", "separation", "elimination", "edit"]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("size", "bars"), [(WIDE, True), (HALF, False), (THIRD, False)])
def test_cards_stay_inside_the_picture_and_apart(seed, size, bars):
    layout = arrange(random_net(seed, 1 + 3 * seed), ["v0"], size, bars)
    assert "v0" in layout.boxes
    for v, box in layout.boxes.items():
        assert abs(box.x - size[0] / 2) + box.width / 2 <= size[0] / 2 + 1
        assert abs(box.y - size[1] / 2) + box.height / 2 <= size[1] / 2 + 1
        assert not bars or layout.hit(box.x, layout.rows(v)[0].y) == (v, 0)
    for a, b in combinations(layout.boxes.values(), 2):
        assert 2 * abs(a.x - b.x) >= a.width + b.width or 2 * abs(a.y - b.y) >= a.height + b.height


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("net", ["asia", "data"])
def test_every_part_draws_and_exports(part, net):
    lab = open_link(f"{NETS}&show={part}&net={net}")
    assert charts(lab) and not lab.warning and len(results(lab)[-1].numbers())


@pytest.mark.parametrize("part", PARTS)
def test_a_large_upload_shows_a_stated_neighbourhood(reference, part):
    upload = Upload((reference / "networks" / "pigs.bif").read_bytes(), "pigs.bif")
    lab = open_link(f"{NETS}&show={part}&net=upload", **{"net upload": upload})
    assert "of 441 variables nearest to" in prose(lab)


def test_a_malformed_upload_is_named_with_its_line():
    upload = Upload(b"network a {}\nvariable", "a.bif")
    assert "Line 2" in prose(open_link(f"{NETS}&net=upload", **{"net upload": upload}))


def test_explaining_away_and_a_typed_question():
    assert "Explaining away" in prose(open_link(f"{NETS}&net=sprinkler"))
    lab = open_link(f"{NETS}&net=sprinkler&query={quote('P(Rain | WetGrass)')}")
    assert "7079" in prose(lab)
    assert "ignores the evidence on the graph" in prose(lab)


def test_edits_that_arrive_together_are_all_kept_and_a_bad_one_is_named():
    lab = open_link(f"{NETS}&show=edit&net=burglary")
    for row, text in enumerate(["1/2", "1.5", ".25"]):
        lab.text_input(key=f"net cell {row} 0").set_value(text)
    assert "Each row must sum to 1" in prose(lab.run())
    cells = [lab.text_input(key=f"net cell {row} 1").value for row in range(3)]
    assert cells == ["0.5", "0.06", "0.75"]


def test_names_from_another_net_are_ignored():
    lab = open_link(f"{NETS}&show=separation&net=burglary&x=%5B%22Smoker%22%5D")
    assert "Burglary and Earthquake are **d-separated**" in prose(lab)


def test_a_cycle_is_refused_and_the_net_is_kept():
    lab = open_link(f"{NETS}&show=edit&net=burglary&variable=Burglary")
    lab.multiselect[0].set_value(["Alarm"]).run()
    assert "cycle" in prose(lab) and lab.multiselect[0].value == []
    lab.multiselect[0].set_value(["Earthquake"]).run()
    assert results(lab)[-1].counts["Network"].value == 11


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("", "44,999"),
        ("&words=1000&vocabulary=50000&authors=100", "4,999,999"),
        ("&show=variables", "**62**"),
        ("&show=variables&n=1&fan=8", "**1**"),
        ("&show=network", "**18**"),
        ("&show=data", "held-out"),
        ("&show=data&data=emails", "held-out"),
        ("&show=data&data=eight-rows&train=0.01", "Training rows: 1."),
    ],
)
def test_counts(settings, said):
    lab = open_link(COUNTS + settings)
    assert said in prose(lab) and charts(lab) and len(results(lab)[-1].numbers())


def click(page, x, y):
    box = page.locator(".nsewdrag").first.bounding_box()
    across, down = (x + 3) / (WIDE[0] + 6), (y + 3) / (WIDE[1] + 6)
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
    settle(page)


def test_clicking_a_bar_sets_evidence_and_again_clears_it(page, url):
    visit(page, f"{url}/{NETS}&net=burglary")
    bar = arrange(classic_net("burglary"), ["Burglary"], WIDE, bars=True).rows("Earthquake")[0]
    click(page, bar.x, bar.y)
    page.get_by_text("Explaining away").wait_for()
    assert "Earthquake" in page.url
    click(page, bar.x, bar.y)
    page.get_by_text("The evidence has probability").wait_for()
    assert "Earthquake" not in page.url


def test_three_cells_edited_in_a_row_travel_in_the_link(page, url):
    visit(page, f"{url}/{NETS}&net=burglary&show=edit")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    page.get_by_role("textbox", name="P(yes)").first.select_text()
    for text in ["1/2", ".3", "0.25"]:
        page.keyboard.type(text, delay=40)
        page.keyboard.press("Tab")
    page.wait_for_url("**0.25**")
    visit(page, page.url)
    page.get_by_role("button", name="Open or save BIF").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save this net").click()
    saved = BayesNet.read_bif(download.value.path())
    assert saved["Alarm"].as_floats().values[..., 0].ravel().tolist() == [0.5, 0.3, 0.25, 0.001]


def test_a_second_file_replaces_the_first(page, url, tmp_path):
    visit(page, f"{url}/{NETS}")
    page.get_by_role("button", name="Open or save BIF").click()
    for name in ("dog", "sprinkler"):
        (path := tmp_path / f"{name}.bif").write_text(classic_net(name).to_bif())
        page.locator("input[type=file]").set_input_files(path)
        page.get_by_text(f"From {name}.bif").wait_for()
    page.get_by_label("Ask", exact=True).last.fill("P(Rain)")
    page.keyboard.press("Enter")
    page.get_by_text("= 1/2 = 0.5").wait_for()
    assert "net=upload" in page.url
