"""CSV as people have it gives the same data as a clean file, or a message that names the cause."""

import gzip

import pandas as pd
import pytest

from imbexplorer.core.errors import DataError, SpecError
from imbexplorer.data import formats

HEADER = ["town", "amount", "day", "result"]
ROWS = [
    ["Paris", "1234.5", "2024-01-31", "good"],
    ["Sète", "-20.25", "2024-02-01", "bad"],
    ["New York", "3", "2024-12-05", "good"],
    ["Paris", "", "2023-07-14", "good"],
    ["Sète", "12000", "2024-03-02", "bad"],
    ["Paris", "0.5", "2024-03-03", "good"],
]


def table(separator=",", amount=str, day=str, cell=str, above=(), header=HEADER, below=(), end="\n"):
    rows = [[town, number and amount(number), day(when), result] for town, number, when, result in ROWS]
    return end.join([*above, *(separator.join(map(cell, row)) for row in [header, *rows]), *below]) + end


def spelled(pattern):
    return lambda day: pd.Timestamp(day).strftime(pattern)


def grouped(thousands, point):
    return lambda number: f"{float(number):,}".translate(str.maketrans(",.", thousands + point))


SAME = {
    "semicolons": table(";"),
    "tabs": table("\t"),
    "pipes": table("|"),
    "aligned spaces": table("   ", cell=lambda cell: f'"{cell}"'),
    "windows": table(end="\r\n"),
    "old mac": table(end="\r"),
    "all quoted": table(cell=lambda cell: f'"{cell}"'),
    "space before quotes": table(", ", amount=grouped(",", "."), cell=lambda cell: f'"{cell}"'),
    "weka's quotes": table(cell=lambda cell: f"'{cell}'" if " " in cell else cell or "?"),
    "decimal comma": table(";", amount=lambda number: number.replace(".", ",")),
    "thousands points": table(";", amount=grouped(".", ",")),
    "thousands spaces": table(";", amount=grouped("\u00a0", ",")),
    "swiss": table(";", amount=grouped("'", ".")),
    "currency": table(amount=lambda number: f"${number}".replace("$-", "-$")),
    "accounting": table(amount=lambda number: f"({number[1:]})" if "-" in number else number),
    "typographic minus": table(amount=lambda number: number.replace("-", "−")),
    "day first": table(day=spelled("%d/%m/%Y")),
    "month first": table(day=spelled("%m/%d/%y")),
    "dotted dates": table(day=spelled("%d.%m.%Y")),
    "month names": table(day=spelled("%d-%b-%y")),
    "time zone": table(day=lambda day: f"{day}T05:30:00+05:30"),
    "title": table(above=["Sales, spring", ""]),
    "title with semicolons": table(";", above=["Sales, spring;;;", ";;;"]),
    "details": table(above=["Exported,2024-01-01", "Source,till 4", ""]),
    "comments": table(above=["# Exported: today", "# Source: till"], below=["# end"]),
    "group names": table(above=["Place,Values,,Outcome"]),
    "full title row": table(above=["Sales,spring,2024,draft", ""]),
    "year as title": table(above=["2024,,,"]),
    "type rows": table().replace("result\n", "result\ntext,number,time,text\n,,,class\n"),
    "statistics": table(below=["Mean,2643.55,,", "SD,5257.6,,"]),
    "row count": table(below=["", "6 rows selected."]),
    "markdown": table(" | ", end=" |\n").replace("|\n", "|\n--- | --- | --- | --- |\n", 1),
    "separator hint": table(";", above=["sep=;"]),
    "code fence": table(above=["```csv"], below=["```"]),
    "units": table().replace("result\n", "result\n,EUR,,\n"),
    "total": table(below=["Total,13217.75,,"]),
    "remark": table(below=["", "Source: the till"]),
    "padded remark": table(below=[",,,", "Figures are provisional,,,"]),
    "joined exports": table().replace("\nNew York", "\ntown,amount,day,result\nNew York"),
    "blank rows": table(below=[",,,", "  "]).replace("\nNew York", "\n\n,,,\nNew York"),
    "trailing separators": table(end=",,\n"),
    "trailing separator in header": table(header=[*HEADER, ""]),
    "trailing separator in one row": table().replace("bad\n", "bad,\n", 1),
    "margin": table(cell=str).replace("\n", "\n,").join([",", ""]),
    "error cell": table().replace("Paris,,", "Paris,#DIV/0!,"),
    "NA": table().replace("Paris,,", "Paris,n/a,"),
    "case": table().replace("3,2024-12-05,good", "3,2024-12-05, GOOD "),
    "closing period": table().replace("3,2024-12-05,good", "3,2024-12-05,good."),
    "decomposed accent": table().replace("Sète,12000", "Se\u0300te,12000"),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table("\t").encode("utf-16"),
    "utf-16 without bom": table().encode("utf-16-be"),
    "windows-1252": table().encode("cp1252"),
}


