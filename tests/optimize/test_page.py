"""The Optimization page and its lessons, opened as a visitor would."""

from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.browser import settle, visit
from tests.lab import charts, open_link, prose, results
from ui.lessons import course

LESSONS = course.read_lessons((Path(course.__file__).parent / "1-optimization.toml").read_bytes())
CLAIMS = {
    "convex-or-not": "Neither convex nor concave, proved",
    "convex-without-minimum": "GD: no minimum",
    "two-over-l": "GD: converged",
    "spam-update": "320.1",
    "spam-perceptron": "0.9609",
    "eight-rows-by-hand": "Sum for mean",
    "eight-rows-sgd-epoch": "(−0.131430, 0.361342)",
    "gd-step-cost": "1,800",
    "gd-overtakes": "GD leads",
    "eight-rows-step": "gets there in 43",
    "robbins-monro": "first condition fails",
    "units-of-a-column": "0.562335, with the slope 0.002197",
    "separable-no-minimum": "6.231",
    "partly-separable": "no minimum",
    "why-one-row": "lands on it",
    "draws-or-shuffle": "36.7%",
    "sgd-early-lead": "SGD had beaten",
}


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_true_of_its_link(name):
    lab = open_link(f"optimization?{urlencode(LESSONS[name].settings)}")
    answer = course.fill(LESSONS[name].answer, lab.session_state["run"].facts)
    assert "{" not in answer
    assert CLAIMS[name] in answer + prose(lab)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("view=race&data=iris&cost=seconds", "virginica against the rest"),
        ("view=race&step=100&l2=1", "diverged"),
        ("view=race&data=eight-rows&step=100", "first step overshoots"),
        ("view=race&show=cost&timed=1&rows=50", "Timings"),
        ("view=landscape&show=3d&multiple=10&updates=2000", "diverged"),
        ("view=landscape&f=|x|&show=shape", "from sampling only"),
        ("view=step-size&show=validate&data=eight-rows", "cross-validation picks"),
        ("view=step-size&show=scaling", "Standardise the numeric columns"),
        ("view=why-sgd&show=batch&data=digits", "2 of the gradient's 65 directions"),
        ("view=landscape&f=x ln x", "converged"),
        ("view=landscape&f=x^2 - ln(-x)", "Click to move the start"),
        ("view=check", "constant factor"),
        ("view=check&show=gradient", "Sign"),
        ("view=check&show=weights&data=wine", "Paste your weights"),
    ],
)
def test_a_view_draws_and_explains(settings, words):
    lab = open_link(f"optimization?{settings}")
    assert words in prose(lab)
    assert charts(lab)[0].plotly().data
    assert len(results(lab)[-1].numbers())


@pytest.mark.parametrize(
    "settings",
    [
        "view=landscape&f=9^9^9",
        "view=landscape&f=ln(-x)",
        "view=one-update&start=1",
        "view=check&answer=x",
    ],
)
def test_a_mistake_gets_a_message(settings):
    assert open_link(f"optimization?{settings}").warning


def test_typing_leaves_the_preset_so_that_it_can_be_chosen_again():
    lab = open_link("optimization?view=landscape&surface=bowl")
    lab.text_input[0].set_value("x^4").run()
    assert lab.selectbox[0].value == "typed"
    lab.selectbox[0].set_value("bowl").run()
    assert lab.text_input[0].value == "x^2 + y^2"


def test_too_much_training_is_refused(monkeypatch):
    monkeypatch.setattr("engine.optimize.budget.MOST_WORK", 1e3)
    for part in ("race", "race&show=rates", "step-size&show=validate", "check&show=weights"):
        assert "the limit" in prose(open_link(f"optimization?view={part}&l2=0.0123&k=77"))


def test_a_click_moves_the_start(page, url):
    visit(page, f"{url}/optimization?view=landscape")
    area = page.locator(".draglayer .xy .nsewdrag")
    box = area.bounding_box()
    area.click(position={"x": box["width"] * 0.75, "y": box["height"] * 0.75}, force=True)
    page.wait_for_url("**y=*")
    settle(page)
    start = page.evaluate("['x', 'y'].map((k) => +new URL(location).searchParams.get(k))")
    assert start == pytest.approx([1.5, -1.5], abs=0.05)


def test_a_long_name_leaves_room_for_its_weight():
    (chart,) = charts(
        open_link("optimization?view=one-update&source=data&data=breast-cancer&update=5")
    )
    labels = chart.panels[-1].traces[0]["text"]
    assert any(label.endswith("0.1511 → <b>0.1608</b>") for label in labels)
    assert max(map(len, labels)) <= 33 + len("<b></b>")
