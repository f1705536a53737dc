"""What a visitor takes away works outside the lab."""

import io
import runpy
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import ROOT, visit
from tests.lab import VIEWS, last_run, open_link, parts, uploading
from ui import export
from ui.downloads import to_csv


def same_numbers(lab, folder):
    run = last_run(lab)
    call, result = export.outcome(run)
    (folder / "run.py").write_text(export.script(run, call), "utf-8")
    again = runpy.run_path(str(folder / "run.py"))["numbers"]
    assert len(again)
    timeless = [column for column in again if "second" not in str(column)]
    pd.testing.assert_frame_equal(again[timeless], result.numbers()[timeless])


@pytest.mark.parametrize("view", VIEWS)
def test_scripts_give_the_same_numbers(view, tmp_path):
    for link in parts(view):
        same_numbers(open_link(link), tmp_path)


def test_script_reads_the_upload_and_keeps_its_text_as_text(tmp_path, monkeypatch):
    name = '\'); raise SystemExit("""\\'
    rows = [(i * 7 % 10, i * 3 % 11, "=1+1" if i % 3 else "@b") for i in range(60)]
    file = tmp_path / "my 'data'.csv"
    pd.DataFrame(rows, columns=["=A1", "b", name]).to_csv(file, index=False)
    monkeypatch.chdir(tmp_path)
    lab = open_link("classifiers?view=inside&data=upload", **uploading(file))
    same_numbers(lab, tmp_path)
    command = [sys.executable, "-c", f"import sys; sys.path.append({str(ROOT)!r}); import run"]
    assert "=A1" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_csv_holds_no_formula():
    frame = pd.DataFrame({"=A1": ["=1+1", " @x", "-2.5", "+", "é"], "n": [-1, 2, 3, 4, 5]})
    saved = pd.read_csv(io.BytesIO(to_csv(frame)), encoding="utf-8-sig")
    assert saved.to_dict("list") == {
        "'=A1": ["'=1+1", "' @x", "-2.5", "+", "é"],
        "n": [-1, 2, 3, 4, 5],
    }


def test_downloads_and_the_offline_page(page, url, tmp_path):
    visit(page, f"{url}/classifiers")
    page.get_by_role("button", name="Share").click()
    saved = {}
    for label in ("Offline page", "Numbers", "Script"):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        saved[label] = tmp_path / download.value.suggested_filename
        download.value.save_as(saved[label])
    assert len(pd.read_csv(saved["Numbers"])) > 10
    assert "from engine" in saved["Script"].read_text("utf-8")

    page.context.set_offline(True)
    page.emulate_media(reduced_motion="no-preference")
    page.goto(saved["Offline page"].as_uri())
    page.wait_for_selector('.player.playing:not([data-frame="0"])')
    expect(page.locator(".player .point").first).to_be_visible()
