"""Saved models."""

import io
import json
import random
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import imbexplorer as imb
from imbexplorer.evaluation.measure import Measure
from imbexplorer.pipeline.catalogues import CLASSIFIERS
from imbexplorer.pipeline.storing import holds_rows
from imbexplorer.remedies.catalogue import REMEDIES
from support import synthetic

pytestmark = pytest.mark.filterwarnings("ignore:This model works by comparing")

TWO, THREE = (synthetic(counts, nominal=2, missing=0.05) for counts in ((60, 20), (50, 25, 15)))
NEW = synthetic((15, 15), nominal=2, missing=0.1, seed=1).frame.drop(columns="class")
SMALL = {"forest": ":trees=5", "boosted-trees": ":trees=5", "adaboost": ":rounds=5", "ga-smote": ":generations=2"}
SMALL |= {"balanced-forest": ":trees=5", "easy-ensemble": ":members=2,rounds=3", "instance-hardness": ":trees=3"}
CELLS = [
    *(("none", each.name + SMALL.get(each.name, "")) for each in CLASSIFIERS),
    *((each.name + SMALL.get(each.name, ""), None if each.own_learner else "naive-bayes") for each in REMEDIES),
    *(("none", "svm:kernel=rbf"), ("none", "svm:kernel=poly"), ("class-weight", "one-class"), ("class-weight", "knn")),
    *(("smote+calibrate:method=isotonic+threshold", "tree"), ("min-cost", "svm")),
]


def reopened(model, folder):
    model.save(folder / "m.imbm", overwrite=True)
    return imb.load_model(folder / "m.imbm")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


def npy(array, **options):
    np.save(stream := io.BytesIO(), array, **options)
    return stream.getvalue()


@pytest.mark.parametrize(("remedy", "classifier"), CELLS)
def test_a_saved_model_predicts_exactly_as_the_trained_one(remedy, classifier, tmp_path):
    for data, settings in ((TWO, {}), (THREE, {"select": 4, "scale": "robust"})):
        model = imb.train(data, remedy, classifier, **settings)
        opened = reopened(model, tmp_path)
        assert_frame_equal(opened.predict(NEW), model.predict(NEW), check_exact=True)
        assert opened.describe() == model.describe()


def test_a_model_scores_as_a_study_with_a_test_file_does():
    test = synthetic((15, 15), nominal=2, seed=2)
    (cell,) = imb.run(TWO, "class-weight", "logistic", test=test).cells
    assert np.array_equal(
        imb.train(TWO, "class-weight", "logistic").predict(test.frame)["score:c1"], cell.scores[0, :, 1]
    )


def test_column_edits_and_reading_travel_without_the_training_file(imbx, tmp_path):
    frame = TWO.frame.assign(grade=np.where(TWO.frame["class"] == "c1", 5.5, 12.5), x1=TWO.frame["x1"].fillna(-99))
    frame.drop(columns="class").to_csv("train.csv", sep=";", decimal=",", index=False)
    frame.drop(columns=["class", "grade"]).to_csv("new.csv", sep=";", decimal=",", index=False)
    edits = ["--edit", "rename:name=x0,to=first", "--edit", "missing:names=x1,values=-99", "--cut", "grade=10"]
    options = [*edits, "--merge", "n0:a,b=ab", "-r", "smote+threshold", "-c", "logistic"]
    imbx("predict", "train.csv", "new.csv", *options, "-o", "fresh.csv")
    imbx("train", "train.csv", *options, "-o", "m.imbm")
    (tmp_path / "train.csv").unlink()
    said = imbx("predict", "m.imbm", "new.csv", "-o", "saved.csv").err
    assert (tmp_path / "saved.csv").read_bytes() == (tmp_path / "fresh.csv").read_bytes()
    assert "Absent" not in said and "never occurs" not in said and "Far outside" not in said
    shown = imbx("show", "m.imbm").out
    assert "Logistic regression with SMOTE" in shown and "first" in shown and "the class of interest is low" in shown


@pytest.mark.parametrize("extra", [["-c", "tree"], ["--seed", "2"], ["--drop", "x0"]])
def test_a_saved_model_takes_no_training_options(imbx, extra):
    imbx("train", "data.csv", "-c", "zero-r", "-o", "m.imbm")
    assert "as it was trained" in imbx("predict", "m.imbm", "data.csv", "-o", "out.csv", *extra, status=2).err


def test_a_model_from_results_records_their_scores(imbx, tmp_path):
    results = imb.run(TWO, ["none", "smote"], "logistic", folds=3, select=2)
    imb.export(results, "study.imbx")
    imbx("train", "study.imbx", "-r", "smote", "-c", "logistic", "-o", "saved.imbm")
    for model in (reopened(imb.train(results, "smote", "logistic"), tmp_path), imb.load_model("saved.imbm")):
        assert model.trained.validation.scores["Balanced accuracy"] == Measure().pooled(results.cells[1])
        assert "3-fold cross-validation" in model.describe() and "Selected" in model.describe()
    with pytest.raises(imb.ImbexplorerError, match="one of their cells"):
        imb.train(results, "adasyn", "logistic")


