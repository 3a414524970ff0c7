"""Every classifier's case in tests/fixtures/weka. Set WEKA_ALL=1 for all the data sets, which takes minutes."""

import numpy as np
import pytest
from weka_oracle import FIXTURES, cases, dataset, read_fixture, true_share, unpack

import imbexplorer as imb

CASES = [
    pytest.param(*case.values, fixture["agreement"], id=case.id, marks=case.marks)
    for fixture in (read_fixture(path.stem) for path in sorted(FIXTURES.glob("*.json")))
    for case in cases(fixture)
    if case.values[2]
]


@pytest.mark.parametrize(("data", "filters", "classifier", "answer", "agreement"), CASES)
def test_predictions_are_wekas(data, filters, classifier, answer, agreement):
    (cell,) = imb.run(dataset(data), filters, classifier, split_related=True, jobs=1).cells
    assert cell.error is None
    holdout, declared = cell.holdout, list(dataset(data).class_counts)
    places = np.array([declared.index(label) for label in holdout.labels])
    predicted = places[cell.predicted[0]]
    assert (predicted == unpack(answer["predicted"])[holdout.positions]).mean() >= agreement
    truth = true_share(cell.scores[0], holdout.actual)
    assert truth == pytest.approx(answer["truth"], abs=max(1e-9, 1 - agreement))
    if agreement == 1:
        confusion = np.zeros((len(declared), len(declared)))
        np.add.at(confusion, (places[holdout.actual], predicted), 1 if holdout.weights is None else holdout.weights)
        assert [[*place, weight] for place, weight in np.ndenumerate(confusion.round(6)) if weight] == answer[
            "confusion"
        ]