@pytest.mark.parametrize("name", SAME)
def test_reads_like_the_clean_file(opened, name):
    dataset = opened(SAME[name])
    expected = pd.DataFrame(ROWS, columns=HEADER).replace("", None)
    assert dataset.frame.to_dict("list").keys() == expected.to_dict("list").keys()
    pd.testing.assert_series_equal(dataset.frame["amount"], expected["amount"].astype(float))
    assert dataset.frame["day"].tolist() == pd.to_datetime(expected["day"]).tolist()
    assert dataset.frame["town"].tolist() == expected["town"].tolist()
    assert dataset.class_counts == {"good": 4, "bad": 2}


@pytest.mark.parametrize(
    "name", ["title", "units", "total", "remark", "joined exports", "error cell", "case", "currency"]
)
def test_whatever_is_left_out_or_changed_is_noted(opened, name):
    assert len(opened(SAME[name]).notes) == 1


@pytest.mark.parametrize(
    ("text", "message", "overrides", "first"),
    [
        ("x;c\n1.234;a\n850;b\n", "line 2: '1.234' in 'x'.*--decimal", {"decimal": "comma"}, 1234),
        ("x;c\n1,234;a\n850;b\n", "line 2: '1,234' in 'x'.*--decimal", {"decimal": "comma"}, 1.234),
        ("x\ty\tz\n1.234\t0,5\t0.5\n850\t1\t1\n", "--decimal", {"decimal": "comma"}, 1234),
        ("x\tc\n1,234\ta\n850\tb\n", "--decimal", {"decimal": "point"}, 1234),
        ("x,c\n01/02/2024,a\n03/04/2024,b\n", "line 2.*--dates", {"dates": "day-first"}, pd.Timestamp("2024-02-01")),
    ],
)
def test_ambiguous_values_ask(opened, text, message, overrides, first):
    with pytest.raises(formats.UnreadableFile, match=message):
        opened(text)
    assert opened(text, **overrides).frame["x"][0] == first


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x;y;c\n1.234;0,5;a\n850;2;b\n", 1234),
        ("x;y;c\n1.234;0.5;a\n850;2;b\n", 1.234),
        ("x;y;c\n1,234;0.5;a\n850;2;b\n", 1234),
        ("x;c\n1,234;a\n0,125;b\n", 1.234),
        ("x,c\n1.234,a\n850,b\n", 1.234),
        ('x,c\n"1,234",a\n850,b\n', 1234),
        ("x,y,c\n01/02/2024,12/31/2024,a\n03/04/2024,01/01/2024,b\n", pd.Timestamp("2024-01-02")),
    ],
)
def test_the_rest_of_the_file_settles_ambiguous_values(opened, text, first):
    dataset = opened(text)
    assert dataset.frame["x"][0] == first
    assert any("thousands mark" in note for note in dataset.notes) == (first == 1234)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("colour,size,c\nred,big,y\nblue,big,n\nred,small,y\n", ["colour", "size", "c"], 3),
        ("red,big,y\nblue,big,n\nred,small,y\n", ["column 1", "column 2", "column 3"], 3),
        ("0,1,2\n5.5,3,1\n4.5,2,0\n1.5,7,0\n", ["0", "1", "2"], 3),
        ("town,2019,2020,c\nA,5,3,y\nB,4,2,n\nC,1,1,y\n", ["town", "2019", "2020", "c"], 3),
        ("1,2,class\n5,3,a\n4,2,b\n1,7,b\n", ["1", "2", "class"], 3),
        (",X1,Y\nID,limit,default\n1,500,0\n2,300,1\n3,200,0\n", ["ID", "limit", "default"], 3),
        ("name,city\nAl,Rome\n\nBo,Oslo\nCy,Bern\nDi,Riga\n", ["name", "city"], 4),
        ("NA,2,a\n1,3,b\n2,4,a\n", ["column 1", "column 2", "column 3"], 3),
        ("1,,,\n1,2,3,a\n2,4,5,b\n3,4,5,b\n", ["column 1", "column 2", "column 3", "column 4"], 4),
        ("1,5;2,5;a\n2,5;3,5;b\n3,5;1,5;a\n", ["column 1", "column 2", "column 3"], 3),
        ("x,x,,c\n1,2,3,a\n4,5,6,b\n", ["x", "x (2)", "column 3", "c"], 2),
        ('"x","c"\n"1",5,"a"\n"2",6,"b"\n"3",5,"b"\n', ["index", "x", "c"], 3),
        ("#,x,c\n1,5,a\n2,6,b\n", ["#", "x", "c"], 2),
        ("tags,c\na;b,y\nc;d,n\na;b,y\n", ["tags", "c"], 3),
        ("name,x,c\nTotal,1,a\nShell,2,b\nTotal,3,a\n", ["name", "x", "c"], 3),
        *(
            (f"name,x,y,c\nAl,1,9,0\nBo,8,2,1\nCy,3,3,0\nDi,5,4,0\n{last}\n", ["name", "x", "y", "c"], rows)
            for last, rows in [
                *(("Max,4,5,1", 5), ("Min,4,,0", 5), ("Suma,2,3,1", 5)),
                *(("Max,8,9,1", 4), ("Min,1,2,", 4), ("Suma,17,18,1", 4), ("Sum,17,18,1\nMax,8,9,1", 4)),
            ]
        ),
        ('x,note,c\n1,"a\nb",y\n2,5" pipe,n\n', ["x", "note", "c"], 2),
    ],
)
def test_header_and_rows_are_found(opened, text, names, rows):
    dataset = opened(text)
    assert (list(dataset.frame), len(dataset)) == (names, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y,c\n1,2,a\n3,b\n4,5,a\n6,7,b\n", "line 3: the row has 2 values"),
        ("x;y;c\n1;2;a\n4;5;a\n6;7;b\n8;9", "line 5: the row has 2 values"),
        ("x,y,c\n1,2,a\n3,4,5,b\n4,5,a\n6,7,b\n", "line 3: the row has 4 values"),
        ('x,c\n1,a\n2,"b\n3,a\n', "line 3: a quote is opened"),
        ('x,c\n1,"a\n2,b\n3,"b"\n4,a\n', "line 2: a quote is opened"),
        ('"x,y,c"\n"1,2,a"\n"3,4,b"\n', "each row is one cell"),
        ("x,c\n", "no rows"),
        (" \n\n", "empty"),
        ('[{"x": 1}]', "this is JSON"),
        (b"PK\x03\x04junk", "not a workbook"),
    ],
)
def test_bad_files_are_refused_with_line_and_cause(opened, content, message):
    with pytest.raises(DataError, match=f"d.csv.*{message}"):
        opened(content)


