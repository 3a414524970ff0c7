"""How tables and figures name their cells, and say what limits them."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.wording import listed
from ...study.results import Cell, Results, cell_name
from .headings import method_field
from .table import Field


def caution_of(cells: Sequence[Cell], *, as_in_file: bool = False) -> str:
    """The marks of these honest cells. One that holds for only some of their data sets names those.

    What shows the rows `as_in_file`, or a fit to them, is not at any real share.
    """
    holdouts = {cell.dataset: cell.holdout.as_tested if as_in_file else cell.holdout for cell in cells}
    marks = {name: [caution.mark for caution in holdout.cautions] for name, holdout in holdouts.items()}
    parts = []
    for mark in dict.fromkeys(mark for own in marks.values() for mark in own):
        names = [name for name, own in marks.items() if mark in own]
        parts.append(mark if len(names) == len(marks) else f"in {listed(names)}, {mark}")
    return "; ".join(parts)


def dataset_label(results: Results, name: str) -> str:
    """Marked where the scores of only some of the data sets are optimistic."""
    optimistic = {cell.dataset: cell.holdout.optimistic for cell in results.succeeded}
    return f"{name} (optimistic)" if optimistic.get(name) and not all(optimistic.values()) else name


def minority_of(cells: Sequence[Cell]) -> str:
    names = {cell.holdout.minority for cell in cells}
    return names.pop() if len(names) == 1 else "minority"


def cell_notes(cells: Sequence[Cell], prefix: str = "") -> list[str]:
    """Each failure and note once, with the cells that it is about."""
    about: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        for note in (*cell.notes, *([] if cell.error is None else [f"Failed: {cell.error}"])):
            about.setdefault((cell.dataset, note), []).append(cell)
    several = len({cell.dataset for cell in cells}) > 1
    notes = []
    for (dataset, note), concerned in about.items():
        where = f"{dataset}: " if several else ""
        remedies = {cell.remedy: cell.remedy_name.title for cell in concerned}
        whole = len(concerned) == sum(cell.dataset == dataset and cell.remedy in remedies for cell in cells)
        who = listed(list(remedies.values()) if whole else [cell_name(cell) for cell in concerned])
        mark = prefix if note in concerned[0].notes else ""
        notes.append(where + note if note in concerned[0].holdout.notes else f"{mark}{where}{who}: {note}")
    return notes


def name_columns(results: Results) -> tuple[str, ...]:
    return ("Data set", "Remedy", "Classifier")[len(results.study.datasets) == 1 :]


def name_fields(results: Results, cell: Cell) -> list[Field]:
    return key_fields(results, cell)[-len(name_columns(results)) :]


def key_fields(results: Results, cell: Cell, remark: str = "") -> list[Field]:
    """Data set, remedy and classifier."""
    return [
        Field.label(dataset_label(results, cell.dataset)),
        method_field(results.study, cell.remedy, remark),
        method_field(results.study, cell.classifier),
    ]
