import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.core.errors import SpecError
from imbexplorer.core.specs import value_text
from imbexplorer.remedies.catalogue import REMEDIES


def test_lists_expand_into_canonical_specs():
    texts = [spec.text for spec in REMEDIES.expand("smote:k=[3,5], percent=[100,2e+2]+random-under")]
    assert texts == [
        "smote:percent=100,k=3+random-under",
        "smote:percent=200,k=3+random-under",
        "smote:percent=100+random-under",
        "smote:percent=200+random-under",
    ]


@given(st.text(min_size=1))
def test_any_label_survives_a_spec(label):
    option = CLASSIFIERS["one-class"].option("class")
    spec = CLASSIFIERS.parse(f"one-class:class={value_text(option, label)},k=3")
    assert spec.steps[0].values["class"] == label
    assert CLASSIFIERS.parse(spec.canonical).steps == spec.steps


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kn", "Did you mean 'knn'"),
        ("knn:n=3", "no option 'n'"),
        ("knn:k=0", "k must be a whole number from 1"),
        ("knn:k=1.5", "whole number"),
        ("knn:k=nan", "whole number"),
        ("knn:k=1,k=2", "given twice"),
        ("knn:k=1,3", "as a list|a list as"),
        ("knn:k=[1,3", "brackets"),
        ("knn:k=[]", "whole number"),
        ("", "no classifier"),
    ],
)
def test_bad_specs_are_explained(text, message):
    with pytest.raises(SpecError, match=message):
        CLASSIFIERS.expand(text)
