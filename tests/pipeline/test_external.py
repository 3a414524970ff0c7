"""scikit-learn and imbalanced-learn objects in a study, checked against those libraries' own results."""

import numpy as np
import pandas as pd
import pytest
from imblearn import FunctionSampler
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import ClusterCentroids, RandomUnderSampler, TomekLinks
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, HistGradientBoostingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import imbexplorer as imb
from imbexplorer.evaluation.measure import Measure
from imbexplorer.pipeline.class_paths import SAMPLER_PATHS
from imbexplorer.reports.reproduce import as_command, as_python
from imbexplorer.workspace.workspace import Workspace
from support import synthetic

NUMERIC = synthetic(labels=["no", "yes"]).frame
MIXED = synthetic(nominal=2, missing=0.1, labels=["no", "yes"]).frame.assign(x1=lambda f: (f.x1 * 3).round())


def run(frame, remedies="none", classifiers="logistic", jobs=1, **settings):
    return imb.run(frame, remedies, classifiers, class_name="class", folds=3, jobs=jobs, **settings)


def only_cell(*args, **settings):
    (cell,) = run(*args, **settings).cells
    assert cell.error is None
    return cell


def as_the_library_would(estimator, frame, cell):
    X, y, scores = frame.drop(columns="class"), frame["class"], np.empty((len(frame), 2))
    for fold in range(3):
        test = cell.holdout.fold[0] == fold
        scores[test] = clone(estimator).fit(X[~test], y[~test]).predict_proba(X[test])
    return scores


def test_a_pipeline_scores_as_in_scikit_learn_and_is_not_fitted():
    pipeline = make_pipeline(StandardScaler(), SMOTE(random_state=0), LogisticRegression(class_weight={"yes": 3}))
    cell = only_cell(NUMERIC, "none", pipeline)
    np.testing.assert_allclose(cell.scores[0], as_the_library_would(pipeline, NUMERIC, cell), atol=1e-5)
    assert not hasattr(pipeline[-1], "classes_") and pipeline[-1].random_state is None


@pytest.mark.parametrize("estimator", [MultinomialNB(), BernoulliNB()])
def test_counts_stay_counts(estimator):
    frame = NUMERIC.assign(**{name: NUMERIC[name].abs().mul(3).round() for name in NUMERIC.columns[:-1]})
    cell = only_cell(frame, "none", estimator)
    np.testing.assert_allclose(cell.scores[0], as_the_library_would(estimator, frame, cell))


def test_a_pipeline_picks_its_columns_by_name_and_position():
    frame = MIXED[["n0", "x0", "n1", "x1", "class"]]
    columns = make_column_transformer((OneHotEncoder(), ["n0"]), (SimpleImputer(add_indicator=True), [1, 3]))
    pipeline = make_pipeline(columns, GaussianNB())
    cell = only_cell(frame, "none", pipeline)
    np.testing.assert_allclose(cell.scores[0], as_the_library_would(pipeline, frame, cell), atol=1e-5)
    assert "needs them all" in run(frame, "none", pipeline, select=2).cells[0].error


def test_a_constraint_stays_on_its_column():
    frame = NUMERIC.assign(flag=pd.Categorical(np.where(NUMERIC.x3 > 0, "y", "n")))[["flag", "x0", "class"]]
    booster = HistGradientBoostingClassifier(max_iter=5, monotonic_cst=[0, -1])
    cell = only_cell(frame, "none", booster)
    np.testing.assert_allclose(cell.scores[0], as_the_library_would(booster, frame, cell), atol=1e-5)


def test_missing_numbers_reach_a_classifier_that_takes_them():
    frame = synthetic(shift=0).frame
    frame["x0"] = frame.x0.round().mask(frame["class"] == "c1")
    assert Measure().pooled(only_cell(frame, "none", HistGradientBoostingClassifier(max_iter=20))) == 1


def test_classes_keep_their_own_values_and_order():
    frame = NUMERIC.assign(**{"class": pd.Categorical.from_codes(NUMERIC["class"].cat.codes, [10, 2])})
    estimator = make_pipeline(StandardScaler(), LogisticRegression(class_weight={2: 9}))
    cell = only_cell(frame, "none", estimator)
    expected = as_the_library_would(estimator, frame.astype({"class": int}), cell)[:, 0]
    np.testing.assert_allclose(cell.scores[0][:, cell.holdout.labels.index("2")], expected, atol=1e-5)


