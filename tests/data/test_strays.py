"""A few words among numbers leave the column numeric; scales and codes stay labels."""

import numpy as np
import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.data.edits.catalogue import apply_edit
from imbexplorer.data.io.reading import from_frame, read
from imbexplorer.data.matching import match, read_like

MEASURED = [f"{7 + n / 4}" for n in range(40)]
WHOLE = [str(100 + n) for n in range(40)]


def table(cells, name="x"):
    return pd.DataFrame({name: cells, "c": [("ok", "bad")[n % 2] for n in range(len(cells))]})


@pytest.fixture(params=["csv", "xlsx", "parquet", "read_csv", "objects"])
def through(request, tmp_path):
    def through(frame):
        frame.to_csv(tmp_path / "d.csv", index=False)
        if request.param == "csv":
            return read(tmp_path / "d.csv")
        if request.param == "read_csv":
            return from_frame(pd.read_csv(tmp_path / "d.csv"))
        if request.param == "parquet":
            frame.to_parquet(tmp_path / "d.parquet")
            return read(tmp_path / "d.parquet")
        mixed = frame.astype(object).map(lambda cell: float(cell) if cell in MEASURED else cell)
        mixed.to_excel(tmp_path / "d.xlsx", index=False)
        return read(tmp_path / "d.xlsx") if request.param == "xlsx" else from_frame(mixed)

    return through


@pytest.mark.parametrize(
    ("cells", "numbers", "note"),
    [
        (["<5"], [4.999], "1 limit among its numbers read as follows: '<5' as 4.999"),
        (["< 0.5", ">100", "≥90", "65+"], [0.4999, 100.1, 90, 65], "4 limits"),
        (["<5"] * 90, [4.999] * 90, "90 limits"),
        (["see notes", "1O.5"], [np.nan] * 2, "2 values among its numbers ('see notes' and '1O.5') read as missing"),
        (["unknown"] * 90, [np.nan] * 90, "90 values among its numbers ('unknown')"),
        (["8,5"], [8.5], "'8,5' as 8.5"),
    ],
)
def test_strays_leave_a_column_numeric(through, cells, numbers, note):
    dataset = through(table([*MEASURED, *cells]))
    np.testing.assert_array_equal(dataset.frame["x"], [*map(float, MEASURED), *numbers])
    assert dataset.attribute("x").used
    assert note in " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("doors", ["1", "2", "3"] * 20 + ["more"]),
        ("children", ["0", "1", "2", "3+"] * 20),
        ("age", ["<18", "18-30", "31-60", ">60"] * 20),
        ("diagnosis", [*WHOLE, "V57", "E888"] * 2),
        ("zip", [*WHOLE, "abroad"] * 2),
        ("branch", [*(f"{n:03}" for n in range(40)), "web"] * 2),
        ("fault class", [*WHOLE, "normal"] * 2),
    ],
)
def test_scales_and_codes_stay_labels(through, name, cells):
    assert through(table(cells, name)).frame[name].tolist() == cells


def test_one_limit_does_not_change_the_study(tmp_path):
    rng = np.random.default_rng(0)
    sick = rng.random(300) < 0.2
    frame = pd.DataFrame({"marker": rng.normal(10 + 2 * sick).round(3), "class": np.where(sick, "sick", "well")})
    frame.loc[np.argmin(frame["marker"]), "marker"] = 4.999
    (tmp_path / "d.csv").write_text(frame.to_csv(index=False).replace("4.999", "<5"))
    forms = (frame, tmp_path / "d.csv", pd.read_csv(tmp_path / "d.csv"))
    clean, *others = (imb.scores(imb.run(data, "none", "logistic", jobs=1))["ROC AUC (sick)"][0] for data in forms)
    assert others == [clean, clean]
    assert clean > 0.85


def test_a_cut_at_the_limit_puts_it_below(opened):
    dataset = opened(table([*MEASURED, "<7", "<7"]).to_csv(index=False))
    assert apply_edit(dataset, "cut:name=x,at=7").class_counts == {"low": 2, "high": 40}


def test_a_stray_unit_or_a_word_among_dates_is_missing(opened):
    frame = table([*(f"{cell} kg" for cell in MEASURED), "150 lb"])
    frame["day"] = [*pd.date_range("2024-01-01", periods=40).strftime("%Y-%m-%d"), "soon"]
    dataset = opened(frame.to_csv(index=False))
    assert [attribute.kind for attribute in dataset.attributes] == ["numeric", "nominal", "date"]
    assert dataset.frame.count().tolist() == [40, 41, 40]


def test_the_user_can_keep_labels(opened):
    cells = [*WHOLE, "other"]
    assert opened(table(cells).to_csv(index=False), nominal="x").frame["x"].tolist() == cells
    assert from_frame(table(WHOLE * 2)).frame["x"].tolist() == WHOLE * 2
    assert from_frame(table(pd.Categorical(cells))).frame["x"].tolist() == cells


def test_new_rows_are_read_as_the_training_rows_were(opened, file):
    train = opened(table([*MEASURED, "<5"]).to_csv(index=False))
    cells = table(["<5", "lost", "8"])
    for new in (read_like(file(cells.to_csv(index=False), "new.csv"), train), imb.load(cells)):
        matched = match(train, new, need_class=False)
        np.testing.assert_array_equal(matched.frame["x"], [4.999, np.nan, 8])
        assert len(matched.notes) == 2


def test_new_rows_keep_their_codes_and_cells():
    train = table([*WHOLE, "V57", "E888"] * 2)
    new = table([*WHOLE, "V57"]).set_axis(range(41, 0, -1))
    assert match(imb.load(train), imb.load(new), need_class=True).frame["x"].tolist() == new["x"].tolist()
    assert imb.predict(train, new, "none", "naive-bayes")["x"].equals(new["x"])
