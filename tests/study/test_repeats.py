import pytest

from imbexplorer.study.protocol import Protocol
from imbexplorer.study.repeats import suggested_repeats
from imbexplorer.study.study import Study
from support import synthetic


@pytest.mark.parametrize(
    ("counts", "remedies", "protocol", "expected"),
    [
        ((115, 36), ("none", "smote"), Protocol(), 3),
        ((115, 36), ("none", "smote"), Protocol(repeats=2), None),
        ((115, 36), ("none", "smote"), Protocol(split=66), None),
        ((115, 36), ("none", "smote"), Protocol(151), None),  # Leaving one out gives the same folds every time.
        ((115, 36), ("none",), Protocol(), None),
        ((900, 600), ("none", "smote"), Protocol(), None),
        ((100_000, 36), ("none", "smote"), Protocol(), None),
    ],
)
def test_repeats_are_suggested_where_they_sharpen_a_verdict_quickly(counts, remedies, protocol, expected):
    assert suggested_repeats(Study((synthetic(counts),), remedies, protocol=protocol)) == expected
