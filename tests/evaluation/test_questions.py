"""The answers to the analyst's questions, against a recount from the predictions file."""

import json
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics

import imbexplorer as imb
from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.evaluation.budget import budget_yield
from imbexplorer.reports.documents.as_json import results_json
from imbexplorer.reports.export import save_predictions
from imbexplorer.reports.reproduce import as_command
from imbexplorer.study import schedule
from imbexplorer.study.reading import Reader
from imbexplorer.study.results import Results
from support import scored, synthetic

pytestmark = pytest.mark.filterwarnings("ignore::imbexplorer.CautionWarning")
COSTS = {"c1": {"c0": 20}, "c0": {"c1": 1}}


def claims(counts=(400, 80), seed=0):
    data, rng = synthetic(counts, numeric=3, shift=0.9, seed=seed), np.random.default_rng(seed)
    money = np.where(rng.random(len(data)) < 0.02, np.nan, rng.lognormal(4, 1, len(data)).round(2))
    region = rng.choice(["north", "south", "isle", None], len(data), p=[0.5, 0.42, 0.04, 0.04])
    return data.frame.assign(money=money, region=pd.Categorical(region))[["x0", "x1", "x2", "money", "region", "class"]]


@pytest.fixture(scope="module")
def plain():
    return imb.run(claims(), ["none", "random-under"], ["logistic", "knn"], folds=4, repeats=2, costs=COSTS, jobs=1)


def recounts(results, folder):
    """Each cell's JSON, with its rows of the predictions file for each repeat."""
    save_predictions(results, folder / "rows.csv")
    rows = pd.read_csv(folder / "rows.csv")
    rows = rows.assign(hit=rows.actual == "c1", flagged=rows.predicted == "c1", weight=rows.get("weight", 1.0))
    for cell in json.loads(json.dumps(results_json(results), allow_nan=False))["results"]:
        own = rows[(rows.remedy == cell["remedy"]) & (rows.classifier == cell["classifier"])]
        yield cell, [part for _, part in own.groupby("repeat")]


def top_sum(rows, by, places, values):
    total = 0
    ties = rows.assign(value=values * rows.weight).groupby(by)[["weight", "value"]].sum()
    for weight, value in ties.to_numpy()[::-1]:
        taken = min(places, weight)
        total, places = total + value * taken / weight, places - taken
    return total


@pytest.mark.parametrize(("budget", "prevalence", "rows"), [(50, None, 50), ("10%", None, 48), (150, 0.01, 150)])
def test_budget_and_amount_equal_a_recount(plain, tmp_path, budget, prevalence, rows):
    results = imb.ask(plain, budget=budget, prevalence=prevalence, amount="money", review_cost=3)
    for cell, repeats in recounts(results, tmp_path):
        repeats = [each.assign(amount=each.amount.fillna(0), loss=each.expected_loss) for each in repeats]
        found = np.mean([top_sum(each, "score:c1", rows, each.hit) for each in repeats])
        expected = {
            "rows": rows,
            "found": found,
            "precision": found / rows,
            "lift": found / rows / (prevalence or 1 / 6),
        }
        assert {key: cell["budget"][key] for key in expected} == pytest.approx(expected)
        assert cell["budget"]["low"]["found"] < found < cell["budget"]["high"]["found"]
        for rule, by in (("by_score", "score:c1"), ("by_expected_loss", "loss")):
            caught = np.mean([top_sum(each, by, rows, each.amount * each.hit) for each in repeats])
            answer = cell["amount"][rule]
            assert (answer["caught"], answer["net"]) == pytest.approx((caught, caught - 3 * rows))
            assert answer["low"] < answer["share"] == pytest.approx(caught / cell["amount"]["at_stake"])
        net = np.mean([(each.weight * (each.amount * each.hit - 3))[each.loss > 3].sum() for each in repeats])
        assert cell["amount"]["worth_checking"]["net"] == pytest.approx(net)


