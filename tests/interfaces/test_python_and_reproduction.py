import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbexplorer as imb
from imbexplorer.reports.reproduce import as_command, as_python
from support import synthetic


def test_a_dataframe_runs_and_is_left_alone():
    frame = synthetic(labels=[0, 1]).frame.astype({"class": int})
    before = frame.copy()
    results = imb.run(frame, ["none", "smote"], "logistic", positive=0, folds=5)
    assert imb.scores(results)[["Remedy", "Minority"]].to_numpy().tolist() == [["none", "0"], ["smote", "0"]]
    assert "rows of class '0'" in imb.verdict(results)
    assert imb.resample(frame, "random-under").after == {"0": 30, "1": 30}
    assert frame.equals(before)


def test_predict_equals_a_scikit_learn_pipeline():
    train, new = synthetic().frame, synthetic(seed=1).frame.drop(columns="class")
    reference = make_pipeline(StandardScaler(), LogisticRegression(C=10, tol=1e-10)).fit(
        train[new.columns], train["class"]
    )
    out = imb.predict(train, new.iloc[:, ::-1], "none", "logistic")
    assert out["score:c1"].to_numpy() == pytest.approx(reference.predict_proba(new)[:, 1], abs=1e-5)
    assert out["predicted"].tolist() == reference.predict(new).tolist()


def test_predict_repeats_column_edits_and_never_replaces_a_column():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"hours": rng.integers(0, 20, 200), "predicted": rng.normal(size=200)})
    train = imb.load(frame.assign(mark=frame["hours"]), edits=["cut:name=mark,at=5", "rename:name=hours,to=study"])
    out = imb.predict(train, frame, "none", "tree")
    assert list(out.columns) == ["hours", "predicted", "predicted (2)", "score:low", "score:high"]
    assert ((out["predicted (2)"] == "low") == (frame["hours"] < 5)).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"folds": 3, "repeats": 2, "seed": 0, "positive": "-a $(b)", "scale": "range", "select": 2, "leak_check": True},
        {"split": 62.5, "keep_order": True, "costs": {"it's": {"-a $(b)": 4}}},
        {"test": "it's new.csv"},
    ],
)
@pytest.mark.parametrize("shareable", [False, True])
def test_the_copied_command_and_script_give_the_same_numbers(imbx, settings, shareable):
    imb.save(synthetic(nominal=1, labels=["-a $(b)", "it's"]), "it's here.csv")
    imb.save(synthetic(nominal=1, labels=["-a $(b)", "it's"], seed=1), "it's new.csv")
    edits = ["drop:names=x0", 'rename:name=x1,to="two words; `x`"', "subsample:percent=80"]
    data = imb.load("it's here.csv", edits=edits, missing="-1", header=1, keep_case=True)
    results = imb.run(data, ["none", "smote:percent=[50,100]"], "tree", **settings)
    expected = imb.scores(results)
    program, *arguments = shlex.split(as_command(results.study, shareable=shareable))
    imbx(*arguments, "-o", "again.imbx")
    assert program == "imbx"
    assert imb.scores(imb.open_results("again.imbx")).equals(expected)
    script = {}
    exec(as_python(results.study), script)
    assert imb.scores(script["results"]).equals(expected)


def test_differently_edited_data_sets_get_a_command_each(imbx):
    results = imb.run([Path("data.csv"), imb.load("data.csv", edits="drop:names=x0")], classifiers="zero-r")
    assert ["--edit" in line for line in as_command(results.study).splitlines()] == [False, True]
