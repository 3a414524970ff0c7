"""Facts are worked out once for each data set, which never changes."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import pandas as pd

from ..dataset import Dataset

T = TypeVar("T")


def once_per_dataset(compute: Callable[[Dataset], T]) -> Callable[[Dataset], T]:
    """The answer must not refer to the data set, or neither is ever freed."""
    known: WeakKeyDictionary[Dataset, T] = WeakKeyDictionary()

    @wraps(compute)
    def remembered(dataset: Dataset) -> T:
        if dataset not in known:
            known[dataset] = compute(dataset)
        return known[dataset]

    return remembered


@once_per_dataset
def columns_of(dataset: Dataset) -> dict[str, pd.Series]:
    """pandas builds a Series anew each time that a column is asked for."""
    return dict(dataset.frame.items())
