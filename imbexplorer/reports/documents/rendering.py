"""A study's report as one file."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator

from ...core.cautions import Caution
from ...evaluation.verdict import Verdict
from ...study.results import Results
from ..tables.markup import LATEX_PREAMBLE, latex_table, latex_text, markdown_table, markdown_text, templates
from ..tables.table import Table
from .report import Code, FigurePart, main_figure, report_title, sections


def document(results: Results, suffix: str) -> bytes:
    if suffix in (".md", ".tex"):
        return ("\n".join((_markdown if suffix == ".md" else _latex)(results))).encode()
    if suffix == ".html":
        return _html(results).encode()
    if suffix == ".pdf":
        from .pdf import pdf_report

        return pdf_report(report_title(results), sections(results, figures=True))
    from ..figures.style import figure_bytes

    return figure_bytes(main_figure(results), suffix)


def _html(results: Results) -> str:
    from ..figures.style import figure_bytes

    def source(part: FigurePart) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(figure_bytes(part.figure, ".svg")).decode()

    return (
        templates()
        .get_template("report.html")
        .render(
            title=report_title(results),
            sections=sections(results, figures=True),
            kind=lambda part: type(part).__name__,
            source=source,
        )
    )


def _markdown(results: Results) -> Iterator[str]:
    yield f"# {markdown_text(report_title(results))}\n"
    for section in sections(results, figures=False):
        yield f"## {markdown_text(section.title)}\n"
        for part in section.parts:
            match part:
                case Table():
                    yield markdown_table(part)
                case Caution():
                    yield f"> **Caution.** {markdown_text(part.text)}\n"
                case Verdict():
                    yield f"**{markdown_text(part.headline)}** {markdown_text(' '.join(part.lines))}\n"
                    yield from (f"{markdown_text(reason)}\n" for reason in part.why)
                case Code():
                    yield "".join(f"    {line}\n" for line in re.split(r"\r\n?|\n", part.text))
                case str():
                    yield f"{markdown_text(part)}\n"


def _latex(results: Results) -> Iterator[str]:
    """A whole document, whose tables can each be lifted out."""
    yield (
        LATEX_PREAMBLE
        + "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{booktabs,float,graphicx}"
    )
    yield f"\\begin{{document}}\n\\sloppy\n\\section*{{{latex_text(report_title(results))}}}\n"
    for section in sections(results, figures=False):
        yield f"\\subsection*{{{latex_text(section.title)}}}\n"
        for part in section.parts:
            match part:
                case Table():
                    yield latex_table(part, placement="H")
                case Caution():
                    yield f"\\textbf{{Caution.}} {latex_text(part.text)}\n"
                case Verdict():
                    yield f"\\textbf{{{latex_text(part.headline)}}} {latex_text(' '.join(part.lines))}\n"
                    yield from (f"{latex_text(reason)}\n" for reason in part.why)
                case Code():
                    yield f"\\begin{{flushleft}}\\small\\ttfamily {latex_text(part.text)}\\end{{flushleft}}\n"
                case str():
                    yield f"{latex_text(part)}\n"
    yield "\\end{document}\n"
