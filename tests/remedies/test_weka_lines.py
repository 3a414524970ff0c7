import json
from pathlib import Path

import numpy as np
import pytest

from imbexplorer.core.errors import SpecError
from imbexplorer.remedies.catalogue import REMEDIES
from support import synthetic

RECORDED = json.loads(Path(__file__).with_name("weka_counts.json").read_text())
DATA = synthetic(RECORDED["before"], labels=RECORDED["labels"])  # 100, 7 and 30 rows, and an empty class.


@pytest.mark.parametrize("line", [key for key in RECORDED if key[0].isupper()])
def test_counts_equal_wekas(bench, line):
    expected = [rows for rows in RECORDED[line] if rows]
    assert bench.sample(DATA, line).counts == expected
    assert bench.sample(DATA, f"weka.filters.supervised.instance.{line}").counts == expected


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("Resample", [100, 7, 30]),
        ("Resample -B 1", [45, 45, 45]),
        ("Resample -B 1 -no-replacement", [45, 7, 30]),
        ("Resample -B 0.5 -Z 200", [145, 52, 75]),
        ("Resample -Z 30 -no-replacement -V", [70, 5, 21]),
        ("resample", [45, 45, 45]),
    ],
)
def test_resample_follows_the_formula_of_weka_3_9(bench, line, counts):
    assert bench.sample(DATA, line).counts == counts


def test_wekas_faults_are_not_copied(bench):
    assert bench.sample(synthetic((50, 10)), "SMOTE -P 120").counts == [50, 22]
    assert bench.sample(DATA, "SpreadSubsample -M 0.1").counts == [1, 7, 1]


@pytest.mark.parametrize(
    ("line", "totals"), [("SpreadSubsample -M 1 -W", [100, 7, 30]), ("ClassBalancer", [137 / 3] * 3)]
)
def test_weights(bench, line, totals):
    after = bench.sample(DATA, line).after
    assert np.bincount(after.y, after.weights) == pytest.approx(totals)


def test_lines_chain_and_expand_and_keep_their_text():
    assert REMEDIES.parse("SMOTE -P 200 + tomek").text == "SMOTE -P 200 + tomek"
    assert REMEDIES.parse("smote -P 200 + tomek").canonical == "smote:percent=200,class-number=0+tomek"
    assert len(REMEDIES.expand("SMOTE -P [100, 200]")) == 2
    assert REMEDIES.parse("SMOTE:k=3").canonical == "smote:k=3"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("SMOTE -Q 3", "no option '-Q'"),
        ("SMOTE -P", "-P needs a value"),
        ("SMOTE -P lots", "percent must be"),
        ("SMOTE -S x", "-S must be"),
        ("SMOTE -C 9", "no class number 9"),
        ("SMOTE -C 2", "no class 'unused' with rows"),
        ("SpreadSubsample -M -1", "must be a number"),
        ("Resample -Z 200 -no-replacement", "needs replacement"),
        ("Resample -V", "invert needs"),
        ("weka.filters.unsupervised.instance.Resample", "not supported"),
    ],
)
def test_bad_lines_are_explained(bench, line, message):
    with pytest.raises(SpecError, match=message):
        bench.sample(DATA, line)
