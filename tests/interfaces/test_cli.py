import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn import metrics

import imbexplorer as imb
from imbexplorer.cli import terminal
from imbexplorer.pipeline import tuning
from support import synthetic


def test_list_names_the_catalogues(imbx):
    listed = imbx("list", "--json").json
    assert len(listed["remedies"]) >= 28
    assert {"knn", "one-class", "zero-r"} <= {entry["name"] for entry in listed["classifiers"]}
    assert "nearmiss" in imbx("list").out
    assert re.search(r"\bk +5 +a whole number", imbx("list", "smote").out)
    assert "one-vs-rest" in imbx("list", "edits").out


def test_info_applies_edits_in_order(imbx):
    Path("marks.csv").write_text("a;b;kind;mark\n" + "".join(f"{n % 3};{n},5;k{n % 4};{n % 20}\n" for n in range(40)))
    assert imbx("info", "marks.csv", "--json").json["class"] is None
    edits = ["--cut", "mark=5", "--drop", "b", "--retype", "a=nominal", "--merge", "kind:k0,k1=early"]
    facts = imbx("info", "marks.csv", "--class", "mark", *edits, "--json").json
    assert facts["class_counts"] == {"low": 10, "high": 30}
    assert [(a["name"], a["type"], a["distinct"]) for a in facts["attributes"][:2]] == [
        ("a", "nominal", 3),
        ("kind", "nominal", 3),
    ]
    assert "imbalance ratio 3.00" in imbx("info", "marks.csv", *edits).out


def test_json_and_predictions_agree_with_scikit_learn(imbx):
    arguments = ["-r", "smote:k=5", "-r", "none", "-c", "knn:k=[1,3]", "--predictions", "p.csv", "--json"]
    results = imbx("run", "data.csv", *arguments).json["results"]
    assert [(cell["remedy"], cell["classifier"]) for cell in results] == [
        (remedy, classifier) for remedy in ("smote:k=5", "none") for classifier in ("knn:k=1", "knn:k=3")
    ]
    predictions = pd.read_csv("p.csv")
    for cell in results:
        rows = predictions[(predictions.remedy == cell["remedy"]) & (predictions.classifier == cell["classifier"])]
        assert rows.actual.tolist() == pd.read_csv("data.csv")["class"].iloc[rows.row - 1].tolist()
        assert (
            cell["confusion"] == metrics.confusion_matrix(rows.actual, rows.predicted, labels=cell["labels"]).tolist()
        )
        assert cell["mcc"] == pytest.approx(metrics.matthews_corrcoef(rows.actual, rows.predicted))
        expected = metrics.average_precision_score(rows.actual == "c1", rows["score:c1"])
        assert (cell["minority"], cell["per_class"]["c1"]["average_precision"]) == ("c1", pytest.approx(expected))


def test_the_defaults_are_no_remedy_and_five_classifiers(imbx):
    results = imbx("run", "data.csv", "--json").json["results"]
    assert [cell["classifier"] for cell in results] == ["knn", "mlp", "naive-bayes", "svm", "tree"]
    assert {cell["remedy"] for cell in results} == {"none"}


def test_resample_gives_the_counts_asked_for(imbx):
    imbx("resample", "data.csv", "-r", "SMOTE -K 5 -P 200", "-o", "more.arff", "--shuffle")
    assert imb.load("more.arff").class_counts == {"c0": 90, "c1": 90}
    assert "Cautions\n- This data was saved after resampling" in imbx("run", "more.arff", "-c", "zero-r").out


def test_a_folder_is_several_data_sets(imbx):
    Path("sets").mkdir()
    for seed in range(3):
        imb.save(synthetic(seed=seed), f"sets/set{seed}.arff")
    assert "Friedman" in imbx("run", "sets", "-r", "none", "-r", "smote", "-r", "random-under", "-c", "logistic").out


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_predict_writes_back_what_numbers_would_lose(imbx, suffix):
    train = synthetic(numeric=2).frame.assign(student_id=range(1000, 1120))
    train.to_csv("train.csv", index=False)
    written = {
        "student_id": ["1001", "X1002", "001003", "1004"],
        "x0": ["$1.50", "$2.00", "n.d.", "$0.25"],
        "room": ["007", "012", "+44", "5"],
        "answer": ["yes", "Yes", "no", "no"],
    }
    new = pd.DataFrame(written).assign(x1=[0.5, 1, 2, 3])
    new.to_csv("new.csv", index=False) if suffix == ".csv" else new.to_excel("new.xlsx", index=False)
    said = imbx("predict", "train.csv", f"new{suffix}", "-r", "class-weight", "-c", "logistic", "-o", "out.csv").err
    out = pd.read_csv("out.csv", dtype=dict.fromkeys(written, str))
    assert out[list(written)].to_dict("list") == written
    clean = imb.predict(train, new.assign(x0=[1.5, 2, None, 0.25]), "class-weight", "logistic", class_name="class")
    assert out["score:c1"].tolist() == pytest.approx(clean["score:c1"].tolist())
    assert "+calibrate" in said


