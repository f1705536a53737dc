"""The player, in a real browser."""

import os
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from engine.figures.style import INK
from tests.app.player_page import NAME, chart
from tests.browser import ROOT, STREAMLIT, serve, visit


@pytest.fixture(scope="module")
def alone(browser):
    command = [*STREAMLIT[:-1], str(ROOT / "tests/app/player_page.py")]
    with serve(command, cwd=ROOT, env={**os.environ, "PYTHONPATH": str(ROOT)}) as url:
        yield url


def frame(page):
    return int(page.locator(".player").get_attribute("data-frame"))


def test_autoplays_through_a_divergence_without_a_rerun(page, alone):
    page.emulate_media(reduced_motion="no-preference")
    page.goto(alone)
    expect(page.locator(".player.playing")).to_be_visible()
    expect(page.locator(".player output")).to_have_text("step 39")
    expect(page.get_by_test_id("stText")).to_contain_text("runs 1,")
    assert page.locator(".plot .js-line").first.get_attribute("d")


def test_keys_buttons_and_scrubbing(page, alone):
    visit(page, alone)
    assert frame(page) == 39  # reduced motion rests on the end
    for key, expected in [("ArrowLeft", 38), ("PageUp", 37), ("PageDown", 38), ("ArrowRight", 39)]:
        page.keyboard.press(key)
        assert frame(page) == expected
    page.get_by_label("Frame").fill("5")
    page.get_by_label("Step forward").click()
    assert frame(page) == 6
    page.get_by_label("Step back").click()
    assert page.locator(".player output").inner_text() == "step 5"
    page.get_by_label("Speed").select_option("0.25")
    page.get_by_role("heading").click()
    page.keyboard.press("Space")
    page.wait_for_selector('.player.playing:not([data-frame="5"])')
    page.keyboard.press("Space")
    assert not page.locator(".player.playing").count()
    assert 5 < frame(page) < 39


def test_fullscreen_fills_the_screen_and_keeps_playing(page, alone):
    visit(page, alone)
    page.get_by_label("Speed").select_option("0.25")
    page.get_by_label("Play or pause").click()
    page.get_by_label("Fullscreen").click()
    page.wait_for_function(
        "document.querySelector(':fullscreen .main-svg')?.clientHeight > 0.85 * innerHeight"
    )
    page.wait_for_selector(f'.player.playing:not([data-frame="{frame(page)}"])')
    assert page.locator(".main-svg").first.bounding_box()["width"] > 1200


def test_clicks_arrive_in_data_coordinates(page, alone):
    visit(page, alone)
    box = page.locator(".nsewdrag").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 4, box["y"] + box["height"] / 5)
    expect(page.get_by_test_id("stText")).to_contain_text("click 10 80")


def test_follows_the_theme_and_shows_text_as_typed(page, alone):
    visit(page, alone)
    ink = "rgb({}, {}, {})".format(*bytes.fromhex(INK[1:]))
    expect(page.locator(".plot .js-line").first).to_have_css("stroke", ink)
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".plot .js-line").first).not_to_have_css("stroke", ink)
    assert page.locator(".legendtext").text_content() == NAME


@pytest.mark.parametrize(("button", "magic"), [("PNG", b"\x89PNG"), ("SVG", b"<svg")])
def test_saves_a_picture(page, alone, button, magic):
    visit(page, alone)
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    assert download.value.path().read_bytes().startswith(magic)


def test_the_same_chart_is_an_ordinary_plotly_figure():
    figure = chart().plotly()
    assert len(figure.frames) == 40
    assert figure.frames[2].data[0].x == (0, 1, 2)
    assert figure.layout.updatemenus[0].buttons[0].method == "animate"


@pytest.mark.parametrize(
    "link",
    [
        "optimization",
        "classifiers",
        "optimization?view=landscape",
        "classifiers?view=losses",
        "maximum-likelihood?view=how-good",
    ],
)
def test_playback_draws_what_a_full_redraw_does(page, url, link):
    visit(page, f"{url}/{link}")
    played, redrawn = page.evaluate(
        """async () => {
          const { player } = document.querySelector(".player");
          const marks = () => [...player.plot.querySelectorAll(".mlayer :is(path, image)")]
            .map((mark) => ["d", "transform", "href"].map((name) => mark.getAttribute(name)).join())
            .sort();
          player.draw(0);
          for (const frame of [0, 1, 5, 9]) {
            player.glide(frame);
            await new Promise((done) => player.plot.once("plotly_animated", done));
          }
          const played = marks();
          player.draw(0);
          player.draw(9);
          await new Promise(requestAnimationFrame);
          return [played, marks()];
        }"""
    )
    assert len(played) > 5
    assert played == redrawn


def test_playback_moves_a_scene_as_a_full_redraw_does(page, url):
    visit(page, f"{url}/optimization?view=landscape&show=3d")
    first, played, redrawn = page.evaluate(
        """() => {
          const { player } = document.querySelector(".player");
          const paths = () => Object.values(player.plot._fullLayout.scene._scene.traces)
            .map((trace) => JSON.stringify(trace.dataPoints ?? null));
          return [() => player.draw(0), () => player.glide(9), () => player.draw(9)]
            .map((step) => (step(), paths()));
        }"""
    )
    assert first != played == redrawn


@pytest.mark.parametrize("link", ["classifiers?view=by-hand", "classifiers?view=losses"])
def test_a_stamped_crowd_looks_hovers_and_saves_as_its_points_would(page, url, link):
    visit(page, f"{url}/{link}")
    plot, points = page.locator(".plot").first, page.locator(".plot .scatterlayer .point")
    stamped, few = pixels(plot.screenshot()), points.count()
    with page.expect_download() as saved:
        page.get_by_role("button", name="SVG").first.click()
    plot.evaluate("(plot) => Plotly.restyle(plot, 'marker.maxdisplayed', 0)")
    assert few < 20 < 250 < points.count() <= saved.value.path().read_text().count('class="point"')
    assert np.abs(stamped - pixels(plot.screenshot())).max() < 40

    spot = points.nth(100).bounding_box()
    visit(page, f"{url}/{link}")
    page.mouse.move(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_be_visible()


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)), int)