def test_its_own_threshold_decides():
    cell = only_cell(NUMERIC, "none", FixedThresholdClassifier(LogisticRegression(), threshold=0.05))
    assert np.array_equal(cell.predicted[0], cell.scores[0, :, 1] >= 0.05)


@pytest.mark.parametrize("estimator", [RidgeClassifier(), SVC(decision_function_shape="ovo"), GaussianNB()])
def test_a_class_that_a_fold_lacks(estimator):
    cell = only_cell(synthetic((40, 1, 30, 30, 30), shift=3).frame, "none", estimator)
    assert cell.probabilities == isinstance(estimator, GaussianNB)
    assert Measure("roc_auc", label="c4").pooled(cell) > 0.95 and Measure("recall", label="c1").pooled(cell) == 0


def test_a_classifier_without_scores_says_so():
    cell = only_cell(NUMERIC, "none", VotingClassifier([("a", GaussianNB()), ("b", RidgeClassifier())]))
    assert not cell.probabilities and "gives no scores" in cell.notes[0]


def test_weights_are_passed_on_or_drawn():
    weighted = only_cell(NUMERIC, "class-weight", make_pipeline(StandardScaler(), GaussianNB()))
    expected = as_the_library_would(GaussianNB(priors=[0.5, 0.5]), NUMERIC, weighted)
    np.testing.assert_allclose(weighted.scores[0], expected, atol=1e-5)
    plain, drawn = run(synthetic((300, 30), shift=0).frame, ["none", "class-weight"], KNeighborsClassifier(15)).cells
    assert "takes no weights" in drawn.notes[0] and drawn.scores[..., 1].mean() > 3 * plain.scores[..., 1].mean()


def test_an_unset_seed_follows_the_study_and_workers_agree():
    class Mine(ClassifierMixin, BaseEstimator):  # As in a script: workers cannot import it.
        def __init__(self, random_state=None):
            self.random_state = random_state

        def fit(self, X, y):
            self.classes_ = np.unique(y)
            return self

        def predict(self, X):
            return np.random.default_rng(self.random_state).choice(self.classes_, len(X))

    classifiers = [Mine(), BaggingClassifier(ExtraTreesClassifier(2), 2)]
    remedies = [RandomUnderSampler(), FunctionSampler(func=lambda X, y: (X[::2], y[::2]))]
    here, there = (run(NUMERIC, remedies, classifiers, jobs).cells for jobs in (1, 2))
    assert len(here) == 4 and all(cell.error is None for cell in there)
    assert all(np.array_equal(a.scores, b.scores) for a, b in zip(here, there, strict=True))
    first, second = (imb.predict(NUMERIC, NUMERIC, "none", Mine(), seed=seed)["predicted"] for seed in (1, 2))
    assert not first.equals(second)


def test_objects_that_print_alike_stay_apart():
    pipelines = [make_pipeline(FunctionTransformer(lambda X, k=k: X[:, :k]), GaussianNB()) for k in (1, 4)]
    results = run(NUMERIC, "none", pipelines)
    first, second = results.cells
    with pytest.raises(imb.ImbexplorerError, match="Several objects"):
        imb.train(results, "none", pipelines[1])
    assert second.classifier == f"{first.classifier} (2)" and not np.allclose(first.scores, second.scores)


@pytest.mark.parametrize(
    ("remedy", "classifier", "message"),
    [
        ("none", SMOTE(), "among the remedies"),
        (GaussianNB(), "tree", "among the classifiers"),
        (make_pipeline(StandardScaler(), SMOTE()), "tree", "may only change rows"),
        ("none", LinearRegression(), "not a classifier"),
        ("none", GaussianNB, r"GaussianNB\(\)"),
        ("none", 3, "not int"),
        ("none", FrozenEstimator(GaussianNB().fit([[0], [1]], [0, 1])), "may have seen the test rows"),
    ],
)
def test_the_wrong_kind_of_object_is_refused(remedy, classifier, message):
    with pytest.raises(imb.ImbexplorerError, match=message):
        run(NUMERIC, remedy, classifier)


def test_failures_name_their_cause():
    failed, fine = run(synthetic((40, 6)).frame, [SMOTE(), "none"]).cells
    assert "Class 'c1' has only 4 training rows" in failed.error and fine.error is None
    search = GridSearchCV(LogisticRegression(), {"C": [1, 2]}, scoring="f1", cv=2)
    assert "no number for any candidate" in run(NUMERIC, "none", search).cells[0].error


