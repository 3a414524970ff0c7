"""WEKA's filters, against the rows recorded in tests/fixtures/weka/filters.json."""

from dataclasses import replace

import numpy as np
import pytest
from weka_oracle import cases, dataset, digest, read_fixture

import imbexplorer as imb
from imbexplorer.core.errors import SpecError
from imbexplorer.learning.rows import Origin
from imbexplorer.pipeline.resampling import resample
from imbexplorer.remedies.catalogue import REMEDIES
from support import synthetic

DATA = synthetic((100, 0, 7, 30), labels=["a", "unused", "b", "c"])


@pytest.mark.parametrize(("data", "filters", "classifier", "answer"), list(cases(read_fixture("filters"))))
def test_saved_rows_are_wekas_to_the_last_bit(data, filters, classifier, answer):
    saved = resample(dataset(data), filters).dataset
    assert list(saved.class_counts.values()) == answer["counts"]
    columns = [c.cat.codes.where(c.notna()) if c.dtype == "category" else c for _, c in saved.frame.items()]
    weights = np.ones(len(saved)) if saved.weights is None else saved.weights
    assert digest(np.column_stack(columns).astype(float), weights) == answer["digest"]


@pytest.mark.parametrize("line", ["SMOTE", "SpreadSubsample -M 1", "Resample"])
def test_the_lines_seed_rules_and_the_studys_does_not(bench, line):
    def rows(text, seed):
        return bench.sample(DATA, text, seed=seed).after.raw.numbers

    assert np.array_equal(rows(line, 1), rows(f"weka.filters.supervised.instance.{line} -S 1", 2))
    assert not np.array_equal(rows(line, 1), rows(f"{line} -S 2", 1))


def test_wekas_faults_stay_in_wekas_lines(bench):
    assert bench.sample(synthetic((50, 10)), "SMOTE -P 120").counts == [50, 21]
    assert bench.sample(synthetic((50, 10)), "smote:percent=120").counts == [50, 22]
    erased = bench.sample(DATA, "SpreadSubsample -M 0.1")
    assert erased.counts == [0, 7, 0]
    assert "leaves class 'a' no rows" in erased.notes
    assert bench.sample(DATA, "spread:multiple=0.1").counts == [1, 7, 1]


def test_where_weka_stops_the_nearest_sound_thing_is_done_and_said(bench):
    single = bench.sample(synthetic((20, 1)), "SMOTE -P 300")
    assert single.counts == [20, 4]
    assert "single training row" in single.notes
    assert "k was lowered to 6" in bench.sample(DATA, "SMOTE -C 3 -K 9").notes
    weighted = bench.sample(replace(DATA, weights=np.arange(1.0, 138)), "SpreadSubsample -M 1")
    assert (weighted.after.weights == weighted.after.parents[:, 0] + 1).all()
    assert "without regard to their weights" in weighted.notes


def test_new_rows_keep_their_exact_values_through_selection_and_later_steps(bench):
    data = synthetic((60, 20), nominal=1)
    made = bench.sample(data, "SMOTE").new.raw.numbers
    later = bench.sample(data, "SMOTE + random-under").after
    assert np.array_equal(later.raw.numbers[later.origin == Origin.SYNTHETIC], made)
    assert imb.run(data, "SMOTE + smote", "naive-bayes", select=2, folds=2, jobs=1).cells[0].error is None


def test_lines_chain_and_expand_and_keep_their_text():
    assert REMEDIES.parse("SMOTE -K 5 -P 200 + tomek").text == "SMOTE -K 5 -P 200 + tomek"
    assert REMEDIES.parse("smote -C 0 -P 200.0 + tomek").canonical == "SMOTE -P 200+tomek"
    assert len(REMEDIES.expand("SMOTE -P [100, 200]")) == 2
    assert REMEDIES.parse("SMOTE:k=3").canonical == "smote:k=3"
    assert REMEDIES.parse("ClassBalancer -num-intervals 10").canonical == "ClassBalancer"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("SMOTE -Q 3", "no option '-Q'"),
        ("SMOTE -P", "-P needs a value"),
        ("SMOTE -P lots", "-P must be"),
        ("SMOTE -S x", "-S must be"),
        ("SMOTE -C b", "-C must be"),
        ("SMOTE -C 9", "no class number 9"),
        ("SMOTE -C 2", "no class 'unused' with rows"),
        ("SpreadSubsample -M -1", "must be a number"),
        ("Resample -Z 200 -no-replacement", "needs replacement"),
        ("Resample -Z 0.1", "leaves no rows"),
        ("Resample -V", "-V needs"),
        ("weka.filters.unsupervised.instance.Resample", "not supported"),
    ],
)
def test_bad_lines_are_explained(bench, line, message):
    with pytest.raises(SpecError, match=message):
        bench.sample(DATA, line)
