"""The worked examples, each with the question that it opens on."""

from dataclasses import dataclass
from fractions import Fraction

from engine.probability.sheet import Sheet
from engine.probability.table import Table

TRUTH, BIT = ("true", "false"), ("0", "1")


@dataclass(frozen=True)
class Example:
    title: str
    sheet: Sheet
    query: str
    credit: str = ""


def _sheet(cells: str, **states: tuple[str, ...]) -> Sheet:
    return Sheet(states, tuple(cells.split()))


def screening(prevalence: float, sensitivity: float, false_alarms: float) -> Table:
    """The joint of a disease and a test for it."""
    prior, hit, alarm = (Fraction(str(p)) for p in (prevalence, sensitivity, false_alarms))
    disease = Table({"Disease": TRUTH}, [prior, 1 - prior])
    states = {"Disease": TRUTH, "Test": ("positive", "negative")}
    return disease * Table(states, [[hit, 1 - hit], [alarm, 1 - alarm]], given=["Disease"])


EXAMPLES = {
    "rain": Example(
        "Rain and wet grass", _sheet("0.15 0.01 0.04 0.8", Rain=TRUTH, Wet=TRUTH), "P(Rain | Wet)"
    ),
    "missing": Example(
        "The missing cell",
        _sheet("0.2 0.1 0.1  0.1 0.2 ?", Y=("y1", "y2"), X=("x1", "x2", "x3")),
        "P(X | Y=y1)",
    ),
    "grades": Example(
        "Grade, weather, effort",
        _sheet(
            "0.12 0.07 0.03 0.28  0.28 0.03 0.07 0.12",
            Weather=("sun", "rain"), Grade=("top", "other"), Effort=("high", "low"),
        ),
        "P(Grade=top | Weather)",
    ),
    "eight-rows": Example("The eight rows", _sheet("3 1 1 3", x=BIT, y=BIT), "P(y=1 | x)"),
    "xor": Example(
        "Two bits and their XOR",
        _sheet("1/4 0 0 1/4  0 1/4 1/4 0", X=BIT, Y=BIT, Z=BIT),
        "P(Z | X=1)",
    ),
    "disease": Example(
        "A rare disease", Sheet.of(screening(0.01, 0.9, 0.05)), "P(Disease | Test=positive)"
    ),
    "drug": Example(
        "A drug for the very ill",
        _sheet(
            "0.09 0.2 0.01 0.2  0.32 0.03 0.08 0.07",
            Treatment=("drug", "none"), Outcome=("recovers", "worsens"), Illness=("mild", "severe"),
        ),
        "P(Outcome=recovers | Treatment)",
    ),
    "berkeley": Example(
        "Berkeley admissions",
        _sheet(
            "512 353 120 138 53 22  313 207 205 279 138 351 "
            "89 17 202 131 94 24  19 8 391 244 299 317",
            Gender=("Male", "Female"), Admit=("Admitted", "Rejected"), Dept=tuple("ABCDEF"),
        ),
        "P(Admit=Admitted | Gender)",
        "Applicants to six departments in 1973: Bickel, Hammel and O'Connell (1975).",
    ),
}  # fmt: skip


def worked_example(name: str) -> Table:
    return EXAMPLES[name].sheet.table()
