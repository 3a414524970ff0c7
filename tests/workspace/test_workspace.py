import json
import os
import shutil
from dataclasses import replace
from datetime import datetime

import pytest

from imbexplorer.core.errors import DataError, SpecError, StudyError
from imbexplorer.core.folders import HOME_VARIABLE, user_folder
from imbexplorer.data.edits.catalogue import apply_edit, edit_text
from imbexplorer.project import Project, save_project
from imbexplorer.study.runner import run_study
from imbexplorer.study.study import Study
from imbexplorer.workspace.draft import Draft
from imbexplorer.workspace.history import History
from imbexplorer.workspace.preferences import MOST_RECENT_FILES, Preferences
from imbexplorer.workspace.recovery import Autosave, Claim, orphans
from imbexplorer.workspace.workspace import Run, Workspace
from support import synthetic


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))


@pytest.fixture
def work():
    return Workspace(History((synthetic(),)))


def after_run(work, *classifiers, seed=1):
    results = run_study(Study((work.dataset,), classifiers=classifiers, seed=seed), jobs=1)
    return work.starting(Run(results)).finishing()


def without(work, name):
    return work.with_history(work.history.adding(apply_edit(work.dataset, edit_text("drop", names=[name]))))


def test_an_edit_after_undo_drops_what_was_undone():
    history = History(("opened",)).adding("first").adding("second").at(0)
    assert (history.can_undo, history.can_redo, history.at(99).current) == (False, True, "second")
    assert history.adding("other").states == ("opened", "other")


def test_the_same_settings_are_listed_once_however_they_are_spelt():
    remedies = Draft().remedies.adding("smote:percent=200").adding("smote:k=5,percent=2e2").adding("smote:k=5")
    assert remedies.adding("smote: percent=200.0").chosen[:2] == ("none", "smote:percent=200")
    assert remedies.chosen[-1] == "smote"
    assert remedies.title("smote:percent=200") == "SMOTE 200%"
    with pytest.raises(SpecError):
        remedies.adding("smote:k=0")


def test_a_catalogue_entry_never_leaves_the_list():
    remedies = Draft().remedies.replacing("smote", "smote:k=3")
    assert remedies.chosen == ("none", "smote:k=3")
    remedies = remedies.removing("smote:k=3").removing("none")
    assert remedies.chosen == () and {"none", "smote"} <= set(remedies.listed) and "smote:k=3" not in remedies.listed


def test_a_slow_value_is_swapped_inside_its_list():
    classifiers = Draft().classifiers.only(["svm:kernel=[rbf,poly]", "mlp", "tree"])
    swapped = classifiers.swapping({"svm:kernel=rbf": "svm", "mlp": ""})
    assert swapped.chosen == ("svm", "svm:kernel=poly", "tree")


def test_incomplete_settings_say_what_to_do(work):
    with pytest.raises(StudyError, match="test file"):
        Draft(method="test").study(work.dataset)
    with pytest.raises(StudyError, match="class attribute"):
        Draft().study(replace(work.dataset, class_name=None))


def test_settings_that_name_lost_labels_are_dropped():
    draft = Draft().changed(positive="c1", costs={"c1": {"c0": 5}})
    assert draft.suited_to(synthetic()) == draft
    other = draft.suited_to(synthetic(labels=["a", "b"]))
    assert (other.settings["positive"], other.settings["costs"]) == (None, None)


def test_edits_and_results_are_unsaved_work_but_ticks_only_in_a_project(work, tmp_path):
    edited = without(work, "x0")
    assert edited.differs_from(work) and not edited.with_history(edited.history.at(0)).differs_from(work)
    assert after_run(work, "zero-r").differs_from(work)
    reseeded = replace(work, draft=Draft().changed(seed=2))
    assert not reseeded.differs_from(work)
    assert replace(reseeded, project_path=tmp_path).differs_from(work)


def test_a_later_run_is_unsaved_while_the_saved_one_is_on_view(work):
    saved = after_run(work, "zero-r")
    assert replace(after_run(saved, "zero-r", seed=2), shown=0).differs_from(saved)


def test_a_run_replaces_only_the_runs_that_it_holds(work):
    extended = after_run(after_run(work, "zero-r"), "zero-r", "naive-bayes")
    assert len(extended.runs) == 1 and len(extended.results.cells) == 2
    assert len(after_run(extended, "zero-r").runs) == 2
    assert len(after_run(extended, "zero-r", "naive-bayes", seed=2).runs) == 2
    assert len(after_run(without(extended, "x0"), "zero-r", "naive-bayes").runs) == 2


def test_stale_results_name_their_data(work):
    done = after_run(without(work, "x0"), "zero-r")
    assert done.stale_note == ""
    note = without(done, "x1").stale_note
    assert "x0" in note and "120 rows, 4 attributes" in note


