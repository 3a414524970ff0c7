"""Synthetic files as other programs write them: cells, headers, code pages and the default class."""

import json
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.cli.__main__ import main
from imbexplorer.core.errors import DataError
from imbexplorer.data.default_class import other_classes
from imbexplorer.data.matching import match, read_like

ROWS = range(40)
RESULT = ["bad" if n % 5 == 0 else "ok" for n in ROWS]
FLAG = [int(n % 5 == 0) for n in ROWS]
WHOLE = [n * 37 % 59 + 1 for n in ROWS]
REAL = [n * 53 % 97 + 0.25 for n in ROWS]
MOMENTS = [datetime(2021, 1, 1) + timedelta(minutes=33_331 * n) for n in ROWS]
COUNTS = {"ok": 32, "bad": 8}


def table(header, *columns, separator=","):
    return header + "\n" + "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=False))


def with_column(cells, name="v"):
    return table(f"x,{name},class", REAL, [f'"{cell}"' for cell in cells], RESULT)


def arff(declarations, *columns):
    return table("@relation r\n" + "".join(f"@attribute {each}\n" for each in declarations) + "@data", *columns)


@pytest.mark.parametrize("form", ["{} months", "{}y", "{} mg/dL", "{} years old", "{}歳", "{} €", "{}°C"])
def test_a_shared_unit_is_taken_off(opened, form):
    dataset = opened(with_column(map(form.format, WHOLE)))
    assert dataset.frame["v"].tolist() == WHOLE
    assert "without the unit" in dataset.notes[0]


@pytest.mark.parametrize("forms", [("{} months", "{} years"), ("Item {}",), ("{}th",), ("{}B",)])
def test_mixed_units_and_codes_stay_labels(opened, forms):
    cells = [forms[n % len(forms)].format(value % 12) for n, value in enumerate(WHOLE)]
    assert opened(with_column(cells)).frame["v"].tolist() == cells


@pytest.mark.parametrize("error", ["#WERT!", "#NV", "#N/D", "#¡VALOR!", "#ЗНАЧ!", "#DEEL/0!", "Err:502"])
def test_spreadsheet_errors_in_any_language_are_missing(opened, error):
    dataset = opened(with_column([error] * 6 + REAL[6:]))
    assert dataset.frame["v"].dropna().tolist() == REAL[6:]
    assert "6 spreadsheet errors" in dataset.notes[0]


@pytest.mark.parametrize("form", ["%H:%M", "%I:%M %p", "%H:%M:%S", "%Hh%M"])
def test_times_of_day_are_hours(opened, form):
    dataset = opened(with_column(each.strftime(form) for each in MOMENTS))
    assert dataset.frame["v"].tolist() == pytest.approx([each.hour + each.minute / 60 for each in MOMENTS])


@pytest.mark.parametrize("form", ["%Y-%m", "%m/%Y", "%m.%Y", "%b %Y", "%b-%y", "%Y<%m>"])
def test_a_month_is_its_first_day(opened, form):
    chinese = str.maketrans("<>", "年月")  # Windows' strftime takes only the local code page.
    dataset = opened(with_column(f"{each:{form}}".translate(chinese) for each in MOMENTS))
    assert dataset.frame["v"].tolist() == [datetime(each.year, each.month, 1) for each in MOMENTS]


@pytest.mark.parametrize(
    ("form", "hours_east"),
    [
        ("%Y/%m/%d %I:%M:%S %p GMT+2", 2),
        ("%Y/%m/%d %I:%M:%S %p EST", -5),
        ("%a %b %d %H:%M:%S CET %Y", 1),
        ("%a %b %d %Y %H:%M:%S GMT+0100 (Central European Standard Time)", 1),
        ("%B %d, %Y at %I:%M %p", 0),
        ("%d%b%Y:%H:%M:%S", 0),
    ],
)
def test_timestamps_become_utc(opened, form, hours_east):
    dataset = opened(with_column(each.strftime(form) for each in MOMENTS))
    assert dataset.frame["v"].tolist() == [each - timedelta(hours=hours_east) for each in MOMENTS]


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m-%d-%y", "%d-%b-%y", "%d.%m.%y"])
def test_two_digit_years_lie_in_the_past(opened, form):
    days = [datetime(date.today().year - 80 + value, 3, 14) for value in WHOLE]
    dataset = opened(with_column(day.strftime(form) for day in days))
    assert dataset.frame["v"].tolist() == days
    assert "two-digit years" in dataset.notes[0]


