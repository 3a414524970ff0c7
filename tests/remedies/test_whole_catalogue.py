"""What holds for every remedy."""

import runpy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from imbexplorer.core.entries import Shape
from imbexplorer.core.errors import SpecError
from imbexplorer.core.specs import step_text, value_text
from imbexplorer.data.dataset import Dataset
from imbexplorer.data.io.reading import read
from imbexplorer.evaluation.measure import pooled
from imbexplorer.learning.rows import Origin
from imbexplorer.remedies.catalogue import REMEDIES, search
from imbexplorer.remedies.chain import estimate
from imbexplorer.remedies.presets import COMPARE, preset_for
from imbexplorer.study.protocol import Protocol
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import Study
from support import ROOT, real_file, synthetic

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NAMES = [remedy.name for remedy in REMEDIES]
SAMPLERS = [remedy.name for remedy in REMEDIES if remedy.sample]
SMALLER = {
    "easy-ensemble": "easy-ensemble:members=2,rounds=4",
    "balanced-forest": "balanced-forest:trees=10",
    "balanced-bagging": "balanced-bagging:members=3",
    "rusboost": "rusboost:rounds=10",
    "instance-hardness": "instance-hardness:trees=4,folds=3",
    "ga-smote": "ga-smote:population=6,generations=3",
    "SpreadSubsample": "SpreadSubsample -M 1.5",
}


def quick(name):
    return SMALLER.get(name, name)


def with_columns(dataset, **columns):
    return replace(dataset, frame=dataset.frame.assign(**columns))


AWKWARD = {
    "mixed and missing": synthetic((70, 20), nominal=3, missing=0.2),
    "all nominal": synthetic((70, 20), numeric=0, nominal=4, missing=0.1),
    "classes of one and two rows": synthetic((50, 15, 2, 1), nominal=1),
    "one row of interest": synthetic((20, 1)),
    "two rows": synthetic((1, 1)),
    "already balanced": synthetic((20, 20)),
    "identical rows": with_columns(synthetic((30, 12), numeric=1), x0=1.0),
    "a column without values": with_columns(
        synthetic((30, 12), nominal=1), x0=np.nan, n0=pd.Categorical([None] * 42, ["a"])
    ),
    "weights": replace(synthetic((40, 15)), weights=np.arange(55.0) % 4),
    "three groups": replace(with_columns(synthetic((40, 15)), g=np.arange(55.0) % 3), roles={"g": "group"}),
}


def test_there_are_enough_remedies_and_each_is_described():
    assert len(NAMES) >= 28
    assert len({remedy.title for remedy in REMEDIES}) == len(NAMES)
    assert all(remedy.use_when and remedy.method and (remedy.paper or remedy.name == "none") for remedy in REMEDIES)


def test_the_catalogue_page_is_current():
    tool = runpy.run_path(str(ROOT / "tools" / "make_catalogue.py"))
    assert tool["PAGE"].read_text(encoding="utf-8") == tool["page"](), "run: python tools/make_catalogue.py"


def test_the_catalogue_imports_only_numpy():
    heavy = "{'pandas', 'scipy', 'sklearn', 'imblearn', 'matplotlib'}"
    code = f"import sys, imbexplorer.pipeline.preview; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("name", NAMES)
def test_repeats_under_a_seed_and_leaves_its_input_intact(bench, name):
    def run():
        train, test, context = bench.rows(synthetic((120, 50, 30), nominal=2, missing=0.1), train=150)
        for values in (train.numbers, train.codes, train.y, train.origin, train.parents, train.view):
            values.flags.writeable = False
        return bench.fit(train, context, quick(name))[0].predict(test)

    first, second = run(), run()
    assert (first.scores == second.scores).all()
    assert (first.predicted == second.predicted).all()


@pytest.mark.parametrize("name", NAMES)
def test_copes_with_awkward_data_and_erases_no_class(bench, name):
    for kind, dataset in AWKWARD.items():
        rows, _, context = bench.rows(dataset)
        model, context = bench.fit(rows, context, quick(name), "naive-bayes")
        assert context.trained_on.all(), kind
        assert np.isfinite(model.predict(rows).scores).all(), kind


@pytest.mark.parametrize("name", NAMES)
def test_copes_with_a_fold_that_lacks_a_class(bench, name):
    for counts in ((40, 12), (40, 20, 12)):
        rows, _, context = bench.rows(synthetic(counts))
        model, _ = bench.fit(rows.take(rows.y != context.positive), context, quick(name), "naive-bayes")
        prediction = model.predict(rows)
        assert np.isfinite(prediction.scores).all()
        assert context.positive not in prediction.predicted


