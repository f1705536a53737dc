"""The lab works when installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.browser import ROOT, serve, visit


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, ROOT)
    return next(folder.glob("*.whl"))


def install(source, folder):
    """Install the lab alone into `folder`, and return an environment that finds it there."""
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-compile",
        "--target",
        folder,
        source,
    )
    env = {**os.environ, "PYTHONPATH": str(folder)}
    found = run(
        sys.executable, "-c", "import engine; print(engine.__file__)", env=env, cwd=folder.parent
    )
    assert found.startswith(str(folder))
    return env


def test_wheel_holds_one_package_and_starts_the_lab(wheel, tmp_path, page):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"engine"}
    assert not [name for name in names if "__pycache__" in name or "_cache/" in name]
    assert "engine/_app/.streamlit/config.toml" in names

    env = install(wheel, tmp_path / "site")
    with serve([str(tmp_path / "site" / "bin" / "likelihood-lab")], env=env, cwd=tmp_path) as url:
        visit(page, f"{url}/probability-tables")  # a deep link as the very first request
        assert page.locator(".player .main-svg").count()
        visit(page, url)
        assert page.get_by_test_id("stPageLink").count() > 30


@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="needs a clone")
def test_git_url_installs_the_command_and_the_app(tmp_path):
    env = install(f"git+{ROOT.as_uri()}", tmp_path / "site")
    assert "--room" in run(tmp_path / "site" / "bin" / "likelihood-lab", "--help", env=env)
    assert (tmp_path / "site" / "engine" / "_app" / "pages" / "home.py").is_file()