@pytest.mark.parametrize(("remedy", "classifier"), CELLS[: len(list(CLASSIFIERS))] + CELLS[-6:])
def test_training_rows_are_held_only_where_saving_says_so(remedy, classifier, tmp_path):
    data = synthetic((60, 20), numeric=5)
    model = imb.train(data, remedy, classifier)
    model.save(tmp_path / "m.imbm")
    encoding, found = model.trained.fitted.encoding, 0
    rows = data.frame.drop(columns="class").to_numpy()
    for name, content in members(tmp_path / "m.imbm").items():
        if name.endswith(".npy") and (array := np.load(io.BytesIO(content))).shape[1:] == (5,):
            found += sum(
                np.isclose(form[:, None], array).all(axis=2).any()
                for form in (rows, (rows - encoding.centre) / encoding.scale)
            )
    assert bool(found) == holds_rows(model.trained)


def test_saving_training_rows_says_so(imbx):
    assert "training rows" in imbx("train", "data.csv", "-c", "knn", "-o", "m.imbm").err
    assert "training rows" not in imbx("train", "data.csv", "-c", "tree", "-o", "m.imbm").err
    with pytest.warns(UserWarning, match="training rows"):
        imb.train(TWO, "none", "knn").save("m.imbm")


def test_what_was_removed_is_not_in_the_model(imbx, tmp_path):
    towns = np.where(np.arange(80) < 5, "Secretville", np.where(np.arange(80) % 2, "Ayr", "Bath"))
    TWO.frame.assign(hiv_status=np.resize(["poz", "neg"], 80), town=towns).to_csv("private.csv", index=False)
    edits = [
        "--merge",
        "hiv_status:poz,neg=any",
        "--drop",
        "hiv_status",
        "--edit",
        "filter:name=town,test=differs,value=Secretville",
    ]
    imbx("train", "private.csv", "--class", "class", *edits, "-c", "naive-bayes", "-o", "m.imbm")
    content = b"".join(members("m.imbm").values())
    assert [word for word in ("hiv_status", "poz", "Secretville", str(tmp_path)) if word.encode() in content] == []
    pd.read_csv("private.csv").to_csv("bare.csv", index=False, header=False)
    for name in ("private", "bare"):
        imbx("predict", "m.imbm", f"{name}.csv", "-o", f"{name}-out.csv")
    assert pd.read_csv("bare-out.csv")["score:c1"].equals(pd.read_csv("private-out.csv")["score:c1"])


def test_a_model_is_shown_as_text_in_a_notebook():
    page = imb.train(replace(synthetic(labels=["<b>", "$a$"]), name="<i>"), "none", "tree")._repr_html_()
    assert "&lt;b&gt;" in page and "<b>" not in page and "<i>" not in page


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda files: files | {"model.json": files["model.json"].replace(b'"version": 1', b'"version": 2')}, "newer"),
        (lambda files: files | {"model.json": files["model.json"].replace(b'"encoding"', b'"os.system"')}, "damaged"),
        (lambda files: files | {"model.json": b"[" * 100_000}, "damaged"),
        (lambda files: files | {"arrays/0.npy": npy(np.array([print]), allow_pickle=True)}, "damaged"),
        (lambda files: files | {"arrays/0.npy": npy(np.arange(4)).replace(b"(4,), }    ", b"(99999,), }")}, "damaged"),
        (lambda files: files | {"arrays/0.npy": bytes(200 * 2**20)}, "limit"),
        (lambda files: {"model.json": files["model.json"]}, "damaged"),
    ],
)
def test_a_damaged_newer_or_oversized_file_gets_a_message(change, message, tmp_path):
    imb.train(TWO, "none", "tree").save(path := tmp_path / "m.imbm")
    repack(path, change(members(path)))
    with pytest.raises(imb.ImbexplorerError, match=message):
        imb.load_model(path)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("remedy", "classifier"), CELLS[: len(list(CLASSIFIERS))] + CELLS[-6:])
def test_no_damaged_array_crashes_or_hangs(remedy, classifier, tmp_path):
    imb.train(THREE, remedy, classifier).save(path := tmp_path / "m.imbm")
    files, chance, refused = members(path), random.Random(0), 0
    names = [name for name in files if name.endswith(".npy")]
    for name in [*chance.sample(names, 5), *names[-12:-2]]:
        array = np.load(io.BytesIO(files[name]))
        changes = [array[:-1] if array.ndim else array[None], np.zeros_like(array), array.astype(np.int64) + 10**6]
        repack(path, files | {name: npy(chance.choice(changes))})
        try:
            model = imb.load_model(path)
            model.predict(NEW), model.describe()
        except imb.ImbexplorerError:
            refused += 1
    assert refused


def test_the_manifest_is_plain_json(tmp_path):
    imb.train(TWO, "threshold", "forest:trees=2").save(tmp_path / "m.imbm")
    files = members(tmp_path / "m.imbm")
    manifest = json.loads(files.pop("model.json"), parse_constant=pytest.fail)
    assert (manifest["format"], manifest["version"]) == ("imbexplorer-model", 1)
    assert all(np.load(io.BytesIO(content), allow_pickle=False).dtype.kind in "biuf" for content in files.values())


def test_what_limits_a_model_travels_with_it(imbx, tmp_path):
    leaky = replace(TWO, frame=TWO.frame.assign(refund=TWO.frame["class"].cat.codes * 5.0))
    with pytest.warns(UserWarning, match="'refund' alone predicts"):
        imb.train(imb.run(leaky, "none", "tree", folds=2), "none", "tree").save("m.imbm")
    assert "(optimistic if 'refund' gives the class away)" in " ".join(imbx("show", "m.imbm").out.split())
    assert "'refund' alone predicts" in imbx("predict", "m.imbm", "data.csv", "-o", "out.csv").err
