"""`read_table` on clean files of a million rows by ten, beside default `pandas.read_csv`."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import Row, fresh_rng, print_table, side_by_side
from engine.data import read_table

N = 1_000_000


def _tables() -> Iterator[tuple[str, pd.DataFrame, str]]:
    rng = fresh_rng()
    numbers = pd.DataFrame({f"x{j}": rng.normal(size=N) for j in range(9)})
    yield "full-precision numbers", numbers.assign(y=rng.integers(2, size=N)), "none"
    mixed = numbers.round(4).assign(
        x0=rng.integers(10_000, size=N),
        x1=np.where(rng.random(N) < 0.05, np.nan, rng.integers(100, size=N)),
        x2=rng.choice(["north", "south", "east", "west"], N),
        y=rng.choice(["yes", "no"], N),
    )
    yield "numbers, gaps and categories", mixed, "none"
    yield "the same with text in quotes", mixed, "needed"


def _pandas(source: Path | bytes) -> pd.DataFrame:
    return pd.read_csv(BytesIO(source) if isinstance(source, bytes) else source)


def rows() -> Iterator[Row]:
    """An upload is bytes in memory. Given a path instead, pandas reads on every core."""
    for name, table, quoting in _tables():
        options = pyarrow.csv.WriteOptions(quoting_style=quoting, quoting_header=quoting)
        pyarrow.csv.write_csv(pa.Table.from_pandas(table), file := BytesIO(), options)
        content = file.getvalue()
        assert read_table(content).equals(table)
        with TemporaryDirectory() as folder:
            (path := Path(folder, "table.csv")).write_bytes(content)
            sources: dict[str, Path | bytes] = {"an upload": content, "a path": path}
            for kind, source in sources.items():
                peers = {"pandas.read_csv": partial(_pandas, source)}
                work = f"read_table, 1M x 10 from {kind}: {name}"
                yield side_by_side(work, partial(read_table, source), peers, 1)


if __name__ == "__main__":
    print_table(rows())
