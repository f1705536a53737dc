"""How people write numbers, units and gaps. The patterns suit both `re` and Arrow."""

import re
import unicodedata

GAPS = {
    "", "?", "NaN", "nan", "NAN", "n/a", "N/A", "N/a", "<NA>", "#N/A", "#n/a", "#DIV/0!",
    "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!",
}  # fmt: skip
# In a text column these are gaps only if the file also uses them so among numbers.
GAPS_IF_SEEN = {"NA", "NULL", "null", r"\N"}
NUMBER_GAPS = GAPS | GAPS_IF_SEEN | {"na", "n.a.", "None", "-", "--", "–", "—", ".", "..", "-nan"}

CURRENCY = r"(?:US|R|A|C)?[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF|kr\.?|zł"
UNIT = r"%|[kmcμ]?[mg]|m2|m?[lL]|lbs?|oz|ft|in|ms|sec|min|h|hrs|°[CF]?|k?Hz|k?W|km/h|mph|years|yrs"
INFINITY = r"(?i)^[+-]?(inf|infinity|∞)$"
_POWER = r"(?:[eE][+-]?\d+)?"
PLAIN = rf"^[+-]?(?:\d+\.?\d*|\.\d+){_POWER}$"
_GROUPED = r"[1-9]\d?\d?(?:(?:,\d\d)*(?:,\d{3})+|(?:[ '’]\d{3})+)"  # 1,234 or 1,23,456 or 1 234
WITH_POINT = rf"^[+-]?(?:(?:\d+|{_GROUPED})(?:\.\d*)?|\.\d+){_POWER}$"
WITH_COMMA = rf"^[+-]?(?:(?:\d+|[1-9]\d?\d?(?:[. '’]\d{{3}})+)(?:,\d+)?|,\d+){_POWER}$"
EITHER_WAY = r"^[+-]?[1-9]\d?\d?[.,]\d{3}$"  # 1.234 and 1,234

_DRESSING = re.compile(rf"{CURRENCY}|(?<=[\d ])(?:{UNIT})$|[()−]|-$")
_NUMBER = re.compile(f"{WITH_POINT}|{WITH_COMMA}")


def looks_numeric(cell: str) -> bool:
    if len(cell) > 60:
        return False
    if _NUMBER.match(cell):
        return True
    bare = _DRESSING.sub("", unicodedata.normalize("NFKC", cell)).strip()
    return bool(_NUMBER.match(bare) or re.match(INFINITY, bare))
