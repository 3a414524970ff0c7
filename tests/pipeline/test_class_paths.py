"""Specs that name a library's class."""

import inspect
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.utils.testing import all_estimators as imblearn_estimators
from sklearn.neural_network import MLPClassifier
from sklearn.utils import all_estimators

import imbexplorer as imb
from imbexplorer.cli import main
from imbexplorer.core.errors import SpecError
from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES, classifier_spec
from imbexplorer.pipeline.class_paths import CLASSIFIER_PATHS, SAMPLER_PATHS, instance
from imbexplorer.reports.reproduce import as_command
from imbexplorer.workspace.workspace import Workspace
from support import synthetic

DATA = synthetic(nominal=1, missing=0.05, labels=["no", "yes"])
EXTRA_TREES = "sklearn.ensemble.ExtraTreesClassifier"


def test_the_list_holds_every_class_that_literals_can_make():
    def needs_an_object(cls):
        parameters = inspect.signature(cls).parameters
        required = [name for name, each in parameters.items() if each.default is each.empty]
        return required not in ([], ["categorical_features"])

    classes = [*all_estimators("classifier"), *imblearn_estimators()]
    names = {name for name, cls in classes if not needs_an_object(cls)}
    listed = [path for path in CLASSIFIER_PATHS + SAMPLER_PATHS if path.startswith(("sklearn", "imblearn"))]
    made = {type(instance(path, {})).__name__ for path in listed}
    assert names - made <= {"FunctionSampler", "SelfTrainingClassifier", "ValueDifferenceMetric", "ClassifierChain"}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("os.system:command=ls", "not in the libraries"),
        ("sklearnx.svm.SVC", "not in the libraries"),
        ("sklearn.utils.fixes.os.system", "not a classifier"),
        ("sklearn.datasets.fetch_openml", "not a classifier"),
        ("sklearn.linear_model.LinearRegression", "not a classifier"),
        ("sklearn.pipeline.Pipeline:memory=cache", "not a classifier"),
        ("sklearn.ensemble._forest.ExtraTreesClassifier", f"Did you mean '{EXTRA_TREES}'"),
        ("imblearn.over_sampling.SMOTE", "among the remedies"),
        (f"{EXTRA_TREES}:n_estimators=print(1)", "must be a number, a word"),
        (f"{EXTRA_TREES}:memory=cache", "names a file, a cache or code"),
        ("catboost.CatBoostClassifier:train_dir=out", "names a file"),
        ("lightgbm.LGBMClassifier:forcedsplits_filename=a", "names a file"),
        ("xgboost.XGBClassifier:callbacks=(1,)", "names a file"),
        ('lightgbm.LGBMClassifier:objective="binary fs=a"', "only numbers and single words"),
        (f"{EXTRA_TREES}:n_estimators=1,n_estimators=2", "given twice"),
    ],
)
def test_refusals_import_nothing(spec, message):
    before = set(sys.modules)
    with pytest.raises(SpecError, match=message):
        CLASSIFIERS.expand(spec)
    assert set(sys.modules) == before


def test_literals_and_lists():
    text = (
        'sklearn.neural_network.MLPClassifier:solver=sgd,hidden_layer_sizes=[(4,2),3],alpha=1e+3,shuffle=false,tol="5"'
    )
    specs = CLASSIFIERS.expand(text)
    assert [CLASSIFIERS.parse(spec.text).canonical for spec in specs] == [spec.text for spec in specs]
    made = [instance(spec.steps[0].entry.name, spec.steps[0].values) for spec in specs]
    assert [each.hidden_layer_sizes for each in made] == [(4, 2), 3]
    assert (made[0].solver, made[0].alpha, made[0].shuffle, made[0].tol) == ("sgd", 1000, False, "5")
    assert CLASSIFIERS.parse("sklearn.svm.SVC:kernel='rbf', C=2").canonical == "sklearn.svm.SVC:C=2,kernel=rbf"
    assert len(REMEDIES.expand('imblearn.over_sampling.SMOTE:sampling_strategy=[{"a+b":9},0.5]+tomek')) == 2


def test_an_object_goes_by_its_path_only_if_that_makes_the_same_object():
    assert (
        classifier_spec(MLPClassifier((3, 2))).text == "sklearn.neural_network.MLPClassifier:hidden_layer_sizes=(3,2)"
    )
    assert classifier_spec(MLPClassifier([3, 2])).text == "MLPClassifier(hidden_layer_sizes=[3, 2])"


def test_an_unknown_argument_stops_the_study_before_it_starts():
    with pytest.raises(SpecError, match="Did you mean 'n_estimators'"):
        imb.run(DATA, "none", f"{EXTRA_TREES}:n_estimator=3")


def test_the_copied_command_repeats_a_study_of_plain_objects(tmp_path, capsys):
    imb.save(DATA, tmp_path / "data.csv")
    remedy, classifier = SMOTE(sampling_strategy={"yes": 50}), MLPClassifier((3, 2), max_iter=5)
    results = imb.run(tmp_path / "data.csv", remedy, classifier, folds=2)
    assert "stopped before it had converged" in " ".join(results.cells[0].notes)
    assert main([*shlex.split(as_command(results.study))[1:], "--jobs", "1", "-o", str(tmp_path / "again.imbx")]) == 0
    assert np.array_equal(imb.open_results(tmp_path / "again.imbx").cells[0].scores, results.cells[0].scores)


def test_results_reopen_without_the_library(tmp_path, monkeypatch):
    remedies = ["none", "imblearn.over_sampling.SMOTENC:sampling_strategy=[0.5,1.0]+tomek"]
    results = imb.run(DATA, remedies, f"{EXTRA_TREES}:n_estimators=3", folds=2)
    imb.export(results, project := tmp_path / "study.imbx")
    for module in ("sklearn.ensemble", "imblearn", "imblearn.over_sampling"):
        monkeypatch.setitem(sys.modules, module, None)
    reopened = imb.open_results(project)
    pd.testing.assert_frame_equal(imb.scores(reopened), imb.scores(results))
    assert imb.figure(reopened, "amount").axes
    imb.export(reopened, tmp_path / "report.md")
    assert "was scikit-learn's class of that name" in (tmp_path / "report.md").read_text("utf-8")
    assert Workspace.from_file(project).draft.remedies.chosen == results.study.remedies
    with pytest.raises(SpecError, match="needs scikit-learn, which is not installed"):
        imb.run(project)


@pytest.mark.parametrize("path", ["xgboost.XGBClassifier", "lightgbm.LGBMClassifier", "catboost.CatBoostClassifier"])
def test_boosters_are_quiet_and_weigh_the_class_of_interest(path, tmp_path, monkeypatch, capfd):
    library = pytest.importorskip(path.partition(".")[0])
    monkeypatch.chdir(tmp_path)
    data = synthetic((150, 45), shift=0.4, labels=["good", "bad"])
    results = imb.run(data, "none", f"{path}:n_estimators=10,scale_pos_weight=[1,20]", folds=2, jobs=1)
    plain, weighted = (cell.scores[..., 1].mean() for cell in results.cells)
    assert weighted > plain and library.__version__ in results.versions.values()
    lacking = imb.run(synthetic((40, 1, 40), shift=3), "class-weight", f"{path}:n_estimators=5", folds=2, jobs=1)
    assert lacking.cells[0].error is None
    assert capfd.readouterr().out == "" and not list(tmp_path.iterdir())