def test_a_name_can_put_two_digit_years_in_the_future(opened):
    days = [datetime(date.today().year + value % 20, 3, 14) for value in WHOLE]
    assert opened(with_column((f"{day:%d/%m/%y}" for day in days), "expiry")).frame["expiry"].tolist() == days


def test_new_rows_are_read_as_the_training_file_was(file, tmp_path):
    born = [f"14/03/{10 + n}" for n in ROWS]
    terms, times = [f"{value} months" for value in WHOLE], [f"{each:%H:%M}" for each in MOMENTS]
    train = file(table("born,term,at,class", born, terms, times, RESULT))
    new = file("born,term,at\n01/02/12,1 month,8:30\n01/02/20,24,21:00\n", "new.csv")
    data = imb.load(train)
    imb.train(data, "none", "naive-bayes").save(tmp_path / "m.imbm")
    matched = match(data, read_like(new, data), need_class=False).frame
    assert matched["born"].tolist() == [datetime(1912, 2, 1), datetime(1920, 2, 1)]
    assert (matched["term"].tolist(), matched["at"].tolist()) == ([1, 24], [8.5, 21])
    model = imb.load_model(tmp_path / "m.imbm")
    expected = model.predict(matched[["born", "term", "at"]]).select_dtypes(float).iloc[:, -2:].to_numpy()
    for rows in (new, pd.read_csv(new).assign(born=["1 Feb 12", "1 Feb 20"])):
        assert model.predict(rows).select_dtypes(float).iloc[:, -2:].to_numpy() == pytest.approx(expected)
    with pytest.raises(DataError, match=r"'term' is in 'years'.*'months' in the training data"):
        model.predict(file("born,term,at\n01/02/12,2 years,8:30\n", "other.csv"))


@pytest.mark.parametrize(
    ("header", "separator"),
    [
        ('a,b,r\nAge?,Score?,Passed?\n"{""ImportId"":""1""}","{""ImportId"":""2""}","{""ImportId"":""3""}"', ","),
        ("a,b,r\nHow old are you?,Your score?,Did you pass?\nQID1,QID2,QID3", ","),
        ("a\tb\tr\nc\tcontinuous\td\n\t\tclass", "\t"),
        ("C#a,C#b,cD#r", ","),
        ("# a b r", " "),
        ("# Made by a script\n# a, b, r", " "),
        ("# a,b,r", ","),
    ],
)
def test_other_programs_headers_are_no_data(opened, header, separator):
    dataset = opened(table(header, WHOLE, REAL, RESULT, separator=separator), "d.txt")
    assert dataset.frame.to_dict("list") == {"a": WHOLE, "b": REAL, "r": RESULT}


def test_oranges_types_and_roles_are_honoured(opened):
    text = table("r\tward\tnote\tx\nd\td\ts\tc\nclass\t\tmeta\t", RESULT, FLAG, RESULT, REAL, separator="\t")
    dataset = opened(text, "d.tab")
    assert (dataset.class_name, other_classes(dataset)) == ("r", [])
    assert {each.name: each.kind for each in dataset.attributes if each.used} == {"ward": "nominal", "x": "numeric"}


@pytest.mark.parametrize(
    ("header", "rows", "doubt"),
    [("900.5,700.2,650.8,kind", 40, "--header 0"), ("450,550,650,kind", 40, "--header 0"), ("0.1,0.2,0.3,ok", 41, "")],
)
def test_numbers_in_the_first_row(opened, header, rows, doubt):
    dataset = opened(table(header, *np.random.default_rng(0).random((3, 40)).round(2), RESULT))
    assert len(dataset) == rows
    assert doubt in dataset.notes[0] if doubt else not dataset.notes


def test_a_first_row_that_could_be_either_is_named(opened):
    dataset = opened(table("smoker,bad", ["smoker", "no"] * 20, RESULT))
    assert "--header 1" in dataset.notes[0]


def test_r_means_a_bare_na_as_missing_and_escapes_its_quotes(opened):
    names = [f'"{n + 1}"' for n in ROWS]
    text = table('"g" "r"', names, ["NA", r'"5\" pipe"', '"NA"', '"c"'] * 10, map('"{}"'.format, RESULT), separator=" ")
    dataset = opened(text, "d.txt")
    assert dataset.frame["g"].value_counts().to_dict() == {'5" pipe': 10, "NA": 10, "c": 10}
    assert opened(table("g,r", ["NA", "yes", "no", "no"] * 10, RESULT)).frame["g"].count() == 30


