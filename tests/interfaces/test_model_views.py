import re

import pytest

import imbexplorer as imb
from imbexplorer.classifiers.outline import levels_within, rules, top_of
from imbexplorer.cli import main
from imbexplorer.evaluation.inspection import model_view
from support import synthetic

TESTS = {"≤": "le", ">": "gt", "=": "eq", "≠": "ne"}


@pytest.mark.parametrize("classifier", ["J48", "J48 -B", "tree"])
def test_each_rule_holds_the_rows_that_meet_its_conditions(classifier):
    data = synthetic((150, 60), numeric=2, nominal=2, missing=0, shift=1)
    data = imb.load(data.frame.round(2), class_name="class")
    found = rules(imb.train(data, "none", classifier).trained.fitted.outline(), 1)
    assert len(found) > 3 and [rule.caught for rule in found] == sorted((rule.caught for rule in found), reverse=True)
    for rule in found:
        rows = data.frame
        for name, relation, value in map(str.split, rule.premise.split(" AND ")):
            rows = rows[getattr(rows[name], TESTS[relation])(value if relation in "=≠" else float(value))]
        hits = (rows["class"] == "c1").sum()
        assert (rule.caught, rule.missed) == ((hits, 0) if rule.label == 1 else (0, hits))
        assert rule.others == len(rows) - hits


@pytest.mark.parametrize("classifier", ["J48", "OneR", "tree", "logistic", "naive-bayes"])
def test_show_describe_and_details_give_the_same_text(classifier, tmp_path, capsys):
    path, saved = tmp_path / "data.arff", tmp_path / "model.imbm"
    imb.save(synthetic(), path)
    model = imb.train(path, "smote", classifier)
    model.save(saved)
    main(["show", str(saved)])
    assert capsys.readouterr().out.strip() == model.describe()
    main(["run", str(path), "-r", "smote", "-c", classifier, "--details", "--folds", "2", "--jobs", "1"])
    assert model.trained.learned() in capsys.readouterr().out
    assert bool(re.search("^IF .* THEN c1", model.describe(), re.MULTILINE)) == (classifier in ("J48", "tree"))


def test_a_threshold_is_said_to_overrule_the_leaves():
    study = imb.run(synthetic(), ["none", "threshold"], "J48", folds=2, jobs=1).study
    plain, moved = (model_view(study, key) for key in study.cells)
    assert plain.outline == moved.outline and not plain.notes and moved.notes[0] in moved.text


def test_a_large_tree_is_drawn_as_deep_as_fits():
    results = imb.run(synthetic((400, 400), shift=0), "none", "tree:leaf=1", folds=2, jobs=1)
    outline = model_view(results.study, results.cells[0].key).outline
    drawn = imb.figure(results, "tree", depth=1000).axes[0].texts
    assert len(drawn) == len(top_of(outline, levels_within(outline))) < min(160, len(outline))