@pytest.mark.parametrize("name", SAMPLERS)
def test_rows_are_legal_and_marked_truthfully(bench, name):
    for kind, dataset in AWKWARD.items():
        done = bench.sample(dataset, quick(name))
        real = done.after.take(done.after.origin != Origin.SYNTHETIC)
        sources = done.before.take(real.parents[:, 0])
        np.testing.assert_array_equal(real.numbers, sources.numbers, kind)
        assert (real.codes == sources.codes).all(), kind
        assert (real.y == sources.y).all(), kind
        assert len(set(done.kept)) == len(done.kept), kind
        assert (done.after.codes < [len(levels) for levels in done.after.encoding.schema.levels]).all(), kind
        if done.kept == list(range(len(done.after))) and len(done.after) == len(done.before) > 2:
            assert done.notes, f"{kind}: nothing changed, and nothing says so"


@pytest.mark.parametrize("name", NAMES)
def test_stays_at_chance_on_noise(name):
    noise = tuple(synthetic((270, 30), shift=0, seed=seed, name=str(seed)) for seed in range(4))
    results = run_study(Study(noise, (quick(name),), ("knn:k=5",), Protocol(folds=3)), jobs=1)
    assert np.mean([pooled(cell, "roc_auc", 1) for cell in results.cells]) == pytest.approx(0.5, abs=0.085)


@pytest.mark.parametrize("name", NAMES)
def test_keeps_a_real_signal(bench, name):
    actual, prediction = bench.predict(synthetic((900, 150)), quick(name), train=500)
    assert roc_auc_score(actual, prediction.scores[:, 1]) > 0.78


def other_value(option):
    if option.kind in ("int", "float"):
        return next(
            value
            for value in (20 if option.name == "size" else 2, 3, 0.75)
            if value != option.default and value <= (option.maximum or value)
        )
    if option.kind == "text":
        return "last"
    if option.kind == "choice":
        return next(choice for choice in option.choices if choice != option.default)
    return {"bool": not option.default, "label": "a, b+c", "counts": {"a, b+c": 20}, "costs": {"a, b+c": {"x": 2.5}}}[
        option.kind
    ]


@pytest.mark.parametrize("remedy", list(REMEDIES), ids=NAMES)
def test_every_option_survives_its_fields_and_runs(bench, remedy):
    rows, _, context = bench.rows(synthetic((40, 12), nominal=1, labels=["x", "a, b+c"]))
    for option in remedy.options:
        fields = REMEDIES.fields(quick(remedy.name))[0][1] | {option.name: value_text(option, other_value(option))}
        text = step_text(remedy, fields | ({"replace": "false", "size": "20"} if option.name == "invert" else {}))
        spec = REMEDIES.parse(text)
        assert spec.steps[0].values[option.name] == other_value(option)
        assert step_text(*REMEDIES.fields(text)[0]) == text
        assert REMEDIES.parse(spec.canonical) == spec
        assert bench.fit(rows, context, text, "naive-bayes")[1].trained_on.all()
        assert np.isfinite(estimate(spec.steps, Shape(1000, 5, 2, 50), lambda shape: 1)).all()


@pytest.mark.parametrize("remedy", list(REMEDIES), ids=NAMES)
def test_bad_options_are_named(remedy):
    name = remedy.weka.path if remedy.weka else remedy.name
    with pytest.raises(SpecError, match=f"{remedy.name} has no option 'colour'"):
        REMEDIES.parse(f"{name}:colour=1")
    for option in remedy.options:
        for bad in (
            () if option.kind == "label" else ("-7e12" if option.name in ("seed", "reseed") else "-7", "nan", "many")
        ):
            with pytest.raises(SpecError, match=f"{remedy.name}: {option.spelling} must be"):
                REMEDIES.parse(f"{name}:{option.name}={bad}")


@pytest.mark.parametrize("name", NAMES)
def test_the_faster_alternative_is_faster(name):
    def seconds(text):
        return sum(
            estimate(REMEDIES.parse(text).steps, Shape(400_000, 200, 2, 15_000), lambda shape: shape.rows * 1e-5)[:2]
        )

    assert seconds(name) > 0
    assert not REMEDIES[name].faster or seconds(REMEDIES[name].faster) < seconds(name)


def test_the_preset_drops_only_what_is_slow():
    assert preset_for(Shape(1000, 20, 2, 100)) == COMPARE
    assert {"none", "random-under", "smote"} <= set(preset_for(Shape(400_000, 225, 2, 15_000))) < set(COMPARE)


def test_search_puts_names_first():
    assert search("enn")[0].name == "enn"
    assert [remedy.name for remedy in search("GENETIC")] == ["ga-smote"]
    assert not search("no such thing")


def all_nominal() -> Dataset:
    dataset = read(real_file("ThoraricSurgery.arff"))
    return replace(dataset, frame=dataset.frame.select_dtypes("category"))


@pytest.mark.parametrize("name", ["hypothyroid.arff", "ThoraricSurgery.arff", "bank-additional.csv", "all nominal"])
def test_runs_on_real_data_without_a_failed_cell(name):
    dataset = all_nominal() if name == "all nominal" else read(real_file(name))
    results = run_study(Study((dataset,), tuple(map(quick, NAMES)), ("naive-bayes",), Protocol(folds=3)), jobs=1)
    assert len(results.cells) == len(NAMES)
    assert [(cell.remedy, cell.error) for cell in results.cells if cell.error] == []
