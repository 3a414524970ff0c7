"""A resampled copy of a data set, for use in other tools."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..core.arrays import Array
from ..core.errors import SpecError
from ..core.wording import counted, distinct_names, listed
from ..data.dataset import Dataset, Role, make_frame
from ..data.formats import PROVENANCE_COLUMNS
from ..learning.inputs import class_codes, to_matrix
from ..learning.java_random import shuffled
from ..learning.matrix import Matrix
from ..learning.rows import Origin, Rows
from ..remedies.chain import saved_steps
from .catalogues import remedy_spec
from .conditions import Conditions
from .pipeline import Pipeline

_DAY_SECONDS = 86_400


@dataclass(frozen=True, eq=False)
class Resampled:
    dataset: Dataset
    before: dict[str, int]
    after: dict[str, int]
    notes: tuple[str, ...]
    positions: Array  # Where each row, or the row that it copies, stood in the data set; -1 for a synthetic one.


def resample(
    dataset: Dataset, remedy: Any, *, shuffle: bool = False, provenance: bool = False, **settings: Any
) -> Resampled:
    """Apply a remedy to all of `dataset`. Real rows come through unchanged, and in order unless a filter of WEKA's
    or `shuffle` moves them.

    `remedy` is spec text or a sampler, and `settings` are fields of `Conditions`.
    `provenance` adds columns that say whether a row is original, a copy or synthetic, and its parents' row numbers.
    """
    spec = remedy_spec(remedy)
    steps = saved_steps(spec)
    conditions = Conditions(**settings)
    seed = conditions.seed
    if not 0 <= seed < 2**31:
        raise SpecError(f"The seed must be from 0 to {2**31 - 1}, not {seed}.")
    matrix = to_matrix(dataset)
    pipeline = Pipeline(conditions.preparation, spec.steps)
    pipeline.check_labels(matrix.schema.labels)
    context, before = conditions.context(matrix), conditions.rows(matrix)
    after = pipeline.resample(before, context)
    if matrix.schema.texts and (after.origin == Origin.SYNTHETIC.value).any():
        raise SpecError(
            f"{spec.text} makes rows from the weights of words, which cannot be saved as text. "
            "Use it in a study, or save with a remedy that copies or removes rows."
        )
    exact = any(step.entry.raw_values for step in steps)
    result, positions = _as_dataset(dataset, matrix, before, after, seed if shuffle else None, provenance, exact)
    if any(step.entry.sample for step in steps):
        result = replace(result, already_resampled=True)

    if left_out := [step.entry.name for step in spec.steps if step not in steps and step.entry.capabilities]:
        context.note(f"Left out, as only a model can carry it: {listed(left_out)}.")
    if unlabelled := len(dataset) - len(matrix):
        context.note(f"{counted(unlabelled, 'row')} without a class stayed unchanged.")
    unused = [a.name for a in dataset.attributes if not a.used and a.role not in ("class", "group")]
    if unused and (after.origin == Origin.SYNTHETIC.value).any():
        context.note(f"Synthetic rows have no value for {listed(unused)}, which models do not see.")
    if after.weights is not None and dataset.weights is None:
        context.note("The rows now have weights.")
    counts = (dict(zip(rows.labels, rows.counts.tolist(), strict=True)) for rows in (before, after))
    return Resampled(result, next(counts), next(counts), tuple(context.notes), positions)


def _as_dataset(
    dataset: Dataset, matrix: Matrix, before: Rows, after: Rows, shuffle_seed: int | None, provenance: bool, exact: bool
) -> tuple[Dataset, Array]:
    unlabelled = np.flatnonzero(class_codes(dataset, after.labels) < 0)
    order = _file_order(after, unlabelled)
    order = order if shuffle_seed is None else order[shuffled(len(order), shuffle_seed)]
    origin = np.concatenate([after.origin, np.zeros(len(unlabelled), np.int8)])[order]
    parents = np.concatenate([after.parents, np.column_stack([unlabelled, np.full(len(unlabelled), -1)])])[order]
    made = origin == Origin.SYNTHETIC.value
    new = after.take(order[made])
    numbers = {}
    if made.any():
        values = new.raw.numbers if exact else _own_units(matrix, before, new)
        numbers = dict(zip(matrix.schema.numeric, values.T, strict=True))
    codes = dict(zip(matrix.schema.nominal, new.codes.T, strict=True))

    columns = {}
    for attribute in dataset.attributes:
        name, real = attribute.name, dataset.frame[attribute.name]
        column = real.array.take(
            parents[:, 0] if attribute.role == "group" else np.where(made, -1, parents[:, 0]), allow_fill=True
        )
        if attribute.role == "class":
            column[made] = pd.Categorical.from_codes(
                real.cat.categories.get_indexer(new.labels)[new.y], dtype=real.dtype
            )
        elif name in codes:
            column[made] = pd.Categorical.from_codes(codes[name], dtype=real.dtype)
        elif name in numbers:
            column[made] = _dates(numbers[name], real) if attribute.kind == "date" else numbers[name]
        columns[name] = column
    frame = make_frame(columns)
    roles = {**dataset.roles, **(_add_provenance(frame, dataset, origin, parents) if provenance else {})}

    weights = None
    if after.weights is not None:
        own = np.ones(len(unlabelled)) if dataset.weights is None else dataset.weights[unlabelled]
        weights = np.concatenate([after.weights, own])[order]
    result = replace(
        dataset, frame=frame, roles=roles, weights=weights, notes=(), source=None, edits=(), derived_from=dataset.files
    )
    return result, np.where(made, -1, parents[:, 0])


def _file_order(after: Rows, unlabelled: Array) -> Array:
    """Indices into `after` followed by the rows without a class, with those back among their old neighbours."""
    reached = np.maximum.accumulate(np.where(after.origin == Origin.ORIGINAL.value, after.parents[:, 0], -1))
    places = np.minimum(reached.searchsorted(unlabelled), reached.argmax() + 1)
    return np.insert(np.arange(len(after)), places, len(after) + np.arange(len(unlabelled)))


def _own_units(matrix: Matrix, before: Rows, new: Rows) -> Array:
    """Scaling there and back leaves traces such as -1e-17 for 0, so a value that equals a parent's is taken from it."""
    numbers = new.encoding.unscale(new.numbers)
    for parent in new.parents.T:
        index = matrix.positions.searchsorted(parent)
        np.copyto(numbers, matrix.numbers[index], where=new.numbers == before.numbers[index])
    np.clip(numbers, np.fmin.reduce(matrix.numbers), np.fmax.reduce(matrix.numbers), out=numbers)
    return numbers + 0.0  # Rounding can give -0.


def _dates(seconds: Array, real: pd.Series) -> pd.DatetimeIndex:
    known = real.dropna()
    if (known == known.dt.normalize()).all():
        seconds = np.rint(seconds / _DAY_SECONDS) * _DAY_SECONDS
    dates = pd.DatetimeIndex(np.rint(seconds * 1e3).astype("datetime64[ms]")).as_unit(real.dt.unit)
    return dates if real.dt.tz is None else dates.tz_localize("UTC").tz_convert(real.dt.tz)


def _add_provenance(frame: pd.DataFrame, dataset: Dataset, origin: Array, parents: Array) -> dict[str, Role]:
    """A class that was last stays last, where readers look for it. Returns the roles that hide the new columns."""
    names = distinct_names([*frame.columns, *PROVENANCE_COLUMNS])[-len(PROVENANCE_COLUMNS) :]
    kinds = pd.Categorical.from_codes(origin, [kind.name.lower() for kind in Origin])
    for name, column in zip(names, [kinds, *np.where(parents < 0, np.nan, parents + 1).T], strict=True):
        frame.insert(frame.shape[1] - (frame.columns[-1] == dataset.class_name), name, column)
    return dict.fromkeys(names, "id")
