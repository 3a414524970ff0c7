"""The list of classifiers, or of remedies, to tick."""

from typing import Literal

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QGroupBox,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.pipeline.weka_wrappers import is_wrapper
from imbexplorer.workspace.choices import Choices
from imbexplorer.workspace.draft import Draft

from ...session import Session
from ...theme import colours
from ...widgets.actions import action
from ...widgets.asking import accepted
from ...widgets.basics import Refresher, button, column, disable_because, named, row, tip
from .spec_dialog import LibraryClassDialog, SpecDialog

_SPEC = Qt.ItemDataRole.UserRole
_ADVICE = _SPEC + 1
_NAME_WIDTH = 255


class _WithAdvice(QStyledItemDelegate):
    """Says when to use an entry, in the room that its name leaves."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        font = painter.fontMetrics()
        room = option.rect.adjusted(max(_NAME_WIDTH, font.horizontalAdvance(index.data()) + 45), 0, -4, 0)
        if room.width() > _NAME_WIDTH // 2:
            advice = font.elidedText(index.data(_ADVICE) or "", Qt.TextElideMode.ElideRight, room.width())
            painter.save()
            painter.setPen(QColor(colours().muted))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, advice)
            painter.restore()


class _List(QListWidget):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Opens the options on every platform, also where a single click activates."""
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.doubleClicked.emit(index)


class TickList(QGroupBox):
    def __init__(
        self, session: Session, kind: Literal["remedies", "classifiers"], extra: QAbstractButton | None = None
    ) -> None:
        super().__init__()
        self._session, self._kind = session, kind
        self._listed: tuple[str, ...] = ()
        self.list = named(_List(), kind.capitalize())
        self.list.setItemDelegate(_WithAdvice(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        remove = action(self, "Remove", self._remove, "Del")
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.add_class = action(self, "Add from a library…", self._add_class)
        edit, clear = action(self, "Options…", self._edit), action(self, "Untick all", self._clear)
        self.list.addActions([edit, remove, clear, self.add_class])
        self.paste = action(self, "Paste an option line", self._paste, "Ctrl+V")
        self.paste.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.addAction(self.paste)
        self.list.itemChanged.connect(self._on_ticked)
        self.list.doubleClicked.connect(self._on_double_clicked)
        self.list.currentRowChanged.connect(self._enable)
        self._options = button("Options…", self._edit, "Set the selected entry's options; a double click does too")
        self._options.setAccessibleName(f"Options of {kind}")
        layout = column(self.list, row(self._options, None, *filter(None, [extra])))
        layout.setContentsMargins(8, 6, 8, 8)
        self.setLayout(layout)
        Refresher(self, self._refresh, session.draft_changed)

    @property
    def _choices(self) -> Choices:
        choices: Choices = getattr(self._session.draft, self._kind)
        return choices

    @property
    def _current(self) -> str:
        return (self.list.currentItem().data(_SPEC) or "") if self.list.currentRow() >= 0 else ""

    def _change(self, choices: Choices) -> None:
        self._session.change(**{self._kind: choices})

    def _refresh(self) -> None:
        choices = self._choices
        self.setTitle(f"{self._kind.capitalize()} ({len(choices.chosen)})")
        self.list.blockSignals(True)
        listed = tuple(spec for heading, specs in choices.groups.items() for spec in (heading, *specs) if spec)
        if listed != self._listed:
            place, self._listed = self.list.currentRow(), listed
            self.list.clear()
            for spec in listed:
                if spec not in choices.listed:
                    self._add_heading(spec)
                    continue
                item = QListWidgetItem(choices.title(spec), self.list)
                item.setData(_SPEC, spec)
                advice = " ".join(entry.use_when for entry, _ in choices.catalogue.fields(spec))
                item.setData(_ADVICE, advice)
                item.setToolTip(tip(f"{advice}\nIn commands: {spec}"))
            self.list.setCurrentRow(place)
        for spec in choices.listed:
            self.list.item(listed.index(spec)).setCheckState(
                Qt.CheckState.Checked if spec in choices.ticked else Qt.CheckState.Unchecked
            )
        self.list.blockSignals(False)
        self._enable()

    def _add_heading(self, text: str) -> None:
        item, font = QListWidgetItem(text, self.list), self.list.font()
        font.setBold(True)
        item.setFont(font)
        item.setFlags(Qt.ItemFlag.NoItemFlags)

    def _enable(self) -> None:
        disable_because(self._options, "" if self._current else "Select an entry in the list first.")

    def _on_ticked(self, item: QListWidgetItem) -> None:
        self._change(self._choices.ticking(item.data(_SPEC), item.checkState() == Qt.CheckState.Checked))

    def _on_double_clicked(self, index: QModelIndex) -> None:
        self.list.setCurrentIndex(index)
        self._edit()

    def _edit(self) -> None:
        if not (spec := self._current):
            return
        dialog = SpecDialog(self, self._choices.catalogue, spec, self._session.labels, self._session.shape)
        if self._kind == "classifiers":
            dialog.check_wrapper = self._with_line
        if not accepted(dialog):
            return
        if is_wrapper(dialog.spec):
            self._add_line(dialog.spec)
        else:
            choices = self._choices
            self._change(choices.adding(dialog.spec) if dialog.keep_both else choices.replacing(spec, dialog.spec))

    def _paste(self) -> None:
        try:
            self._add_line(QGuiApplication.clipboard().text().strip())
        except ImbexplorerError as error:
            self._session.report_error(error)

    def _add_line(self, line: str) -> None:
        draft = self._with_line(line)
        self._session.change(remedies=draft.remedies, classifiers=draft.classifiers)

    def _with_line(self, line: str) -> Draft:
        draft, dataset = self._session.draft, self._session.dataset
        if self._kind == "classifiers" and dataset is not None:
            return draft.with_line(line, dataset)
        return draft.changed(**{self._kind: self._choices.adding(line)})

    def _add_class(self) -> None:
        dialog = LibraryClassDialog(self, self._choices.catalogue, self._session.labels)
        if accepted(dialog):
            self._change(self._choices.adding(dialog.spec))

    def _remove(self) -> None:
        if self._current:
            self._change(self._choices.removing(self._current))

    def _clear(self) -> None:
        self._change(self._choices.only([]))
