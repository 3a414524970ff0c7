"""A class called NA is never lost quietly."""

import csv
from dataclasses import replace

import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.core.errors import DataError
from imbexplorer.data.edits.catalogue import apply_edit
from imbexplorer.data.formats import UnreadableFile
from imbexplorer.data.io.reading import from_frame, read
from imbexplorer.data.io.writing import write
from imbexplorer.data.matching import match, read_like


def table(*labels):
    return "x,c\n" + "".join(f"{n}.5,{label}\n" for n, label in enumerate(labels * 4))


@pytest.mark.parametrize(
    "labels",
    [*(("EU", "AS", word) for word in ("NA", "N/A", "NaN", "null", "n/a")), ("1", "2", "None"), ("1", "NA")],
)
def test_an_open_question_is_asked_and_each_override_answers_it(opened, labels):
    *others, word = labels
    with pytest.raises(UnreadableFile, match=rf"'{word}' \(4 rows\) in 'c' may be a class.*--nominal.*--missing"):
        opened(table(*labels))
    assert opened(table(*labels), nominal="c").class_counts == dict.fromkeys(labels, 4)
    assert opened(table(*labels), missing=word).class_counts == dict.fromkeys(others, 4)


@pytest.mark.parametrize(
    ("labels", "classes", "note"),
    [
        (("yes", "no", "NA"), ["yes", "no"], "read as missing"),
        (("yes", "no", "N/A"), ["yes", "no"], "read as a missing class"),
        (("0", "1", "None"), ["0", "1"], "read as a missing class"),
        (("1", "2", "3", "NA"), ["1", "2", "3"], "read as a missing class"),
        (('"EU"', '"AS"', "NA"), ["EU", "AS"], "read as missing"),
        (('"EU"', '"AS"', '"NA"'), ["EU", "AS", "NA"], "read as a class"),
        (("EU", "NA"), ["EU", "NA"], "read as a class"),
    ],
)
def test_what_the_file_shows_is_done_and_said(opened, labels, classes, note):
    dataset = opened(table(*labels))
    assert list(dataset.class_counts) == classes
    assert f"(4 rows) {note}" in dataset.notes[0]


def test_quotes_around_every_cell_and_workbooks_show_nothing(tmp_path):
    frame = pd.DataFrame({"x": range(6), "c": ["EU", "AS", "NA"] * 2})
    frame.to_csv(tmp_path / "d.csv", index=False, quoting=csv.QUOTE_ALL)
    frame.to_excel(tmp_path / "d.xlsx", index=False)
    for name in ("d.csv", "d.xlsx"):
        with pytest.raises(UnreadableFile, match="may be a class"):
            imb.load(tmp_path / name)


@pytest.mark.parametrize("name", ["s.csv", "s.xlsx", "s.arff", "s.parquet"])
def test_saved_data_keeps_the_class(opened, tmp_path, name):
    write(opened(table("EU", "AS", "NA"), nominal="c"), tmp_path / name)
    assert read(tmp_path / name).class_counts == {"EU": 4, "AS": 4, "NA": 4}


def test_only_the_chosen_class_is_asked_about(file):
    path = file("y,x,c\n" + "".join(f"{'ab'[n % 2]},{n}.5,{('EU', 'AS', 'NA')[n % 3]}\n" for n in range(12)))
    assert imb.load(path, edits="cut:name=x,at=5").class_name == "x"
    dataset = imb.load(path, class_name="y")
    assert dataset.frame["c"].count() == 12
    with pytest.raises(UnreadableFile, match=r"in 'region' may be a class.*name 'c' under"):
        apply_edit(dataset, "rename:name=c,to=region+class:name=region")
    for chosen in (None, "c"):
        with pytest.raises(UnreadableFile, match="may be a class"):
            imb.load(path, class_name=chosen, edits="one-vs-rest:name=c,label=EU")


def test_a_test_file_follows_the_training_data(opened, file):
    def tested(train, *labels, need_class=True):
        return match(train, read_like(file(table(*labels), "test.csv"), train), need_class=need_class)

    kept = opened(table("EU", "AS", "N/A"), nominal="c")
    assert tested(kept, "N/A").class_counts == {"EU": 0, "AS": 0, "N/A": 4}
    merged = apply_edit(kept, "merge:name=c,labels=[N/A],to=America")
    assert tested(merged, "N/A").class_counts["America"] == 4
    binary = tested(opened(table("yes", "no")), "yes", "NA")
    assert binary.class_counts == {"yes": 4, "no": 0}
    assert "missing class" in binary.notes[0]
    without = opened(table("EU", "AS"))
    with pytest.raises(DataError, match=r"test.csv: 'NA' \(4 rows\).*--nominal.*--missing"):
        tested(without, "EU", "NA")
    assert len(tested(without, "EU", "NA", need_class=False)) == 8
    assert tested(opened(table("EU", "AS"), missing="NA"), "EU", "NA").class_counts == {"EU": 4, "AS": 0}


def test_a_test_file_in_a_project_of_format_1_keeps_its_reading(opened, file):
    train = opened(table("EU", "AS"))
    test = read_like(file(table("EU", "NA"), "test.csv"), train)
    understood = {key: value for key, value in test.source.understood.items() if key != "na"}
    stored = replace(test, source=replace(test.source, understood=understood))
    assert match(train, stored, need_class=True).class_counts == {"EU": 4, "AS": 0}


def test_a_frame_means_its_labels_and_a_note_says_what_pandas_drops(file):
    path = file(table("1", "2", "NA"))
    assert from_frame(pd.read_csv(path, keep_default_na=False)).class_counts == {"1": 4, "2": 4, "NA": 4}
    assert "keep_default_na=False" in from_frame(pd.read_csv(path)).notes[0]
