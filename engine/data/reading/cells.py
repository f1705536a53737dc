"""Decide what each column holds, and build the frame."""

import unicodedata
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints
from engine.data.limits import check_size
from engine.data.names import counted, fold, listed, quoted
from engine.data.reading.grid import Grid
from engine.data.reading.numbers import Numbers, among, matches
from engine.data.reading.spelling import GAPS, GAPS_IF_SEEN
from engine.data.reading.totals import rows_of_sums
from engine.errors import LabError

ROW_NAMES = "row names"
_SPACES = " \t\r\n\0\xa0\u200b\u202f\u3000\ufeff"


class _Text:
    """A column as its distinct texts, so that each is examined once."""

    def __init__(self, column: Any, nominal: bool) -> None:
        coded = column.dictionary_encode().combine_chunks()
        self.texts, self.codes = pc.utf8_trim(coded.dictionary, _SPACES), coded.indices.to_numpy()
        self.column, self.written = column, coded.dictionary
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        digits = self.counts[matches(self.texts, r"^.{0,5}\p{Nd}")].sum()
        seen = Numbers(self.texts, self.counts) if digits and not nominal else None
        self.is_code = bool(seen and seen.is_numeric and seen.is_code)
        self.numbers = seen if seen and seen.is_numeric and not seen.is_code else None


def to_frame(grid: Grid, decimal: str | None, merge: bool) -> pd.DataFrame:
    if not len(grid.rows):
        raise LabError("The file has a header but no rows of data. Give each row its own line.")
    check_size(len(grid.rows), len(grid.columns))

    def unpack(j: int) -> Any:
        column = grid.columns[j]
        return _Text(column, j in grid.nominal) if column.type == pa.string() else _array(column)

    with ThreadPoolExecutor(pa.cpu_count() if len(grid.rows) > 50_000 else 1) as pool:
        unpacked = list(pool.map(unpack, range(len(grid.columns))))
    texts = {j: column for j, column in enumerate(unpacked) if isinstance(column, _Text)}
    votes: Counter[str] = Counter({".": sum(c.type == pa.float64() for c in grid.columns)})
    gaps = set(GAPS)
    for text in texts.values():
        if text.numbers:
            votes.update(text.numbers.votes)
            gaps.update(text.texts.filter(among(text.texts, GAPS_IF_SEEN)).to_pylist())

    columns: list[Any] = []
    remarks: list[list[str]] = [[] for _ in grid.columns]
    for j, said in enumerate(remarks):
        if j not in texts:
            columns.append(_finite(unpacked[j], grid.rows, said))
        elif numbers := texts[j].numbers:
            mark = decimal or _decimal_mark(texts[j], numbers, votes, grid, said)
            columns.append(_numbers(texts[j], numbers, mark, grid.rows, said))
        else:
            columns.append(_labels(texts[j], gaps, merge, said))
    names = _names(grid, columns)
    by_remark = defaultdict(list)
    for j, name in names.items():
        for remark in remarks[j]:
            by_remark[remark].append(quoted(name))
    grid.notes += [f"{listed(where)}: {remark}." for remark, where in by_remark.items()]
    frame = pd.DataFrame({name: columns[j] for j, name in names.items()}, copy=False)
    if sums := rows_of_sums(frame):
        grid.notes.append(f"Skipped the totals of other rows, in row {listed(grid.rows[sums])}.")
        frame = frame.drop(sums).reset_index(drop=True)
    return frame


def _decimal_mark(
    text: _Text, numbers: Numbers, votes: Counter[str], grid: Grid, said: list[str]
) -> str:
    """What the column shows, or else what the rest of the file does. It is never guessed."""
    if all(numbers.votes.values()):
        said.append("has both decimal points and decimal commas; read each as written")
    if numbers.votes["."] != numbers.votes[","] or not numbers.either_way.any():
        return max(numbers.votes, key=lambda mark: numbers.votes[mark])
    separator = grid.reading.get("separator")
    commas = bool(matches(numbers.bare, ",").any())
    if not commas and (separator == "," or not (votes[","] or (separator == ";" and not +votes))):
        return "."
    i = int(numbers.either_way[text.codes].argmax())
    example = numbers.bare[int(text.codes[i])].as_py()
    small, large = example.replace(",", "."), example[:-4] + example[-3:]
    shown = list(+votes) or numbers.hints()
    if len(shown) != 1:
        raise LabError(
            f"{quoted(example)} in row {grid.rows[i]} could be {small} or {large}, and the rest of "
            "the file does not settle it. Choose the decimal mark: "
            + (
                "comma for {} or point for {}."
                if "," in example
                else "point for {} or comma for {}."
            ).format(small, large)
        )
    meant = small if shown[0] in example else large
    said.append(f"read {quoted(example)} as {meant}, to agree with the file's other numbers")
    return shown[0]


