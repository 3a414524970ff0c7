from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.evaluation.inspection import attribute_importance, fitted_tree
from imbexplorer.evaluation.measure import Measure, confusion, pooled
from imbexplorer.pipeline import tuning
from imbexplorer.study.estimates import slow_parts
from imbexplorer.study.executors.inline import Inline
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.runner import run_study, stream_study
from imbexplorer.study.schedule import Schedule
from imbexplorer.study.study import Study
from support import synthetic


def run(dataset, remedies=("none",), classifiers=("logistic",), **settings):
    return run_study(Study((dataset,), remedies, classifiers, **settings), jobs=1)


def test_cross_validation_equals_a_scikit_learn_pipeline():
    dataset = synthetic((200, 40), shift=0.6)
    (cell,) = run(dataset).cells
    x, y = dataset.frame.iloc[:, :-1], dataset.frame["class"].cat.codes
    pipeline = make_pipeline(StandardScaler(), LogisticRegression(C=10, tol=1e-10))
    expected = cross_val_predict(pipeline, x, y, cv=PredefinedSplit(cell.holdout.fold[0]), method="predict_proba")
    assert cell.scores[0] == pytest.approx(expected, abs=1e-5)
    assert confusion(cell).tolist() == confusion_matrix(y, expected.argmax(axis=1)).tolist()
    assert pooled(cell, "roc_auc", 1) == pytest.approx(roc_auc_score(y, expected[:, 1]))


def test_noise_stays_at_chance_unless_resampled_before_the_split():
    cells = [
        run(synthetic((270, 30), shift=0, seed=n), ("smote",), ("knn",), leak_check=True).cells[0] for n in range(6)
    ]
    assert np.mean([pooled(cell, "roc_auc", 1) for cell in cells]) == pytest.approx(0.5, abs=0.06)
    assert np.mean([pooled(cell.leaky, "roc_auc", 1) for cell in cells]) > 0.8
    assert confusion(cells[0]).sum(axis=1).tolist() == [270, 30]
    assert confusion(cells[0].leaky).sum(axis=1).tolist() == [270, 270]


def test_training_counts_are_kept_per_fold():
    (cell,) = run(synthetic((90, 10)), ("smote:percent=200",)).cells
    assert cell.counts_before[0].tolist() == [[81, 9]] * 10
    assert cell.counts_after[0].tolist() == [[81, 27]] * 10


def test_a_cell_depends_on_neither_its_company_nor_its_spelling():
    dataset = synthetic(nominal=1, missing=0.05)
    alone = run(dataset, ("smote",), ("mlp",)).cells[0]
    among = run(dataset, ("random-under", "smote:k=5"), ("tree", "mlp:hidden=16")).cells[-1]
    assert (among.remedy, among.classifier) == ("smote:k=5", "mlp:hidden=16")
    assert np.array_equal(alone.scores, among.scores)
    assert not np.array_equal(alone.scores, run(dataset, ("smote",), ("mlp",), seed=2).cells[0].scores)


def test_repeats_are_pooled_then_averaged():
    dataset = synthetic(shift=0.5)
    (cell,) = run(dataset, protocol=Protocol(repeats=3)).cells
    singles = [pooled(run(dataset, seed=seed).cells[0], "f1", 1) for seed in (1, 2, 3)]
    assert pooled(cell, "f1", 1) == pytest.approx(np.mean(singles))
    assert len(Measure().by_fold(cell)) == 30


def test_rows_without_a_class_are_counted_and_left_out():
    dataset = synthetic()
    frame = dataset.frame.copy()
    frame.loc[:4, "class"] = np.nan
    (cell,) = run(replace(dataset, frame=frame)).cells
    assert cell.holdout.positions.tolist() == list(range(5, 120))
    assert "Left out for having no class: 5 rows." in cell.notes


def test_weights_count_in_the_scores():
    dataset = synthetic()
    (cell,) = run(replace(dataset, weights=np.where(dataset.frame["class"] == "c1", 2.5, 1))).cells
    assert confusion(cell).sum(axis=1).tolist() == [90, 75]


def test_a_test_file_is_matched_by_name():
    train, test = synthetic(nominal=1), synthetic((30, 10), nominal=1, seed=1, name="later")
    expected = run(train, protocol=Protocol(test=test)).cells[0]
    frame = test.frame.iloc[:, ::-1].copy()
    for name in ("class", "n0"):
        frame[name] = frame[name].cat.reorder_categories(frame[name].cat.categories[::-1])
    assert np.array_equal(
        run(train, protocol=Protocol(test=replace(test, frame=frame))).cells[0].scores, expected.scores
    )
    assert confusion(expected).sum(axis=1).tolist() == [30, 10]


def test_a_class_that_only_the_test_file_has_counts_as_errors():
    (cell,) = run(synthetic(), ("smote",), protocol=Protocol(test=synthetic((30, 10, 4), seed=1))).cells
    assert cell.holdout.labels == ("c0", "c1", "c2")
    assert (cell.holdout.minority, pooled(cell, "recall", 2), confusion(cell)[2].sum()) == ("c1", 0, 4)
    assert any("'c2' has no training rows" in note for note in cell.notes)