@pytest.mark.parametrize(
    ("values", "used"),
    [(range(1, 41), False), (range(40), False), (range(1001, 1041), False), (range(1980, 2020), True), (WHOLE, True)],
)
def test_a_row_counter_is_an_id_under_any_name(opened, values, used):
    assert opened(table("x,Lfd,r", REAL, values, RESULT)).attribute("Lfd").used == used


SPARSE = ["late" if n % 13 == 0 else "" for n in ROWS]
VOTES = ["y", "n"] * 20


@pytest.mark.parametrize(
    ("text", "chosen", "others"),
    [
        (table("age,x,r", WHOLE, REAL, RESULT), "r", []),
        (table("age,sick,sex,bmi", WHOLE, FLAG, VOTES, REAL), "sick", ["bmi"]),
        (table("age,sick,region", WHOLE, FLAG, "nsew" * 10), "sick", ["region"]),
        (table("age,churn,plan", WHOLE, FLAG, VOTES), "churn", ["plan"]),
        (table("age,a,b,bmi", WHOLE, FLAG, VOTES, REAL), None, ["b", "a"]),
        (table("age,r,remarks", WHOLE, RESULT, SPARSE), "r", []),
        (table("age,r,other", WHOLE, RESULT, SPARSE), "r", ["other"]),
        (arff(["class {ok,bad}", "a {y,n}"], RESULT, VOTES), "class", ["a"]),
        (arff(["party {ok,bad}", "a real", "b real"], RESULT, WHOLE, REAL), "party", ["b"]),
        (arff(["party {ok,bad}", "a {y,n}", "b {y,n}"], RESULT, VOTES, VOTES), "b", ["party"]),
        (arff(["Class {y,n}", "age real", "Survived {ok,bad}"], VOTES, WHOLE, RESULT), "Survived", ["Class"]),
    ],
    ids=range(11),
)
def test_the_likely_class_and_its_rivals(opened, text, chosen, others):
    dataset = opened(text, "d.txt")
    assert (dataset.class_name, other_classes(dataset)) == (chosen, others)


def test_imbx_says_that_the_class_is_a_guess_until_it_is_named(file, capsys):
    path = str(file(table("age,churn,plan", WHOLE, FLAG, VOTES)))
    doubt = "The class 'churn' is a guess. Other candidates: 'plan'. Choose with --class NAME."
    for command in (["info", path], ["run", path, "-r", "none", "-c", "naive-bayes", "--jobs", "1", "--folds", "2"]):
        for chosen in ([], ["--class", "churn"]):
            assert main([*command, *chosen]) == 0
            assert (doubt in " ".join("".join(capsys.readouterr()).split())) == (not chosen)
    main(["info", path, "--json"])
    assert json.loads(capsys.readouterr().out)["class_candidates"] == ["plan"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "věk výsledek prospěl neprospěl"),
        ("cp1250", "életkor eredmény megfelelő hibás"),
        ("cp874", "อายุ ผล ผ่าน ไม่ผ่าน"),
        ("big5", "年齡 類別 正常 異常"),
        ("gbk", "年龄 类别 正常 异常"),
        ("cp932", "年齢 結果 合格 不合格"),
        ("cp1251", "возраст итог да нет"),
        ("cp1254", "yaş sonuç başarılı kaldı"),
        ("cp1252", "edad año sí no"),
        ("cp1252", "età esito sì no"),
        ("cp1252", "alder køn rask død"),
        ("cp1252", "Größe Prüfung gut mäßig"),
        ("cp1252", "x town Nîmes Genève"),
        ("cp1252", "£ r ok bad"),
    ],
)
def test_code_pages(opened, encoding, words):
    x, name, usual, rare = words.split()
    dataset = opened(table(f"{x},{name}", REAL, [rare if flag else usual for flag in FLAG]).encode(encoding))
    assert (list(dataset.frame), dataset.class_counts) == ([x, name], {usual: 32, rare: 8})


def test_an_unsure_encoding_shows_its_rivals_with_a_word(opened):
    (note,) = opened(table("x,r", REAL, ["niño", "niña"] * 20).encode("cp1252")).notes
    assert "'niño' in cp1252 could be" in note
    assert "'nińo' in cp1250" in note
