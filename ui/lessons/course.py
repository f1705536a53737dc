"""Read lesson files, and fill a lesson's answer with a run's numbers."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import chardet

from engine.errors import LabError
from ui import site

MOST_BYTES, MOST_LESSONS = 1_000_000, 300
_FIELDS = {"id", "title", "link", "question", "choices", "answer", "try", "cover"}
_BLANK = re.compile(r"\{(\w+)(?::(\+?,?(?:\.\d\d?)?[defg%]?))?\}")


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    page: str
    settings: dict[str, str]
    question: str
    choices: tuple[str, ...]
    answer: str  # with {blanks} for the view's facts
    next_try: str
    cover: bool  # the picture would give the answer away


def read_lessons(content: bytes) -> dict[str, Lesson]:
    """The lessons of one file, by id, in order."""
    if len(content) > MOST_BYTES:
        raise LabError("A lesson file can be at most 1 MB.")
    try:
        encoding = chardet.detect(content, max_bytes=MOST_BYTES)["encoding"]
        entries = tomllib.loads(content.decode(encoding or "utf-8")).get("lesson")
    except (ValueError, RecursionError) as error:
        raise LabError(f"The lesson file is not valid TOML: {error}") from error
    if not isinstance(entries, list) or not 0 < len(entries) <= MOST_LESSONS:
        raise LabError(f"A lesson file holds 1 to {MOST_LESSONS} sections headed [[lesson]].")
    lessons: dict[str, Lesson] = {}
    for number, entry in enumerate(entries, 1):
        lesson = _lesson(number, entry)
        if lessons.setdefault(lesson.id, lesson) is not lesson:
            raise LabError(f"Lesson {number} repeats the id “{lesson.id}”.")
    return lessons


def _lesson(number: int, entry: Any) -> Lesson:
    def text(name: str, default: str | None = None) -> str:
        value = entry.get(name, default) if isinstance(entry, dict) else None
        if not isinstance(value, str | int | float):
            raise LabError(f'Lesson {number} needs a line such as {name} = "…".')
        return str(value)

    title, choices = text("title"), entry.get("choices", [])
    if unknown := entry.keys() - _FIELDS:
        known = ", ".join(sorted(_FIELDS))
        raise LabError(f"Lesson {number} has “{min(unknown)}”, which is none of: {known}.")
    if not isinstance(choices, list):
        raise LabError(f'Lesson {number}\'s choices must be a list, such as ["Yes", "No"].')
    # Only the page and its settings are taken, so a link never leads out of this lab.
    path, _, query = text("link").strip().partition("#")[0].partition("?")
    page = path.rstrip("/").rpartition("/")[2]
    if not page or page not in site.TITLES:
        raise LabError(f"Lesson {number}'s link names no page. Copy one from a view's Share menu.")
    return Lesson(
        text("id", re.sub(r"\W+", "-", title.lower())),
        title,
        page,
        own_settings(dict(parse_qsl(query, keep_blank_values=True))),
        text("question"),
        tuple(dict.fromkeys(map(str, choices))),
        text("answer"),
        text("try", ""),
        entry.get("cover") is True,
    )


def own_settings(settings: Mapping[str, str]) -> dict[str, str]:
    """The settings that decide a run, without those for how it is presented."""
    return {k: v for k, v in settings.items() if k.split(".")[0] not in ("lesson", "present")}


@cache
def built_in() -> dict[str, Lesson]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {id_: one for file in files for id_, one in read_lessons(file.read_bytes()).items()}


@cache
def served() -> dict[str, Lesson]:
    """The lessons that this server was started with, if any."""
    path = os.environ.get("LAB_LESSONS")
    return read_lessons(Path(path).read_bytes()) if path else {}


def fill(answer: str, facts: Mapping[str, Any]) -> str:
    """Replace each {name} or {name:.3f} that names a fact. Other braces are left as written."""

    def spelt(blank: re.Match[str]) -> str:
        try:
            value = facts[blank[1]]
            value = float(value) if blank[2] and isinstance(value, Fraction) else value
            return re.sub(r"^-(?=[\d.])", "−", format(value, blank[2] or ""))
        except (KeyError, ValueError, TypeError, OverflowError):
            return blank[0]

    return _BLANK.sub(spelt, answer)
