"""J48's trees and OneR's rules against those that WEKA prints. Set WEKA_ALL=1 for all the data sets."""

import re

import pytest
from weka_oracle import cases, dataset, read_fixture

import imbexplorer as imb

FIXTURE = read_fixture("j48")
# In these WEKA takes thresholds from rows that have no class.
CASES = [case for case in cases(FIXTURE) if not ("+unlabelled" in case.id and "J48" in case.id)]


def assert_alike(ours, theirs, tolerance):
    """Word for word, and the numbers by value."""
    ours, theirs = (re.split(r"(-?\d+(?:\.\d+)?(?:[eE]-?\d+)?)", " ".join(text.split())) for text in (ours, theirs))
    assert ours[::2] == theirs[::2]
    for before, mine, wekas in zip(ours[::2], ours[1::2], theirs[1::2], strict=False):
        is_count = before.endswith(("(", "/"))  # Printed to two places, so a half may round either way.
        assert float(mine) == pytest.approx(float(wekas), abs=0.011 if is_count else tolerance, rel=0)


def learned(data, filters, classifier):
    return imb.train(dataset(data), filters, classifier, split_related=True).trained.learned()


@pytest.mark.parametrize(("data", "filters", "classifier", "answer"), [c for c in CASES if "J48" in c.values[2]])
def test_the_tree_is_wekas_line_for_line(data, filters, classifier, answer):
    def tree(text):
        return text.partition("-----\n")[2].strip().partition("\n\n")[0]

    text = learned(data, filters, classifier)
    assert_alike(tree(text), tree(answer["model"]), 1.1e-6)
    sizes = r"(?:Leaves|tree)\s*:\s*(\d+)"
    assert re.findall(sizes, text) == re.findall(sizes, answer["model"])


@pytest.mark.parametrize(("data", "filters", "classifier", "answer"), [c for c in CASES if "OneR" in c.values[2]])
def test_one_rs_rule_is_wekas(data, filters, classifier, answer):
    def rule(text):
        """WEKA leaves out the line for missing values where it saw none."""
        return " ".join(re.findall(r"^.*:$|^\s+[^?\s].*->.*$|\d+/\d+(?= .* correct)", text, re.MULTILINE))

    assert_alike(rule(learned(data, filters, classifier)), rule(answer["model"]), 1e-9)
