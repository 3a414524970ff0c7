"""The models that `auto` blends, and how much of the data each can afford."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..classifiers.base import Classifier
from ..classifiers.catalogue import CLASSIFIERS
from ..classifiers.whitening import fit_whitened
from ..core.arrays import Array
from ..core.entries import Shape
from ..core.specs import Step
from ..learning.contracts import Context, FittedModel, Learner
from ..learning.rows import Rows
from ..learning.subsamples import subsample
from ..remedies.catalogue import REMEDIES
from ..remedies.chain import estimate
from .tuning import Candidate

_MOST_WHITENED = 200  # Numeric attributes.
_MOST_KERNEL_VALUES = 1_000_000  # Rows times columns; beyond it, scoring with kernels costs more than all the rest.


@dataclass(frozen=True)
class Member:
    title: str
    classifier: str
    most_rows: int  # It learns from at most twice so many, cut from the largest classes. Calibration undoes the cut.
    remedy: str = "none"
    shrinkage: float = 0  # Above 0, it sees whitened attributes.
    sharpness: float = 0  # Of an RBF kernel: gamma times the total variance.

    def learner(self, counts: Array) -> Learner:
        """It keeps the same share of each class in inner folds as in the final fit, so one calibration suits both."""
        shares = np.minimum(1, self._most_per_class(int(np.count_nonzero(counts))) / np.maximum(counts, 1))
        fit: Learner = partial(fit_whitened, self._fit, self.shrinkage) if self.shrinkage else self._fit

        def learn(rows: Rows, context: Context) -> FittedModel:
            context = context.inner(0).for_step(self.title)
            sizes = np.ceil(rows.counts * shares).astype(int)[rows.counts > 0]
            return fit(rows if sizes.sum() == len(rows) else subsample(rows, sizes, context.rng), context)

        return learn

    def seconds(self, shape: Shape) -> float:
        most, others = self._most_per_class(shape.classes), max(1, shape.classes - 1)
        minority = min(shape.minority_rows, most)
        seen = shape._replace(
            rows=minority + min(shape.rows - shape.minority_rows, most * others), minority_rows=minority
        )
        step = self._step()
        in_remedy, in_fits, _ = estimate(
            REMEDIES.parse(self.remedy).steps, seen, lambda of: step.entry.seconds(of, step.values) if step else 0
        )
        return in_remedy + in_fits

    def _most_per_class(self, classes: int) -> int:
        return 2 * self.most_rows // max(2, classes)

    def _step(self) -> Step[Classifier] | None:
        return CLASSIFIERS.parse(self.classifier).steps[0] if self.classifier else None

    def _fit(self, rows: Rows, context: Context) -> FittedModel:
        if (step := self._step()) and self.sharpness:
            gamma = self.sharpness / max(float(rows.view.var(axis=0).sum()), 1e-6)
            step = replace(step, values={**step.values, "gamma": gamma})
        return Candidate(REMEDIES.parse(self.remedy).steps, step).fit(rows, context)


_EXTRA_TREES = Member("Extra trees", "extra-trees", 60_000)
_LOGISTIC = Member("Logistic regression", "logistic:c=1", 100_000)
PLAIN_MEMBERS = (_EXTRA_TREES, _LOGISTIC)  # Their scores are probabilities even without calibration.


def members_for(shape: Shape, numeric: int) -> list[Member]:
    def whitened(member: Member, shrinkage: float) -> Member:
        suited = 2 <= numeric <= _MOST_WHITENED
        return replace(member, title=f"{member.title}, whitened", shrinkage=shrinkage) if suited else member

    leaves = int(np.clip(math.sqrt(shape.minority_rows), 6, 24))
    pace = "trees=60,rate=0.15" if shape.minority_rows < 100 else "trees=100,rate=0.08"
    members = [
        _EXTRA_TREES,
        whitened(replace(_EXTRA_TREES, most_rows=20_000), 0.01),
        Member("Balanced random forest", "", 20_000, "balanced-forest"),
        Member("Gradient-boosted trees", f"boosted-trees:{pace},leaves={leaves},leaf=10", 300_000),
        whitened(_LOGISTIC, 0.003),
        whitened(Member("Multilayer perceptron", "mlp:hidden=32,decay=0.5,steps=100", 10_000), 0.03),
    ]
    if shape.rows * (shape.columns + 10) <= _MOST_KERNEL_VALUES:
        members += [
            Member("RBF SVM", "svm:kernel=rbf,c=10", 2000, sharpness=1),
            Member("Narrow RBF SVM", "svm:kernel=rbf,c=3", 2000, "class-weight", sharpness=3),
            whitened(Member("Wide RBF SVM", "svm:kernel=rbf,c=3", 2000, "class-weight", sharpness=0.3), 0.003),
        ]
    # Without whitening, the second extra trees would repeat the first.
    return list({member.title: member for member in reversed(members)}.values())[::-1]
