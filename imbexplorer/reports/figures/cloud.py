"""The rows that scatter plots draw. Large data is sampled for drawing only, and small classes lose rows last."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...core.arrays import Array
from ...core.errors import StudyError
from ...learning.inputs import class_codes, matrix_under, schema_of, to_matrix
from ...learning.matrix import Matrix
from ...learning.preparation import Preparation
from ...learning.rows import Origin
from ...pipeline.pipeline import Pipeline
from ...pipeline.preview import principal_plane
from ...study.results import Cell
from ...study.study import CellKey, Study

if TYPE_CHECKING:
    from ...data.dataset import Dataset

MOST_POINTS = 5000


@dataclass(frozen=True, eq=False)
class Cloud:
    real: Matrix
    rows: int  # Before thinning.
    wrong: Array | None = None  # For each real row, whether the cell misclassified it.
    synthetic: Matrix | None = None

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        judged_by: Cell | None = None,
        synthetic: Matrix | None = None,
        test: Dataset | None = None,
    ) -> Cloud:
        """With `test`, the rows are that file's, under the attributes and classes of `dataset`."""
        schema = schema_of(dataset)
        if test is not None:
            from ...data.matching import match

            dataset = match(dataset, test, need_class=True)
        y = class_codes(dataset, schema.labels)
        positions = sampled_positions(y, MOST_POINTS)
        wrong = None
        if judged_by is not None:
            holdout = judged_by.holdout
            wrong = np.isin(positions, holdout.positions[judged_by.predicted[0] != holdout.actual])
        return cls(matrix_under(schema, dataset, y, positions), int(np.count_nonzero(y >= 0)), wrong, synthetic)

    @property
    def parts(self) -> list[Matrix]:
        return [self.real] if self.synthetic is None else [self.real, self.synthetic]

    def levels(self, name: str) -> tuple[str, ...] | None:
        schema = self.real.schema
        return schema.levels[schema.nominal.index(name)] if name in schema.nominal else None

    def is_spread(self, name: str) -> bool:
        schema = self.real.schema
        if name not in schema.numeric:
            return True
        known = self.real.numbers[:, schema.numeric.index(name)]
        known = known[~np.isnan(known)]
        return bool(np.array_equal(known, known.round()) and len(np.unique(known)) < len(known))

    def values(self, name: str) -> Array:
        """Of the real rows, then the synthetic ones. Labels and whole numbers are spread a little."""
        schema = self.real.schema
        if name in schema.numeric:
            place = schema.numeric.index(name)
            numbers = np.concatenate([part.numbers[:, place] for part in self.parts]).astype(float)
            if self.is_spread(name):
                rng = np.random.default_rng([1, place])
                numbers[: len(self.real)] += rng.uniform(-0.3, 0.3, len(self.real))
            return numbers
        codes = np.concatenate([part.codes[:, schema.nominal.index(name)] for part in self.parts])
        jitter = np.random.default_rng(schema.nominal.index(name)).uniform(-0.3, 0.3, len(codes))
        return np.where(codes < 0, np.nan, codes + jitter)

    def projected(self) -> tuple[Array, Array]:
        """All rows on the real rows' first two principal components, and each one's share of the variance."""
        real = Pipeline(Preparation()).prepare(self.real)
        made = [real.encoding.rows(part, np.arange(len(part))) for part in self.parts[1:]]
        points = np.vstack([rows.view for rows in (real, *made)]) @ principal_plane(real)
        return points, points[: len(real)].var(axis=0) / (real.view.var(axis=0, dtype=float).sum() or 1)


def sampled_positions(y: Array, most: int) -> Array:
    """At most about `most` rows with a class. Classes are cut to one common size, so those below it stay whole."""
    sizes = np.bincount(y[y >= 0])
    ranked = np.sort(sizes)
    fair_shares = (most - (ranked.cumsum() - ranked)) // np.arange(len(ranked), 0, -1)
    cap, rng = max(1, fair_shares.max(initial=1)), np.random.default_rng(0)
    members = np.split(np.argsort(y, kind="stable")[np.count_nonzero(y < 0) :], sizes.cumsum()[:-1])
    return np.sort(np.concatenate([rows if len(rows) <= cap else rng.choice(rows, cap, False) for rows in members]))


def synthetic_rows(study: Study, key: CellKey) -> Matrix:
    """Some of the rows that the cell's remedy makes from the whole data set. It resamples, so run it in a worker."""
    matrix = to_matrix(study.by_name[key.dataset])
    if matrix.schema.texts:
        raise StudyError("Synthetic rows cannot be drawn where text is used as words.")
    conditions = study.conditions
    with warnings.catch_warnings(action="ignore"):
        pipeline, context = study.pipeline(key), conditions.context(matrix)
        if any(step.tuned for step in pipeline.remedy):
            pipeline = pipeline.settled(pipeline.prepare(matrix), context)
        rows = pipeline.resample(conditions.rows(matrix), context)
    made = rows.take(sampled_positions(np.where(rows.origin == Origin.SYNTHETIC, rows.y, -1), MOST_POINTS // 2))
    return Matrix(matrix.schema, made.encoding.unscale(made.numbers), made.codes, made.y, made.parents[:, 0])
