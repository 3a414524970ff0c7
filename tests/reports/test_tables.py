import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from imbexplorer.core.wording import count_text, number_text
from imbexplorer.evaluation.measure import Measure
from imbexplorer.evaluation.row_test import score_interval
from imbexplorer.reports.documents.as_json import results_json
from imbexplorer.reports.documents.weka_text import weka_text
from imbexplorer.reports.tables import summary as tables
from imbexplorer.reports.tables.confusions import confusions_table
from imbexplorer.study.assembly import failed_cell
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import Study
from support import synthetic


def records(table):
    return [dict(zip(table.columns, row, strict=True)) for row in table.values]


@pytest.mark.parametrize(
    ("value", "text"), [(0.0625, "0.063"), (0.1235, "0.124"), (-0.0625, "-0.063"), (-1e-9, "0.000"), (np.nan, "?")]
)
def test_halves_round_up(value, text):
    assert number_text(value) == text


def test_counts_keep_their_zeros():
    assert [count_text(100), count_text(100.0, 0), count_text(2.25), count_text(1e17)] == [
        "100",
        "100",
        "2.3",
        "1" + "0" * 17,
    ]


def test_the_summary_leads_with_the_minority_and_equals_scikit_learn(course):
    table = tables.summary_table(course, full=True)
    assert table.columns[4] == "Recall (low)"
    assert table.notes[0] == "Always predicting the largest class has an accuracy of 0.762."
    assert list(table.frame()["Always majority"]) == pytest.approx([115 / 151] * len(table.rows))
    for cell, row in zip(course.cells, records(table), strict=True):
        actual, predicted = cell.holdout.actual, cell.predicted[0]
        assert row["F-measure (low)"] == pytest.approx(metrics.f1_score(actual, predicted))
        assert row["Average precision (low)"] == pytest.approx(
            metrics.average_precision_score(actual, cell.scores[0, :, 1])
        )
        for average in ("macro", "weighted"):
            assert row[f"Recall ({average} average)"] == pytest.approx(
                metrics.recall_score(actual, predicted, average=average)
            )


def test_always_the_majority_shows_its_failure_first(made_up):
    results = made_up(np.repeat([0, 1], (95, 5)), {("none", "zero-r"): np.zeros(100)})
    assert tables.summary_table(results).texts[0][2:5] == ["0.000", "?", "0.000"]
    assert tables.per_class_table(results.cells[0]).texts[0][:4] == ["yes", "5", "0.000", "?"]


def test_a_comparison_field_has_value_spread_difference_and_key(course):
    field = tables.comparison_table(course, "recall").rows[2][3]
    cell, plain = course.cell("smote:percent=200", "tree"), course.cell("none", "tree")
    recall, before = (metrics.recall_score(each.holdout.actual, each.predicted[0]) for each in (cell, plain))
    assert field.key == cell.key and field.value == pytest.approx(recall)
    fold, hit = cell.holdout.fold[0], cell.holdout.actual == 1
    recalls = [(cell.predicted[0, hit & (fold == each)] == 1).mean() for each in np.unique(fold)]
    assert field.extras["SD"] == pytest.approx(np.std(recalls, ddof=1))
    assert field.extras["difference"] == pytest.approx(recall - before)


def test_unfinished_and_failed_cells_keep_their_place(course):
    first, second = course.cells[:2]
    results = replace(course, cells=(first, failed_cell(second.key, second.holdout, "Out of memory.")))
    table = tables.comparison_table(results, "f1")
    assert [field.text for field in table.rows[0][2:]] == ["failed", "…"]
    assert table.rows[0][3].key == course.cells[2].key
    assert any("Out of memory." in note for note in table.notes)
    assert results_json(results)["results"][1]["error"] == "Out of memory."
    assert "Out of memory." in weka_text(results, results.cells[1])
    assert tables.comparison_table(replace(course, cells=()), "f1").texts[0] == ["No remedy", "…", "…", "…"]


def test_an_undefined_fold_value_has_no_mark_and_a_note(made_up):
    actual = np.repeat([0, 1], (80, 20))
    results = made_up(
        actual, {("none", "knn"): 1.0 * (np.arange(100) > 97), ("smote", "knn"): 1.0 * (np.arange(100) > 60)}
    )
    table = tables.comparison_table(replace(results, study=replace(results.study, t_test=True)), "precision")
    assert table.rows[1][1].detail == "-0.487"
    assert any(note.startswith("No mark: the value is undefined in some folds") for note in table.notes)