def test_overrides(opened):
    text = "note\nx:c\n-1:Ja\n2:ja \nn.d.:Ã©\n".encode()
    dataset = opened(text, separator=":", header=2, missing="-1,n.d.", keep_case=True, encoding="utf-8")
    assert dataset.frame["x"].isna().tolist() == [True, False, True]
    assert list(dataset.class_counts) == ["Ja", "ja", "Ã©"]
    assert len(opened("x,c\n1,a\n", header=0)) == 2
    with pytest.raises(DataError, match="line 2: this is not utf-8"):
        opened("x,c\n1,é\n".encode("cp1252"), encoding="utf-8")
    with pytest.raises(DataError, match="no encoding 'zip'"):
        opened("x,c\n1,a\n", encoding="zip")
    with pytest.raises(SpecError, match="decimal must be"):
        opened("x,c\n1,a\n", decimal="x")


def test_a_guessed_encoding_is_shown_with_a_word_even_deep_in_the_file(opened):
    dataset = opened(("x,c\n" + "1,plain\n" * 300_000 + "2,échec\n").encode("cp1252"))
    assert dataset.source.guessed == "Comma-separated, header in row 1, cp1252 (as in 'échec')"


def test_the_default_class(opened):
    assert opened("Class,x,y\na,1,u\nb,2,v\n").class_name == "Class"
    assert opened("travel class,x,y\na,1,u\nb,2,v\n").class_name == "y"
    assert opened("x,y\n1,1.0\n2,0.0\n").class_counts == {"0": 1, "1": 1}
    many = "x,y\n" + "".join(f"{n % 2},{n}\n" for n in range(11))
    assert opened(many).class_name is None
    with pytest.raises(DataError, match=r"11 values.*Cut"):
        opened(many, class_name="y")