def _numbers(text: _Text, numbers: Numbers, mark: str, rows: Ints, said: list[str]) -> Any:
    if dressing := numbers.dressing():
        said.append(dressing)
    if mark == "," and numbers.votes[","]:
        said.append("read with a decimal comma")
    if numbers.is_grouped(mark):
        said.append("dropped the thousands marks")
    _note_gaps(text, numbers.gap, said)
    if len(strays := np.flatnonzero(numbers.stray[text.codes])):
        cells = [
            f"{quoted(text.texts[text.codes[i]].as_py())} in row {rows[i]}" for i in strays[:5]
        ]
        more = f" and {len(strays) - 5:,} more" * (len(strays) > 5)
        said.append(f"not a number, so read as a gap: {listed(cells)}{more}")
    values = numbers.values(mark)[text.codes]
    return _finite(values, rows, said)


def _array(column: Any) -> Any:
    """Joined by NumPy, since Arrow's own arrays are read-only."""
    return np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in column.chunks])


def _finite(values: Floats | Ints, rows: Ints, said: list[str]) -> Any:
    """Infinities become gaps, and a column of whole numbers becomes integers."""
    if values.dtype.kind == "i":
        return values
    if (infinite := np.isinf(values)).any():
        said.append(f"infinity in row {listed(rows[infinite])} was read as a gap")
        return np.where(infinite, np.nan, values)
    whole = not (values[:100] % 1).any() and not (values % 1).any() and abs(values).max() < 2**53
    return values.astype(np.int64) if whole else values


def _labels(text: _Text, gaps: set[str], merge: bool, said: list[str]) -> Any:
    texts, gap = text.texts, among(text.texts, gaps)
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pa.array([_tidied(cell) for cell in texts.to_pylist()], pa.string())
    if text.is_code:
        said.append("kept as text, since its digits look like codes")
    _note_gaps(text, gap, said)
    if merge and len(texts) <= min(max(50, len(text.codes) / 2), 20_000):
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        cells = texts.to_pylist()
        keys = [
            cell if len(cell) > 100 or absent else fold(cell)
            for cell, absent in zip(cells, gap, strict=True)
        ]
        for key, cell, count in zip(keys, cells, text.counts * ~gap, strict=True):
            spellings[key][cell] += count
        usual = {key: found.most_common(1)[0][0] for key, found in spellings.items()}
        changes = [
            f"{quoted(c)} into {quoted(usual[k])}"
            for k, c, absent in zip(keys, cells, gap, strict=True)
            if c != usual[k] and not absent
        ]
        if changes:
            said.append(f"merged {listed(dict.fromkeys(changes))}")
            texts = pa.array([usual[key] for key in keys], pa.string())
        elif len(set(cells)) < len(cells):
            said.append("merged labels that differ only in spaces or Unicode form")
    if gap.all():
        return np.full(len(text.codes), np.nan)
    if not gap.any() and texts.equals(text.written):
        return pd.array(text.column.cast(pa.large_string()).combine_chunks(), "str")
    return pd.array(pc.if_else(gap, None, texts).cast(pa.large_string()).take(text.codes), "str")


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _note_gaps(text: _Text, gap: Any, said: list[str]) -> None:
    if marks := sorted(set(text.texts.filter(gap).to_pylist()) - {""}):
        said.append(f"read {listed(map(quoted, marks))} as a gap")


def _names(grid: Grid, columns: list[Any]) -> dict[int, str]:
    """A distinct name for each column that is kept, by position."""
    written = [" ".join(_tidied(name).strip(_SPACES).split()) for name in grid.names]
    kept = [j for j, name in enumerate(written) if name or not pd.isna(columns[j]).all()]
    if not kept:
        raise LabError("Every cell of the table is empty or marked as missing.")
    if empty := len(written) - len(kept):
        grid.notes.append(f"Skipped {counted(empty, 'empty column')}.")
    headed = any(written)
    if headed and not written[kept[0]] and (first := pd.Series(columns[kept[0]])).is_unique:
        if first.dtype.kind == "i" and first[0] in (0, 1) and (np.diff(first) == 1).all():
            grid.notes.append("Skipped the first column, which has no name and numbers the rows.")
            kept.pop(0)
        elif first.dtype.kind != "f":
            written[kept[0]] = ROW_NAMES
            grid.notes.append(f"Called the first column, which has no name, {quoted(ROW_NAMES)}.")
    names, used, taken, renamed = {}, set[str](), set(written), []
    for place, j in enumerate(kept, 1):
        name = stem = written[j] or f"column {place}"
        copy = 1
        while name in used or (name != written[j] and name in taken):
            name = f"{stem} ({(copy := copy + 1)})"
        renamed += [quoted(name)] * (headed and name != written[j])
        names[j] = name
        used.add(name)
    if renamed:
        grid.notes.append(f"Gave new names to blank or repeated ones: {listed(renamed)}.")
    return names
