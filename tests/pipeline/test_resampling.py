"""Resampled data sets, and their previews."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from imbexplorer.core.errors import SpecError
from imbexplorer.data.formats import PROVENANCE_COLUMNS
from imbexplorer.data.io.reading import read
from imbexplorer.data.io.writing import write
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.java_random import shuffled
from imbexplorer.learning.preparation import Preparation
from imbexplorer.pipeline.conditions import Conditions
from imbexplorer.pipeline.preview import Fate, previews
from imbexplorer.pipeline.resampling import resample
from imbexplorer.remedies.catalogue import REMEDIES
from imbexplorer.reports.figures.resampling import class_counts_figure, fitness_figure, resampled_rows_figure
from support import synthetic


def messy():
    """With every kind of column, weights, an empty class and two rows without a class."""
    dataset = synthetic((80, 0, 30), numeric=2, nominal=2, missing=0.1, labels=["high", "unused", "low"])
    rng = np.random.default_rng(0)
    extra = {
        "id": np.arange(110.0),
        "patient": pd.Categorical((np.arange(110) // 2).astype(str)),
        "remark": pd.array([f"row {row}" for row in range(110)], dtype="str"),
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, 110), "D"),
        "age": rng.integers(18, 70, 110).astype(float),
        "debt": np.where(rng.random(110) < 0.4, 0, 1e6 * rng.random(110)),
        "precise": 1e9 + rng.random(110),
    }
    frame = pd.concat([pd.DataFrame(extra), dataset.frame], axis=1)
    frame.loc[[0, 50], "class"] = None
    return replace(dataset, frame=frame, roles={"id": "id", "patient": "group"}, weights=1.0 + np.arange(110) % 3)


MESSY = messy()


@pytest.mark.parametrize("name", [remedy.name for remedy in REMEDIES if remedy.sample])
def test_real_rows_come_through_unchanged_and_as_previewed(name):
    before = MESSY.frame.copy()
    done = resample(MESSY, name, provenance=True)
    frame = done.dataset.frame
    real = frame["row_origin"] != "synthetic"
    sources = frame.loc[real, "parent_row_1"].astype(int) - 1
    pd.testing.assert_frame_equal(
        frame[real].drop(columns=list(PROVENANCE_COLUMNS)).reset_index(drop=True),
        before.iloc[sources].reset_index(drop=True),
        check_exact=True,
    )
    pd.testing.assert_frame_equal(MESSY.frame, before)
    assert (done.dataset.weights[real] == MESSY.weights[sources]).all()
    in_order = frame.loc[frame["row_origin"] == "original", "id"].is_monotonic_increasing
    assert in_order == (name not in ("SpreadSubsample", "Resample"))  # WEKA's order is by class.
    assert frame["class"].isna().sum() == 2
    assert done.dataset.class_counts == {"unused": 0, **done.after}
    assert previews(to_matrix(MESSY), name, Conditions())[0].after.tolist() == list(done.after.values())


def test_synthetic_rows_lie_between_their_parents_in_their_own_units():
    done = resample(MESSY, "smote:percent=500", provenance=True, preparation=Preparation(select=1))
    new = done.dataset.frame.query("row_origin == 'synthetic'").reset_index(drop=True)
    first, second = (
        MESSY.frame.iloc[new[name].astype(int) - 1].reset_index(drop=True) for name in PROVENANCE_COLUMNS[1:]
    )
    gap = (new["precise"] - first["precise"]) / (second["precise"] - first["precise"])
    assert gap.between(0, 1).all()
    assert new["debt"].to_numpy() == pytest.approx(first["debt"] + gap * (second["debt"] - first["debt"]), abs=200)
    assert (new["debt"][(first["debt"] == 0) & (second["debt"] == 0)] == 0).all()
    assert (new["age"] % 1 == 0).all()
    assert (new["day"] == new["day"].dt.normalize()).all()
    assert ((new["day"] - first["day"]).abs() <= (second["day"] - first["day"]).abs()).all()
    assert new[["id", "remark"]].isna().all(axis=None)
    assert (new["patient"] == first["patient"]).all()
    assert set(new["class"]) == {"low"}
    assert any("id and remark" in note for note in done.notes)


def test_provenance_is_off_by_default_and_hidden_from_models():
    assert list(resample(MESSY, "smote").dataset.frame) == list(MESSY.frame)
    twice = resample(resample(MESSY, "smote", provenance=True).dataset, "tomek", provenance=True).dataset
    assert twice.frame.columns[-1] == "class"
    assert twice.frame.shape[1] == MESSY.frame.shape[1] + 6
    assert to_matrix(twice).schema == to_matrix(MESSY).schema


def test_shuffling_is_wekas_randomize():
    plain, mixed = (resample(MESSY, "smote", seed=42, shuffle=shuffle).dataset for shuffle in (False, True))
    order = shuffled(len(plain), 42)
    pd.testing.assert_frame_equal(mixed.frame, plain.frame.iloc[order].reset_index(drop=True))
    assert (mixed.weights == plain.weights[order]).all()


def test_the_seed_matters():
    first, second = (resample(MESSY, "smote", seed=seed).dataset.frame for seed in (1, 2))
    assert not first.equals(second)
    with pytest.raises(SpecError, match="seed must be"):
        resample(MESSY, "smote", seed=-1)


@pytest.mark.parametrize(("spec", "marked"), [("smote", True), ("class-weight", False), ("none", False)])
def test_a_saved_file_remembers_that_it_was_resampled(tmp_path, spec, marked):
    done = resample(MESSY, spec).dataset
    write(done, tmp_path / "out.arff")
    again = read(tmp_path / "out.arff")
    assert again.already_resampled == marked
    assert again.class_counts == done.class_counts
    assert (again.weights == done.weights).all()


def test_steps_that_only_a_model_can_carry():
    assert any("threshold" in note for note in resample(MESSY, "smote+threshold").notes)
    with pytest.raises(SpecError, match="no rows to save"):
        resample(MESSY, "balanced-forest")


def test_a_preview_accounts_for_every_row():
    matrix = to_matrix(synthetic((115, 36)))
    first, second = previews(matrix, "smote:percent=[100,200]+random-under", Conditions())
    assert first.fates.tolist() == [[72, 0, 0, 43], [36, 0, 36, 0]]
    assert second.spec == "smote:percent=200+random-under"
    assert np.bincount(first.sample.fates).tolist() == [108, 0, 36, 43]
    real = first.sample.points[first.sample.fates != Fate.SYNTHETIC, 2]
    assert np.sort(real) == pytest.approx(np.sort(matrix.numbers[:, 0]))


def test_previews_of_remedies_that_add_no_rows_say_what_they_do():
    def preview(spec):
        return previews(to_matrix(synthetic((90, 30))), spec, Conditions())[0]

    assert preview("class-weight").notes == ("Row weights are multiplied by 0.667 for 'c0' and 2 for 'c1'.",)
    assert "not the rows" in preview("threshold").notes[0]
    assert preview("balanced-bagging:ratio=2").after.tolist() == [60, 30]


def test_a_large_picture_is_a_sample_that_keeps_the_small_groups():
    (preview,) = previews(to_matrix(synthetic((30_000, 50))), "smote", Conditions())
    assert len(preview.sample.y) < 4500
    assert ((preview.sample.y == 1) & (preview.sample.fates == Fate.KEPT)).sum() == 50


@pytest.mark.parametrize(
    "dataset", [synthetic((40, 15), numeric=0, nominal=1, labels=["$a^$", "_b"]), synthetic((40, 15), missing=0.3)]
)
def test_figures_draw_and_name_what_they_show(dataset):
    (preview,) = previews(to_matrix(dataset), "ga-smote:percent=100+random-under", Conditions())
    last = len(preview.sample.axes) - 1
    figures = resampled_rows_figure(preview, last, 0), class_counts_figure(preview), fitness_figure(preview)
    for figure in figures:
        figure.savefig(io.BytesIO(), format="raw", dpi=30)
    legend = [text.get_text() for text in figures[0].legends[0].texts]
    assert legend[:5] == [*preview.labels, "kept 45", "synthetic 15", "removed 10"]
    assert [text.get_text() for text in figures[1].axes[0].texts] == ["40 → 30", "15 → 30"]
    assert figures[2].axes[0].lines[0].get_ydata().tolist() == [best for best, _ in preview.fitness]


@pytest.mark.parametrize("name", ["fees-resampled-tomek.csv", "fees_SMOTE.tsv", "smote.xlsx"])
def test_a_files_name_alone_does_not_mark_it(tmp_path, name):
    write(synthetic(), tmp_path / name)
    assert not read(tmp_path / name).already_resampled
