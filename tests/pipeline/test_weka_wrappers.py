from dataclasses import replace

import numpy as np
import pytest
from weka_oracle import cases, dataset, read_fixture, unpack

import imbexplorer as imb
from imbexplorer.api.studies import make_study
from imbexplorer.core.errors import ImbexplorerError
from support import synthetic

SMOTE_J48 = 'FilteredClassifier -F "weka.filters.supervised.instance.SMOTE -P 200.0" -W J48 -- -C 0.25 -M 5'
COSTLY = 'CostSensitiveClassifier -cost-matrix "[0.0 1.0; 5.0 0.0]"'
LEAST_COST = [pytest.param(*case.values) for case in cases(read_fixture("wrappers")) if '" -M -S' in case.id]


@pytest.mark.parametrize(
    ("remedies", "classifiers", "studied", "plain"),
    [
        (None, SMOTE_J48, ["SMOTE -P 200"], ["J48 -M 5"]),
        (None, [SMOTE_J48, "knn"], ["none", "SMOTE -P 200"], ["J48 -M 5", "knn"]),
        (["none", "tomek"], SMOTE_J48, ["SMOTE -P 200", "tomek+SMOTE -P 200"], ["J48 -M 5"]),
        (None, "FilteredClassifier -F weka.filters.AllFilter", ["none"], ["J48"]),
        (None, f"{COSTLY} -M", ['min-cost:costs={"c0":{"c1":1},"c1":{"c0":5}}'], ["ZeroR"]),
        (
            None,
            f"{COSTLY} -W {SMOTE_J48.replace(' ', ' -- ', 1)}",
            ['cost-weight:costs={"c0":{"c1":1},"c1":{"c0":5}}+SMOTE -P 200'],
            ["J48 -M 5"],
        ),
    ],
)
def test_a_wrapped_line_becomes_a_remedy_and_a_classifier(remedies, classifiers, studied, plain):
    study = make_study(synthetic(), remedies, classifiers)
    assert (list(study.remedies), list(study.classifiers)) == (studied, plain)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("FilteredClassifier -W J48", "Discretize"),
        ('FilteredClassifier -F "weka.filters.unsupervised.attribute.Remove -R 1"', "Remove"),
        ("FilteredClassifier -F SMOTE -W weka.classifiers.trees.REPTree", "REPTree"),
        ("FilteredClassifier -F SMOTE -W J48 -- -R", "'-R'"),
        ("FilteredClassifier -F SMOTE -X 7", "-X"),
        ("CostSensitiveClassifier -C my.cost", "'-C'"),
        ("CostSensitiveClassifier -W J48", "-cost-matrix"),
        ('CostSensitiveClassifier -cost-matrix "[0 1 1; 1 0 1; 1 1 0]"', "2 rows of 2 costs"),
        ('CostSensitiveClassifier -cost-matrix "[0 x; 1 0]"', "-cost-matrix"),
        ('CostSensitiveClassifier -cost-matrix "[1 2; 3 0]"', "only with -M"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(line, complaint):
    with pytest.raises(ImbexplorerError, match=complaint):
        make_study(synthetic(), None, line)


def test_one_cost_matrix_cannot_serve_classes_in_different_orders():
    data = synthetic()
    turned = data.frame.assign(**{"class": data.frame["class"].cat.reorder_categories(["c1", "c0"])})
    with pytest.raises(ImbexplorerError, match="order of the classes"):
        make_study([data, replace(data, frame=turned)], None, COSTLY)


@pytest.mark.parametrize(("data", "filters", "line", "answer"), LEAST_COST)
def test_least_expected_cost_predicts_as_weka_does(data, filters, line, answer):
    (cell,) = imb.run(dataset(data), filters, line, split_related=True, jobs=1).cells
    assert np.array_equal(cell.predicted[0], unpack(answer["predicted"]))