def test_a_failing_cell_leaves_the_others(monkeypatch):
    real = tuning.learner
    monkeypatch.setattr(tuning, "learner", lambda step: 1 / 0 if step.canonical == "tree" else real(step))
    results = run(synthetic(), ("none", "smote"), ("tree", "logistic"))
    assert [cell.error for cell in results.cells] == ["ZeroDivisionError: division by zero", None] * 2


def test_adding_a_classifier_computes_only_the_new_cells():
    first = run(synthetic(), ("none", "smote"))
    wider = replace(first.study, classifiers=("logistic", "tree"))
    *_, last = stream_study(wider, Inline(), previous=first)
    assert [cell in first.cells for cell in last.results.cells] == [True, False, True, False]
    for changed in (replace(wider, seed=2), replace(wider, datasets=(synthetic(seed=1),))):
        *_, last = stream_study(changed, Inline(), previous=first)
        assert not set(first.cells) & set(last.results.cells)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"positive": "c7"}, "no class 'c7'"),
        ({"remedies": ("smote:class=c7",)}, "no class 'c7'"),
        ({"classifiers": ("one-class:class=c7",)}, "no class 'c7'"),
        ({"classifiers": ("knn+tree",)}, "do not chain"),
        ({"costs": {"c0": {"c1": -1}}}, "costs must be"),
    ],
)
def test_a_bad_study_is_refused_before_it_runs(settings, message):
    with pytest.raises(ImbexplorerError, match=message):
        run(synthetic(), **settings)


def test_a_kernel_svm_on_large_data_is_flagged_with_its_alternative():
    study = Study((synthetic((480000, 20000)),), classifiers=("svm:kernel=rbf", "logistic"))
    assert [(slow.spec, slow.faster) for slow in slow_parts(study)] == [("svm:kernel=rbf", "svm")]
    assert slow_parts(replace(study, datasets=(synthetic(),))) == []


def test_thousands_of_labels_are_flagged_for_the_classifiers_that_give_each_a_column():
    dataset = synthetic((18000, 2000))
    towns = pd.Categorical((np.arange(len(dataset)) % 4000).astype(str))
    dataset = replace(dataset, frame=dataset.frame.assign(town=towns))
    study = Study((dataset,), classifiers=("Logistic", "MultilayerPerceptron", "logistic", "mlp"))
    assert [slow.spec for slow in slow_parts(study)] == ["Logistic", "MultilayerPerceptron"]


def test_a_worker_is_given_the_rest_of_the_fold_that_it_has_encoded():
    study = Study((synthetic((30000, 500), numeric=40),), ("none", "random-under", "smote"), ("naive-bayes",))
    plan = Schedule(study, list(study.cells))
    running, folds = [plan.queue.popleft(), plan.queue.popleft()], [[], []]
    for worker in [0, 1] * 4:
        folds[worker].append(running[worker].turn[1])
        plan.record(running[worker], plan.task(running[worker])())
        running[worker] = plan.queue.popleft()
    assert folds == [[0, 0, 0, 2], [1, 1, 1, 3]]


def test_the_fitted_tree_speaks_in_the_datas_units():
    dataset = synthetic(shift=0)
    low = dataset.frame["class"] == "c1"
    frame = dataset.frame.assign(mark=np.where(low, 9.0, 12.0))
    study = Study((replace(dataset, frame=frame),), classifiers=("tree",))
    _, yes, no = fitted_tree(study, study.cells[0]).outline
    assert (str(yes.condition), yes.counts, no.counts) == ("mark ≤ 10.5", (0, 30), (90, 0))
    frame = dataset.frame.assign(job=pd.Categorical(np.where(low, "yes", "no")))
    study = replace(study, datasets=(replace(dataset, frame=frame),))
    _, yes, _ = fitted_tree(study, study.cells[0]).outline
    assert (str(yes.condition), yes.counts) == ("job = yes", (0, 30))
    (best, drop, _), (_, next_drop, _), *_ = attribute_importance(study, study.cells[0])
    assert (best, drop > 0.3, next_drop) == ("job", True, 0)


@pytest.mark.parametrize("remedy", ["min-cost:", "cost-weight:", "threshold:goal=cost,"])
def test_a_cost_remedy_without_costs_uses_the_studys(remedy):
    def predicted(spec, costs):
        study = Study((synthetic(shift=0.4),), (spec,), ("logistic",), costs=costs)
        return run_study(study, jobs=1).cells[0].predicted

    steep = {"c1": {"c0": 20}}
    assert predicted(remedy, steep).mean() > predicted(remedy, None).mean() + 0.2
    own = remedy + 'costs={"c1":{"c0":2}}'
    assert np.array_equal(predicted(own, steep), predicted(own, None))


def test_minimum_cost_flags_from_the_studys_break_even_point():
    study = Study((synthetic(shift=0.4),), ("min-cost",), ("logistic",), costs={"c1": {"c0": 9}})
    (cell,) = run_study(study, jobs=1).cells
    assert np.array_equal(cell.predicted, cell.scores[..., 1] > 0.1)
