import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import imbexplorer as imb
from imbexplorer.study.presets import PRESETS
from support import synthetic

FILTERED = (
    'weka.classifiers.meta.FilteredClassifier -F "weka.filters.supervised.instance.SMOTE -C 0 -K 5 -P 200.0 -S 1" '
    "-S 1 -W weka.classifiers.trees.J48 -- -C 0.1 -M 2"
)


def texts(view):
    return [view.item(place).text() for place in range(view.count())]


def test_wekas_classifiers_are_a_group_and_a_preset(classify, user):
    user.click(classify, PRESETS["weka"].title)
    user.settle()
    draft, listed = user.session.draft, texts(classify.classifiers.list)
    assert (draft.remedies.chosen, draft.classifiers.chosen) == (PRESETS["weka"].remedies, PRESETS["weka"].classifiers)
    heading = listed.index("WEKA")
    assert [text for text in listed if text.startswith("WEKA's")] == listed[heading + 1 :]
    assert classify.classifiers.list.item(heading + 1).checkState() == Qt.CheckState.Checked


@pytest.mark.parametrize("in_dialog", [False, True])
def test_a_pasted_filtered_classifier_ticks_its_remedy_and_classifier(classify, user, in_dialog):
    def paste(dialog):
        user.type(dialog.line, FILTERED)
        user.click(dialog.ok)

    view = classify.classifiers.list
    if in_dialog:
        user.will_answer(paste)
        user.click_item(view, view.model().index(0, 0), double=True)
    else:
        QApplication.clipboard().setText(FILTERED)
        classify.classifiers.paste.trigger()
    user.settle()
    draft = user.session.draft
    assert draft.classifiers.chosen[-1] == "J48 -C 0.1"
    parse = draft.remedies.catalogue.parse
    assert draft.remedies.chosen[0] == "none" and parse(draft.remedies.chosen[-1]) == parse("SMOTE -P 200")


def test_the_selected_cell_shows_its_model_as_text_figure_and_rules(window, user):
    data = synthetic((90, 40))
    results = imb.run(data, "none", ["J48", "logistic"], folds=3, jobs=1)
    user.load(data, results)
    user.session.tab_requested.emit("Classify")
    user.session.select(results.cells[0].key)
    user.settle()
    details = window.tab("Classify").details
    page = details.model
    details.tabs.setCurrentWidget(page)
    user.settle()
    assert page.isVisible() and imb.train(data, "none", "J48").describe().endswith(page.text.box.toPlainText())
    assert "J48 pruned tree" in page.text.box.toPlainText()
    page.tabs.setCurrentWidget(page.figure)
    user.settle()
    width = page.figure.picture.width()
    page.figure.zoom(1)
    user.settle()
    assert page.figure.picture.width() > width and "All rows\n90 / 40" in [
        t.get_text() for t in page.figure.figure.axes[0].texts
    ]
    caught, missed = ([row[j] for row in page.rules.table.values] for j in (1, 2))
    assert caught == sorted(caught, reverse=True) and sum(caught) + sum(missed) == 40
    page.rules.view.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
    user.settle()
    assert [row[1] for row in page.rules.table.values] == sorted(caught)
    user.session.select(results.cells[1].key)
    user.settle()
    assert "Odds ratio" in page.text.box.toPlainText() and page.text.isVisible() and not page.tabs.tabBar().isVisible()
