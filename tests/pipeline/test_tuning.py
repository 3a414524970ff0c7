import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, balanced_accuracy_score
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbexplorer as imb
from imbexplorer.cli import main
from imbexplorer.core.errors import SpecError, StudyError
from imbexplorer.evaluation.measure import pooled
from imbexplorer.learning.encoding import Encoding
from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.remedies.inner import inner_folds
from imbexplorer.study.estimates import estimate_seconds
from imbexplorer.study.planning import plan_splits
from imbexplorer.study.study import Study
from support import synthetic

DATA = synthetic((150, 40), shift=0.7)


def run(*given, data=DATA, folds=3, **settings):
    return imb.run(data, *given, folds=folds, jobs=1, **settings)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "average_precision"])
def test_the_winner_is_scikit_learns_on_the_same_inner_folds(metric):
    tried = (1, 3, 9, 25)
    results = run("none", "knn:k=tune[1,3,9,25]", tune_by=metric)
    study, (cell,) = results.study, results.cells
    splits, _ = plan_splits(study, DATA)
    for turn, won in zip(splits.turns, cell.tuned[0].won, strict=True):
        rows, _, context = splits.prepared(study.pipeline(cell.key), *turn)
        folds, merits = inner_folds(rows, 5, context.for_step("tuning")), []
        for k in tried:
            theirs = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
            risks = cross_val_predict(theirs, rows.raw.numbers, rows.y, cv=folds, method="predict_proba")[:, 1]
            by_ranking = metric == "average_precision"
            merits.append(
                average_precision_score(rows.y, risks) if by_ranking else balanced_accuracy_score(rows.y, risks > 0.5)
            )
        assert won == str(tried[np.argmax(merits)])


def test_each_fold_scores_as_the_plain_cell_with_its_winning_values():
    tuned, *_ = run("smote:percent=tune[50,300]", ["knn:k=tune[1,15]"]).cells
    plain = run("smote:percent=[50,300]", "knn:k=[1,15]")
    for fold, (percent, k) in enumerate(zip(*(option.won for option in tuned.tuned), strict=True)):
        rows = tuned.holdout.fold[0] == fold
        assert np.array_equal(
            tuned.scores[0, rows], plain.cell(f"smote:percent={percent}", f"knn:k={k}").scores[0, rows]
        )


def test_the_tick_equals_the_spec_and_leaves_given_options_and_other_cells_alone():
    ticked = run("smote", ["zero-r", "tree:leaf=5", "knn:k=5"], tune=True)
    spelt = run("smote", ["zero-r", "tree:leaf=5,tune", "knn:k=5"])
    for results in (ticked, spelt):
        assert [[option.option for option in cell.tuned] for cell in results.cells] == [[], ["depth"], []]
        assert [cell.classifier_name.title for cell in results.cells] == ["ZeroR", "Tuned decision tree", "k-NN"]
    assert all(np.array_equal(a.scores, b.scores) for a, b in zip(ticked.cells, spelt.cells, strict=True))


