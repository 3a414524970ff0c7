import numpy as np
import pandas as pd
import pytest

from imbexplorer.core.errors import DataError

TOP = "@relation r\n@attribute x numeric\n@attribute c {a,'b c'}\n@data\n"


@pytest.fixture
def arff(opened):
    return lambda text, **overrides: opened(text, "d.arff", **overrides)


@pytest.mark.parametrize(
    "body",
    [
        "1.5,a\n?,'b c'\n",
        '1.5 a % one\r\n% two\r\n\r\nNaN\t"b c",\r\n',
        "'1.5','a'\r,'b\\040c'",
        "1.5d,,a\n<null> , 'b\\ c'\n%\n%\n",
        "{0 1.5}\n{1 'b c', 0 ?}\n",
        "{0 15e-1,1 a}\nInfinity,'b c'\n",
    ],
)
def test_spellings_of_the_same_rows(arff, body):
    frame = arff(TOP + body).frame
    assert np.array_equal(frame["x"], [1.5, np.nan], equal_nan=True)
    assert frame["c"].tolist() == ["a", "b c"]


def test_a_row_on_the_data_line_and_weights(arff):
    dataset = arff(TOP.rstrip() + " 1,a,{2.5}\n{0 2},{0.5}\n3,a\n")
    assert (dataset.frame["x"].tolist(), dataset.weights.tolist()) == ([1, 2, 3], [2.5, 0.5, 1])


def test_what_a_sparse_row_omits(arff):
    top = "@relation r\n@attribute s string\n@attribute d date yyyy-MM-dd\n@attribute c {1,0}\n@data\n"
    frame = arff(top + "{0 hello,1 2024-02-29,2 0}\n{}\n").frame
    assert frame.iloc[1].tolist() == ["hello", pd.Timestamp("1970-01-01"), "1"]


@pytest.mark.parametrize(
    ("pattern", "value", "expected"),
    [
        ("", "2024-02-29T08:15:30", "2024-02-29 08:15:30"),
        ('"d MMM yy h:mm a"', "'5 Mar 24 1:05 PM'", "2024-03-05 13:05"),
        ("\"yyyy-MM-dd'T'HH:mm:ss.SSSZ\"", "2024-03-05T01:00:00.250+0100", "2024-03-05 00:00:00.25"),
    ],
)
def test_java_date_patterns(arff, pattern, value, expected):
    assert arff(f"@relation r\n@attribute d DATE {pattern}\n@data\n{value}\n").frame["d"][0] == pd.Timestamp(expected)


def test_keel(opened):
    text = (
        "@relation k\n@attribute Out integer[0,1]\n@attribute n integer [1, 9]\n@attribute skip real\n"
        "@attribute g{x, y, x}\n@inputs n, G\n@output Out\n@data\n1, 12, 0.5, x\n0, <null>, 0.5, y\n"
    )
    dataset = opened(text, "k.dat")
    assert (dataset.class_name, dataset.class_counts) == ("Out", {"0": 1, "1": 1})
    assert [attribute.name for attribute in dataset.attributes if attribute.used] == ["n", "g"]
    assert dataset.frame["g"].cat.categories.tolist() == ["x", "y"]


def test_declarations_are_taken_at_their_word(arff):
    dataset = arff("@relation r\n@attribute first {u,v}\n@attribute last {NA,na}\n@data\nu,NA\nv,na\n")
    assert (dataset.class_name, dataset.class_counts) == ("last", {"NA": 1, "na": 1})


@pytest.mark.parametrize(
    ("relation", "resampled"),
    [
        ("credit-weka.filters.supervised.instance.SMOTE-C0-K5-P200.0-S1", True),
        ("credit-weka.filters.supervised.instance.SpreadSubsample-M1.0", True),
        ("credit-resampled-weka.filters.unsupervised.instance.Randomize-S42", True),
        ("smote_study_raw", False),
        ("credit-weka.filters.unsupervised.instance.Randomize-S42", False),
        ("credit_no_smote", False),
    ],
)
def test_a_relation_name_shows_resampling(arff, relation, resampled):
    assert arff(TOP.replace(" r\n", f" {relation}\n") + "1,a\n").already_resampled == resampled


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOP + "1,a\n1_0,a\n", "line 6: '1_0' is not a number"),
        (TOP + "1,a\n\n2,A\n", "line 7: 'A' is not a declared label of 'c'"),
        (TOP + "1,b c\n", "line 5: the row has 3 values for 2 attributes. Quote"),
        (TOP + "1,'b c\n", "line 5: a quote is opened"),
        (TOP + "{2 1}\n", "line 5: a sparse index is past"),
        (TOP + "{0 1,0 2}\n", "line 5: .*twice"),
        (TOP + "{0}\n", "line 5: a sparse row must"),
        (TOP + "1,a,{-1}\n", "line 5: a row weight"),
        (TOP, "no rows"),
        (TOP.replace("@data\n", "1,a\n"), "line 4: expected"),
        (TOP.replace(" c {", " x {"), "line 3: .*declared twice"),
        (TOP.replace("numeric", "float"), "line 2: .*unknown type 'float'"),
        (TOP.replace("numeric", "date yyyy-MM-dd") + "2023-02-31,a\n", "line 5: '2023-02-31' is not a date"),
        (TOP.replace("numeric", "relational"), "line 2: .*relational"),
    ],
)
def test_refusals_name_line_and_cause(arff, text, message):
    with pytest.raises(DataError, match=f"d.arff.*{message}"):
        arff(text)


def test_a_small_sparse_file_cannot_ask_for_all_memory(arff):
    top = "@relation r\n" + "".join(f"@attribute a{n} real\n" for n in range(5000))
    with pytest.raises(DataError, match="past the limit"):
        arff(top + "@data\n" + "{}\n" * 60_000)
