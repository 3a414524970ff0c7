"""A form generated from declared options."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from imbexplorer.core.entries import TUNE, Shape
from imbexplorer.core.errors import SpecError
from imbexplorer.core.options import Option
from imbexplorer.core.specs import tuned_items, tuned_text, unquote, value_text

from .basics import button, combo, disable_because, fill_combo, label, named, panel, row, tip, with_tip
from .label_maps import ask_costs, ask_counts

_NUMBERS, _MAPS = ("int", "float"), ("counts", "costs")


class OptionsForm(QWidget):
    """One field per option. It speaks spec text, as `Catalogue.fields` gives it and `specs.step_text` takes it.

    A number field takes a list too: "100, 200" is `[100,200]`, and "tune 100, 200" is `tune[100,200]`.
    Setting one of `exclusive` clears the others.
    `labels` are the classes to offer, and an empty field says what it gives on data of `shape`.
    `changed` is emitted for the user's changes only.
    """

    changed = Signal()

    def __init__(
        self,
        options: Sequence[Option] = (),
        exclusive: Sequence[str] = (),
        labels: Sequence[str] = (),
        shape: Shape | None = None,
    ) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.set_options(options, exclusive, labels, shape)

    def set_options(
        self,
        options: Sequence[Option],
        exclusive: Sequence[str] = (),
        labels: Sequence[str] = (),
        shape: Shape | None = None,
    ) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self._options, self._exclusive, self._labels = tuple(options), tuple(exclusive), tuple(labels)
        self._texts: dict[str, str] = {}
        self._defaults = {option.name: option.default_text(shape) for option in options}
        self.controls: dict[str, QWidget] = {}
        for option in options:
            self._add_row(option)
        self.set_fields({})

    def fields(self) -> dict[str, str]:
        """The unchecked text of each option that is set."""
        return {option.name: self._texts[option.name] for option in self._options if self._texts.get(option.name)}

    def set_fields(self, fields: Mapping[str, str]) -> None:
        for place, option in enumerate(self._options):
            self._show(option, fields.get(option.name, ""))
            self._form.setRowVisible(place, option.in_form or option.name in fields)
        self._show_defaults()

    def show_automatic(self, texts: Mapping[str, str]) -> None:
        """Say what the empty fields turned out to give."""
        self._defaults |= {name: text for name, text in texts.items() if not self._texts.get(name)}
        self._show_defaults()

    def values(self) -> dict[str, Any]:
        """Every option's checked value. Raises SpecError, also for a list."""
        given = self.fields()
        return {o.name: o.parse(unquote(given[o.name])) if o.name in given else o.default for o in self._options}

    def set_values(self, values: Mapping[str, Any]) -> None:
        changed = (option for option in self._options if values.get(option.name) not in (None, option.default))
        self.set_fields({option.name: value_text(option, values[option.name]) for option in changed})

    def _add_row(self, option: Option) -> None:
        control: QWidget
        if option.kind == "bool":
            control = box = QCheckBox()
            box.clicked.connect(lambda: self._on_ticked(option, box))
        elif option.kind in ("choice", "label") and (option.choices or self._labels):
            control = chooser = combo(option.title)
            chooser.currentIndexChanged.connect(lambda: self._on_edited(option, chooser.currentData()))
        else:
            control = line = QLineEdit()
            line.textEdited.connect(lambda text: self._on_edited(option, _spec_text(option, text)))
        several = (
            " Several values, as in 1, 2, 3, give one run each; tune 1, 2, 3 picks the best."
            if option.kind in _NUMBERS
            else ""
        )
        control.setAccessibleName(option.title)
        control.setToolTip(tip(f"{option.help}\n{option.name}: {option.accepts}.{several if self._labels else ''}"))
        self.controls[option.name] = control
        caption = label(option.title)
        caption.setToolTip(control.toolTip())
        if option.kind in _MAPS:
            edit = button("Set…", partial(self._edit_map, option), "Fill in a number for each class")
            disable_because(edit, "" if self._labels else "The data has no class yet.")
            # In a panel: widgets in a bare layout would stay owned by Python too, and be deleted twice.
            self._form.addRow(caption, panel(row(control, edit)))
        else:
            self._form.addRow(caption, control)

    def _show(self, option: Option, text: str) -> None:
        self._texts[option.name] = text
        control = self.controls[option.name]
        if isinstance(control, QLineEdit):
            control.setText(_typed_text(option, text))
        elif isinstance(control, QComboBox):
            values = [value for value in option.choices or self._labels if value != option.default]
            items = {"": self._defaults[option.name]} | {value_text(option, value): value for value in values}
            current = "" if text == option.default else text
            items.setdefault(current, unquote(text))  # A list, typed in the options line.
            fill_combo(control, [(shown, spec) for spec, shown in items.items()], current)
        elif isinstance(control, QCheckBox):
            try:
                control.setTristate(False)
                control.setChecked(bool(option.parse(text) if text else option.default))
            except SpecError:
                control.setCheckState(Qt.CheckState.PartiallyChecked)

    def _show_defaults(self) -> None:
        one_is_set = any(map(self._texts.get, self._exclusive))
        for name, control in self.controls.items():
            text = "not used" if one_is_set and name in self._exclusive else self._defaults[name]
            if isinstance(control, QLineEdit):
                control.setPlaceholderText(text)
            elif isinstance(control, QComboBox):
                control.setItemText(0, text)

    def _on_ticked(self, option: Option, box: QCheckBox) -> None:
        box.setTristate(False)
        self._on_edited(option, "" if box.isChecked() == option.default else option.format(box.isChecked()))

    def _on_edited(self, option: Option, text: str) -> None:
        self._texts[option.name] = text
        if text and option.name in self._exclusive:
            for other in self._options:
                if other is not option and other.name in self._exclusive:
                    self._show(other, "")
        self._show_defaults()
        self.changed.emit()

    def _edit_map(self, option: Option) -> None:
        current = None
        with suppress(SpecError):
            current = option.parse(self._texts[option.name])
        edited = (ask_costs if option.kind == "costs" else ask_counts)(self, self._labels, current)
        if edited is not None:
            text = option.format(option.parse(json.dumps(edited))) if edited else ""
            self._show(option, text)
            self._on_edited(option, text)


def number_field(option: Option, suffix: str = "") -> QSpinBox:
    """For the whole numbers within an option's bounds."""
    assert option.minimum is not None and option.maximum is not None
    margin = 1 if option.open_bounds else 0
    field = QSpinBox(minimum=int(option.minimum) + margin, maximum=int(option.maximum) - margin, suffix=suffix)
    return with_tip(named(field, option.title), option.help)


def _typed_text(option: Option, text: str) -> str:
    if option.kind in _NUMBERS and (items := tuned_items(text)):
        return f"{TUNE.name} {', '.join(items)}"
    if option.kind in _NUMBERS and text.startswith("[") and text.endswith("]"):
        return ", ".join(map(str.strip, text[1:-1].split(",")))
    return unquote(text)


def _spec_text(option: Option, typed: str) -> str:
    if option.kind in _NUMBERS:
        numbers = re.findall(r"[^][,\s]+", typed)
        if numbers[:1] == [TUNE.name]:
            return tuned_text(numbers[1:])
        return f"[{','.join(numbers)}]" if len(numbers) > 1 else "".join(numbers)
    return value_text(option, typed) if typed and option.kind in ("label", "text") else typed.strip()
