"""Counting equal values on data that is large enough to be hashed first."""

import numpy as np
import pandas as pd
import pytest

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.equality import equal_sets, may_repeat
from imbexplorer.data.profile.summary import attribute_facts


def nearly_distinct(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=30_000)
    values[100:5000:25] = values[20_001:24_901:25]
    values[[1, 2, 3, 4]] = 0.0, -0.0, np.nan, -np.nan
    return values


@pytest.mark.parametrize("seed", range(5))
def test_equal_rows_are_those_that_pandas_finds(seed):
    frame = pd.DataFrame({"x": nearly_distinct(seed), "half": np.arange(30_000) // 15_000})
    assert len(may_repeat(frame["x"].to_numpy())) < len(frame) / 3
    first = equal_sets([frame["half"].to_numpy(), frame["x"].to_numpy()])
    assert np.array_equal(first != np.arange(len(frame)), frame.duplicated())
    assert frame.iloc[first].reset_index(drop=True).equals(frame)


@pytest.mark.parametrize("decimals", [1, 5, 15])
def test_facts_equal_those_of_pandas(decimals):
    column = pd.Series(nearly_distinct(0).round(decimals))
    facts = attribute_facts(Dataset("numbers", column.to_frame("x")))["x"]
    assert (facts.missing, facts.distinct, facts.unique) == (2, column.nunique(), (column.value_counts() == 1).sum())
    assert (facts.minimum, facts.maximum) == (column.min(), column.max())
    assert (facts.mean, facts.sd) == pytest.approx((column.mean(), column.std()), rel=1e-10)
