import itertools
import math

import numpy as np
import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.pipeline.risk import RiskScale, risk_text
from imbexplorer.pipeline.shapley import Usual, shapley_values


def driven(rows, seed):
    """Synthetic: many absences, a low grade and the monthly plan raise the risk, and nothing else does."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({f"noise{j}": rng.normal(size=rows) for j in range(4)})
    frame["absences"], frame["grade"] = rng.poisson(5, rows), rng.normal(12, 3, rows).round(1)
    frame["plan"] = rng.choice(["monthly", "yearly", "free"], rows, p=[0.6, 0.3, 0.1])
    odds = 0.9 * (frame.absences - 5) - 0.6 * (frame.grade - 12) + 3 * (frame.plan == "monthly") - 5
    chance = 1 / (1 + np.exp(-odds))
    return frame.assign(left=np.where(rng.random(rows) < chance, "yes", "no")), chance


TRAIN, (NEW, CHANCE) = driven(1500, 0)[0], driven(3000, 1)


def test_sampled_values_are_the_exact_shapley_values_of_pairwise_effects():
    def score(rows):
        return 2 * rows[:, 0] + rows[:, 1] * rows[:, 2] - np.abs(rows[:, 0] - rows[:, 3])

    values, usual = np.random.default_rng(0).normal(size=(5, 4)), np.array([0.5, -1, 2, 0])
    exact = np.zeros_like(values)
    for order in itertools.permutations(range(4)):
        rows = np.tile(usual, (5, 1))
        for column in order:
            before, rows[:, column] = score(rows), values[:, column]
            exact[:, column] += (score(rows) - before) / math.factorial(4)
    assert shapley_values(score, values, Usual(usual, ()), 2) == pytest.approx(exact)


@pytest.mark.parametrize("classifier", ["logistic", "svm", "naive-bayes", "tree", "knn", "J48"])
def test_reasons_name_the_true_drivers_with_their_values_and_direction(classifier):
    model = imb.train(TRAIN, "none", classifier)
    top = model.predict(NEW, explain=True, top=40)
    usual = {name: np.sort(TRAIN[name])[749] for name in ("absences", "grade")}
    true = [
        reason in (*(f"{n} {row[n]:g}, usually {usual[n]:g}: raises the risk" for n in usual), MONTHLY)
        for reason, row in zip(top["reason 1"], top.to_dict("records"), strict=True)
    ]
    assert np.mean(true) >= 0.85


MONTHLY = f"plan monthly, like {(TRAIN.plan == 'monthly').mean():.0%} of rows: raises the risk"


def test_the_commonest_label_can_be_a_reason_and_a_rows_reasons_do_not_depend_on_other_rows(tmp_path):
    imb.train(TRAIN, "smote", "logistic").save(tmp_path / "m.imbm")
    model, columns = imb.load_model(tmp_path / "m.imbm"), ["reason 1", "reason 2", "reason 3"]
    every = model.predict(NEW[:300], explain=True)
    assert (every[columns] == MONTHLY).any(axis=1)[NEW.plan[:300] == "monthly"].mean() > 0.9
    assert every["reason 1"][(every.absences <= 1) & (every.grade > 11)].str.endswith("lowers the risk").all()
    assert model.predict(NEW[7:9], explain=True)[columns].equals(every[7:9][columns])


@pytest.mark.parametrize(
    ("remedy", "classifier"), [("smote", "naive-bayes"), ("random-under", "svm"), ("none", "tree")]
)
def test_risks_match_a_recount_on_new_rows_and_flag_the_same_rows(remedy, classifier):
    gaps = []
    for seed in (0, 2, 3, 4):  # One tree's precision varies by more than the tolerance.
        model = imb.train(driven(1500, seed)[0], remedy, classifier)
        out = model.predict(NEW, risk=True)
        assert out.drop(columns="risk").equals(model.predict(NEW))
        assert out.risk.between(0, 1, inclusive="neither").all()
        assert out.sort_values("score:yes").risk.is_monotonic_increasing
        gaps.append([(out.risk - CHANCE)[rows].mean() for rows in (out.index, out.risk > 0.5, out.risk < 0.2)])
    assert np.abs(np.mean(gaps, axis=0)).max() < 0.04


def test_a_sure_score_that_is_often_wrong_is_not_a_sure_risk():
    hit = np.arange(400) % np.repeat([20, 2], [360, 40]) == 0
    scores = np.concatenate([np.linspace(0.001, 0.4, 360), 1 - np.geomspace(1e-3, 1e-15, 40)])
    assert RiskScale.fit(scores, hit, np.ones(400), True).at(np.array([1.0]))[0] == pytest.approx(0.5, abs=0.06)
    assert [risk_text(r) for r in (1e-5, 0.004, 0.62, 0.9999)] == ["<0.1%", "0.4%", "62%", ">99%"]