def test_the_classifier_table_has_both_classes_and_the_averages(course):
    row, cell = records(tables.classifier_table(course, "none"))[0], course.cells[0]
    actual, predicted = cell.holdout.actual, cell.predicted[0]
    assert row["Precision (high)"] == pytest.approx(metrics.precision_score(actual, predicted, pos_label=0))
    assert row["F-measure (weighted average)"] == pytest.approx(metrics.f1_score(actual, predicted, average="weighted"))


def test_the_matrices_of_all_cells_stand_side_by_side(course):
    rows = records(confusions_table(course))
    for cell in course.cells:
        own = [row for row in rows if row["Classifier"] == cell.classifier]
        counts = [[row[f"{cell.remedy_name.title}: predicted {label}"] for label in ("high", "low")] for row in own]
        assert [row["Actual"] for row in own] == ["high", "low"]
        assert counts == metrics.confusion_matrix(cell.holdout.actual, cell.predicted[0]).tolist()


def test_a_score_has_its_own_interval_and_the_mark_of_its_difference(course):
    table, plain = (tables.comparison_table(course, "f1", intervals=each) for each in (True, False))
    for row, other in zip(table.rows, plain.rows, strict=True):
        for field, with_difference in zip(row[1:], other[1:], strict=True):
            cell = course.cell(field.key.remedy, field.key.classifier)
            low, high = score_interval(cell, Measure("f1"))
            assert field.text.startswith(number_text(metrics.f1_score(cell.holdout.actual, cell.predicted[0])))
            assert field.detail == f"[{number_text(low)}, {number_text(high)}]"
            assert ("▲" in field.text) == ("▲" in with_difference.detail)
    assert "±" not in table.notes[0] and any("▲ clearly better" in note for note in table.notes)


def test_an_undefined_score_says_why(made_up, course):
    never = made_up(np.repeat([0, 1], (95, 5)), {("none", "zero-r"): np.zeros(100)})
    for table in (
        tables.summary_table(never),
        tables.classifier_table(never, "none"),
        tables.class_columns_table(never, "synthetic"),
        tables.comparison_table(never, "precision"),
        tables.per_class_table(never.cells[0]),
    ):
        assert "? means that precision is undefined, as the model never predicted 'yes'." in table.notes, table.title
    assert "no probabilities" in tables.per_class_table(course.cell("none", "svm")).notes[-1]
    assert not [note for note in tables.per_class_table(course.cell("none", "naive-bayes")).notes if "?" in note]


def test_fold_counts_show_resampling_of_training_rows_only(course):
    rows = records(tables.fold_counts_table(course.cell("smote:percent=200", "tree")))
    assert all(row["low after"] == 3 * row["low before"] and row["high after"] == row["high before"] for row in rows)
    assert sum(row["Tested"] for row in rows) == 151


def test_a_confusion_count_lists_its_own_rows(course):
    cell, frame = course.cells[0], course.study.datasets[0].frame
    rows = records(tables.confusion_rows_table(course, cell, 1, 0))
    assert len(rows) == tables.confusion_table(cell).values[1][1] > 0
    assert {row["class"] for row in rows} == {"low"}
    assert [row["x1"] for row in rows] == pytest.approx([frame.x1[row["Row"] - 1] for row in rows], nan_ok=True)


def test_every_leaky_number_is_marked(awkward):
    twin = awkward.cells[-1].leaky
    shown = [
        tables.comparison_table(awkward, "f1"),
        tables.leak_table(awkward),
        tables.summary_table(awkward, full=True),
    ]
    for table in (*shown, tables.classifier_table(awkward, awkward.cells[-1].remedy)):
        leaky = [row for row in table.rows if any(field.value == Measure("f1").pooled(twin) for field in row)]
        assert leaky and all("leaky" in " ".join(str(field.value) for field in row) for row in leaky), table.title
    for build in (tables.per_class_table, tables.confusion_table, tables.fold_counts_table):
        assert "leaky" in build(twin).title and build(twin).frame()["Caution"].str.contains("leaky").all()
    assert tables.confusion_rows_table(awkward, twin, 0, 0).rows == []
    assert "=== Confusion Matrix (leaky" in weka_text(awkward, awkward.cells[-1])