def test_predict_keeps_the_users_columns_and_sorts_by_risk(imbx):
    new = synthetic((8, 4), nominal=1, shift=3, seed=3).frame
    new.iloc[:, ::-1].drop(columns="class").assign(name=[f"=row {n}" for n in range(12)]).to_csv("new.csv", index=False)
    imbx("predict", "data.csv", "new.csv", "-r", "smote", "-c", "logistic", "-o", "out.csv", "--sort")
    out = imb.load("out.csv").frame
    assert list(out.columns) == ["n0", "x3", "x2", "x1", "x0", "name", "predicted", "score:c1", "score:c0"]
    assert out["score:c1"].is_monotonic_decreasing
    assert set(out["name"][:4]) == {f"=row {n}" for n in new.index[new["class"] == "c1"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "absent.csv"], "absent.csv"),
        (["run", "data.csv", "-r", "smot"], "Did you mean 'smote'"),
        (["run", "data.csv", "--folds", "1"], "folds must be a whole number from 2"),
        (["run", "data.csv", "--folds", "many"], "folds must be"),
        (["run", "data.csv", "--split", "100"], "below 100"),
        (["run", "data.csv", "--jobs", "0"], "at least 1"),
        (["run", "data.csv", "--class", "clas"], "Did you mean 'class'"),
        (["run", "data.csv", "--costs", "5"], "JSON map"),
        (["run", "data.csv", "--metric", "auc"], "no metric"),
        (["run", "data.csv", "-o", "out.odt"], ".xlsx"),
        (["run", "data.csv", "-o", "absent/out.csv"], "does not exist"),
        (["run", "data.csv", "-o", "./data.csv"], "is an input"),
        (["run", "data.csv", "--predictions", "data.csv"], "is an input"),
        (["resample", "data.csv", "-r", "smote", "-o", "data.csv"], "is an input"),
        (["predict", "data.csv", "data.csv", "-c", "knn", "-o", "data.csv"], "is an input"),
        (["predict", "data.csv", "data.csv", "-o", "out.csv"], "classifier"),
        (["info", "data.csv", "--cut", "x0"], "NAME=VALUE"),
        (["explode"], "invalid choice"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(imbx, arguments, message):
    before = Path("data.csv").read_bytes()
    ended = imbx(*arguments, status=2)
    assert message in ended.err
    assert (ended.out, ended.err.count("\n"), "unexpected" in ended.err) == ("", 1, False)
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("data.csv", before)]


def test_a_failed_cell_gives_status_1(imbx, monkeypatch):
    real = tuning.learner
    monkeypatch.setattr(tuning, "learner", lambda step: 1 / 0 if step.canonical == "tree" else real(step))
    results = imbx("run", "data.csv", "-c", "tree", "-c", "knn", "--json", status=1).json["results"]
    assert [cell["error"] is None for cell in results] == [False, True]


def test_labels_are_printed_as_text(imbx):
    imb.save(synthetic(labels=["[bold]:smile:", "\x1b[31mred"]), "odd.arff")
    printed = imbx("run", "odd.arff", "-c", "zero-r", "--details").out + imbx("info", "odd.arff").out
    assert "[bold]:smile:" in printed
    assert "\x1b" not in printed


def test_a_wide_table_is_continued_not_cut(capsys, monkeypatch):
    monkeypatch.setattr(terminal, "_UNWRAPPED", 30)
    values = [f"0.{n}{n}{n}" for n in range(8)]
    terminal.print_rows("Title", ["Name", *["A long heading"] * 8], [["row", *values]], [False] + [True] * 8)
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 30
    assert [word for line in lines if line.startswith("row") for word in line.split()[1:]] == values


def test_the_real_command_runs_with_workers(imbx):
    arguments = ["run", "data.csv", "-r", "smote", "-c", "mlp", "--json"]
    done = subprocess.run([sys.executable, "-m", "imbexplorer.cli", *arguments, "--jobs", "2"], capture_output=True)
    scores = [re.findall(r'"(?:mcc|roc_auc)": \S*', text) for text in (done.stdout.decode(), imbx(*arguments).out)]
    assert scores[0] == scores[1] != []


def test_a_file_that_is_read_ahead_gives_the_same_answer(imbx):
    script = (
        "from imbexplorer.cli import main; from imbexplorer.data.io import ahead\n"
        "ahead._WORTHWHILE = range(10**9); main(); assert not ahead._started"
    )
    done = subprocess.run([sys.executable, "-c", script, "info", "data.csv", "--json"], capture_output=True, check=True)
    assert json.loads(done.stdout) == json.loads(imbx("info", "data.csv", "--json").out)


def test_info_loads_no_learning_or_drawing_library(imbx):
    script = "import sys; from imbexplorer.cli import main; main(['info', 'data.csv']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "matplotlib", "PySide6"} & set(loaded)
