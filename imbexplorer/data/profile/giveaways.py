"""Attributes that alone tell the class."""

import numpy as np

from ..dataset import Dataset
from ..equality import equal_sets, group_codes
from .groups import grouping, labelled_rows, plain_values
from .memo import columns_of

_RECALL = 0.97
_ROWS = 400  # Per class.


def giveaways(dataset: Dataset) -> list[str]:
    """Each row is predicted by its nearest other row on one attribute, so distinct values alone score nothing."""
    labelled, y = labelled_rows(dataset)
    found = grouping(dataset)
    groups = found.groups
    if groups is None and dataset.group_name:
        groups = group_codes(dataset.frame[dataset.group_name])[labelled]
    if groups is not None and len(y):  # A row's copy would predict it by any attribute.
        apart = np.unique(equal_sets([groups, y]))
        labelled, y = labelled[apart], y[apart]
    classes = np.flatnonzero(np.bincount(y) >= 5)
    if len(classes) < 2:
        return []
    rng = np.random.default_rng(0)
    each_class = max(20, min(_ROWS, 4000 // len(classes)))
    rows = rng.permutation(np.concatenate([rng.permutation(np.flatnonzero(y == n))[:each_class] for n in classes]))
    if len(rows) < 20:
        return []
    truth = np.searchsorted(classes, y[rows])
    share = 1 / (np.bincount(truth)[truth] * len(classes))
    names = []
    for attribute, column in zip(dataset.attributes, columns_of(dataset).values(), strict=True):
        if not attribute.used_as_values or attribute.name == found.identifier:
            continue
        values = plain_values(column, labelled)[rows].astype(np.float64)
        values = np.nan_to_num(np.clip(values, -1e300, 1e300), nan=-1e305)
        order = np.argsort(values, kind="stable")
        gaps = np.concatenate([[np.inf], np.diff(values[order]), [np.inf]])
        nearest = np.arange(len(rows)) + np.where(gaps[:-1] <= gaps[1:], -1, 1)
        right = truth[order][nearest] == truth[order]
        if attribute.kind == "nominal":
            right &= np.minimum(gaps[:-1], gaps[1:]) == 0
        if share[order][right].sum() >= _RECALL:
            names.append(attribute.name)
    return names
