"""The methods text, held against what ran."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import imbexplorer as imb
from imbexplorer.core.entries import Shape
from imbexplorer.core.papers import BY_KEY
from imbexplorer.core.specs import Step
from imbexplorer.core.statements import Statement
from imbexplorer.data.edits.catalogue import apply_edit
from imbexplorer.pipeline.auto_members import members_for
from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.reports.documents.methods import methods_section, methods_text
from imbexplorer.study.accounts import Account
from support import synthetic

pytestmark = pytest.mark.filterwarnings("ignore::imbexplorer.CautionWarning")

MIXED = synthetic((60, 24), nominal=2)
THREE = synthetic((45, 24, 15), nominal=1, missing=0.05)
CITATION = re.compile(r"([\w ]+?)(?: et al\.| and [\w ]+?)?, (\d{4}[ab]?)[;)]")
SPEC_TEXT = re.compile(r"\w=\w|[{}\[\]_]|\bNone\b|\bunset,|\(none\)| -[A-Z] |\.\.|  |\( | \)")


def run(data=MIXED, remedies="none", classifiers="naive-bayes", **settings):
    if not settings.keys() & {"split", "test"}:
        settings.setdefault("folds", 2)
    return imb.run(data, remedies, classifiers, jobs=1, **settings)


def paragraphs(results):
    return dict(methods_section(results).paragraphs)


def text_of(*arguments, **settings):
    """Without the reference list. Every text is also checked to be prose, and to cite just what it lists."""
    section = methods_section(run(*arguments, **settings))
    text = " ".join(each.text for each in section.paragraphs)
    assert not SPEC_TEXT.search(text), text
    assert all(each.citation in text for each in section.references)
    listed = {each.citation for each in section.references}
    assert all(any(found[0][:-1].endswith(each) for each in listed) for found in CITATION.finditer(text)), text
    return text


def with_column(data, **columns):
    return replace(data, frame=data.frame.assign(**columns))


@pytest.fixture
def estimators_made(monkeypatch):
    made = set()

    def record(self, name, value):
        made.add(type(self).__module__.partition(".")[0])
        object.__setattr__(self, name, value)

    monkeypatch.setattr(BaseEstimator, "__setattr__", record, raising=False)
    return made


def other_values(option):
    if option.kind == "bool":
        return [not option.default]
    if option.kind == "choice":
        return [each for each in option.choices if each != option.default]
    if option.kind in ("int", "float"):
        legal = (n for n in (17, 0.37, 7, 3, 2) if option.minimum <= n <= (option.maximum or n) and n != option.default)
        return [next(n for n in legal if option.kind == "float" or n >= 1)]
    return [{"label": "x", "text": "2", "counts": {"x": 9}, "costs": {"x": {"y": 9}}}[option.kind]]


@pytest.mark.parametrize("entry", [*REMEDIES, *CLASSIFIERS], ids=lambda entry: entry.name)
def test_every_value_of_every_option_reads_differently(entry):
    defaults = {option.name: option.default for option in entry.options}
    # Some options count only beside a certain value of another.
    settings = [defaults, *({**defaults, o.name: value} for o in entry.options for value in other_values(o))]

    def told(values):
        return [each.text for each in Account.of(Step(entry, values)).settings]

    assert entry.statement != Statement()
    for option in entry.options:
        for value in other_values(option):
            assert any(told(given) != told({**given, option.name: value}) for given in settings), (option.name, value)
        if option.kind in ("int", "float") and option.default:
            stated = " ".join(
                text for given in settings if given[option.name] == option.default for text in told(given)
            )
            assert option.format(option.default) in stated, option.name


QUICK = {"MultilayerPerceptron": "MultilayerPerceptron -N 3", "ga-smote": "ga-smote:population=2,generations=1"}
QUICK |= {name: f"{name}:trees=3" for name in ("forest", "extra-trees", "boosted-trees", "balanced-forest")}
QUICK |= {name: f"{name}:rounds=2" for name in ("easy-ensemble", "rusboost", "adaboost")}
CELLS = [(QUICK.get(each.name, each.name), "naive-bayes", MIXED) for each in REMEDIES]
CELLS += [("none", QUICK.get(each.name, each.name), MIXED) for each in CLASSIFIERS]
CELLS += [("none", spec, THREE) for spec in ("logistic", "svm", "svm:kernel=poly", "adaboost:rounds=2", "one-class")]
CELLS += [("none", f"SMO -K '{kernel}'", MIXED) for kernel in ("RBFKernel", "PolyKernel -E 2")]
CELLS += [("class-weight", "one-class", MIXED), ("calibrate:method=isotonic", "naive-bayes", THREE)]
CELLS += [("imblearn.over_sampling.SMOTE", "naive-bayes", MIXED), ("none", "sklearn.svm.SVC", MIXED)]


@pytest.mark.parametrize(("remedy", "classifier", "data"), CELLS, ids=[f"{r} {c}" for r, c, _ in CELLS])
def test_a_library_is_credited_just_if_it_ran(remedy, classifier, data, estimators_made):
    text = text_of(data, remedy, classifier)
    assert "failed" not in text
    assert ("scikit-learn" in text) == ("sklearn" in estimators_made)
    assert ("imbalanced-learn" in text) == ("imblearn" in estimators_made)
    entry = (CLASSIFIERS.parse(classifier) if remedy == "none" else REMEDIES.parse(remedy)).steps[0].entry
    assert entry.source is None or entry.source.citation.rstrip("ab") in text


@pytest.mark.parametrize("entry", [each for each in CLASSIFIERS if each.name != "auto"], ids=lambda entry: entry.name)
def test_scaling_is_claimed_for_every_classifier_that_it_changes(entry):
    skewed = with_column(MIXED, **{MIXED.frame.columns[0]: np.exp(3 * MIXED.frame.iloc[:, 0])})
    one, other = (run(skewed, "none", QUICK.get(entry.name, entry.name), scale=each) for each in ("standard", "robust"))
    if not np.allclose(one.cells[0].scores, other.cells[0].scores, atol=1e-3):
        assert "divided by their interquartile range" in paragraphs(other)["Preparation"]
    assert not (entry.raw_values and "divided by" in methods_text(other))


def test_only_the_preparation_that_happened_is_told():
    plain = text_of(synthetic(), "smote", "knn")
    assert "no missing values" in plain and not re.search("replaced|nominal|one-hot|information gain|Tun", plain)
    gaps = text_of(THREE, "smote", "knn", impute="median", select=2)
    assert f"{THREE.frame.isna().to_numpy().sum()} missing values" in gaps and "replaced by the median" in gaps
    assert "one-hot" in gaps and "2 attributes of highest information gain" in gaps and "two parent rows" in gaps
    assert "replaced by" not in text_of(THREE, "random-under", "naive-bayes")
    assert "information gain" not in text_of(select=50)
    assert "replaced by the mean" in text_of(synthetic(), "none", "knn", test=synthetic(missing=0.1, seed=1))


def test_the_data_is_told_with_its_cut_and_every_dropped_column():
    data = with_column(synthetic((60, 24), numeric=8), grade=np.arange(84.0) % 21)
    dropped = [data.class_name, *data.frame.columns[:5]]
    data = apply_edit(data, f"cut:name=grade,at=[5,10],labels=[fail,pass,good]+drop:names=[{','.join(dropped)}]")
    told = paragraphs(run(data, positive="good"))["Data"]
    assert "'fail' (below 5), 'pass' (5 to below 10) and 'good' (10 and above)" in told
    assert all(f"'{name}'" in told for name in dropped) and "84 rows and 3 numeric input attributes" in told
    assert f"'fail' ({(np.arange(84) % 21 < 5).sum()} rows" in told
    assert "The class of interest was 'good', and the minority class was 'fail'." in told


def test_the_class_that_grew_or_shrank_is_named_with_its_rows():
    data = synthetic((60, 40, 20), labels=["big", "middle", "small"])
    told = paragraphs(run(data, ["smote:percent=200", "spread:ratio=2"], positive="middle"))["Remedies"]
    assert "SMOTE 200% took the training rows in 'small' from 10 to 30, and left the other classes" in told
    assert "spread subsample 2:1 took the training rows in 'big' from 30 to 20, and left" in told


def test_a_departure_is_told_once_and_only_where_it_holds():
    assert text_of(MIXED, ["enn", "enn:k=2+rose"]).count("only if its neighbours outvote it") == 1
    assert "The paper" not in text_of(MIXED, "enn:agree=most,clean=all")
    assert "squared hinge" in text_of(MIXED, "none", "svm")
    assert "squared hinge" not in text_of(MIXED, "none", "svm:kernel=rbf")


@pytest.mark.parametrize(("classifier", "tune"), [("tree:tune", False), ("tree", True)])
def test_a_tuned_option_is_told_by_the_values_tried_and_not_by_its_default(classifier, tune):
    text = text_of(MIXED, "smote:k=tune[2,4]", classifier, tune=tune)
    assert "rows per leaf (5, 1 or 20)" in text and "neighbours (2 or 4)" in text and "5 inner folds" in text
    assert "at least 5 rows" not in text and "k = " not in text and "splits judged by entropy" in text


def test_the_evaluation_is_the_one_that_ran():
    assert "repeated 3 times, with seeds 4 to 6" in text_of(repeats=3, seed=4)
    assert "63 training rows and 21 test rows, 6 of them" in text_of(split=75)
    assert "stratified" not in text_of(split=75, keep_order=True)
    grouped = apply_edit(with_column(MIXED, pupil=np.arange(84.0) // 3), "role:names=pupil,to=group")
    text = text_of(grouped)
    assert "same 'pupil' were never split" in text and "28 tested groups" in text and "WEKA" not in text
    text = text_of(with_column(MIXED, day=np.arange(84.0)), time="day")
    assert "rolling windows" in text and "ordered by day" in text and "cross-validation" not in text


def test_the_analysts_questions_are_told():
    data = with_column(MIXED, value=np.arange(84.0) % 13)
    name = next(each.name for each in data.attributes if each.kind == "nominal" and each.used)
    text = text_of(data, budget="10%", amount="value", review_cost=3, prevalence=0.02, by=name)
    assert all(words in text for words in ("top 10%", "'value'", "cost 3", "share of 0.02", f"by '{name}'"))
    assert "main measure was precision in the budget" in text


def test_only_the_tests_that_were_made_are_cited():
    assert not re.search("paired|Holm|Friedman|Nadeau", text_of())
    assert "Nadeau" not in text_of(MIXED, ["none", "smote"], split=50)
    assert all(name in text_of(MIXED, ["none", "smote", "tomek"], t_test=True) for name in ("Nadeau", "Holm"))
    several = text_of([MIXED, replace(THREE, name="other")], ["none", "smote"])
    assert all(words in several for words in ("Friedman", "Wilcoxon", "In other, ")) and "Holm" not in several
    assert "bootstrap" not in text_of(synthetic((40, 4)))
    assert "No test was possible for 1 of 1 comparison: fewer than 5" in text_of(synthetic((40, 4)), ["none", "smote"])


def test_the_costs_that_a_remedy_used_are_told():
    assert "inverse of each class's share" in text_of(MIXED, ["min-cost", "threshold:goal=cost"])
    text = text_of(MIXED, ["min-cost", "threshold:goal=cost"], costs={"c1": {"c0": 5}})
    assert "inverse" not in text and "5 for predicting 'c0' for a row of 'c1'" in text


def test_auto_names_every_member():
    members = members_for(Shape(500, 10, 2, 50), 10)
    kinds = {re.sub("^narrow |^wide |, whitened$", "", member.title.lower()) for member in members}
    assert all(kind in CLASSIFIERS["auto"].statement.did.lower() for kind in kinds)


def test_cautions_failures_and_unfinished_cells_are_told():
    results = run(replace(MIXED, already_resampled=True), "none", ["naive-bayes", "sklearn.svm.SVC:C=-1", "knn"])
    told = paragraphs(replace(results, cells=results.cells[:2]))
    assert "optimistic" in told["Cautions"] and "Use the original" not in told["Cautions"]
    assert "which failed" in told["Cautions"] and "1 of 3 combinations unfinished" in told["Cautions"]
    assert not re.search("k-NN|SVC|scikit-learn", told["Classifiers"] + told["Software"])


def test_words_objects_and_the_users_names_are_told():
    notes = [f"{'late absent' if row % 3 else 'good work'} again" for row in range(84)]
    data = apply_edit(with_column(MIXED, note=notes).frame.pipe(imb.load), "role:names=note,to=words")
    data = apply_edit(data, f"class:name={MIXED.class_name}")
    assert all(words in text_of(data) for words in ("TF-IDF", "'note'", "weights of words, it used scikit-learn"))
    results = run(MIXED, "smote", make_pipeline(StandardScaler(), LinearSVC(C=3))).renamed({"smote": "Ours"})
    text = methods_text(results)
    assert "LinearSVC(C=3)) was supplied as a Python object" in text and "not scaled" in text
    assert "Ours (SMOTE; Chawla et al., 2002)" in text


def test_a_project_keeps_the_text_when_the_catalogue_changes(tmp_path, monkeypatch):
    path = tmp_path / "pupils.arff"
    imb.save(MIXED, path)
    results = run(path, ["none", "smote+tomek"], ["knn:tune", "svm"])
    imb.export(results, tmp_path / "study.imbx")
    monkeypatch.setitem(vars(CLASSIFIERS["svm"]), "statement", Statement("was something else"))
    assert methods_text(imb.open_results(tmp_path / "study.imbx")) == methods_text(results)
    assert tmp_path.name not in methods_text(results)


def test_version_1_results_claim_no_settings_that_were_not_recorded():
    text = methods_text(imb.open_results(Path(__file__).parents[1] / "fixtures" / "version-1.imbx"))
    assert "did not record" in text and "own implementations" not in text and "centred" not in text


def test_a_year_has_a_letter_only_where_two_works_need_it():
    assert "(Tomek, 1976)" in text_of(MIXED, "tomek")
    both = methods_text(run(MIXED, ["tomek", "all-knn"]))
    assert all(words in both for words in ("Tomek, 1976a)", "Tomek, 1976b)", "Tomek, I. (1976b). Two"))


def test_every_reference_is_ascii_bibtex_with_a_key_and_a_citation_of_its_own():
    assert len({each.citation for each in BY_KEY.values()}) == len(BY_KEY)
    for key, each in BY_KEY.items():
        assert each.bibtex.isascii() and each.bibtex.count("{") == each.bibtex.count("}") and key.isalnum()
    assert r"author = {Dem{\v{s}}ar, J.}," in BY_KEY["demsar2006statistical"].bibtex


def test_bibtex_holds_just_the_works_that_the_text_lists(tmp_path):
    results = run(MIXED, ["none", "smote"], "knn")
    imb.export(results, tmp_path / "refs.bib")
    keys = re.findall(r"^@\w+\{(\w+),", (tmp_path / "refs.bib").read_text(), re.MULTILINE)
    assert [BY_KEY[key].text for key in keys] == imb.methods(results).partition("\nReferences\n")[2].splitlines()
    assert "chawla2002smote" in keys and "pedregosa2011scikit" not in keys
