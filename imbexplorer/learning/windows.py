"""Testing on what follows: rows are cut by their time, and equal times always stay together."""

import numpy as np

from ..core.arrays import Array

FIRST_TRAINING_SHARE = 1 / 3


def rolling_windows(times: Array, windows: int, hit: Array, first_share: float = FIRST_TRAINING_SHARE) -> Array:
    """Each row's window, from 0, or -1 for a row before the first or without a time.

    The first starts once `first_share` of the rows have passed, among them a `hit` and another row. The windows are of
    about equal size, and fewer than asked where many times are equal.
    """
    ordered = np.sort(times[~np.isnan(times)])
    ready = max(np.nanmin(times[side], initial=np.inf) for side in (hit, ~hit))
    earliest = int(ordered.searchsorted(ready, "right"))
    if earliest == len(ordered):
        return np.full(len(times), -1, np.int32)
    first = min(max(earliest, int(len(ordered) * first_share + 0.5)), len(ordered) - 1)
    starts = np.unique(ordered[np.linspace(first, len(ordered), windows, endpoint=False).astype(np.intp)])
    return np.where(np.isnan(times), -1, starts.searchsorted(times, "right") - 1).astype(np.int32)


def without_known_groups(window: Array, times: Array, groups: Array | None) -> Array:
    """-1 also for a row whose group has a row before its window. Windows that this empties are not numbered."""
    if groups is None:
        return window
    group = np.unique(groups, return_inverse=True)[1]
    first_seen = np.full(group.max() + 1, window.max())
    np.minimum.at(first_seen, group[~np.isnan(times)], window[~np.isnan(times)])
    kept = np.where(window == first_seen[group], window, -1)
    return np.where(kept < 0, -1, np.unique(kept[kept >= 0]).searchsorted(kept)).astype(np.int32)
