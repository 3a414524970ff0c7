"""Cautions stand above the verdict, with their fixes."""

import pandas as pd
from PySide6.QtWidgets import QTextEdit

from support import synthetic


def shown(tab):
    return [text.toPlainText() for text in tab.overview.cautions.findChildren(QTextEdit) if text.isVisible()]


def start(tab, user):
    user.click(tab.start)
    user.settle()


def test_a_giveaway_is_named_and_its_button_removes_it(classify, user, session, tmp_path):
    frame = synthetic().frame
    frame.insert(0, "Refund", frame["class"].cat.codes * 5 + frame["x0"] / 100)
    frame.to_csv(tmp_path / "refunds.csv", index=False)
    session.saved = session.work
    session.open(tmp_path / "refunds.csv")
    user.settle()
    session.change(classifiers=session.draft.classifiers.only(["naive-bayes"]))
    start(classify, user)
    assert "'Refund' alone predicts" in shown(classify)[0]
    user.click(classify.overview.cautions, "Remove it")
    user.settle()
    assert "Refund" not in session.dataset.frame
    assert not user.find(classify.overview.cautions, "Remove it").isEnabled()
    start(classify, user)
    assert shown(classify) == []


def test_splitting_related_rows_is_marked_and_can_be_taken_back(classify, user, session, tmp_path):
    pd.concat([synthetic().frame] * 2).to_csv(tmp_path / "twice.csv", index=False)
    session.saved = session.work
    session.open(tmp_path / "twice.csv")
    user.settle()
    session.change(classifiers=session.draft.classifiers.only(["naive-bayes"]))

    def tick(dialog):
        dialog.others.controls["split_related"].click()
        dialog.accept()

    session.tab_requested.emit("Classify")
    user.will_answer(tick)
    classify.show_set_up()
    user.click(classify.options, "More options…")
    user.settle()
    start(classify, user)
    assert "were not kept in one fold" in shown(classify)[0]
    user.click(classify.overview.cautions, "Keep them together")
    user.settle()
    start(classify, user)
    assert "stay in one fold" in shown(classify)[0]
