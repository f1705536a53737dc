"""From a file or a generator to rows of numbers with labels."""

from engine.data.builtin import DATASETS, load_dataset
from engine.data.dataset import Dataset
from engine.data.plane import Plane
from engine.data.reading import read_table

__all__ = ["DATASETS", "Dataset", "Plane", "load_dataset", "read_table"]
