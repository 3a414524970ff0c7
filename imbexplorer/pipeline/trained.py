"""A pipeline fitted on all rows, with all that it needs to label new ones."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.arrays import Array, blocks
from ..core.errors import DataError
from ..core.wording import counted, distinct_names, listed, number_text, percent_text
from ..data.arrow import each as on_all_cores
from ..data.dataset import Dataset, make_frame
from ..data.formats import shown
from ..data.matching import read_like
from ..learning.contracts import Prediction
from ..learning.encoding import Encoding
from ..learning.matrix import Matrix
from ..learning.state import check_indices, stored
from ..learning.threads import compute
from .labelled import Labelled
from .model_inputs import ModelInputs
from .pipeline import FittedPipeline
from .risk import RiskScale
from .shapley import Usual

_BLOCK_ROWS = 1 << 15


@stored("validation")
@dataclass(frozen=True)
class Validation:
    """How the same pipeline scored on rows that it had not seen."""

    protocol: str
    scores: dict[str, float]  # By title.
    summary: str  # The same for a reader of the list to act on.
    risk_scale: RiskScale | None
    prevalence: float | None = None  # The real share of the class of interest, at which all of these are given.

    def __str__(self) -> str:
        scores = ", ".join(f"{title} {number_text(value)}" for title, value in self.scores.items())
        return f"{self.protocol}: {scores}"


@stored("model")
@dataclass(frozen=True, eq=False)
class TrainedModel:
    fitted: FittedPipeline
    inputs: ModelInputs
    usual: Usual
    title: str
    remedy: str  # Spec text. It is a record, and never parsed.
    classifier: str | None
    positive: int
    label_values: tuple[Any, ...]  # The class labels as Python gets them: text, numbers or booleans.
    class_counts: tuple[int, ...]  # Before the remedy.
    notes: tuple[str, ...]  # What holds for every prediction.
    cautions: tuple[str, ...]  # What in the training data may have misled it.
    versions: dict[str, str]
    validation: Validation | None = None
    amount: str | None = None  # The attribute that makes a risk an expected loss.

    @property
    def labels(self) -> tuple[str, ...]:
        return self.inputs.schema.labels

    @property
    def risk_scale(self) -> RiskScale | None:
        return self.validation.risk_scale if self.validation else None

    @property
    def about_risk(self) -> str:
        prevalence = self.validation.prevalence if self.validation else None
        real = "" if prevalence is None else f", at its real share of {percent_text(prevalence)}"
        return (
            f"The risk is the share of {shown(self.labels[self.positive])} among held-out rows with such a score"
            f"{real}; it does not change which rows are flagged."
        )

    def check(self, encoding: Encoding) -> None:
        if (
            not (len(self.label_values) == len(self.class_counts) == len(self.labels) > self.positive >= 0)
            or encoding.schema.labels != self.labels
        ):
            raise ValueError("its classes do not fit together")
        words = sum(len(each.words) for each in encoding.vocabularies)
        check_indices(encoding.numeric_columns, len(self.inputs.schema.numeric) + words)
        check_indices(encoding.nominal_columns, len(self.inputs.schema.nominal))

    def try_out(self) -> None:
        """Label a row of missing values, which fails if the parts do not fit together."""
        blank = self.inputs.template.frame.reindex([0])
        self.label(replace(self.inputs.template, frame=blank, source=None, edits=()))
        list(self.facts())

    def read(self, path: Path, **overrides: Any) -> Dataset:
        """Read a file of new rows as the training file was read."""
        return read_like(path, self.inputs.template, **overrides)

    def label(self, new: Dataset) -> Labelled:
        """`new` with its own columns unchanged, then the predicted label and a score for each class."""
        if not len(new):
            raise DataError(f"{new.name} has no rows to label.")
        matrix, doubts = self.inputs.matrix(new)
        prediction = compute(lambda: self._predict(matrix))
        losses = self._expected_losses(new, matrix, prediction.scores[:, self.positive])
        if losses is None and self.amount is not None and self.risk_scale:
            doubts = [*doubts, f"There are no numbers for {shown(self.amount)}, so rows are ranked by risk alone."]
        wanted = ["predicted", *(f"score:{label}" for label in self.labels)]
        names = distinct_names([*new.frame.columns, *wanted])[-len(wanted) :]
        columns = [pd.Categorical.from_codes(prediction.predicted, self.labels), *prediction.scores.T]
        as_written = new.source.as_written if new.source else {}
        frame = make_frame({**dict(new.frame.items()), **as_written, **dict(zip(names, columns, strict=True))})
        notes = [*new.notes, *doubts, *(f"In the training data: {text}" for text in self.cautions), *self.notes]
        if as_written:
            notes.append("Your own columns are kept as they were written.")
        dataset = replace(new, frame=frame, notes=tuple(notes), source=None, edits=())
        own, places = tuple(new.frame.columns), np.arange(len(new))
        return Labelled(dataset, own, names[0], tuple(names[1:]), tuple(doubts), self, matrix, places, losses)

    def _expected_losses(self, new: Dataset, matrix: Matrix, scores: Array) -> Array | None:
        if self.amount is None or self.risk_scale is None:
            return None
        amounts = np.full(len(new), np.nan)
        if self.amount in matrix.schema.numeric:
            amounts = matrix.numbers[:, matrix.schema.numeric.index(self.amount)]
        elif self.amount in new.frame and new.attribute(self.amount).kind == "numeric":
            amounts = new.frame[self.amount].to_numpy()
        known = np.isfinite(amounts)
        return self.risk_scale.at(scores) * np.where(known, amounts, 0) if known.any() else None

    def _predict(self, matrix: Matrix) -> Prediction:
        """In blocks on all cores. Their size is fixed, so the scores do not depend on the machine."""

        def predict(block: slice) -> Prediction:
            return self.fitted.predict(self.fitted.encode(matrix.take(np.arange(block.start, block.stop))))

        parts = on_all_cores(predict, blocks(len(matrix), 1, _BLOCK_ROWS), len(matrix))
        scores, predicted = np.vstack([part.scores for part in parts]), np.hstack([part.predicted for part in parts])
        return Prediction(scores, predicted, parts[0].probabilities)

    def facts(self) -> Iterator[tuple[str, str]]:
        """Topics, with a line on each."""
        from ..data.edits.catalogue import describe_edit

        inputs, preparation = self.inputs, self.fitted.encoding.preparation
        sizes = [f"{label} {rows:,}" for label, rows in zip(self.labels, self.class_counts, strict=True)]
        yield "Model", self.title
        yield "Specs", " ".join(filter(None, [f"-r {self.remedy}", self.classifier and f"-c {self.classifier}"]))
        yield "Predicts", f"{inputs.class_name}; the class of interest is {self.labels[self.positive]}"
        yield "Trained on", f"{inputs.data_name}, {counted(sum(self.class_counts), 'row')}: {listed(sizes, 12)}"
        yield "Attributes", listed(inputs.attributes, 40)
        for each in self.fitted.encoding.vocabularies:
            yield "Words", f"{counted(len(each.words), 'word')} of {each.attribute}, weighted by TF-IDF"
        if inputs.edits:
            yield "Edits", "; ".join(map(describe_edit, inputs.edits))
        if preparation.select:
            selected = self.fitted.encoding.schema
            yield "Selected", listed([*selected.numeric, *selected.nominal], 40)
        yield "Scores", str(self.validation or "not known; it could not be cross-validated")
        if self.amount is not None:
            yield "Ranks by", f"expected loss: risk times {self.amount}"
        yield from (("Caution", caution) for caution in self.cautions)
        yield from (("Note", note) for note in self.notes)
        yield "Software", ", ".join(f"{name} {version}" for name, version in self.versions.items())

    def learned(self) -> str:
        return self.fitted.describe(self.positive)

    def describe(self) -> str:
        """The facts, then what was learned."""
        facts = "\n".join(
            textwrap.fill(
                text, 100, initial_indent=f"{topic + ':':<13}", subsequent_indent=" " * 13, break_on_hyphens=False
            )
            for topic, text in self.facts()
        )
        return f"{facts}\n\n{self.learned()}"
