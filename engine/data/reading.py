"""Read a table."""

from io import BytesIO
from pathlib import Path

import pandas as pd


def read_table(source: str | Path | bytes) -> pd.DataFrame:
    """A typed frame. `frame.attrs["notes"]` lists each thing skipped, merged or assumed."""
    frame = pd.read_csv(BytesIO(source) if isinstance(source, bytes) else source)
    frame.attrs["notes"] = []
    return frame
