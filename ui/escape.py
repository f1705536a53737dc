"""Users' text stays text. Figures use `engine.figures.style.literal`."""

import re

_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")  # all ASCII punctuation
# Backslashes do not stop bare URLs, addresses, :emoji: or arrows. An invisible joiner does.
_AUTOMATIC = re.compile(r"(?<=[:@<>])|(?<=www)|(?<=-)(?=[->])", re.IGNORECASE)
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[\d.]*([eE][+-]?\d+)?")
_TEX = {
    **{c: rf"\{c}" for c in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    "|": r"\textbar{}",
}


def markdown(text: object) -> str:
    """For labels, help, alerts and prose."""
    return _MARKUP.sub(r"\\\g<0>", _AUTOMATIC.sub("\u2060", " ".join(str(text).split())))


def tex(text: object) -> str:
    """For a name inside a formula."""
    return r"\text{" + "".join(_TEX.get(c, c) for c in " ".join(str(text).split())) + "}"


def cell(value: object) -> object:
    """For a CSV download: text that a spreadsheet would run as a formula gets a leading quote."""
    runs = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if runs else value
