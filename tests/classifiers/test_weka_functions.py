"""MultilayerPerceptron, SMO and Logistic, beyond the recorded predictions of test_weka_answers.py."""

import re

import numba
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from weka_oracle import dataset

import imbexplorer as imb
from imbexplorer.classifiers.catalogue import CLASSIFIERS
from imbexplorer.classifiers.weka.margins import fit_hinge
from imbexplorer.classifiers.weka.perceptron_loops import sigmoid
from imbexplorer.core.errors import SpecError
from imbexplorer.core.lanes import LANES, load, store

pytestmark = pytest.mark.filterwarnings("ignore::imbexplorer.CautionWarning")

SMO_AS_WEKA_PRINTS_IT = (
    "weka.classifiers.functions.SMO -C 1.0 -L 0.001 -P 1.0E-12 -N 0 -V -1 -W 1 "
    '-K "weka.classifiers.functions.supportVector.PolyKernel -E 1.0 -C 250007" '
    '-calibrator "weka.classifiers.functions.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4"'
)


@pytest.fixture(scope="module")
def patients():
    rng = np.random.default_rng(0)
    age, dose, smokes = rng.uniform(20, 80, 300), rng.normal(0.5, 0.01, 300), rng.random(300) < 0.4
    ill = 0.05 * (age - 60) + 80 * (dose - 0.5) + smokes + rng.logistic(size=300) > 0
    labels = {"smokes": (smokes, ["no", "yes"]), "class": (ill, ["well", "ill"])}
    nominal = {name: pd.Categorical.from_codes(flag.astype(int), words) for name, (flag, words) in labels.items()}
    return pd.DataFrame({"age": age, "dose": dose, **nominal})


def numbers_of(patients):
    return patients.assign(smokes=patients["smokes"].cat.codes).drop(columns="class").to_numpy(float)


def column(text, *names):
    """The last number of each line that starts with one of the names."""
    return np.array([float(line.split()[-1]) for line in text.splitlines() if re.match(f"({'|'.join(names)})  ", line)])


def test_logistic_shows_coefficients_and_odds_ratios_in_the_datas_units(patients):
    text = imb.train(patients, "none", "Logistic").describe()
    expected = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    expected.fit(numbers_of(patients), patients["class"] == "well")
    coefficients, odds_ratios = column(text, "age", "dose", "smokes = yes").reshape(2, 3)
    assert "the log odds of well against ill" in text
    assert coefficients == pytest.approx(expected.coef_[0], rel=1e-3)
    assert np.log(odds_ratios) == pytest.approx(coefficients, rel=1e-3)
    assert column(text, "Intercept") == pytest.approx(expected.intercept_, rel=1e-3)


def test_smo_shows_weights_that_give_its_margins_from_unscaled_values(patients):
    text, values = imb.train(patients, "none", "SMO").describe(), numbers_of(patients)
    scaled = (values - values.min(axis=0)) / np.ptp(values, axis=0)
    expected = SVC(kernel="linear", tol=1e-8).fit(scaled, patients["class"] == "ill").decision_function(scaled)
    *weights, constant = column(text, "age", "dose", "smokes = yes", "Constant")
    assert "a margin above 0 favours ill" in text and "0 or 1, not probabilities" in text
    assert values @ weights + constant == pytest.approx(expected, abs=0.01)


def test_the_perceptron_shows_weights_that_give_its_probabilities_from_unscaled_values(patients):
    spec = "MultilayerPerceptron -H 0 -N 20"
    weights = column(imb.train(patients, "none", spec).describe(), "Threshold", "age", "dose", "smokes = yes").reshape(
        2, 4
    )
    outputs = 1 / (1 + np.exp(-weights[:, 0] - numbers_of(patients) @ weights[:, 1:].T))
    (cell,) = imb.run(patients, "none", spec, test=patients, jobs=1).cells
    assert cell.scores[0] == pytest.approx(outputs / outputs.sum(axis=1, keepdims=True), abs=0.005)


@pytest.mark.parametrize("shape", [(200, 5), (30, 80)])
def test_the_linear_machine_is_libsvms(shape):
    rng = np.random.default_rng(1)
    values, costs = rng.random(shape), rng.uniform(0.2, 5, shape[0])
    signs = np.where(values[:, 0] + rng.normal(0, 0.2, shape[0]) > 0.6, 1.0, -1.0)
    weights, converged = fit_hinge(values, signs, costs)
    expected = SVC(kernel="linear", tol=1e-9).fit(values, signs, costs)
    assert converged and weights == pytest.approx([*expected.intercept_, *expected.coef_[0]], abs=1e-3)


@pytest.mark.parametrize(
    "spec", ["Logistic", "SMO", "SMO -M", 'SMO -K "PolyKernel -E 2 -L"', "MultilayerPerceptron -N 9 -H 9,3"]
)
def test_a_saved_model_predicts_as_the_fitted_one(spec, tmp_path):
    data = dataset("synthetic+weights")
    model = imb.train(data, "none", spec)
    model.save(tmp_path / "model.imbm")
    saved = imb.load_model(tmp_path / "model.imbm")
    pd.testing.assert_frame_equal(saved.predict(data.frame), model.predict(data.frame), check_exact=True)


@pytest.mark.parametrize(
    ("line", "canonical"),
    [
        (SMO_AS_WEKA_PRINTS_IT, "SMO"),
        ("weka.classifiers.functions.Logistic -R 1.0E-8 -M -1 -num-decimal-places 4", "Logistic"),
        ("MultilayerPerceptron -L 0.3 -M 0.2 -N 500 -V 0 -S 0 -E 20 -H a", "MultilayerPerceptron"),
    ],
)
def test_wekas_default_lines_can_be_pasted(line, canonical):
    assert CLASSIFIERS.parse(line).canonical == canonical


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("MultilayerPerceptron -V 10", "-V"),
        ("MultilayerPerceptron -D", "-D"),
        ("MultilayerPerceptron -H 3,x", "-H"),
        ("SMO -N 1", "-N"),
        ("SMO -K Puk", "Puk"),
        ("Logistic -M 10", "-M"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(line, named):
    with pytest.raises(SpecError, match=named):
        CLASSIFIERS.parse(line)


def test_the_sigmoid_equals_javas_to_the_last_bit():
    @numba.njit
    def apply(values):
        for place in range(0, len(values), LANES):
            store(values, place, sigmoid(load(values, place)))

    apply(values := np.arange(1 << 18) / 2621 - 50)
    # The sum of Double.doubleToLongBits(x < -45 ? 0 : x > 45 ? 1 : 1 / (1 + Math.exp(-x))), in OpenJDK 17 on x86-64.
    assert values.view(np.int64).sum() == -1212871670490379723
