"""New rows with a model's answers."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..core.arrays import Array
from ..core.errors import DataError
from ..core.wording import distinct_names
from ..data.dataset import Dataset, make_frame
from ..data.roles import named_like_id, words_of
from ..learning.matrix import Matrix
from .reasons import ABOUT_REASONS, QUICK_ORDERS, REASONS, THOROUGH_ROWS, Explainer, Reason

if TYPE_CHECKING:
    from .trained import TrainedModel

_MOST_WHO_COLUMNS = 3
_NAME = re.compile(r"(first|last|full|given|family|sur|fore|user)?name")


@dataclass(frozen=True, eq=False)
class Labelled:
    dataset: Dataset  # The user's columns, the predicted label, a score for each class, then any risk and reasons.
    own_columns: tuple[str, ...]
    predicted_column: str
    score_columns: tuple[str, ...]
    doubts: tuple[str, ...]  # How these rows differ from the training rows. The data set's notes hold them too.
    model: TrainedModel
    matrix: Matrix  # All the new rows, in the file's order.
    places: Array  # Where each row of the data set stands in the file.
    losses: Array | None = None  # Expected, in the file's order. Where there are any, they rank the rows, not risks.
    risk_column: str | None = None
    loss_column: str | None = None
    reason_columns: tuple[str, ...] = ()
    reasons: Mapping[int, tuple[Reason, ...]] = field(default_factory=dict)  # By place, of the rows explained so far.

    @property
    def added_columns(self) -> list[str]:
        return list(self.dataset.frame.columns[len(self.own_columns) :])

    @property
    def score_column(self) -> str:
        """Of the class of interest."""
        return self.score_columns[self.model.positive]

    @property
    def shown_columns(self) -> list[str]:
        """The answers lead, to be in view however wide the file is. A risk stands for two classes' scores."""
        if self.risk_column is None:
            return [self.predicted_column, *self.score_columns, *self.reason_columns, *self.own_columns]
        scores = self.score_columns if len(self.score_columns) > 2 else ()
        loss = filter(None, [self.loss_column])
        answers = self.predicted_column, self.risk_column, *loss, *self.who_columns(), *self.reason_columns
        return list(dict.fromkeys([*answers, *self.own_columns, *scores]))

    @property
    def priorities(self) -> Array:
        """What each row is ranked by."""
        scores: Array = self.dataset.frame[self.score_column].to_numpy()
        return scores if self.losses is None else self.losses[self.places]

    @property
    def ranked_by(self) -> str:
        return "risk" if self.losses is None else "expected loss"

    @property
    def about_loss(self) -> str:
        return f"Rows are ranked by expected loss: their risk times their {self.model.amount}, or 0 if that is missing."

    def who_columns(self, private: Collection[str] = ()) -> list[str]:
        """The columns that say who a row is: names and IDs, which the model does not see."""
        excluded = {*self.model.inputs.attributes, self.model.inputs.class_name, *private}
        others = [name for name in self.own_columns if name not in excluded]
        who = [name for name in others if named_like_id(name) or any(map(_NAME.fullmatch, words_of(name)))]
        # A column that only has a different value in each row may be anything, so it must come first to count.
        first = [name for name in self.own_columns[:1] if name in others and self.dataset.roles.get(name) == "id"]
        return who[:_MOST_WHO_COLUMNS] or first

    def sorted_by(self, column: str, descending: bool) -> Labelled:
        column = self.score_column if column == self.risk_column else column  # Rows of equal risk may differ in score.
        return self._take(self.dataset.frame[column].sort_values(ascending=not descending, kind="stable").index.array)

    def by_risk(self) -> Labelled:
        return self._take(self._ranking())

    def top(self, rows: int) -> Labelled:
        """Those of highest risk, in that order."""
        if isinstance(rows, bool) or not isinstance(rows, int | np.integer) or rows < 1:
            raise DataError(f"The number of top rows must be a whole number from 1 up, not {rows}.")
        return self._take(self._ranking()[:rows])

    def with_risk(self) -> Labelled:
        if self.risk_column is not None:
            return self
        if (scale := self.model.risk_scale) is None:
            raise DataError("This model gives no risks: it could not be tested on held-out rows, or they were too few.")
        name, loss = self._new_names(["risk", "expected loss"])
        risks = scale.at(self.dataset.frame[self.score_column].to_numpy())
        if self.losses is None:
            return replace(self, dataset=self._adding({name: risks}, self.model.about_risk), risk_column=name)
        dataset = self._adding({name: risks, loss: self.priorities}, self.model.about_risk, self.about_loss)
        return replace(self, dataset=dataset, risk_column=name, loss_column=loss)

    def with_reasons(self, most: int | None = None) -> Labelled:
        """For the `most` rows of highest risk, or for all."""
        return self.adding_reasons(self.explaining(most)())

    def explaining(self, most: int | None = None) -> Callable[[], dict[int, tuple[Reason, ...]]]:
        """The slow part of `with_reasons`. It holds only the rows that it needs, to be quick to send to a worker."""
        ranked = self.places[self._ranking()][:most]
        parts = (part[~np.isin(part, list(self.reasons))] for part in np.split(ranked, [THOROUGH_ROWS]))
        return partial(_reasons_by_place, self.model, [(part, self.matrix.take(part)) for part in parts])

    def adding_reasons(self, found: Mapping[int, tuple[Reason, ...]]) -> Labelled:
        reasons = {**self.reasons, **found}
        names = self.reason_columns or self._new_names([f"reason {number + 1}" for number in range(REASONS)])
        is_explained = np.isin(self.places, list(reasons))
        rows = [reasons[place] for place in self.places[is_explained].tolist()]
        turns = np.where(is_explained, is_explained.cumsum() - 1, -1)
        columns = {}
        for number, name in enumerate(names):
            texts = pd.array([str(row[number]) if number < len(row) else None for row in rows], "str")
            columns[name] = texts.take(turns, allow_fill=True)
        rougher = f"Below the {THOROUGH_ROWS:,} rows of highest {self.ranked_by}, reasons are a rougher estimate."
        notes = [ABOUT_REASONS, rougher] if len(rows) > THOROUGH_ROWS else [ABOUT_REASONS]
        return replace(self, dataset=self._adding(columns, *notes), reason_columns=tuple(names), reasons=reasons)

    def keeping(self, columns: Sequence[str]) -> Labelled:
        """With only these of the user's own columns."""
        own = replace(self.dataset, frame=self.dataset.frame[list(self.own_columns)])
        kept = tuple(own.attribute(name).name for name in dict.fromkeys(columns))
        dataset = replace(
            self.dataset,
            frame=self.dataset.frame[[*kept, *self.added_columns]],
            class_name=own.class_name if own.class_name in kept else None,
            roles={name: role for name, role in own.roles.items() if name in kept},
        )
        return replace(self, dataset=dataset, own_columns=kept)

    def _ranking(self) -> Array:
        """Rows of equal score stand in the file's order."""
        return np.lexsort((self.places, -self.priorities))

    def _take(self, order: Array) -> Labelled:
        frame, weights = self.dataset.frame.take(order).reset_index(drop=True), self.dataset.weights
        dataset = replace(self.dataset, frame=frame, weights=None if weights is None else weights[order])
        return replace(self, dataset=dataset, places=self.places[order])

    def _new_names(self, wanted: Sequence[str]) -> list[str]:
        return distinct_names([*self.dataset.frame.columns, *wanted])[-len(wanted) :]

    def _adding(self, columns: Mapping[str, Any], *notes: str) -> Dataset:
        frame = make_frame({**dict(self.dataset.frame.items()), **columns})
        return replace(
            self.dataset, frame=frame, notes=tuple(dict.fromkeys([*self.doubts, *notes, *self.dataset.notes]))
        )


def _reasons_by_place(model: TrainedModel, parts: Sequence[tuple[Array, Matrix]]) -> dict[int, tuple[Reason, ...]]:
    """`parts` are the places and rows to explain thoroughly, then those to explain quickly."""
    explainer = Explainer(model)
    found: dict[int, tuple[Reason, ...]] = {}
    for (places, matrix), orders in zip(parts, (explainer.thorough_orders, QUICK_ORDERS), strict=True):
        found.update(zip(places.tolist(), explainer.reasons(matrix, np.arange(len(places)), orders), strict=True))
    return found