def test_a_project_keeps_every_run_and_the_steps_of_undo(work, tmp_path):
    for seed, name in enumerate(("x0", "x1", "x2")):
        work = after_run(without(work, name), "zero-r", seed=seed)
    work = without(work, "x3")
    work = replace(work, shown=1, runs=tuple(replace(run, started=datetime(2020, 1, 2, 3)) for run in work.runs))
    work.save(tmp_path / "p.imbx", keep_removed=True)
    opened = Workspace.from_file(tmp_path / "p.imbx")
    assert [run.results.study.seed for run in opened.runs] == [0, 1, 2] and opened.shown == 1
    assert opened.runs[0].title.startswith("02 Jan") and opened.history.position == 4
    for ours, theirs in zip(opened.history.states, work.history.states, strict=True):
        assert ours.frame.equals(theirs.frame) and ours.edits == theirs.edits
    assert opened.history.states[2] is opened.results.study.datasets[0]


def test_edits_that_cannot_be_repeated_are_one_step_of_undo(work):
    last = replace(work.dataset, edits=("no-such-edit", "nor-this"))
    assert History.replayed(work.dataset, last) == History((work.dataset, last), 1)


def test_a_project_keeps_an_unfinished_study(work, tmp_path):
    nothing = Draft().classifiers.adding("knn:k=3").only([])
    draft = Draft().changed(
        classifiers=nothing, method="split", split=70, folds=5, more_data=(synthetic(name="other"),)
    )
    replace(work, draft=draft).save(tmp_path / "p.imbx")
    opened = Workspace.from_file(tmp_path / "p.imbx").draft
    assert replace(opened, more_data=()) == replace(draft, more_data=())
    assert [dataset.name for dataset in opened.more_data] == ["other"]


@pytest.mark.parametrize("damage", [{"folds": "ten"}, {"method": "guess"}, {"remedies": 3}, {"costs": {"a": 1}}])
def test_damaged_settings_get_a_message(work, tmp_path, damage):
    save_project(Project(work.dataset, extra={"settings": Draft().to_json() | damage}), tmp_path / "p.imbx")
    with pytest.raises(DataError, match="damaged"):
        Workspace.from_file(tmp_path / "p.imbx")


def test_recent_files_are_distinct_and_few(tmp_path):
    preferences = Preferences()
    for number in [*range(20), 17]:
        preferences.remember(tmp_path / f"{number}.csv")
    preferences.save()
    recent = [os.path.basename(path) for path in Preferences.load().recent]
    assert recent[:3] == ["17.csv", "19.csv", "18.csv"] and len(recent) == MOST_RECENT_FILES


@pytest.mark.parametrize("text", ["{", "[]", json.dumps({"workers": "many", "recent": None})])
def test_damaged_preferences_fall_back_to_the_defaults(text):
    user_folder("config").mkdir(parents=True)
    (user_folder("config") / "preferences.json").write_text(text)
    assert Preferences.load() == Preferences()


def test_a_copy_is_offered_to_one_window_and_only_after_its_own_has_gone(work):
    autosave = Autosave()
    autosave.keep(without(work, "x0"))
    (folder,) = user_folder("state").glob("autosave/*/")
    assert orphans() == [] and folder.exists()
    shutil.copytree(folder, folder.with_name(f"{os.getpid()}-1"))  # As a crash leaves it, here in release 0.1.
    (orphan,) = orphans()
    assert orphans() == []
    orphan.claim.release()
    (orphan,) = orphans()
    recovered = orphan.read()
    assert "x0" not in recovered.dataset.frame and "x0" in recovered.history.at(0).current.frame
    orphan.claim.discard()
    autosave.close()
    assert not list(user_folder("state").glob("autosave/*"))


def test_a_window_that_has_not_finished_its_first_copy_keeps_its_folder():
    claim = Claim(user_folder("state") / "autosave" / "new")
    claim.folder.mkdir()
    assert orphans() == [] and claim.folder.exists()


def test_recovered_work_does_not_replace_a_project_that_was_saved_since(work, tmp_path):
    work.save(path := tmp_path / "p.imbx")
    autosave = Autosave()
    autosave.keep(without(Workspace.from_file(path), "x0"))
    (folder,) = user_folder("state").glob("autosave/*/")
    shutil.copytree(folder, folder.with_name("crashed"))
    recovered = orphans()[0].read()
    os.utime(path, (0, 0))
    assert not recovered.is_outdated(path)
    after_run(Workspace.from_file(path), "zero-r").save(path)
    with pytest.raises(DataError, match="has changed"):
        recovered.save(path)
    assert Workspace.from_file(path).results is not None


@pytest.mark.parametrize("position", [0, 1])
def test_a_project_keeps_what_was_undone_and_a_test_file_that_is_not_in_use(work, tmp_path, position):
    work = without(without(work, "x0"), "x1")
    work = replace(work.with_history(work.history.at(position)), draft=Draft(test=synthetic((7, 4), seed=1)))
    work.save(tmp_path / "p.imbx", keep_removed=True)
    back = Workspace.from_file(tmp_path / "p.imbx")
    assert back.history.position == position
    assert [list(state.frame) for state in back.history.states] == [list(state.frame) for state in work.history.states]
    assert back.draft.method == "cv"
    assert back.draft.test.frame.equals(work.draft.test.frame)
