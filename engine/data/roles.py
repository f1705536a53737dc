"""What each column is for: the lab's proposals, which the user may overrule."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from engine.arrays import Ints
from engine.data.limits import MOST_CLASSES

FEATURE_ROLES = ("number", "category", "text")
ROLES = (*FEATURE_ROLES, "label", "weight", "ignored")

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid)|id[\W_].*|index|row[\W_]?(names?|number|no)?|unnamed: 0|no\.?|nr|#"
    r"|serial([\W_]?(no\.?|number))?)|.*[a-z](Id|ID)"
)
_LABEL_NAME = re.compile(
    r"(?i)(label|class|target|y|outcome|response|species|diagnosis|survived|admit(ted)?|default"
    r"|churn(ed)?|(is[\W_]?)?(spam|fraud)|author|result|sentiment|pass(ed)?)"
)
_DATE_NAME = re.compile(r"(?i:(\b|_)(date|datetime|timestamp)(\b|_)|birthdate)|[a-z]Date")
_DAY_NAME = re.compile(
    r"(?i)(day|dob|born|birthday|when|created|updated|joined|datum|fecha|dt)(\b|_)"
)
_SERIAL_DAYS = (18_264, 51_136)  # a spreadsheet's numbers for the years 1950 to 2039
_COUNT_NAME = re.compile(r"(?i)freq(uency)?|counts?|n")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)"
    rf"|\d\d?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_TIME = r"\d\d?:\d\d(:[\d.]+)? ?([ap]m)? ?(z|utc|gmt)?([+-][\d:]+)?"
_DATE = re.compile(
    rf"(?i)((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?({_DAY})([t, ]+{_TIME})?|{_TIME}"
)


def is_number(column: pd.Series) -> bool:
    return bool(is_numeric_dtype(column) and not is_bool_dtype(column))


def is_sequence(cells: list[str]) -> bool:
    """Long strings of one length over a few letters, such as DNA: each place is a feature."""
    same = len({len(cell) for cell in cells}) == 1 and len(cells[0]) >= 12
    return same and all(cell.isalpha() for cell in cells) and len(set("".join(cells))) <= 24


def is_measurement(column: pd.Series) -> bool:
    """Whether a numeric column has too many values for each to be a class."""
    if not is_number(column):
        return False
    values = column.dropna().unique()
    repeated_codes = len(values) <= min(MOST_CLASSES, len(column) / 5) and not (values % 1).any()
    return len(values) > 20 and not repeated_codes


def propose_label(frame: pd.DataFrame) -> str:
    """A column named like a label, or else the last or first with few values."""
    few = _sample(frame).nunique()
    usable = list(few.index[few >= 2].drop([propose_weight(frame)], errors="ignore"))
    classes = [c for c in usable if few[c] <= min(30, max(len(frame) / 2, 3))]
    coordinates = [
        b for a, b in pairwise(usable[:-1]) if f"{a},{b}".lower() == "x,y" and few[b] > 2
    ]
    outright = [c for c in usable if str(c).lower() in ("label", "target", "y")]
    named = [c for c in outright if is_number(frame[c])]  # with many values, it is split
    named += [c for c in classes if _LABEL_NAME.fullmatch(str(c))]
    named += [c for c in outright if c in classes]
    named = [c for c in named if c not in coordinates]
    ends = [c for c in (frame.columns[0], *usable[-1:]) if c in classes]
    words = [c for c in classes if not is_number(frame[c])]
    return str((named or ends or words or classes or usable or list(frame.columns))[-1])


def propose_threshold(column: pd.Series) -> tuple[float, float, float] | None:
    """The lowest, highest and usual place to split a numeric label of three values or more."""
    if not is_number(column) or column.nunique() < 3:
        return None
    highest = float(column[column < column.max()].max())
    return float(column.min()), highest, min(float(column.median()), highest)


def propose_weight(frame: pd.DataFrame) -> str | None:
    """The column of counts, if the table has one row for each combination of categories."""
    for name in frame.columns:
        if _COUNT_NAME.fullmatch(str(name)) and is_number(frame[name]) and frame[name].min() >= 0:
            rest = frame[[c for c in frame if c != name and propose_role(frame[c])[0] != "ignored"]]
            coded = all(not is_number(rest[c]) or rest[c].nunique() <= 5 for c in rest)
            if rest.shape[1] >= 2 and coded and not rest.duplicated().any():
                return str(name)
    return None


def propose_role(column: pd.Series, alone: bool = False) -> tuple[str, str]:
    """A role and, for "ignored", the reason. With no other feature, `alone` is less choosy."""
    codes, values = pd.factorize(_sample(column).array)
    if len(values) < 2:
        codes, values = pd.factorize(column.array)
    n, distinct = np.count_nonzero(codes >= 0), len(values)
    whole = not is_number(column) or bool((np.floor(np.asarray(values)) == values).all())
    if distinct < 2:
        return "ignored", "it is constant" if n else "it is empty"
    if column.dtype.kind in "mM":
        return "ignored", "it holds dates or times"
    if _ID_NAME.fullmatch(str(column.name)) and distinct > n / 2 and whole:
        return "ignored", "it is an id"
    if is_number(column):
        if _is_serial_date(column):
            return "ignored", "it holds dates or times"
        if not alone and whole and distinct == n and _counts_rows(column):
            return "ignored", "it numbers the rows"
        return "number", ""
    texts = [str(cell) for cell in values.take(codes[codes >= 0][:: n // 200 + 1])]
    if np.mean([bool(_DATE.fullmatch(text[:60])) for text in texts]) >= 0.9:
        return "ignored", "it holds dates or times"
    words = np.mean([len(text[:400].split()) for text in texts])
    varied = distinct > n / 2
    if (varied or distinct > 50) and (words >= (1.5 if alone else 5.5) or is_sequence(texts)):
        return "text", ""
    if (varied and distinct > 20) or (distinct == n >= 6 and not alone):
        return "ignored", "nearly every row has its own value, like a name or an id"
    return "category", ""


def gives_away(column: pd.Series, role: str, y: Ints) -> bool:
    """Whether this column alone sorts the rows into their classes without one mistake."""
    column, y = _sample(column), _sample(pd.Series(y)).to_numpy()
    codes, values = pd.factorize(column, sort=role == "number")
    y, codes = y[codes >= 0], codes[codes >= 0]
    classes, sizes = np.unique(y, return_counts=True)
    if role == "text" or len(y) < max(20, len(column) / 2) or len(y) - sizes.max() < 5:
        return False
    class_of = np.zeros(len(values), int)
    class_of[codes] = y
    if (class_of[codes] != y).any():
        return False
    in_bands = role == "number" and np.count_nonzero(np.diff(class_of)) < len(classes)
    return bool(in_bands or len(values) <= len(y) / 5)


def _sample(rows: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    if len(rows) <= 2000:
        return rows
    return rows.iloc[np.random.default_rng(0).choice(len(rows), 2000, replace=False)]


def _counts_rows(column: pd.Series) -> bool:
    """Whole numbers in one unbroken run, or rising from the top with some skipped."""
    n = len(column)
    if n < 15 or column.hasnans:
        return False
    run = float(column.max()) - float(column.min()) + 1
    return run == n or (n >= 40 and run < 2 * n and column.is_monotonic_increasing)


def _is_serial_date(column: pd.Series) -> bool:
    """Dates that have lost their format, such as 45321. Only the name tells them from amounts."""
    if _DATE_NAME.search(str(column.name)):
        return bool(column.min() > 10_000)
    return bool(_DAY_NAME.match(str(column.name)) and column.dropna().between(*_SERIAL_DAYS).all())
