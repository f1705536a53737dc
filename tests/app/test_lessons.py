"""The course, and a lecturer's own lesson file."""

from fractions import Fraction
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from engine.errors import LabError
from tests.browser import settle, visit
from tests.lab import VIEWS, charts, last_run, open_link, prose
from ui.lessons.course import built_in, fill, read_lessons
from ui.views.home.own_lessons import TEMPLATE

LESSONS = list(built_in().values())


def link_of(lesson, **more):
    return f"{lesson.page}?{urlencode({**lesson.settings, 'lesson': lesson.id, **more})}"


def test_the_course_covers_every_view():
    assert len(LESSONS) >= 30
    assert {f"{one.page}?view={one.settings['view']}" for one in LESSONS} == set(VIEWS)
    assert all(one.next_try for one in LESSONS)


@pytest.mark.parametrize("lesson", LESSONS, ids=list(built_in()))
def test_answer_is_hidden_and_then_filled_from_the_run(lesson):
    lab = open_link(link_of(lesson))
    assert "Answer:" not in prose(lab)
    next(button for button in lab.button if button.label == "Reveal").click().run()
    assert charts(lab) or lab.warning
    assert "Answer:" in prose(lab)
    assert "{" not in fill(lesson.answer, last_run(lab).facts)


def test_blanks_take_only_names_and_number_formats():
    facts = {"p": Fraction(15, 16), "n": 44999, "w": -0.5}
    assert fill("{p} {p:.2f} {n:,} {w:.1f}", facts) == "15/16 0.94 44,999 −0.5"
    odd = "{p.numerator} {n:999999999} {0, 2} {missing} {w:d}"
    assert fill(odd, facts) == odd


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_file_as_an_editor_saves_it(encoding):
    text = TEMPLATE.replace("first race", "première course").replace("\n", "\r\n")
    text = text.replace('"/optimization', '"http://localhost:8501/optimization')
    (lesson,) = read_lessons(text.encode(encoding)).values()
    assert (lesson.title, lesson.page) == ("A première course", "optimization")
    assert lesson.settings == {"view": "race", "data": "gaussians"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"\[\[lesson\]\]"),
        ("[[lesson]]\ntitle = oops", "line 2"),
        (TEMPLATE.replace("answer =", "anwser ="), "anwser"),
        (TEMPLATE.replace("question =", "# "), "needs a line such as question"),
        (TEMPLATE.replace("/optimization", "javascript:alert(1)"), "names no page"),
        (TEMPLATE * 2, "repeats the id"),
        ("#" * 1_000_001, "1 MB"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_explained(text, message):
    with pytest.raises(LabError, match=message):
        read_lessons(text.encode())


def test_own_lessons_in_a_browser(page, url, tmp_path):
    title = "![x](y) <b>$a_b$</b>"
    (tmp_path / "mine.toml").write_text(TEMPLATE.replace("A first race", title) + TEMPLATE)
    visit(page, f"{url}/?view=own")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.toml")
    page.get_by_role("link", name="![x](y)").click()
    expect(page.get_by_role("heading")).to_contain_text("Which has the lower loss")
    assert "![x]" not in page.locator(".st-key-bar").inner_text()
    page.get_by_role("button", name="Reveal").click()
    page.get_by_text("Try next:").wait_for()
    assert title in page.locator(".st-key-bar").inner_text().replace("\u2060", "")
    page.get_by_role("link", name="Next").click()
    page.get_by_text("2 of 2").wait_for()
    settle(page)
    assert not page.get_by_text("Try next:").count()
