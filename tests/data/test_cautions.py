"""Telling from the rows alone what would make a study mislead."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.neighbors import NearestNeighbors

import imbexplorer as imb
from imbexplorer.data.profile.cautions import data_cautions, grouping_caution
from imbexplorer.data.profile.groups import grouping
from imbexplorer.data.profile.health import findings
from imbexplorer.data.profile.interpolation import interpolated_class
from imbexplorer.data.samples import SAMPLES
from support import REAL_DATA, real_file, synthetic


def noise(counts=(300, 40), **shape):
    return synthetic(counts, shift=0, **shape).frame


def marks(dataset):
    found = (*data_cautions(dataset), grouping_caution(dataset, kept_together=True))
    return [caution.mark for caution in found if caution]


@pytest.mark.parametrize("name", [path.name for path in sorted(REAL_DATA.glob("*")) if path.stat().st_size > 20_000])
def test_real_files_raise_no_false_alarm(name):
    assert marks(imb.load(real_file(name), edits=["cut:name=G3,at=10"] if "student" in name else [])) == []


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_samples_raise_no_false_alarm(sample):
    assert marks(imb.load(sample.path)) == []


@pytest.mark.parametrize(("counts", "numeric", "nominal"), [((300, 40), 2, 0), ((100, 12), 2, 0), ((400, 60), 0, 14)])
def test_copies_are_found_whatever_their_ids(counts, numeric, nominal):
    frame = noise(counts, numeric=numeric, nominal=nominal)
    x, y = RandomOverSampler(random_state=0).fit_resample(frame.drop(columns="class"), frame["class"])
    dataset = imb.load(x.assign(id=np.arange(len(x)), **{"class": y}))
    assert marks(dataset) == ["optimistic: oversampled by copying", "copied rows kept in one fold"]
    assert len(imb.load(dataset, edits=data_cautions(dataset)[0].fix)) == len(x.assign(y=y).drop_duplicates())
    assert (x.assign(group=grouping(dataset).groups).groupby(list(x.columns))["group"].nunique() == 1).all()


def test_a_file_pasted_three_times_is_grouped_and_nothing_more():
    frame = noise().assign(income=np.random.default_rng(0).integers(10**5, size=340))
    assert marks(imb.load(pd.concat([frame] * 3), class_name="class")) == ["copied rows kept in one fold"]


@pytest.mark.parametrize("seed", range(3))
def test_few_duplicates_and_chance_repeats_are_not_grouped(seed):
    frame = noise((900, 100), seed=seed)
    mostly_zero = frame.copy()
    mostly_zero.iloc[:400, :4] = 0.0
    coarse = [synthetic((900, 100), numeric=0, nominal=n, seed=seed).frame for n in (2, 4, 6, 9, 12)]
    related = frame.assign(**{f"x{j}": (frame["x0"] + 0.3 * frame[f"x{j}"]).round() for j in range(4)})
    few = pd.concat([frame, frame.sample(40, random_state=seed)])
    for each in (few, mostly_zero, related, pd.get_dummies(coarse[2], columns=["n0", "n1"]), *coarse):
        assert grouping(imb.load(each, class_name="class")).groups is None


@pytest.mark.parametrize("name", ["patient_id", "Subject", "chart"])
@pytest.mark.parametrize("kind", ["number", "nominal", "string"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_patients_are_found_by_name_or_content(name, kind, shuffled):
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(90), rng.integers(2, 8, 90))
    ids = 500 + patient if kind == "number" else [f"P-{n}" for n in patient]
    frame = pd.DataFrame({name: ids, "x": rng.normal(size=len(patient)), "class": (rng.random(90) < 0.25)[patient]})
    edits = [] if kind == "number" else [f"retype:names={name},to={kind}"]
    dataset = imb.load(frame.sample(frac=1, random_state=0) if shuffled else frame, edits=edits)
    assert marks(dataset) == [f"rows of one '{name}' kept in one fold"]


def test_a_real_predictor_is_never_taken_for_an_id():
    rng = np.random.default_rng(0)
    age, town = np.sort(rng.integers(18, 90, 1500)), rng.integers(40, size=1500)
    by_age = pd.DataFrame({"age": age, "class": age + rng.normal(0, 4, 1500) > 75})
    by_town = pd.DataFrame({"town_id": town, "class": rng.random(1500) < rng.beta(1, 5, 40)[town]})
    assert [grouping(imb.load(frame)).identifier for frame in (by_age, by_town)] == [None, None]


def weka_smote(x, y, times):
    """WEKA draws a gap for each attribute."""
    rng, small = np.random.default_rng(0), x[y == "c1"].to_numpy()
    seeds = np.tile(np.arange(len(small)), times)
    partners = NearestNeighbors(n_neighbors=5).fit(small).kneighbors()[1][seeds, rng.integers(5, size=len(seeds))]
    new = small[seeds] + rng.random((len(seeds), x.shape[1])) * (small[partners] - small[seeds])
    return pd.concat([x, pd.DataFrame(new, columns=x.columns)]), [*y, *["c1"] * len(new)]


@pytest.mark.parametrize("decimals", [2, 12])
@pytest.mark.parametrize(("tool", "columns"), [("imblearn", 3), ("imblearn", 20), ("weka", 8), ("weka", 20)])
def test_rows_interpolated_elsewhere_are_found(tool, columns, decimals):
    frame = noise((400, 50), numeric=columns)
    x, y = frame.drop(columns="class"), frame["class"]
    assert interpolated_class(imb.load(frame.round(decimals))) is None
    x, y = weka_smote(x, y, 2) if tool == "weka" else SMOTE(random_state=0).fit_resample(x, y)
    saved = x.round(decimals).assign(**{"class": list(y)}).sample(frac=1, random_state=0)
    assert interpolated_class(imb.load(saved)) == "c1"


def test_new_rows_with_more_decimals_are_found_in_two_columns():
    frame = noise((400, 50), numeric=2).round(1)
    x, y = weka_smote(frame.drop(columns="class"), frame["class"], 1)
    assert interpolated_class(imb.load(x.round(6).assign(**{"class": y}))) == "c1"


@pytest.mark.parametrize("name", ["course", "credit"])
def test_our_own_smote_is_found_in_a_csv_of_whole_numbers_and_labels(name, tmp_path):
    imb.save(imb.resample(imb.sample(name), "smote", shuffle=True).dataset, tmp_path / "bal.csv")
    assert marks(imb.load(tmp_path / "bal.csv"))[0] == "optimistic: resampled before the split"


@pytest.mark.parametrize("values", [[9999], [-999], [9998, 9999], [999.9], [-99, 99999]])
def test_placeholders_are_named_and_their_fix_blanks_only_them(values):
    frame = noise()
    frame.loc[: len(values) - 1, "x1"] = values
    (caution,) = data_cautions(dataset := imb.load(frame))
    assert "'x1'" in caution.text and not caution.meaningless
    assert imb.load(dataset, edits=caution.fix).frame.isna().sum().sum() == len(values)


def test_nines_among_their_like_are_real_values():
    assert marks(imb.load(noise().assign(x0=np.arange(660.0, 1000)))) == []


def test_codes_for_categories_are_a_finding():
    dataset = imb.load(real_file("dropout_academic_success.csv"))
    (finding,) = (each for each in findings(dataset) if "codes for categories" in each.text)
    fixed = imb.load(dataset, edits=finding.fix)
    assert [fixed.attribute(name).kind for name in ("Course", "Age at enrollment")] == ["nominal", "numeric"]


@pytest.mark.parametrize("columns", [2, 4])
def test_new_rows_at_the_end_are_found_in_few_columns_and_real_ones_are_not(columns):
    frame = noise((400, 50), numeric=columns)
    x, y = weka_smote(frame.drop(columns="class"), frame["class"], 2)
    assert interpolated_class(imb.load(x.assign(**{"class": y}))) == "c1"
    assert interpolated_class(imb.load(pd.concat([frame, noise((0, 100), numeric=columns, seed=1)]))) is None


def test_a_files_name_does_not_mark_it_and_info_has_the_findings(tmp_path):
    noise().assign(same=1).to_csv(tmp_path / "smote_study_oversampled.csv", index=False)
    (finding,) = imb.info(tmp_path / "smote_study_oversampled.csv")["findings"]
    assert finding["fix"] == 'drop:names=["same"]'


@pytest.mark.parametrize("edit", ["randomize", "subsample:percent=50", "class:name=TechSupport"])
def test_real_rows_that_lie_on_a_line_are_not_synthetic(edit):
    """In a customer's first month, the total charge equals the monthly one."""
    assert interpolated_class(imb.load(real_file("Telco-Customer-Churn.csv"), edits=edit)) is None


@pytest.mark.parametrize("seed", range(3))
def test_correlated_columns_and_significant_digits_are_no_sign_of_oversampling(seed):
    rng = np.random.default_rng(seed)
    dark = np.exp(rng.normal(size=(200, 1)) + rng.normal(0, 0.1, (200, 8)))
    frame = pd.DataFrame(np.vstack([dark, rng.normal(200, 20, (200, 8))])).map(lambda value: float(f"{value:.6g}"))
    frame = frame.add_prefix("x").assign(**{"class": np.repeat(["dark", "light"], 200)})
    assert interpolated_class(imb.load(frame.sample(frac=1, random_state=seed))) is None
