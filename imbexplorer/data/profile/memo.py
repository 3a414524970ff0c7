"""A data set's columns, fetched once."""

import pandas as pd

from ...core.memo import remembered
from ..dataset import Dataset


@remembered
def columns_of(dataset: Dataset) -> dict[str, pd.Series]:
    """pandas builds a Series anew each time that a column is asked for."""
    return dict(dataset.frame.items())
