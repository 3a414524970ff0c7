"""Each row's strongest reasons, in the user's own attributes and values."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ..core.arrays import Array, blocks
from ..learning.matrix import Matrix
from ..learning.threads import compute
from .risk import risk_text
from .shapley import shapley_values

if TYPE_CHECKING:
    from .trained import TrainedModel

REASONS = 3
THOROUGH_ROWS = 1000  # The rows of highest risk, and with them all of a small file, get the full number of orders.
QUICK_ORDERS = 2
ABOUT_REASONS = (
    "Reasons are the attributes that move a row's score most from that of a usual row (sampled Shapley values). "
    "They describe the model and are not causes."
)
_LEAST_SHARE = 0.03  # Of a row's strongest reason; a weaker one is not worth reading.
_LEAST_EFFECT = 1e-4  # Below this, a step may be rounding.
_MARGIN = 1e-6  # Keeps log-odds finite where no held-out scores say what is extreme.


class Reason(NamedTuple):
    attribute: str
    finding: str  # "absences 18, usually 4"
    raises: bool

    @property
    def effect(self) -> str:
        return "raises the risk" if self.raises else "lowers the risk"

    def __str__(self) -> str:
        return f"{self.finding}: {self.effect}"


@dataclass(frozen=True)
class Explainer:
    model: TrainedModel

    @property
    def thorough_orders(self) -> int:
        """An order costs a prediction for each attribute, so wide data gets fewer."""
        attributes = len(self.model.usual.medians) + len(self.model.usual.shares)
        return 32 if attributes <= 40 else 16 if attributes <= 100 else 8

    def reasons(self, matrix: Matrix, index: Array, orders: int) -> list[tuple[Reason, ...]]:
        """For the rows at `index`, the strongest first."""
        found: list[tuple[Reason, ...]] = []
        for block in blocks(len(index), self.model.fitted.encoding.width, 1 << 21):
            values = self._values(matrix, index[block])
            effects = compute(partial(shapley_values, self._log_odds, values, self.model.usual, orders))
            strongest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :REASONS]
            values, effects = (np.take_along_axis(each, strongest, axis=1) for each in (values, effects))
            effects[np.abs(effects) < np.maximum(_LEAST_SHARE * np.abs(effects[:, :1]), _LEAST_EFFECT)] = 0
            found += [
                tuple(
                    Reason(*self._finding(j, value), effect > 0)
                    for j, value, effect in zip(*row, strict=True)
                    if effect
                )
                for row in zip(strongest.tolist(), values.tolist(), effects.tolist(), strict=True)
            ]
        return found

    def _values(self, matrix: Matrix, index: Array) -> Array:
        raw = self.model.fitted.encode(matrix, index).raw
        return np.column_stack([raw.numbers, raw.codes])

    def _log_odds(self, values: Array) -> Array:
        """Or the score itself, where it is no probability. On this scale, most models' attributes nearly add up."""
        fitted, positive, scale = self.model.fitted, self.model.positive, self.model.risk_scale
        numbers, codes = np.hsplit(values, [len(self.model.usual.medians)])
        places = np.arange(len(values), dtype=np.int32)
        matrix = Matrix(
            fitted.encoding.schema, np.ascontiguousarray(numbers), codes.astype(np.int32), places * 0, places
        )
        prediction = fitted.predict(fitted.encode(matrix))
        own: Array = prediction.scores[:, positive]
        if not prediction.probabilities:
            return own
        margin = (scale and scale.margin) or _MARGIN
        odds: Array = np.log((own + margin) / (np.delete(prediction.scores, positive, axis=1).sum(axis=1) + margin))
        return odds

    @cached_property
    def _word_findings(self) -> dict[str, tuple[str, str]]:
        return {
            name: (each.attribute, f'{each.attribute} has "{word}", like {risk_text(share)} of rows')
            for each in self.model.fitted.encoding.vocabularies
            for name, word, share in zip(each.column_names, each.words, each.shares.tolist(), strict=True)
        }

    def _finding(self, column: int, value: float) -> tuple[str, str]:
        """The attribute, and its value beside the usual one."""
        schema, usual = self.model.fitted.encoding.schema, self.model.usual
        if column < len(schema.numeric):
            name = schema.numeric[column]
            if name in self._word_findings:
                return self._word_findings[name]
            own, median = _number_texts(value, float(usual.medians[column]), name in schema.dates)
            return name, f"{name} {own}, usually {median}"
        column -= len(schema.numeric)
        name, levels, shares, code = schema.nominal[column], schema.levels[column], usual.shares[column], int(value)
        if code == (mode := int(shares.argmax())):
            return name, f"{name} {levels[code]}, like {risk_text(shares[code])} of rows"
        own = "missing or unseen" if code < 0 else levels[code]
        return name, f"{name} {own}, {'usually' if shares[mode] >= 0.5 else 'most often'} {levels[mode]}"


def _number_texts(value: float, usual: float, is_date: bool) -> list[str]:
    """With more digits where the two would otherwise read alike."""
    for exact in (False, True):
        texts = [_number_text(each, is_date, exact) for each in (value, usual)]
        if texts[0] != texts[1]:
            break
    return texts


def _number_text(value: float, is_date: bool, exact: bool) -> str:
    if value != value:
        return "missing"
    if is_date:
        return f"{pd.Timestamp(value, unit='s'):%Y-%m-%d{' %H:%M:%S' if exact else ''}}"
    brief = f"{value:z.12g}"
    if exact or len(brief.strip("-0.")) <= 7:  # As the user typed it.
        return brief
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.3g}"
