import pytest

import imbexplorer as imb
from imbexplorer.project import open_project


def save(window, user, *answers):
    """The questions that were asked."""
    user.questions.clear()
    user.will_answer(*answers)
    window.files.save.trigger()
    user.settle()
    assert not user.answers and not user.errors
    return user.questions


def edit(user, spec):
    user.session.apply_edit(spec)
    user.settle()


@pytest.mark.parametrize("answer", ["Cancel", "Save a copy…", "Replace"])
def test_newer_work_in_the_file_goes_only_on_a_clear_yes(window, classify, user, data_file, tmp_path, answer):
    ours, copy = tmp_path / "work.imbx", tmp_path / "copy.imbx"
    assert save(window, user, ours) == save(window, user) == []
    imb.export(imb.run(data_file, classifiers="zero-r", jobs=1), ours, overwrite=True)
    (question,) = save(window, user, answer, *([copy] if "copy" in answer else []))
    assert "work.imbx has changed on disk" in question
    assert (open_project(ours).results is None) == (answer == "Replace")
    assert user.session.work.project_path == (copy if "copy" in answer else ours)
    assert answer == "Cancel" or save(window, user) == []


def test_keeping_what_was_removed_is_a_choice_for_these_edits_only(window, classify, user, tmp_path):
    path = tmp_path / "work.imbx"
    edit(user, "randomize")
    assert save(window, user, path) == [] and open_project(path).original is not None
    user.click(classify.start)
    user.settle()
    edit(user, "drop:names=x0")
    (question,) = save(window, user, "Keep it")
    assert "without 1 run" in question and "x0" in open_project(path).original.frame
    assert save(window, user) == []
    edit(user, "drop:names=x1")
    save(window, user, "Keep it")

    user.session.open(path)
    user.settle()
    before = path.read_bytes()
    assert save(window, user, "Cancel") and path.read_bytes() == before
    save(window, user, "Leave it out")
    assert open_project(path).original is None and open_project(path).results is None
    edit(user, "drop:names=x2")
    assert save(window, user) == [] and user.session.history.can_undo and user.session.results
