"""What a reader needs to judge and repeat a study: its data, methods and software."""

from __future__ import annotations

import math
from typing import NamedTuple

from ...core.errors import StudyError
from ...core.references import Reference
from ...study.results import Results
from ...study.study import Study
from ..methods.cautions import caution_sentences
from ..methods.comparisons import comparison_sentences
from ..methods.data import data_sentences, preparation_sentences
from ..methods.evaluation import evaluation_sentences
from ..methods.facts import StudyFacts
from ..methods.software import software_sentences
from ..methods.steps import classifier_sentences, remedy_sentences, tuning_sentences
from ..reproduce import as_command
from ..tables.cell_labels import caution_of, dataset_label
from ..tables.table import Field, Table

_MOST_NAMED_CLASSES = 12
_PARAGRAPHS = {
    "Data": data_sentences,
    "Classifiers": classifier_sentences,
    "Remedies": remedy_sentences,
    "Preparation": preparation_sentences,
    "Tuning": tuning_sentences,
    "Evaluation": evaluation_sentences,
    "Statistical analysis": comparison_sentences,
    "Cautions": caution_sentences,
    "Software": software_sentences,
}


def data_table(results: Results) -> Table:
    from ...data.edits.catalogue import WITHHELD, describe_edit
    from ...data.removed import shareable_edits

    minorities = {cell.dataset: cell.holdout.minority for cell in results.succeeded}
    grouped = {cell.dataset for cell in results.cells if cell.holdout.groups is not None}
    rows, notes = [], []
    for name, data in results.study.by_name.items():
        sizes = [f"{label}: {size:,}" for label, size in data.class_counts.items() if size]
        studied = results.study.conditions.as_studied(data) if name in grouped else data
        used = [attribute.name for attribute in studied.attributes if attribute.used]
        rows.append(
            [
                Field.label(dataset_label(results, name)),
                *map(Field.count, (len(data), len(used), data.frame[used].isna().to_numpy().sum())),
                Field.label(data.class_name or ""),
                Field.label(
                    "; ".join(sizes[:_MOST_NAMED_CLASSES]) + ("; …" if len(sizes) > _MOST_NAMED_CLASSES else "")
                ),
                Field.label(minorities.get(name, "")),
                Field.number(data.imbalance_ratio or math.nan, 2),
            ]
        )
        if edits := shareable_edits(data):
            notes.append(f"Edits to {name}: {'; '.join(describe_edit(e).rstrip('.') for e in edits)}.")
    if any(WITHHELD in note for note in notes):
        notes.append(f"{WITHHELD} stands for a value that was removed from the data. To repeat the study, put it back.")
    columns = ("Data set", "Rows", "Attributes used", "Missing values", "Class", "Rows per class", "Class of interest")
    return Table(
        "Data", (*columns, "Imbalance ratio"), rows, notes, caution=caution_of(results.succeeded, as_in_file=True)
    )


class MethodsParagraph(NamedTuple):
    heading: str  # To run in before the text, or to stand above it.
    text: str  # Plain text, which holds the user's names and labels.


class MethodsSection(NamedTuple):
    paragraphs: list[MethodsParagraph]
    references: list[Reference]  # Just those that the paragraphs cite, in alphabetical order.


def methods_section(results: Results) -> MethodsSection:
    if not results.succeeded:
        return MethodsSection(
            [MethodsParagraph("Results", "No combination of remedy and classifier gave a result.")], []
        )
    facts = StudyFacts(results)
    texts = {heading: " ".join(sentences(facts)) for heading, sentences in _PARAGRAPHS.items()}
    paragraphs = [MethodsParagraph(heading, facts.citations.settled(text)) for heading, text in texts.items() if text]
    return MethodsSection(paragraphs, facts.citations.references)


def methods_text(results: Results) -> str:
    """The paragraphs and the reference list, as plain text."""
    paragraphs, references = methods_section(results)
    listing = ["\n".join(["References", *(each.text for each in references)])] if references else []
    return "\n\n".join([*(f"{each.heading}. {each.text}" for each in paragraphs), *listing])


def reproduction(study: Study) -> list[str]:
    """The command that repeats the study, if its data came from files."""
    try:
        return [as_command(study, shareable=True)]
    except StudyError:
        return []
