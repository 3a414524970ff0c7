"""A study's report, described once for every format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ...core.errors import StudyError
from ...evaluation.comparison import decision_measure
from ...evaluation.measure import Measure
from ...evaluation.verdict import NO_VERDICT, verdict, why_no_verdict
from ...study.results import Results
from ..figures.view import DATASETS, Selection, View
from ..tables.cell_labels import dataset_label
from .contents import Contents
from .methods import methods_section, reproduction
from .parts import Code, Document, FigurePart, Heading, Paragraph, Part, TablePart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..figures.style import Theme

_TALLEST_FIGURE = 8.2  # Inches. It shares a page with a heading and its caption.


def report(results: Results, contents: Contents) -> Document:
    """The answer first, then the evidence, then how it was found. Cautions come whatever is chosen."""
    sections: dict[str, Sequence[Part]] = {}
    if "verdict" in contents.text:
        sections["Verdict"] = list(_verdicts(results))
    else:
        sections["Cautions"] = [Paragraph(caution.text, warning=True) for caution in results.cautions]
    sections["Tables"] = list(_tables(results, contents))
    sections["Figures"] = _figure_parts(results, contents)
    if "methods" in contents.text:
        methods = methods_section(results)
        sections["Methods"] = [Paragraph(each.text, f"{each.heading}.") for each in methods.paragraphs]
        sections["References"] = methods.references
    if "command" in contents.text:
        sections["To repeat the study"] = [Code(text) for text in reproduction(results.study)]
    names = list(results.study.by_name)
    return Document(
        f"Remedies for class imbalance: {names[0] if len(names) == 1 else f'{len(names)} data sets'}",
        [part for title, parts in sections.items() if parts for part in (Heading(title), *parts)],
    )


def main_figure(results: Results, contents: Contents | None = None) -> Figure:
    from ..figures.style import LIGHT

    contents = contents or Contents()
    for view in contents.views(results):
        for figure in _figures(results, view, contents.metrics, LIGHT):
            return figure
    reason = "The chosen figure does not suit this study" if results.succeeded else "Every combination failed"
    raise StudyError(f"{reason}, so there is nothing to draw.")


def _verdicts(results: Results) -> Iterator[Part]:
    for name in results.study.by_name:
        if len(results.study.datasets) > 1:
            yield Heading(dataset_label(results, name), 2)
        yield from (Paragraph(caution.text, "Caution.", warning=True) for caution in results.cautions_of(name))
        if found := verdict(results, name):
            yield Paragraph(" ".join(found.lines), found.headline)
            yield from map(Paragraph, found.why)
        else:
            yield Paragraph(f"{NO_VERDICT} {why_no_verdict(results.study)}")


def _tables(results: Results, contents: Contents) -> Iterator[TablePart]:
    number = 0
    for kind in contents.table_kinds(results):
        tables = [table for _, table in kind.build(results, contents.metrics) if table.rows]
        for place, table in enumerate(tables, 1):
            number += 1
            yield TablePart(table, number, kind.name if len(tables) == 1 else f"{kind.name}-{place}")


def _figure_parts(results: Results, contents: Contents) -> list[FigurePart]:
    if not (views := contents.views(results)):
        return []
    from ..figures.style import TWO_COLUMNS, caption_of

    figures = [figure for view in views for figure in _figures(results, view, contents.metrics, TWO_COLUMNS)]
    for figure in figures:  # Its axes give way, and its type stays as it is.
        figure.set_figheight(min(figure.get_figheight(), _TALLEST_FIGURE))
    return [FigurePart(figure, caption_of(figure), number) for number, figure in enumerate(figures, 1)]


def _figures(results: Results, view: View, measures: Sequence[Measure], theme: Theme) -> Iterator[Figure]:
    """One for each data set, unless it spans them, and for each chosen metric, if it shows one."""
    study = results.study
    for name in (None,) if view.group == DATASETS else study.by_name:
        cells = [cell for cell in view.suited(results) if name in (None, cell.dataset)]
        deciding = decision_measure(results, name)
        data = study.datasets[0] if name is None else study.by_name[name]
        for measure in measures if measures and "metric" in view.choices else [deciding]:
            with suppress(StudyError):  # This study has nothing to show in that figure.
                yield view.build(Selection(data, results, deciding.best(cells), measure), theme)
