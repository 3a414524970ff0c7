"""What the recorded cross-validations do not show of IBk and NaiveBayes."""

import re

import numpy as np
import pandas as pd
import pytest
from weka_oracle import dataset, read_fixture

import imbexplorer as imb
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.core.errors import SpecError
from imbexplorer.reports.documents.methods import methods_text
from support import synthetic

TABLES = {key: answer["model"] for key, answer in read_fixture("naive-bayes-tables")["answers"].items()}


def table_rows(text):
    """The indented lines, each as its name and numbers."""
    lines = (re.split(r"\s+(?=[-\d])", line.strip()) for line in text.splitlines() if re.match(r"  \S", line))
    return [(name, list(map(float, numbers))) for name, *numbers in lines]


@pytest.mark.parametrize("key", TABLES)
def test_naive_bayes_table_has_wekas_numbers(key):
    name, remedy, classifier = key.split(" | ")
    with_rows = np.array(list(dataset(name).class_counts.values())) > 0
    ours = table_rows(imb.train(dataset(name), remedy, classifier).trained.fitted.describe())
    assert len(ours) > 10
    for (name, numbers), (wekas_name, wekas) in zip(ours, table_rows(TABLES[key]), strict=True):
        assert name == wekas_name
        assert numbers == pytest.approx(np.array(wekas)[with_rows], abs=1.01e-4)


def test_ibks_ranges_widen_with_each_new_row_also_in_a_saved_model(tmp_path):
    frame = pd.DataFrame({"x": [0.0, 10], "z": [0.0, 10], "class": ["a", "b"]})
    with pytest.warns(UserWarning, match="training rows"):
        imb.train(frame, "none", "IBk").save(tmp_path / "m.imbm")
    model, new = imb.load_model(tmp_path / "m.imbm"), pd.DataFrame({"x": [1.0, 1000], "z": [7.0, 0]})
    assert model.predict(new)["predicted"][0] == "a"
    assert model.predict(new[::-1])["predicted"][0] == "b"  # Beside 1000, x has ceased to count.
    assert model.predict(new[:1])["predicted"][0] == "a"


def test_the_explorers_line_is_read_and_other_options_are_refused_by_name():
    search = r'"weka.core.neighboursearch.LinearNNSearch -A \"weka.core.EuclideanDistance -R first-last\""'
    assert CLASSIFIERS.parse(f"weka.classifiers.lazy.IBk -K 3 -W 0 -I -A {search}").canonical == "IBk -K 3 -I"
    refused = {"IBk -X": "-X", "IBk -W 9": "-W 9", "IBk -I -F": "-I and -F", "NaiveBayes -K": "-K"}
    for line, named in (refused | {f"IBk -A {search.replace('Euclidean', 'Manhattan')}": "Manhattan"}).items():
        with pytest.raises(SpecError, match=named):
            CLASSIFIERS.parse(line)


def test_the_methods_text_tells_the_oddities():
    text = methods_text(imb.run(synthetic(), "SMOTE", ["IBk", "NaiveBayes"], folds=2, jobs=1))
    assert "in their own units" in text and "one-hot" not in text and "standard deviation." not in text
    assert all(words in text for words in ("widen with each test row", "distances are unscaled", "rounded to the mean"))
