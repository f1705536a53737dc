"""The examples in the manual and in docstrings run, and the manual's links lead somewhere."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

from ui.lessons.course import read_lessons

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(ROOT.glob("engine/**/*.py"))
    if ">>>" in path.read_text("utf-8")
]


def test_api_examples():
    result = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert result.attempted > 30 and not result.failed


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_docstring_examples(module):
    result = doctest.testmod(import_module(module))
    assert result.attempted and not result.failed


def test_lesson_example():
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S)
    assert len(read_lessons(example[1].encode())) == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