def test_the_default_class_is_restored_when_another_is_chosen(opened):
    assert opened("c,kids\na,0\nb,2\n", class_name="c").frame["kids"].tolist() == [0, 2]
    dataset = opened("c,region\ny,NA\nNA,EU\nn,NA\n", class_name="c")
    assert (dataset.frame["region"].tolist(), dataset.class_counts) == (["NA", "EU", "NA"], {"y": 1, "n": 1})


def test_identifiers_are_kept_but_unused(opened):
    rows = [f"{n},{7 * n + 3},{10**17 + n},note number {n},{n * n},{n % 3:05},{n % 2}" for n in range(30)]
    dataset = opened("\n".join([",userId,account,remark,income,zip,c", *rows]))
    assert [attribute.name for attribute in dataset.attributes if attribute.used] == ["income", "zip"]
    assert (dataset.frame["account"][1], dataset.frame["zip"][1]) == ("100000000000000001", "00001")


def test_provenance_columns_show_that_a_csv_was_resampled(opened):
    dataset = opened("x,c,row_origin,parent_row_1,parent_row_2\n1,a,original,1,\n2,b,synthetic,1,2\n")
    assert dataset.already_resampled
    assert [attribute.role for attribute in dataset.attributes] == ["feature", "class", "id", "id", "id"]


def test_gzip_and_its_limits(opened, monkeypatch):
    assert opened(gzip.compress(table().encode()), "d.CSV.gz").name == "d"
    with pytest.raises(DataError, match="damaged"):
        opened(gzip.compress(table().encode())[:-9], "d.csv.gz")
    monkeypatch.setattr("imbexplorer.core.archives._ANY_ARCHIVE_MAY_HOLD", 2**20)
    with pytest.raises(DataError, match="expands to more than"):
        opened(gzip.compress(b"1,a\n" * 2**20), "d.csv.gz")
    with pytest.raises(DataError, match="100,000 columns"):
        opened("1," * 100_001 + "a\n")


def test_accents_saved_as_separate_marks_equal_typed_ones(opened):
    assert opened("x,c\n1,e\u0301chec\n2,re\u0301ussi\n3,re\u0301ussi\n").class_counts == {"échec": 1, "réussi": 2}
