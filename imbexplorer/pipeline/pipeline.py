"""Preparation, remedy and classifier as one object. Every fit in the program goes through it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..classifiers.base import Classifier
from ..classifiers.outline import TreeNode, rules_text
from ..core.arrays import Array
from ..core.errors import StudyError
from ..core.specs import Step
from ..learning.contracts import Context, FittedModel, Prediction
from ..learning.costs import cost_matrix, label_index
from ..learning.encoding import Encoding
from ..learning.matrix import Matrix
from ..learning.preparation import Preparation
from ..learning.rows import Rows
from ..learning.state import stored
from ..learning.tuned import TunedOption
from ..remedies.chain import Steps, sample, split_chain
from .tuning import Candidate, tune

OVERRULED = "These are the tree's own classes. The remedy then works on its scores, and may decide otherwise."


@dataclass(frozen=True)
class Pipeline:
    """It has no classifier if the remedy brings its own learner, or if it is only to resample."""

    preparation: Preparation
    remedy: Steps = ()
    classifier: Step[Classifier] | None = None

    def fit(self, matrix: Matrix, context: Context, train: Array | None = None) -> FittedPipeline:
        """Learn from the rows at `train`, or from all."""
        return self.fit_prefix(self.prepare(matrix, train), context).fit(self.classifier)

    def prepare(self, matrix: Matrix, train: Array | None = None, dtype: Any = np.float32) -> Rows:
        """The training rows, encoded by what they alone show."""
        train = np.arange(len(matrix)) if train is None else train
        return Encoding.fit(matrix, train, self.preparation).rows(matrix, train, dtype)

    def fit_prefix(self, rows: Rows, context: Context) -> Prefix:
        shared, rest = ((), self.remedy) if self.is_tuned else split_chain(self.remedy)
        return Prefix(sample(shared, rows, context), rest, context, resampled=bool(shared))

    def settled(self, rows: Rows, context: Context) -> Pipeline:
        """With each tuned option at the value that `rows` favour."""
        best, _ = tune(Candidate(self.remedy, self.classifier), rows, context)
        return Pipeline(self.preparation, *best)

    def resample(self, rows: Rows, context: Context) -> Rows:
        """Apply only the steps that change rows or their weights."""
        return sample(self.remedy, rows, context)

    @property
    def steps(self) -> list[Step[Any]]:
        return Candidate(self.remedy, self.classifier).steps

    @property
    def is_tuned(self) -> bool:
        return any(step.tuned for step in self.steps)

    def load_libraries(self) -> dict[str, str]:
        """The versions of the other libraries that its steps use. Raises a SpecError if a step cannot be made."""
        return {name: version for step in self.steps for name, version in step.entry.load(step.values).items()}

    def check_labels(self, labels: Sequence[str]) -> None:
        """Raise a SpecError if an option names a class that is not among `labels`."""
        for step in (candidate for given in self.steps for candidate in given.candidates):
            for option in step.entry.options:
                if (value := step.values[option.name]) is None:
                    continue
                if option.kind == "costs":
                    cost_matrix(value, labels)
                elif option.kind in ("label", "counts"):
                    for label in [value] if option.kind == "label" else value:
                        label_index(label, labels)


@dataclass(frozen=True, eq=False)
class Prefix:
    """Training rows after the leading samplers, which pipelines that differ only in their classifier can share."""

    rows: Rows
    rest: Steps
    context: Context
    resampled: bool

    def fit(self, classifier: Step[Classifier] | None) -> FittedPipeline:
        context = replace(self.context, notes=list(self.context.notes), facts={})
        assert not (self.resampled and classifier and classifier.tuned), "Tuning must rerun the samplers."
        best, tuned = tune(Candidate(self.rest, classifier), self.rows, context)
        model = best.fit(self.rows, context)
        trained_on = np.asarray(context.facts.get("trained_on", self.rows.counts))
        return FittedPipeline(self.rows.encoding, model, trained_on, tuple(context.notes), tuned)


@stored("pipeline")
@dataclass(frozen=True, eq=False)
class FittedPipeline:
    encoding: Encoding
    model: FittedModel
    trained_on: Array  # Rows per class, after the remedy.
    notes: tuple[str, ...]
    tuned: tuple[TunedOption, ...] = ()

    def encode(self, matrix: Matrix, index: Array | None = None) -> Rows:
        return self.encoding.rows(matrix, np.arange(len(matrix)) if index is None else index)

    def predict(self, rows: Rows) -> Prediction:
        # Blank the answers, so that no model can read them even by mistake.
        prediction = self.model.predict(replace(rows, y=np.zeros_like(rows.y), weights=None))
        if not np.isfinite(prediction.scores).all():
            raise StudyError("The classifier gave scores that are not numbers. Look for extreme values in the data.")
        return prediction

    @property
    def is_wrapped(self) -> bool:
        """Whether a threshold, costs or calibration stand between the classifier and the prediction."""
        return hasattr(self.model, "inner")

    def outline(self) -> list[TreeNode]:
        """Empty unless the classifier is a single tree."""
        model: object = self.model
        while hasattr(model, "inner"):
            model = model.inner
        return model.outline(self.encoding) if hasattr(model, "outline") else []

    def describe(self, positive: int | None = None) -> str:
        """Given the class of interest, a tree is followed by its rules."""
        parts = [self.model.describe(self.encoding)]
        if self.tuned:
            parts.insert(0, "\n".join(f"Tuned: {option.describe()}." for option in self.tuned))
        if positive is not None and (outline := self.outline()):
            parts.append(rules_text(outline, self.encoding.schema.labels, positive))
            if self.is_wrapped:
                parts.append(OVERRULED)
        return "\n\n".join(parts)
