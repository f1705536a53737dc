"""From a file or a generator to rows of numbers with labels."""

from engine.data.builtin import DATASETS, load_dataset, load_frame
from engine.data.dataset import Dataset
from engine.data.plane import Plane
from engine.data.points import can_edit, read_points, write_points
from engine.data.reading import read_table

__all__ = [
    "DATASETS",
    "Dataset",
    "Plane",
    "can_edit",
    "load_dataset",
    "load_frame",
    "read_points",
    "read_table",
    "write_points",
]
