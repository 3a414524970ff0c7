"""Edits, what they mean for a test file, and the facts and findings that lead to them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbexplorer.core.errors import DataError, ImbexplorerError
from imbexplorer.data.edits.catalogue import EDITS, apply_edit, describe_edit, edit_steps, edit_text
from imbexplorer.data.edits.row_edits import duplicate_rows
from imbexplorer.data.io.reading import from_frame, read
from imbexplorer.data.matching import match, read_like
from imbexplorer.data.profile.health import findings
from imbexplorer.data.profile.histograms import histogram
from imbexplorer.data.profile.summary import describe, sorted_rows
from support import synthetic

TEXT = "age,town,mark,c\n20,Paris,9,a\n-1,Lyon,10,b\n40,Nice,15,a\n40,Nice,15,a\n30,Paris,4,\n"
NAN = pytest.approx(np.nan, nan_ok=True)
EXAMPLES = {
    "drop:names=[age,mark]": (None, ["town", "c"]),
    "keep:names=age": (None, ["age", "c"]),
    "rename:name=c,to=the class": (None, ["age", "town", "mark", "the class"]),
    "retype:names=[age,mark],to=nominal": ("age", ["20", "-1", "40", "40", "30"]),
    "class:name=mark": ("mark", ["9", "10", "15", "15", "4"]),
    "role:names=mark,to=class": ("mark", ["9", "10", "15", "15", "4"]),
    "cut:name=mark,at=10": ("mark", ["low", "high", "high", "high", "low"]),
    "cut:name=mark,at=[5,15],labels=[F,C,A]": ("mark", ["C", "C", "A", "A", "F"]),
    "merge:name=town,labels=[Lyon,Nice],to=south": ("town", ["Paris", "south", "south", "south", "Paris"]),
    "one-vs-rest:name=town,label=Nice": ("town", ["rest", "rest", "Nice", "Nice", "rest"]),
    "missing:names=age,values=-1": ("age", [20, NAN, 40, 40, 30]),
    "drop-duplicates": ("age", [20, -1, 40, 30]),
    "drop-missing-class": ("age", [20, -1, 40, 40]),
    "filter:name=age,test=at-least,value=30": ("age", [40, 40, 30]),
    "filter:name=town,value=Paris,remove=true": ("age", [-1, 40, 40]),
    "randomize:seed=3": ("age", np.array([20, -1, 40, 40, 30])[np.random.RandomState(3).permutation(5)].tolist()),
    "subsample:percent=100": ("age", [20, -1, 40, 40, 30]),
    "set-cell:row=2,name=town,value=Metz": ("town", ["Paris", "Metz", "Nice", "Nice", "Paris"]),
}


def edited(dataset, *specs):
    for spec in specs:
        dataset = apply_edit(dataset, spec)
    return dataset


@pytest.mark.parametrize("spec", EXAMPLES)
def test_each_edit(opened, spec):
    dataset, (name, expected) = opened(TEXT), EXAMPLES[spec]
    result = apply_edit(dataset, spec)
    assert list(result.frame if name is None else result.frame[name]) == expected
    assert result.attribute(result.class_name).kind == "nominal"
    assert dataset.frame.equals(opened(TEXT).frame)
    assert describe_edit(spec)[0].isupper()


def test_every_edit_has_an_example():
    assert {spec.partition(":")[0] for spec in EXAMPLES} == {edit.name for edit in EDITS}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    (path := tmp_path_factory.mktemp("edits") / "d.csv").write_text(TEXT)
    return path


@given(st.lists(st.sampled_from(list(EXAMPLES)), max_size=6), st.sampled_from([None, "town", "mark"]))
def test_replaying_the_history_gives_the_same_data(path, specs, class_name):
    dataset = read(path, class_name=class_name, missing="4")
    for spec in specs:
        try:
            dataset = apply_edit(dataset, spec)
        except DataError:
            continue
    again = edited(read(dataset.source.path, **dataset.source.overrides), *dataset.edits)
    assert again.frame.equals(dataset.frame)
    assert again.attributes == dataset.attributes


@given(st.lists(st.text(" ,[]{}\"'\\+=:ae1é\n", max_size=5), min_size=1, max_size=3))
def test_any_name_survives_spec_text(names):
    (step,) = edit_steps(edit_text("merge", name=names[0], labels=names))
    assert (step.values["name"], list(step.values["labels"])) == (names[0], names)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("drop:names=agee", "Did you mean 'age'"),
        ("drop", "needs names"),
        ("drop:names=[age,town,mark,c]", "no attributes"),
        ("rename:name=age,to=town", "taken"),
        ("retype:names=town,to=numeric", "No value of 'town'"),
        ("cut:name=town,at=1", "not numeric"),
        ("cut:name=mark,at=99", "runs from 4 to 15"),
        ("cut:name=mark,at=[9,5]", "rising order"),
        ("merge:name=town,labels=[Paris,Rome]", "no label 'Rome'"),
        ("filter:name=age,test=above,value=99", "no rows"),
        ("filter:name=town,test=above,value=Nice", "no order"),
        ("set-cell:row=1,name=age,value=old", "needs a number"),
        ("set-cell:row=9,name=age,value=1", "no row 9"),
        ("role:names=[age,town],to=group", "Only one"),
    ],
)
def test_bad_edits_say_why(opened, spec, message):
    with pytest.raises(ImbexplorerError, match=message):
        apply_edit(opened(TEXT), spec)


def test_subsample_keeps_shares_and_weights():
    dataset = synthetic((900, 100, 2))
    dataset = replace(dataset, weights=dataset.frame["x0"].abs().to_numpy())
    small = apply_edit(dataset, "subsample:percent=10")
    assert small.class_counts == {"c0": 90, "c1": 10, "c2": 1}
    assert np.array_equal(small.weights, small.frame["x0"].abs())


def test_a_former_group_does_not_become_a_feature(opened):
    dataset = edited(opened(TEXT), "role:names=town,to=group", "role:names=age,to=group", "rename:name=age,to=years")
    assert dataset.roles == {"town": "id", "years": "group"}


def test_a_test_file_gets_column_edits_and_keeps_every_row(opened, file):
    train = edited(
        opened(TEXT),
        *("missing:names=age,values=-1", "rename:name=age,to=years", "merge:name=town,labels=[Lyon,Nice],to=south"),
        *("cut:name=mark,at=10", "drop:names=c", "drop-duplicates", "filter:name=years,test=present"),
    )
    path = file("Mark;extra;TOWN;age\n3;x;NICE;-1\n3;x;NICE;-1\n12;y;Rome;old\n11;y;paris.;7\n", "test.csv")
    test = match(train, read_like(path, train), need_class=True)
    assert test.frame.to_dict("list") == {
        "years": [NAN, NAN, NAN, 7],
        "town": ["south", "south", "Rome", "Paris"],
        "mark": ["low", "low", "high", "high"],
    }
    assert test.frame["town"].cat.categories.tolist() == ["Paris", "south", "Rome"]
    assert all(word in " ".join(test.notes) for word in ("'old'", "'Rome'"))


def test_a_test_file_is_read_the_way_the_training_file_was(opened, file):
    train = opened("x;code;day;c\n1.234,5;07;31/01/2024;a\n2;x;01/02/2024;b\n3;x;01/02/2024;b\n")
    for text in ("x;code;day\n1.234;07;01/02/2024\n", "1.234;07;01/02/2024\n"):
        new = match(train, read_like(file(text, "new.csv"), train), need_class=False)
        assert new.frame.iloc[0].tolist() == [1234, "07", pd.Timestamp("2024-02-01"), NAN]


def test_a_test_file_may_have_had_the_edits_already_and_shares_the_code_page(opened, file):
    train = opened("town,mark\nŁódź,4\nOpole,12\n".encode("cp1250"), encoding="cp1250")
    train = edited(train, "cut:name=mark,at=10", "rename:name=town,to=city")
    path = file("city,mark\nŁódź,high\n".encode("cp1250"), "test.csv")
    assert match(train, read_like(path, train), need_class=True).frame.iloc[0].tolist() == ["Łódź", "high"]


def test_what_a_test_file_lacks_is_listed_or_refused(opened):
    train = opened(TEXT)
    partial = match(train, opened("town,age\nNice,1\nLyon,0\n"), need_class=False)
    assert "'mark'" in partial.notes[0]
    assert partial.frame["age"].tolist() == [1, 0]
    assert partial.frame.dtypes.equals(train.frame.dtypes)
    with pytest.raises(DataError, match="no values for the class 'c'"):
        match(train, opened("town,age\nNice,1\n"), need_class=True)
    with pytest.raises(DataError, match="none of the attributes"):
        match(train, opened("u,v\n1,a\n"), need_class=False)


def test_facts_duplicates_and_histograms_agree_with_pandas():
    frame = synthetic((300, 100), numeric=2, nominal=1, missing=0.1).frame.round(1)
    dataset = from_frame(frame)
    for attribute in describe(dataset)["attributes"]:
        column = frame[attribute["name"]]
        assert (attribute["missing"], attribute["distinct"]) == (column.isna().sum(), column.nunique())
        if attribute["type"] == "numeric":
            assert (attribute["mean"], attribute["sd"]) == pytest.approx((column.mean(), column.std()))
    assert duplicate_rows(frame).tolist() == np.flatnonzero(frame.duplicated()).tolist() != []
    assert np.array_equal(histogram(dataset, "n0").counts[:, :2], pd.crosstab(frame["n0"], frame["class"]))
    bins = histogram(dataset, "x0")
    binned = pd.cut(frame["x0"], [float(text) for _, text in bins.ticks], right=False)
    assert bins.counts.sum(axis=1).tolist() == binned.value_counts(sort=False).tolist()
    for name in ("x0", "n0"):
        assert sorted_rows(frame[name], False).tolist() == frame[name].sort_values(kind="stable").index.tolist()


def test_findings_and_their_fixes():
    frame = synthetic((80, 20, 3, 2), numeric=1, shift=0.5).frame
    frame = frame.assign(
        leak=frame["class"].cat.codes * 10 + np.linspace(0, 1, 105),
        same=1.0,
        blank=np.nan,
        height=[f"{150 + n * 0.5}" for n in range(104)] + ["tall"],
        answer=["yes", "no", "yes."] * 35,
    )
    frame.loc[frame.index[frame["class"] == "c0"][0], "class"] = None
    dataset = from_frame(pd.concat([frame, frame[frame["class"] == "c1"][:1]]))
    starts = ["'leak' alone", "Classes", "The class is missing", "Found 1 dup", "'yes' and"]
    found = findings(dataset)
    assert all(f.text.startswith(start) for f, start in zip(found, [*starts, "Empty", "Constant"], strict=True))
    fixed = edited(dataset, *(finding.fix for finding in found))
    assert findings(fixed, folds=5) == []
    assert fixed.attribute("height").used
    assert "optimistic" in findings(replace(fixed, already_resampled=True))[0].text


def test_a_repeating_id_is_offered_as_group():
    dataset = from_frame(synthetic().frame.assign(patient_id=np.arange(120) // 3))
    (finding,) = findings(dataset)
    assert apply_edit(dataset, finding.fix).group_name == "patient_id"


@pytest.mark.parametrize("number", [45322, 20240131])
def test_numbers_can_become_dates(opened, number):
    dates = apply_edit(opened(f"x,c\n{number},a\n,b\n"), "retype:names=x,to=date")
    assert dates.frame["x"].tolist() == [pd.Timestamp("2024-01-31"), pd.NaT]
    assert apply_edit(dates, "retype:names=x,to=numeric").frame["x"][0] == 45322


@pytest.mark.parametrize("counts", [(990, 10), (30, 30), (20, 5)])
def test_noise_is_not_called_a_giveaway(counts):
    assert not any("alone" in finding.text for finding in findings(synthetic(counts, numeric=300, nominal=50, shift=0)))
