from dataclasses import dataclass

import numpy as np
import pytest

from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.learning.encoding import Encoding
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.preparation import Preparation
from imbexplorer.learning.rows import Origin, Rows
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.pipeline import Pipeline
from imbexplorer.remedies.catalogue import REMEDIES
from imbexplorer.remedies.chain import sample


@dataclass
class Sampled:
    before: Rows
    after: Rows
    notes: str
    facts: dict

    @property
    def counts(self):
        return self.after.counts.tolist()

    @property
    def kept(self):
        return self.after.parents[self.after.origin == Origin.ORIGINAL, 0].tolist()

    @property
    def new(self):
        return self.after.take(self.after.origin != Origin.ORIGINAL)


class Bench:
    """Runs a remedy on a whole data set, as a fold would on its training rows."""

    def rows(self, dataset, *, train=None, seed=1, positive=None):
        """The first `train` rows, the others, and a context."""
        matrix = to_matrix(dataset)
        first, rest = np.split(np.arange(len(matrix)), [train or len(matrix)])
        encoding = Encoding.fit(matrix, first, Preparation())
        return encoding.rows(matrix, first), encoding.rows(matrix, rest), Conditions(seed, positive).context(matrix)

    def sample(self, dataset, spec, **settings):
        rows, _, context = self.rows(dataset, **settings)
        after = sample(REMEDIES.parse(spec).steps, rows, context)
        return Sampled(rows, after, " ".join(context.notes), context.facts)

    def fit(self, rows, context, spec, classifier="logistic"):
        """The model, and the fitted pipeline with its notes."""
        own = any(step.entry.own_learner for step in REMEDIES.parse(spec).steps)
        prefix = Pipeline(Preparation(), REMEDIES.parse(spec).steps).fit_prefix(rows, context)
        fitted = prefix.fit(None if own else CLASSIFIERS.parse(classifier).steps[0])
        return fitted.model, fitted

    def predict(self, dataset, spec, classifier="logistic", **settings):
        """The classes of the held-out rows, and the prediction for them."""
        train, test, context = self.rows(dataset, **settings)
        return test.y, self.fit(train, context, spec, classifier)[0].predict(test)


@pytest.fixture(scope="session")
def bench():
    return Bench()
