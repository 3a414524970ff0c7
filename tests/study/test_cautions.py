"""Files that fake skill get honest scores, or a caution that goes wherever the scores go."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.api.studies import make_study
from imbexplorer.evaluation.measure import pooled
from imbexplorer.learning.folds import assign_folds
from imbexplorer.reports.documents.as_json import results_json
from imbexplorer.reports.documents.report import main_figure
from imbexplorer.reports.export import clipboard, save_predictions
from imbexplorer.reports.tables.summary import summary_table
from imbexplorer.study.runner import run_study
from support import synthetic


def run(data, remedies="none", classifier="tree", **settings):
    return run_study(make_study(data, remedies, classifier, **settings), jobs=1)


def score(results):
    return pooled(results.cells[0], "balanced_accuracy")


def copied():
    frame = synthetic((400, 60), shift=0, numeric=3).frame
    return pd.concat([frame, *[frame[frame["class"] == "c1"]] * 3], ignore_index=True)


def visits():
    rng, patient = np.random.default_rng(1), np.arange(900) // 6
    columns = {"who": 7000 + patient, "pulse": rng.normal(size=150)[patient] + rng.normal(0, 0.001, 900)}
    return pd.DataFrame(columns | {"class": np.where(rng.random(150) < 0.3, "sick", "well")[patient]})


@pytest.mark.parametrize("make", [copied, visits])
@pytest.mark.parametrize("protocol", [{}, {"split": 60}])
def test_related_rows_stay_together_unless_that_is_turned_off(make, protocol):
    together, apart = run(make(), **protocol), run(make(), split_related=True, **protocol)
    assert score(together) == pytest.approx(0.5, abs=0.11)
    assert "stay in one fold" in together.cautions[-1].text
    assert not any(caution.meaningless for caution in together.cautions)
    assert score(apart) > score(together) + 0.15
    assert apart.cautions[0].meaningless and apart.cautions[0].without == "split_related"


def test_every_fit_gets_the_groups_and_not_the_id():
    study = make_study(visits())
    matrix = study.conditions.matrix(study.datasets[0])
    assert matrix.schema.numeric == ("pulse",)
    assert np.array_equal(matrix.groups, np.arange(900) // 6)


def test_copies_join_the_groups_that_the_user_named():
    frame = copied()
    holdout = run(frame.assign(site=np.arange(len(frame)) // 2), group="site", class_name="class").cells[0].holdout
    folds = frame.assign(fold=holdout.fold[0], site=np.arange(len(frame)) // 2)
    assert folds.groupby("x0")["fold"].nunique().max() == folds.groupby("site")["fold"].nunique().max() == 1


def test_a_few_duplicates_keep_wekas_folds():
    frame = synthetic((400, 60)).frame
    results = run(pd.concat([frame, frame[:14]]))
    holdout = results.cells[0].holdout
    assert np.array_equal(holdout.fold[0], assign_folds(holdout.actual, 10, 1))
    assert results.cautions == []


def test_too_few_groups_for_the_folds_names_the_way_out():
    with pytest.raises(imb.ImbexplorerError, match=r"there are 150.*'who'.*--split-related"):
        run(visits(), folds=200)


def test_the_fix_for_a_placeholder_brings_the_score_back():
    frame = synthetic((300, 100), numeric=1, shift=2).frame
    clean = score(run(frame, classifier="logistic"))
    frame.loc[frame.index[frame["class"] == "c0"][:2], "x0"] = 9999
    spoiled = run(frame, classifier="logistic")
    fixed = run(imb.load(frame, edits=spoiled.cautions[0].fix), classifier="logistic")
    assert score(spoiled) < 0.6
    assert (score(fixed), fixed.cautions) == (pytest.approx(clean, abs=0.02), [])


def test_a_test_file_that_repeats_training_rows_or_cases():
    frame, coarse = synthetic((300, 60), shift=0).frame, synthetic((600, 120), numeric=0, nominal=4).frame
    assert run(frame[:200], test=frame[200:]).cautions == run(coarse[:400], test=coarse[400:]).cautions == []
    assert run(frame[:260], test=frame[200:]).cautions[0].text.startswith("60 of the 160 test rows repeat")
    assert run(coarse, test=coarse).cautions[0].without == "test"
    assert "have the same 'who'" in run(visits()[::2], test=visits()[1::2]).cautions[0].text
    assert run(visits()[:600], test=visits()[600:]).cautions == []


@pytest.mark.parametrize(
    ("minority_last", "reason"), [(True, "every training row is of class 'c0'"), (False, "no tested row is of class")]
)
def test_a_sorted_file_in_its_own_order_has_no_answer(minority_last, reason):
    frame = synthetic((120, 30)).frame.sort_values("class", ascending=minority_last)
    results = run(frame, ["none", "smote"], split=66, keep_order=True)
    assert imb.verdict(results).startswith(f"There is no answer: {reason}")
    assert (results.cautions[0].meaningless, results.cautions[0].without) == (True, "keep_order")


@pytest.fixture(scope="module")
def given_away():
    frame = synthetic((60, 30)).frame
    return run(frame.assign(Refund=frame["class"].cat.codes + frame["x0"] / 100), class_name="class", folds=3)


@pytest.mark.parametrize("suffix", [".html", ".md", ".tex", ".txt", ".csv", ".json", ".xlsx"])
def test_a_caution_is_in_every_export_though_there_is_no_verdict(given_away, tmp_path, suffix):
    imb.export(given_away, path := tmp_path / f"out{suffix}")
    sheets = pd.read_excel(path, sheet_name=None, engine="openpyxl").values() if suffix == ".xlsx" else ()
    text = "".join(sheet.to_csv() for sheet in sheets) or path.read_text("utf-8")
    assert imb.verdict(given_away) is None
    assert "alone predicts the class almost perfectly" in text


def test_its_mark_names_the_cause_on_figures_copies_and_predictions(given_away, tmp_path):
    mark = "if 'Refund' gives the class away"
    save_predictions(given_away, tmp_path / "rows.csv")
    assert pd.read_csv(tmp_path / "rows.csv")["caution"].str.contains(mark).all()
    assert mark in main_figure(given_away).get_supxlabel()
    assert mark in clipboard(summary_table(given_away))[0]


def test_a_model_does_not_see_the_id_either():
    model = imb.train(visits(), "none", "tree")
    assert "Attributes:  pulse\n" in model.describe()
    assert "'who' seems to name a person" in model.describe()


def test_python_warns_at_the_callers_line_and_names_the_data_set():
    data = [synthetic(name="plain"), replace(imb.load(visits()), name="visits")]
    with pytest.warns(imb.CautionWarning, match="^visits: 'who' seems") as caught:
        results = imb.run(data, "none", "zero-r", jobs=1)
    assert [warning.filename for warning in caught] == [__file__]
    assert results_json(results)["cautions"] == [str(caught[0].message)]
    assert "seems to name a person" in results._repr_html_()


def test_a_project_keeps_the_cautions_with_their_fixes(given_away, tmp_path):
    imb.export(given_away, tmp_path / "p.imbx")
    assert imb.open_results(tmp_path / "p.imbx").cautions == given_away.cautions != []
