import pytest
from PySide6.QtGui import QFontMetrics

from imbexplorer.core.entries import Shape
from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.ui.preprocess.preview import PreviewDialog
from imbexplorer.ui.widgets.eliding import elided_apart
from imbexplorer.ui.widgets.options_form import OptionsForm

SHAPE = Shape(rows=400, columns=30, classes=2, minority_rows=40)


def form_of(entry):
    return OptionsForm(entry.options, entry.exclusive, ["high", "low"], SHAPE)


def test_an_empty_field_says_what_it_gives(show, user):
    form = show(form_of(REMEDIES["kmeans-smote"]))
    assert form.controls["clusters"].placeholderText() == "about 20"
    assert form.controls["ratio"].placeholderText() == "1 (balanced)"
    user.type(form.controls["percent"], "200")
    assert form.controls["ratio"].placeholderText() == "not used"
    assert CLASSIFIERS["forest"].option("features").default_text(SHAPE) == "5"
    assert CLASSIFIERS["one-class"].option("class").default_text(SHAPE) == "the larger one"


def test_spread_has_one_ratio_field_unless_the_line_sets_the_other(show):
    form = show(form_of(REMEDIES["spread"]))
    assert form.controls["ratio"].isVisible() and not form.controls["multiple"].isVisible()
    form.set_fields(REMEDIES.fields("spread:multiple=2")[0][1])
    assert form.controls["multiple"].isVisible() and form.values()["multiple"] == 2


def test_the_reading_form_shows_what_was_detected(show, tmp_path):
    (tmp_path / "marks.csv").write_text("mark;result\n1,5;low\n2,25;high\n3,5;high\n")
    controls = show(PreviewDialog(None, tmp_path / "marks.csv", {}, ())).form.controls
    assert controls["separator"].currentText() == "semicolon (automatic)"
    assert controls["decimal"].currentText() == "comma (automatic)"
    assert controls["header"].placeholderText() == "1 (automatic)"


@pytest.mark.parametrize("letters", [16, 20, 26])
def test_long_attribute_names_stay_apart(qapp, letters):
    kinds = ("credited", "enrolled", "evaluations", "approved", "without evaluations")
    names = [f"Curricular units {term} sem ({kind})" for term in ("1st", "2nd") for kind in kinds]
    font = QFontMetrics(qapp.font())
    width = letters * font.horizontalAdvance("n")
    shown = [elided_apart(font, names, place, width) for place in range(len(names))]
    assert len(set(shown)) == len(names) and max(map(font.horizontalAdvance, shown)) <= width