def test_inner_folds_refit_the_preparation_and_keep_groups_and_test_rows_out(monkeypatch):
    fits, fit = [], Encoding.fit.__func__
    monkeypatch.setattr(Encoding, "fit", classmethod(lambda *given: fits.append(set(given[2])) or fit(*given)))
    person = np.arange(len(DATA)) // 5
    data = replace(DATA, frame=DATA.frame.assign(person=person))
    (cell,) = run("smote", "knn:tune", data=data, folds=2, group="person").cells
    assert len(fits) == 2 * (1 + 5)
    for place, rows in enumerate(fits):
        assert not rows & set(np.flatnonzero(cell.holdout.fold[0] == place // 6))
        assert len(rows) == 5 * len(set(person[list(rows)]))


def test_it_goes_by_the_studys_costs():
    def winners(missed):
        costs = {"c1": {"c0": missed}, "c0": {"c1": 1}}
        (option,) = run("class-weight:ratio=tune[1,100]", "logistic", costs=costs).cells[0].tuned
        return option.metric, option.wins

    assert (winners(20), winners(0.2)) == (("cost", {"1": 3}), ("cost", {"100": 3}))


def test_tuned_cells_find_nothing_in_noise():
    noise = [synthetic((120, 40), numeric=12, shift=0, seed=seed, name=str(seed)) for seed in range(6)]
    results = run("smote:k=tune[1,5]", ["knn", "tree"], data=noise, tune=True, tune_by="roc_auc", select=3)
    assert np.mean([pooled(cell, "roc_auc") for cell in results.cells]) == pytest.approx(0.5, abs=0.04)


def test_too_few_rows_take_the_first_value_and_say_so():
    (cell,) = run("none", "knn:k=tune[3,1]", data=synthetic((30, 2)), folds=2).cells
    assert cell.tuned[0].won == (None, None)
    assert any("took its first value" in note for note in cell.notes)


def test_the_winners_reach_projects_exports_and_models(tmp_path):
    results = run(["none", "smote:k=tune[1,5]"], "knn", tune=True, leak_check=True)
    option = results.cells[0].tuned[0]
    assert sum(option.wins.values()) == 3
    assert list(imb.tuned(results)["Option"]) == ["k-NN, neighbours", "SMOTE, neighbours", "k-NN, neighbours"]
    imb.export(results, tmp_path / "study.imbx")
    opened = imb.open_results(tmp_path / "study.imbx")
    assert [cell.tuned for cell in opened.cells] == [cell.tuned for cell in results.cells]
    for suffix in ("md", "txt", "json", "xlsx"):
        imb.export(opened, tmp_path / f"out.{suffix}")
    assert all(option.wins_text in (tmp_path / f"out.{suffix}").read_text() for suffix in ("md", "txt"))
    assert json.loads((tmp_path / "out.json").read_text())["results"][0]["tuned"][0]["wins"] == option.wins
    sheets = pd.read_excel(tmp_path / "out.xlsx", None, engine="openpyxl")
    assert next(sheet for name, sheet in sheets.items() if "Tuned" in name)["Chosen"][0] == option.wins_text
    imb.train(DATA, "none", "tree", tune=True).save(tmp_path / "model.imbm")
    assert "Tuned: Decision tree, " in imb.load_model(tmp_path / "model.imbm").describe()


def test_the_command_says_how_long_and_what_won(tmp_path, capsys):
    imb.save(DATA, tmp_path / "data.csv")
    assert main(["run", str(tmp_path / "data.csv"), "-c", "knn", "--tune", "--folds", "3", "--jobs", "1"]) == 0
    printed = capsys.readouterr()
    assert "It should take" in printed.err
    assert "of 3 folds" in " ".join(printed.out.split())


def test_the_estimate_counts_the_inner_fits():
    plain = Study((synthetic((3000, 300)),), classifiers=("boosted-trees",))
    assert estimate_seconds(replace(plain, tune=True)) / estimate_seconds(plain) == pytest.approx(17, abs=4)


@pytest.mark.parametrize("entry", [entry for entry in CLASSIFIERS if entry.search_space], ids=lambda entry: entry.name)
def test_every_search_space_is_small_and_starts_at_the_defaults(entry):
    spec = CLASSIFIERS.parse(f"{entry.weka.path if entry.weka else entry.name}:tune")
    candidates = spec.steps[0].candidates
    assert 2 <= len(candidates) <= 12
    assert candidates[0].canonical == CLASSIFIERS.parse(entry.name).canonical
    assert CLASSIFIERS.parse(spec.canonical).steps == spec.steps


def test_what_cannot_be_tuned_is_refused():
    for text in ("smote:k=tune[0,3]", "smote:k=tune[]", "smote:tune", "smote:k=tune[3,5"):
        with pytest.raises(SpecError):
            REMEDIES.parse(text)
    with pytest.raises(SpecError, match="give each option one value"):
        imb.resample(DATA, "smote:k=tune[3,5]")
    with pytest.raises(StudyError, match="needs costs"):
        run("none", "knn", tune_by="cost")
