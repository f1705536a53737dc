"""The data picker: what a visitor brings is kept, private, and theirs to overrule."""

import re
from urllib.parse import quote

import pytest
from streamlit.util import calc_hash

from engine.data import Dataset, reading
from tests import browser as driver
from tests.lab import last_run, open_link, prose, results
from ui import cache
from ui.calls import Upload

VIEW = "optimization?view=race"
TABLE = b"id,x,kind,y\n" + b"".join(
    b"%d,%d.5,%c,%d\n" % (k, k % 7, 97 + k % 3, k % 2) for k in range(30)
)


def chosen(lab):
    return next(result for result in results(lab) if isinstance(result, Dataset))


def send(lab, content):
    lab.file_uploader(key="uploader").set_value(("table.csv", content, "text/csv")).run()
    assert not lab.exception


def test_generator_settings_come_from_the_link():
    data = chosen(open_link(f"{VIEW}&data=moons&data.n=50&data.classes=3&data.noise=nan"))
    assert (data.title, len(data.y), len(data.classes)) == ("Moons", 50, 3)


@pytest.mark.parametrize("value", ["", "0", "1", "0.5", "-3", "77", "1e9", "nan", "x"])
def test_a_closed_picker_draws_no_settings_and_reads_the_link_alike(value):
    keys = [f"data.{k}" for k in ("n", "noise", "classes", "imbalance", "seed", "standardize")]
    link = f"{VIEW}&data=moons&" + "&".join(f"{key}={value}" for key in keys)
    closed = open_link(link)
    assert not closed.tabs and not [s for s in closed.slider if "data." in s.key]
    for tab, shown in (("Data", keys[:-1]), ("Columns", keys[-1:])):
        drawn = last_run(open_link(link, **{"picker": True, "picker-tab": tab})).controls
        assert [drawn[key] for key in shown] == [last_run(closed).controls[key] for key in shown]


def test_the_notes_that_the_panel_counts_are_in_the_tab_that_opens():
    lab = open_link(f"{VIEW}&data=upload", upload=Upload(TABLE, "t.csv"), picker=True)
    assert "See 1 note" in prose(lab) and "it is an id" in prose(lab)


def test_filled_gaps_are_in_sight():
    table = Upload(TABLE.replace(b",a,", b",,"), "t.csv")
    assert "10 gaps filled" in prose(open_link(f"{VIEW}&data=upload", upload=table))
    lab = open_link(
        f"{VIEW}&data=upload", upload=table, **{"picker": True, "picker-tab": "Columns"}
    )
    assert "10 gaps filled with the commonest value" in prose(lab)


def test_an_ambiguous_upload_asks_for_its_decimal_mark():
    lab = open_link(VIEW)
    send(lab, b"x;y\n1,234;a\n2,345;b\n3,456;a\n")
    assert "Choose the decimal mark" in prose(lab)
    lab.selectbox(key=":data.retry.decimal").select("comma").run()
    assert chosen(lab).frame["x"].tolist() == [1.234, 2.345, 3.456]


def test_a_link_to_an_absent_upload_says_so():
    lab = open_link(f"{VIEW}&data=upload&data.label=y")
    assert "A link cannot carry a file" in prose(lab)
    assert chosen(lab).title


def test_points_travel_in_the_link():
    data = chosen(open_link(f"{VIEW}&data=drawn&data.points=-2,0;-1,0;1,1;2,1"))
    assert data.X.ravel().tolist() == [-2, -1, 1, 2]


def test_an_upload_is_parsed_once_and_stays_in_its_session(monkeypatch):
    lab, parses, to_frame = open_link(VIEW), [], reading.to_frame
    monkeypatch.setattr(reading, "to_frame", lambda *a: parses.append(1) or to_frame(*a))
    shared = list(cache._SHARED.results)
    send(lab, TABLE)
    lab.selectbox(key=":data.label").select("kind").run()
    assert (chosen(lab).label, chosen(lab).features) == ("kind", ["x", "y"])
    lab._page_hash = calc_hash("classifiers")
    assert last_run(lab.run()).page == "classifiers"
    assert chosen(lab).label == "kind"
    assert len(parses) == 1
    assert set(cache._SHARED.results) <= set(shared)


def test_a_refused_upload_leaves_the_data_and_can_be_mended():
    lab = open_link(VIEW)
    send(lab, TABLE)
    send(lab, b"x,y\n1,5,a\n1,25,b\n2,5,a\n")
    assert "was not loaded" in prose(lab)
    assert len(chosen(lab).y) == 30
    lab.selectbox(key=":data.retry.header").select("0").run()
    assert "was not loaded" not in prose(lab)
    assert lab.query_params["data.header"] in ("0", ["0"])


def test_leaving_an_upload_and_returning_keeps_its_settings():
    lab = open_link(f"{VIEW}&data=upload&data.label=kind", upload=Upload(TABLE, "t.csv"))
    lab.selectbox(key=":data").select("xor").run()
    lab.selectbox(key=":data").select("upload").run()
    assert chosen(lab).label == "kind"


def test_a_measured_label_is_split_at_its_median():
    table = b"a,price\n" + b"".join(b"%d,%d.5\n" % (k % 4, k) for k in range(41))
    lab = open_link(f"{VIEW}&data=upload&data.label=price", upload=Upload(table, "t.csv"))
    assert chosen(lab).classes == ["≤ 20.5", "> 20.5"]


@pytest.mark.parametrize("tab", ["Data", "Columns", "Paste", "Draw", "Type"])
@pytest.mark.parametrize(
    "query",
    [
        "data=emails",
        "data=drawn",
        "data=drawn&data.points=a,b;1;%25ff,,",
        "data=upload&data.roles=" + quote('{"x":"weight","kind":"text","gone":"number","id":[]}'),
        "data=upload&data.roles=[1]&data.header=99&data.encoding=x&data.sheet=4",
    ],
)
def test_every_tab_copes_with_any_link(tab, query):
    session = {"upload": Upload(TABLE, "t.csv"), "picker": True, "picker-tab": tab}
    assert open_link(f"{VIEW}&{query}", **session).tabs


def test_drawing_pasting_and_editing_roles_in_a_browser(page, url):
    def press(role, name):
        page.get_by_role(role, name=name).first.click()
        driver.settle(page)

    driver.visit(page, f"{url}/{VIEW}")
    press("button", re.compile("Upload"))
    press("tab", "Draw")
    for k, across in enumerate((0.25, 0.75)):
        page.locator(".st-key-sketch-brush button").nth(k).click()
        driver.settle(page)
        canvas = page.locator(".st-key-picker-body .nsewdrag").first.bounding_box()
        page.mouse.click(canvas["x"] + across * canvas["width"], canvas["y"] + canvas["height"] / 2)
        driver.settle(page)
    page.wait_for_url(re.compile(r"data\.points=x1%2Cx2%2Cy%3B-1\.\d+%2C[-\d.]+%2C0%3B1\.\d+"))

    press("tab", "Paste")
    page.get_by_label("Copy cells").fill(TABLE.decode().replace(",", "\t"))
    press("button", "Use these cells")
    page.wait_for_url(re.compile("data=upload"))
    press("tab", "Columns")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    for name, role in {"id": "number", "x": "category", "kind": "ignored"}.items():
        page.locator("[class*=st-key-role-]").filter(
            has=page.get_by_text(name, exact=True)
        ).get_by_role("combobox").click()
        page.get_by_role("option", name=role).click()  # with no wait for the rerun
    page.wait_for_url(re.compile("id.*number.*x.*category.*kind.*ignored"))
