"""New rows with a model's answers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ..data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Labelled:
    dataset: Dataset  # The user's columns, then the predicted label and a score for each class.
    own_columns: int
    risk_column: str  # The score of the class of interest.
    doubts: tuple[str, ...]  # How these rows differ from the training rows. The data set's notes hold them too.

    @property
    def added_columns(self) -> list[str]:
        return list(self.dataset.frame.columns[self.own_columns :])

    @property
    def shown_columns(self) -> list[str]:
        """The prediction leads, so that it is in view however wide the file is."""
        return self.added_columns + list(self.dataset.frame.columns[: self.own_columns])

    def sorted_by(self, column: str, descending: bool) -> Labelled:
        frame, weights = self.dataset.frame, self.dataset.weights
        order = frame[column].sort_values(ascending=not descending, kind="stable").index.to_numpy()
        rows = frame.take(order).reset_index(drop=True)
        return replace(
            self, dataset=replace(self.dataset, frame=rows, weights=None if weights is None else weights[order])
        )

    def by_risk(self) -> Labelled:
        return self.sorted_by(self.risk_column, descending=True)