def test_the_table_of_data_sets_ends_in_mean_ranks_and_records(several):
    table = tables.datasets_table(several, "balanced_accuracy")
    cell = several.cell("random-under", "logistic", "set 2")
    assert table.values[2][2] == pytest.approx(metrics.balanced_accuracy_score(cell.holdout.actual, cell.predicted[0]))
    assert table.values[-3][0] == "Mean rank" and sum(table.values[-3][1:]) == pytest.approx(6)
    gains = np.array([row[2] - row[1] for row in table.values[:6]])
    assert table.texts[-2][2] == f"{(gains > 0).sum()}, {(gains == 0).sum()}, {(gains < 0).sum()}"
    assert "Friedman" in table.notes[1]


def test_json_has_the_documented_keys_and_null_for_undefined(awkward, course):
    cell, entry = course.cells[1], results_json(course)["results"][1]
    assert entry["confusion"] == metrics.confusion_matrix(cell.holdout.actual, cell.predicted[0]).tolist()
    assert entry["kappa"] == pytest.approx(metrics.cohen_kappa_score(cell.holdout.actual, cell.predicted[0]))
    assert (entry["minority"], entry["error"], entry["per_class"]["low"]["brier"]) == ("low", None, None)
    last = json.loads(json.dumps(results_json(awkward), allow_nan=False))["results"][-1]
    assert {"accuracy", "balanced_accuracy", "g_mean", "mcc", "kappa", "per_class"} <= last["leaky"].keys()
    assert np.sum(last["leaky"]["confusion"]) > np.sum(last["confusion"]) == 136


def test_printing_a_run_loads_neither_matplotlib_nor_scipy_stats():
    code = (
        "import sys, imbexplorer.reports.export, imbexplorer.reports.figures.gallery;"
        "import imbexplorer.evaluation.ranks;"
        "print([m for m in ('matplotlib', 'scipy.stats', 'jinja2') if m in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_the_text_has_wekas_numbers():
    """Recorded from WEKA 3.6.14's NaiveBayes on the same rows."""
    data = synthetic((70, 25, 15), numeric=0, nominal=3, shift=0.7)
    results = run_study(Study((data,), classifiers=("naive-bayes",)), jobs=1)
    lines = weka_text(results, results.cells[0]).splitlines()
    assert {
        "Correctly Classified Instances          78               70.9091 %",
        "Kappa statistic                          0.3936",
        "Mean absolute error                      0.2705",
        "Root mean squared error                  0.3749",
        "Relative absolute error                 76.6468 %",
        "Root relative squared error             89.547  %",
        "  a  b  c   <-- classified as",
        " 16  3  6 |  b = c1",
    } <= set(lines)
    weighted = next(line for line in lines if line.startswith("Weighted Avg.")).split()
    assert weighted[2:7] + weighted[8:9] == ["0.709", "0.327", "0.655", "0.709", "0.662", "0.762"]


def test_the_data_set_table_says_which_remedies_bring_their_own_learner():
    study = Study((synthetic(seed=1), synthetic(seed=2)), ("none", "balanced-forest:trees=3"), ("zero-r", "knn"))
    results = run_study(study, jobs=1)
    table = tables.datasets_table(results, "balanced_accuracy")
    assert table.values[0][2] == Measure().pooled(results.cells[2])
    assert "Not so for balanced random forest (trees: 3)" in table.notes[1]


def test_every_class_is_in_the_classifier_table_the_terminal_and_the_csv():
    datasets = (synthetic((60, 30, 20), name="three"), synthetic((40, 20), labels=["no", "yes"], name="two"))
    results = run_study(Study(datasets, ("none",), ("naive-bayes",)), jobs=1)
    cell = next(cell for cell in results.cells if cell.dataset == "three")
    recalls = metrics.recall_score(cell.holdout.actual, cell.predicted[0], average=None)
    three, two = sorted(records(tables.summary_table(results, full=True)), key=lambda row: row["Data set"])
    for row in (three, records(tables.classifier_table(results, "none", "three"))[0]):
        assert [row[f"Recall (c{label})"] for label in range(3)] == pytest.approx(recalls)
    assert np.isnan(two["Recall (c1)"])
    printed = {row["Class"]: row["Recall"] for row in records(tables.run_tables(results)[1])}
    assert [printed[f"c{label}"] for label in range(3)] == pytest.approx(recalls)
