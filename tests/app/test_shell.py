"""Links, errors, caching and presenting: what every view shares."""

import re

import pytest
from playwright.sync_api import expect

from engine.data import Dataset, read_table
from engine.optimize import Solver
from tests.browser import new_page, settle, upload, visit
from tests.lab import charts, last_run, open_link, prose
from ui import escape
from ui.cache import Recent
from ui.calls import Upload, write_call

AWKWARD = [
    "![x](y)", "<b>x</b>", "$a_b$", "%{x}", "=1+1", "*a* _b_ `c` ~d~", ":red[x] :smile:", "1. x",
    "http://a.invalid www.a.invalid a@b.invalid", "a -> b -- c <= d", ":material/home:", "&amp; \\",
]  # fmt: skip


def test_a_link_that_is_wrong_falls_back_or_is_held_in_range():
    usual = last_run(open_link("optimization")).controls
    controls = last_run(open_link("optimization?view=nope&epochs=nan&seed=-5&data=x")).controls
    assert controls == usual


def test_an_error_is_a_message_beside_the_controls():
    lab = open_link("probability-tables?view=ask&q=P(Nothing)")
    assert "Nothing" in lab.warning[0].value
    assert lab.query_params["q"] == "P(Nothing)"
    assert "P(Nothing)" in [box.value for box in lab.text_input]


def test_a_presenter_reveals_the_verdict():
    lab = open_link("classifiers?present=1")
    assert charts(lab) and prose(lab)
    assert "Reveal" in [expander.label for expander in lab.expander]


def test_calls_are_keyed_by_content_and_uploads_stay_private():
    def calls(content, **options):
        frame = object()
        read = write_call(read_table, [Upload(content, "a.csv")], {}, [])
        return write_call(Dataset.from_frame, [frame], options, [(read, frame)])

    assert calls(b"1", label="y").key == calls(b"1", label="y").key
    assert len({calls(b"1", label="y").key, calls(b"2", label="y").key, calls(b"1").key}) == 3
    assert calls(b"1").private
    assert not write_call(Solver.gd, [0.1], {}, []).private


def test_the_cache_is_bounded():
    cache = Recent(2)
    for key in "abac":
        cache.get(key, key.upper)
    assert list(cache.results) == ["a", "c"]


def test_escaped_text_is_shown_as_typed(page, url, tmp_path):
    lesson = (
        "[[lesson]]\ntitle = '{}'\nid = '{}'\nlink = '/classifiers'\nquestion = ''\nanswer = ''\n"
    )
    (tmp_path / "l.toml").write_text("".join(lesson.format(t, i) for i, t in enumerate(AWKWARD)))
    visit(page, f"{url}/?view=own")
    page.locator("input[type=file]").set_input_files(tmp_path / "l.toml")
    links = page.locator(".st-key-map-own a")
    expect(links).to_have_count(len(AWKWARD))
    shown = [text.replace("\u2060", "").split("\u2002", 1)[1] for text in links.all_inner_texts()]
    assert shown == AWKWARD
    assert escape.tex("a_b%\n$$") == r"\text{a\_b\% \$\$}"


@pytest.fixture
def titanic(page, url, reference):
    visit(page, f"{url}/optimization")
    upload(page, reference / "tables" / "titanic_train.csv")
    return page


def go(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
    page.wait_for_url(re.compile(title.split()[0].lower()))
    settle(page)
    return page.locator(".player").first.text_content()


def test_one_upload_serves_every_page_and_nothing_is_lost(titanic):
    page = titanic
    expect(page.get_by_role("combobox", name="Label")).to_have_value("Survived")
    page.locator(".st-key-side").get_by_role("slider").first.press("ArrowRight")
    page.wait_for_url(re.compile("epochs="))
    settle(page)
    before, picture = page.url, page.locator(".player").first.text_content()
    assert "SGD" in picture and "of 891 rows" in picture

    assert "validation" in go(page, "Classifiers").lower()
    assert "naive bayes" in go(page, "Generative vs Discriminative").lower()
    assert "test" in page.locator(".st-key-stage").inner_text()
    table = go(page, "Probability Tables")
    assert "Sex" in table and "Survived" in table and "female" in table

    assert go(page, "Optimization") == picture
    assert page.url == before


def test_shared_controls_show_their_values_on_every_page(titanic):
    page = titanic
    for title in ("Classifiers", "Generative", "Maximum", "Optimization", "Generative"):
        go(page, title)
        expect(page.get_by_role("combobox", name="Data")).to_have_value("Your table")
    expect(page.get_by_role("combobox", name="Label")).to_have_value("Survived")
    page.get_by_text("Present").click()
    page.wait_for_url(re.compile("present=1"))
    for title in ("Classifiers", "Probability", "Optimization"):
        go(page, title)
        expect(page.get_by_label("Present")).to_be_checked()
    assert "data=upload" in page.url


def test_another_visitor_cannot_see_an_upload(titanic, browser):
    titanic.get_by_role("button", name="Share").click()
    titanic.get_by_text("A link cannot carry your upload").wait_for()
    other = new_page(browser)
    visit(other, titanic.url)
    assert "Survived" not in other.content() and "titanic" not in other.content()
    assert other.locator(".player").count()
    other.context.close()


def test_the_back_button_restores_settings(page, url):
    visit(page, f"{url}/optimization?view=race")
    page.get_by_role("radio", name="Landscape").click()
    page.wait_for_url(re.compile("view=landscape"))
    settle(page)
    page.wait_for_timeout(1000)
    page.go_back()
    expect(page.get_by_role("radio", name="GD against SGD")).to_be_checked()


def test_folded_controls_keep_and_show_their_values(page, url):
    visit(page, f"{url}/classifiers?seed=7")
    assert not page.locator(".katex").count()
    page.get_by_text("More settings").click()
    seed = page.get_by_role("spinbutton", name="Seed").last
    expect(seed).to_have_value("7")
    seed.fill("8")
    seed.press("Enter")
    page.wait_for_url(re.compile("seed=8"))
    page.get_by_text("More settings").click()
    settle(page)
    page.get_by_text("More settings").click()
    expect(seed).to_have_value("8")
    page.get_by_text("The maths").click()
    expect(page.locator(".katex").first).to_be_visible()