@pytest.mark.parametrize(("prevalence", "rows"), [(0.01, 8000), (0.5, 800)])
def test_prevalence_is_reweighting_the_tested_rows(plain, tmp_path, prevalence, rows):
    for cell, repeats in recounts(imb.ask(plain, prevalence=prevalence), tmp_path):
        hit = repeats[0].hit.to_numpy()
        weights = np.where(hit, prevalence / 80, (1 - prevalence) / 400) * rows
        assert repeats[0].weight.to_numpy() == pytest.approx(weights)
        for name, metric, column in (
            ("precision", metrics.precision_score, "flagged"),
            ("average_precision", metrics.average_precision_score, "score:c1"),
        ):
            expected = np.mean([metric(hit, each[column], sample_weight=weights) for each in repeats])
            assert cell["per_class"]["c1"][name] == pytest.approx(expected)
        costs = [np.average(20 * (hit & ~each.flagged) + (~hit & each.flagged), weights=weights) for each in repeats]
        assert cell["cost"] == pytest.approx(np.mean(costs))
        assert "real share" in repeats[0].caution.iloc[0]


def test_subgroups_equal_a_recount(plain, tmp_path):
    for cell, repeats in recounts(imb.ask(plain, by="region"), tmp_path):
        assert [(each["name"], each["too_small"]) for each in cell["subgroups"]] == [
            ("isle", True), ("north", False), ("south", False), ("(missing)", True),
        ]  # fmt: skip
        for group in cell["subgroups"][1:3]:
            own = pd.concat(repeats).query(f"subgroup == '{group['name']}'")
            assert group["recall"]["value"] == pytest.approx(own.flagged[own.hit].mean())
            assert group["fp_rate"]["value"] == pytest.approx(own.flagged[~own.hit].mean())
            assert group["mean_risk"] == pytest.approx(own["score:c1"].mean())
            wilson = binomtest(int(own.hit.sum()) // 2, len(own) // 2).proportion_ci(method="wilson")
            assert (group["observed"]["low"], group["observed"]["high"]) == pytest.approx(tuple(wilson))
    assert "too few 'c1' rows to tell" in set(imb.answers(imb.ask(plain, by="region"), "subgroups")["Remark"])
    assert len(imb.ask(plain, by="money").cells[0].holdout.reading.subgroups.categories) == 5


def test_tied_rows_share_the_budget(plain):
    actual, scores = np.array([1] * 10 + [0] * 90), np.full((100, 2), 0.5)
    cell = replace(scored(actual, 0 * actual, scores, probabilities=True), dataset=plain.cells[0].dataset)
    (cell,) = Reader(imb.ask(plain, budget=20).study).read([cell])
    assert budget_yield(cell)[0][:4] == pytest.approx((20, 2, 0.1, 1))


def test_the_verdict_speaks_of_the_budget(plain):
    results = imb.ask(plain, budget=60, prevalence="5%")
    assert results_json(results)["verdicts"][0]["metric"] == "budget_precision"
    assert "of the 80 'c1' rows in the top 60 of 1,600 rows at a real share of 5%" in imb.verdict(results)
    assert "guessing" not in imb.verdict(imb.ask(plain, budget=60, prevalence="0.1%"))
    noise = imb.run(synthetic((300, 60), shift=0), ["none", "smote"], "logistic", budget=40, folds=4, jobs=1)
    assert imb.verdict(noise).startswith("No model does clearly better than guessing")


def test_questions_refit_nothing_and_are_kept_in_projects(plain, tmp_path, monkeypatch):
    from imbexplorer.study.executors.choice import open_executor
    from imbexplorer.study.runner import stream_study

    asked = imb.ask(plain, budget="5%", prevalence=0.02, amount="money", by="region")
    monkeypatch.setattr(schedule, "run_fold", None)
    *_, last = stream_study(asked.study, open_executor(1), previous=plain)
    imb.export(asked, tmp_path / "asked.imbx")
    opened = imb.open_results(tmp_path / "asked.imbx")
    assert results_json(last.results) == results_json(asked) == results_json(opened)
    unasked = imb.ask(opened, budget=None, prevalence=None, amount=None, by=None)
    assert results_json(unasked) == results_json(Results(plain.study, plain.cells, plain.versions))


def test_a_models_risks_are_at_the_real_share():
    model = imb.train(synthetic((1000, 1000), numeric=2), "smote", "logistic", positive="c1", prevalence="2%")
    risks = model.predict(synthetic((9800, 200), numeric=2, seed=1), risk=True)["risk"]
    assert risks.mean() == pytest.approx(0.02, abs=0.004)
    assert "real share of 2%" in model.describe() and "real share of 2%" in model.trained.about_risk


def test_a_saved_model_ranks_new_rows_by_expected_loss(tmp_path):
    imb.train(claims(), "none", "logistic", amount="money", time="x2").save(tmp_path / "claims.imbm")
    model, new = imb.load_model(tmp_path / "claims.imbm"), claims(seed=1).drop(columns="x2")
    losses = model.predict(new, risk=True).eval("risk * money").nlargest(10)
    assert model.predict(new, top=10)["expected loss"].to_dict() == pytest.approx(losses.to_dict())
    model.save_list(new, tmp_path / "list.xlsx", top=10)
    assert (pd.read_excel(tmp_path / "list.xlsx", header=None, engine="openpyxl") == "Expected loss").any(axis=None)
    with pytest.warns(imb.CautionWarning, match="ranked by risk alone"):
        assert model.predict(new.drop(columns="money"), top=10)["risk"].is_monotonic_decreasing


def test_a_test_file_brings_its_own_amounts_and_subgroups():
    test = claims((100, 30), seed=1)
    data = imb.load(claims(), edits="role:names=[region,money],to=id")
    results = imb.run(data, "none", "logistic", test=test, amount="money", by="region", jobs=1)
    (cell,) = results_json(results)["results"]
    assert cell["amount"]["at_stake"] == pytest.approx(test.money[test["class"] == "c1"].sum())
    assert sum(group["rows"] for group in cell["subgroups"]) == 130


def test_the_copied_command_and_a_project_give_the_same_answers(tmp_path, capsys):
    from imbexplorer.cli import main

    claims().to_csv(tmp_path / "claims.csv", index=False)
    results = imb.run(tmp_path / "claims.csv", "none", "logistic", folds=3, jobs=1)
    imb.export(results, tmp_path / "plain.imbx")
    asked = imb.ask(results, budget="5%", prevalence="0.5%", amount="money", by="region")
    words = shlex.split(as_command(asked.study))[1:]
    for command in (words, ["run", str(tmp_path / "plain.imbx"), *words[words.index("--budget") :]]):
        main([*command, "--json", "--jobs", "1"])
        (printed,), (expected,) = json.loads(capsys.readouterr().out)["results"], results_json(asked)["results"]
        assert all(printed[key] == expected[key] for key in ("budget", "amount", "subgroups", "prevalence"))


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"budget": 0}, "whole number of rows"),
        ({"budget": 0.05}, "percentage"),
        ({"budget": "120%"}, "percentage"),
        ({"prevalence": 17}, "between 0 and 1"),
        ({"prevalence": "nan"}, "between 0 and 1"),
        ({"amount": "region"}, "needs a numeric attribute"),
        ({"amount": "mony"}, "Did you mean 'money'"),
        ({"by": "class"}, "is the class"),
        ({"review_cost": 3}, "against an amount"),
        ({"time": "x0"}, "without a new run"),
    ],
)
def test_bad_questions_are_refused(plain, question, message):
    with pytest.raises(ImbexplorerError, match=message):
        imb.ask(plain, **question)


def test_the_learning_curve_ends_at_the_studys_score_and_tells_hunger_from_plenty():
    def curve(data):
        results = imb.run(data, "none", "naive-bayes", folds=4, jobs=1)
        table = imb.answers(results, "learning")
        assert table["Average precision"].iloc[-1] == pytest.approx(imb.scores(results)["Average precision (c1)"][0])
        return table.attrs["notes"][0]

    assert "would probably help" in curve(synthetic((600, 60), numeric=60, shift=0.3))
    assert "add little" in curve(synthetic((1500, 600), numeric=2))


def test_a_threshold_for_a_stated_precision_holds_on_tested_rows():
    results = imb.run(synthetic((2000, 400)), "threshold:precision=0.9", "logistic", folds=3, jobs=1)
    assert imb.scores(results)["Precision (c1)"][0] == pytest.approx(0.9, abs=0.05)