def test_smote_makes_the_rows_that_it_makes_alone():
    X, y = NUMERIC.drop(columns="class"), NUMERIC["class"]
    expected, _ = SMOTE(random_state=0).fit_resample(X / X.std(ddof=0), y)
    made = imb.resample(NUMERIC, SMOTE(random_state=0)).dataset.frame
    np.testing.assert_allclose(made.drop(columns="class"), expected * X.std(ddof=0), atol=1e-9)


@pytest.mark.parametrize(
    ("sampler", "origins"),
    [
        (SMOTE(), {"original": 120, "synthetic": 60}),
        (SMOTENC("auto"), {"original": 120, "synthetic": 60}),
        (SMOTENC(["x1"]), {"original": 120, "synthetic": 60}),
        (SMOTEN(), None),
        (RandomOverSampler(), {"original": 120, "copy": 60}),
        (RandomOverSampler(shrinkage=3.0), {"original": 120, "synthetic": 60}),
        (RandomUnderSampler(), {"original": 60}),
        (ClusterCentroids(), None),
        (make_pipeline(SMOTE(), TomekLinks()), None),
    ],
)
def test_rows_come_back_typed_and_with_their_origin(sampler, origins):
    rows = imb.resample(MIXED, sampler, provenance=True).dataset.frame
    origin = rows.pop(rows.columns[len(MIXED.columns) - 1])
    rows = rows[MIXED.columns]
    real, made = rows[origin != "synthetic"], rows[origin == "synthetic"]
    pd.testing.assert_frame_equal(real, MIXED.loc[real.index])
    assert rows.index[origin == "original"].is_monotonic_increasing and (made.x1.dropna() % 1 == 0).all()
    assert origins is None or origin.value_counts()[lambda counts: counts > 0].to_dict() == origins
    assert origins or len(made)
    assert not len(made) or 0 < made.isna().mean().mean() < 0.2


def test_every_sampler_takes_text_labels_and_strategies_name_them():
    frame = synthetic((60, 30), nominal=1, shift=2, labels=["no", "yes"]).frame
    for path in SAMPLER_PATHS:
        assert imb.resample(frame, path).after["yes"] >= 29, path
    assert imb.resample(frame, RandomUnderSampler(sampling_strategy={"no": 7})).after == {"no": 7, "yes": 30}


def test_new_rows_take_labels_of_their_own_class():
    frame = NUMERIC.assign(pair=NUMERIC["class"].map({"no": "p", "yes": "q"}).astype(str))
    frame["trio"] = np.where(frame["class"] == "no", "a", np.where(frame.x0 > 1, "b", "c"))
    made = imb.resample(frame, SMOTE(), class_name="class").dataset.frame[120:]
    assert set(made.pair) == {"q"} and set(made.trio) == {"b", "c"}


def test_an_object_trains_and_describes_itself_but_is_not_saved(tmp_path):
    model = imb.train(MIXED, SMOTENC("auto"), ExtraTreesClassifier(3))
    assert "ExtraTreesClassifier(n_estimators=3" in model.describe() and len(model.predict(MIXED)) == 120
    with pytest.raises(imb.ImbexplorerError):
        model.save(tmp_path / "model.imbm")


def test_results_of_objects_reopen_but_do_not_rerun(tmp_path):
    imb.save(NUMERIC, tmp_path / "data.csv")
    sampler = SMOTE(k_neighbors=NearestNeighbors(n_neighbors=3))
    results = run(tmp_path / "data.csv", ["none", sampler], ["tree", make_pipeline(StandardScaler(), GaussianNB())])
    imb.export(results, project := tmp_path / "study.imbx")
    reopened = imb.open_results(project)
    pd.testing.assert_frame_equal(imb.scores(reopened), imb.scores(results))
    assert imb.figure(reopened, "amount").axes
    draft = Workspace.from_file(project).draft
    assert (draft.remedies.chosen, draft.classifiers.chosen) == (("none",), ("tree",))
    for repeat in (lambda: imb.run(project), lambda: as_command(results.study), lambda: as_python(reopened.study)):
        with pytest.raises(imb.ImbexplorerError, match="a Python object"):
            repeat()
