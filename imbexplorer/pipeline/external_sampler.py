"""Running an imbalanced-learn sampler on typed rows, and telling real rows from new ones in what it gives back."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.errors import SpecError
from ..core.options import suggestion
from ..learning.contracts import Context
from ..learning.costs import label_index
from ..learning.matrix import Schema
from ..learning.neighbours import nearest
from ..learning.rows import Origin, Rows
from .external import class_indices, class_numbers, class_values, failures_named, fresh_copy, library_of, parts


def sample_external(original: Any, rows: Rows, context: Context) -> Rows:
    """The rows that it kept, in their order and as they were, then its copies and new rows."""
    from imblearn.over_sampling import SMOTEN, SMOTENC

    sampler = fresh_copy(original, context)
    name, numeric = type(sampler).__name__, rows.numbers.shape[1]
    if np.count_nonzero(rows.counts) < 2:
        context.note(f"The training rows held only one class, so {name} left them as they were.")
        return rows
    takes_codes = isinstance(sampler, SMOTEN | SMOTENC)
    given = np.hstack([rows.encoding.imputed(rows.numbers), rows.codes]) if takes_codes else rows.view
    given = given.astype(np.float64)
    if isinstance(sampler, SMOTENC):
        sampler.set_params(categorical_features=_nominal_columns(sampler.categorical_features, rows.encoding.schema))
    elif takes_codes and numeric:
        context.note(f"{name} treats each distinct number as a label. SMOTENC is made for mixed attributes.")
    values = _class_values(sampler, rows)
    with failures_named(sampler, rows):
        returned, labels = sampler.fit_resample(given.copy(), values[rows.y])
        returned, y = np.asarray(returned, np.float64), class_indices(labels, values)
        if not len(y) or returned.shape != (len(y), given.shape[1]):
            raise ValueError("A sampler must give back some rows, with the columns that it was given.")

    sources = _sources(sampler, given, rows.y, returned, y)
    kept, times = np.unique(sources[sources >= 0], return_counts=True)
    made, made_y = returned[sources < 0], y[sources < 0]
    numbers = made[:, :numeric].astype(rows.numbers.dtype)
    rows.encoding.round_whole(numbers)
    codes = np.rint(made[:, numeric:]).astype(np.int32) if takes_codes else _nearest_labels(rows, made)
    if codes.size and not takes_codes:
        context.note(f"{name} mixes one-hot columns; each new row was given the nearest real label.")
    models = _nearest_of_class(rows, rows.encoding.view(numbers, codes), made_y)

    result = rows.take(np.concatenate([kept, np.repeat(kept, times - 1), models]))
    copies = result.origin[len(kept) :]
    np.maximum(copies, Origin.COPY.value, out=copies)
    if not len(made):
        return result
    # A new row takes the weight, group and missing values of the nearest real one. Its true parents are not known.
    new = slice(len(result) - len(made), None)
    result.numbers[new] = np.where(np.isnan(result.numbers[new]), np.nan, numbers)
    result.codes[new] = np.where(result.codes[new] < 0, -1, codes)
    result.y[new], result.origin[new], result.parents[new] = made_y, Origin.SYNTHETIC, -1
    return result


def _class_values(sampler: Any, rows: Rows) -> Array:
    """A user's code gets the labels. Some of imbalanced-learn's samplers need numbers, in their strategies too."""
    strategies = {part: getattr(part, "sampling_strategy", None) for part in parts(sampler)}
    if library_of(sampler) != "imblearn" or hasattr(sampler, "func") or any(map(callable, strategies.values())):
        return class_values(rows.labels)
    numbers = class_numbers(rows)
    for part, strategy in strategies.items():
        if isinstance(strategy, dict | list):
            places = {key: label_index(str(key), rows.labels) for key in strategy}
            present = {int(numbers[place]): key for key, place in places.items() if rows.counts[place]}
            is_counts = isinstance(strategy, dict)
            part.sampling_strategy = {n: strategy[key] for n, key in present.items()} if is_counts else list(present)
    return numbers


def _nominal_columns(declared: Any, schema: Schema) -> list[int]:
    """The nominal attributes, and the numeric ones that the user declared so by name, position or mask."""
    items = [] if isinstance(declared, str) and declared == "auto" else np.atleast_1d(declared).tolist()
    if items and isinstance(items[0], bool):
        items = np.flatnonzero(items).tolist()
    known = dict(enumerate(schema.order)) | {name: name for name in schema.order}
    if unknown := [item for item in items if item not in known]:
        raise SpecError(f"SMOTENC: there is no attribute {unknown[0]!r}. {suggestion(str(unknown[0]), schema.order)}")
    names = {*schema.nominal, *(known[item] for item in items)}
    return [column for column, name in enumerate((*schema.numeric, *schema.nominal)) if name in names]


def _sources(sampler: Any, given: Array, given_y: Array, returned: Array, y: Array) -> Array:
    """For each returned row, the given row that it is; -1 for a new one."""
    picked = np.asarray(getattr(sampler, "sample_indices_", np.empty(0, np.intp)))
    if np.array_equal(given_y[picked], y) and np.array_equal(given[picked], returned):
        return picked
    equal_rows: dict[tuple[int, bytes], list[int]] = defaultdict(list)
    for place, (label, row) in enumerate(zip(given_y.tolist(), given + 0.0, strict=True)):
        equal_rows[label, row.tobytes()].append(place)
    sources, seen = np.full(len(y), -1), Counter[tuple[int, bytes]]()
    for place, (label, row) in enumerate(zip(y.tolist(), returned + 0.0, strict=True)):
        if equal := equal_rows.get(key := (label, row.tobytes())):
            sources[place] = equal[seen[key] % len(equal)]
            seen[key] += 1
    return sources


def _nearest_labels(rows: Rows, view: Array) -> Array:
    """The codes whose one-hot columns are nearest to those in `view`."""
    encoding, start = rows.encoding, rows.numbers.shape[1]
    codes = np.empty((len(view), rows.codes.shape[1]), np.int32)
    for column, (hot, value) in enumerate(zip(encoding.hot_codes, encoding.hot_values, strict=True)):
        shares = view[:, start : start + len(hot)] / value
        start += len(hot)
        real = rows.codes[:, column]
        without_column = real[(real >= 0) & ~np.isin(real, hot)]
        other = np.bincount(without_column).argmax() if len(without_column) else encoding.modes[column]
        codes[:, column] = np.append(hot, other)[np.column_stack([shares, 1 - shares.sum(axis=1)]).argmax(axis=1)]
    return codes


def _nearest_of_class(rows: Rows, view: Array, y: Array) -> Array:
    found = np.zeros(len(y), np.intp)
    for label in np.unique(y):
        members = np.flatnonzero(rows.y == label)
        found[y == label] = members[nearest(view[y == label], rows.view[members], 1)[1][:, 0]]
    return found
