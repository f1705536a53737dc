"""A column of text as numbers, whichever way they are written."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints
from engine.data.names import listed, quoted
from engine.data.reading import spelling


def matches(texts: Any, pattern: str) -> Any:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def among(texts: Any, choices: set[str]) -> Any:
    return pc.is_in(texts, pa.array(sorted(choices))).to_numpy(zero_copy_only=False)


class Numbers:
    """The distinct `texts` of a column, which occur `counts` times, seen as numbers."""

    def __init__(self, texts: Any, counts: Ints) -> None:
        self.gap, self.signs = among(texts, spelling.NUMBER_GAPS), set[str]()
        self.uneven = False  # whether only some numbers have a sign, as with 50% and 0.5
        self.point = self.comma = matches(texts, spelling.PLAIN)
        self.plain = bool((self.point | self.gap).all())
        self.bare = texts if self.plain else self._undress(texts)
        if not self.plain:
            self.point = matches(self.bare, spelling.WITH_POINT)
        self.comma = matches(self.bare, spelling.WITH_COMMA)
        self.valid = self.point | self.comma
        self.either_way = matches(self.bare, spelling.EITHER_WAY)
        self.votes = {
            ".": int(counts[self.point & ~self.comma].sum()),
            ",": int(counts[self.comma & ~self.point].sum()),
        }
        self.stray = ~self.valid & ~self.gap
        words = (
            self.stray & ~matches(self.bare, spelling.INFINITY) if self.stray.any() else self.stray
        )
        good, bad = counts[self.valid].sum(), counts[words].sum()
        # A few words among many different numbers are slips; among a few, they are categories.
        varied = self.valid.sum() >= 10
        slips = bad <= max(1, good * (0.05 if varied else 0.005)) or (varied and words.sum() <= 3)
        self.is_numeric = bool(good > 2 * bad and slips)
        whole = matches(texts, r"^\d+$")
        self.is_code = bool(whole[self.valid].all() and matches(texts, r"^0\d+$|^\d{19,}$").any())

    def values(self, decimal: str) -> Floats | Ints:
        """NaN where there is no number. `decimal` settles those that could be read either way."""
        bare = self.bare
        comma = self._has_decimal_comma(decimal)
        if not self.plain or comma.any():
            swapped = pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", ".")
            bare = pc.replace_substring_regex(pc.if_else(comma, swapped, bare), "[, '’]", "")
        if self.valid.all() and matches(bare, r"^-?\d{1,18}$").all():
            return np.asarray(bare.cast(pa.int64()))
        return np.asarray(pc.if_else(self.valid, bare, None).cast(pa.float64()))

    def is_grouped(self, decimal: str) -> bool:
        """Whether any of these numbers has thousands marks."""
        if self.plain and decimal == ".":
            return False
        comma = self._has_decimal_comma(decimal)
        marked = np.where(comma, matches(self.bare, "[. '’]"), matches(self.bare, "[, '’]"))
        return bool((marked & self.valid).any())

    def hints(self) -> list[str]:
        """The decimal marks that suit a column in which no number has a sure one."""
        if self.signs & {"$", "£"}:
            return ["."]
        if not matches(self.bare, r"^-?\d{3}$").any():
            return []
        # Whoever writes 950 with no decimals would not pad 1,250 with a zero: it is thousands.
        padded = self.bare.filter(self.either_way & matches(self.bare, "0$"))
        return [mark for mark, other in (".,", ",.") if matches(padded, f"[{other}]").any()]

    def _has_decimal_comma(self, decimal: str) -> Any:
        return self.comma & (~self.point | (decimal == ","))

    def dressing(self) -> str | None:
        if not self.signs:
            return None
        differ = ", although not all are marked alike" * self.uneven
        return f"dropped {listed(map(quoted, sorted(self.signs)))} and kept the numbers{differ}"

    def _undress(self, texts: Any) -> Any:
        """Without currency signs or a shared unit, and with the minus sign in front."""
        bare = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "−", "-")
        bare = pc.replace_substring_regex(bare, r"^\((.*\d.*)\)$|^([^-]*\d)-$", r"-\1\2")
        for sign, shape, rest in (
            (spelling.CURRENCY, r"^([+-]?)(?P<sign>{}) ?([-\d.,].*)$", r"\1\3"),
            (
                f"{spelling.CURRENCY}|{spelling.UNIT}",
                r"^([+-]?[\d.,][\d.,' ]*?) ?(?P<sign>{})$",
                r"\1",
            ),
        ):
            pattern = shape.format(sign)
            if (dressed := matches(bare, pattern)).any():
                signs = set(
                    pc.replace_substring_regex(bare.filter(dressed), pattern, r"\2")
                    .unique()
                    .to_pylist()
                )
                if len(signs) == 1:  # 5 kg beside 5 g, or $5 beside £5, are not one scale
                    self.signs |= signs
                    self.uneven |= bool((matches(bare, "[1-9]") & ~dressed).any())
                    bare = pc.replace_substring_regex(bare, pattern, rest)
        return bare
