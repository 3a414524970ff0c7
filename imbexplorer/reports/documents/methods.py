"""What a reader needs to judge and repeat a study: its data, methods and software."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...core.errors import StudyError
from ...core.naming import in_sentence
from ...core.references import Reference
from ...core.version import __version__
from ...core.wording import counted, listed
from ...evaluation.bootstrap import RESAMPLES
from ...evaluation.comparison import decision_measure, has_folds, method_name, uses_t_test
from ...evaluation.row_test import TRAINING_LUCK
from ...study.methods import Method
from ...study.results import Results
from ...study.study import SETTINGS, Study
from ..reproduce import as_command
from ..tables.comparisons import caution_of, dataset_label
from ..tables.table import Field, Table
from ..tables.tuning import tuning_method

_MOST_NAMED_CLASSES = 12
_SCALES = {"standard": "standard deviation", "range": "range", "robust": "interquartile range"}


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
    return Table("Data", (*columns, "Imbalance ratio"), rows, notes, caution=caution_of(results.succeeded))


class Paragraph(NamedTuple):
    heading: str  # To run in before the text, or to stand above it.
    text: str  # Plain text, which holds the user's names and labels.


class MethodsSection(NamedTuple):
    paragraphs: list[Paragraph]
    references: list[Reference]  # Just those that the paragraphs cite, in alphabetical order.


def methods_section(results: Results) -> MethodsSection:
    return MethodsSection(
        [Paragraph("Design", methods_text(results)), Paragraph("Software", versions_text(results))], []
    )


def methods_text(results: Results) -> str:
    """A paragraph that can go into a paper."""
    return " ".join((*_design(results.study), *_analysis(results)))


def _design(study: Study) -> Iterator[str]:
    protocol, preparation = study.protocol, study.preparation
    yield f"The remedies were {_described(study, study.remedy_methods)}."
    if study.classifiers:
        yield f"The classifiers were {_described(study, study.classifier_methods)}."
    methods = (*study.remedy_methods.values(), *study.classifier_methods.values())
    yield from dict.fromkeys(departure for method in methods for departure in method.departures)
    how = {"cv": f"stratified {protocol}", "test": f"the {protocol}"}.get(protocol.kind)
    how = how or f"a {'' if protocol.keep_order or protocol.time else 'stratified '}{protocol}"
    if protocol.kind == "cv" and protocol.time is not None:
        how = f"up to {protocol.folds} {protocol}, over the later two thirds of the rows"
    yield f"Each combination was evaluated on the same rows, by {how}, with seed {study.seed}."
    if groups := [data.group_name for data in study.datasets if data.group_name and protocol.kind != "test"]:
        yield f"Rows were grouped by {listed(list(dict.fromkeys(groups)))}."
    selection = (
        f"selection of {counted(preparation.select, 'attribute')} by information gain, " if preparation.select else ""
    )
    yield (
        f"Imputation (by {preparation.impute}, or most frequent label), scaling (by {_SCALES[preparation.scale]}), "
        f"{selection}one-hot coding and every remedy were fitted on training rows only."
    )
    if texts := [each.name for data in study.datasets for each in data.attributes if each.role == "words"]:
        yield (
            f"Text ({listed(list(dict.fromkeys(texts)))}) was represented by the TF-IDF weights, with logarithmic "
            f"counts and no further scaling, of up to {counted(preparation.vocabulary, 'word')}: those in most "
            "training rows."
        )
    for name, value in study.settings.items():
        if SETTINGS[name].reported and value != SETTINGS[name].default:
            yield SETTINGS[name].reported.format(value)


def _analysis(results: Results) -> Iterator[str]:
    study = results.study
    if not results.succeeded:
        return
    holdout = results.succeeded[0].holdout
    if tuning := tuning_method(results.succeeded):
        yield tuning
    if not any(cell.holdout.optimistic for cell in results.succeeded):
        yield "Test rows were never resampled."
    if marks := caution_of(results.succeeded):
        yield f"The results are marked as follows: {marks}."
    if has_folds(holdout):
        yield f"Scores are pooled over folds{' and averaged over repeats' if len(holdout.fold) > 1 else ''}."
    if study.user_costs:
        costs = json.dumps(study.user_costs, ensure_ascii=False)
        yield f"Costs, by actual and then predicted class, were {costs}; any other error cost 1."
    if study.baseline and len(study.remedies) > 1:
        yield _testing(results)
    if len(study.datasets) > 1:
        yield "Over the data sets, remedies were ranked and compared by Friedman's and Nemenyi's tests (Demšar, 2006)."
        if study.baseline and len(study.remedies) > 1:
            yield "Each was also compared with no remedy by Wilcoxon's signed-rank test, with Holm's correction."
    if any(cell.leaky for cell in results.cells):
        yield "For contrast only, scores marked leaky were obtained by resampling and shuffling before the split."


def _testing(results: Results) -> str:
    nouns = (decision_measure(results, cell.dataset).noun(cell.holdout.minority) for cell in results.succeeded)
    opening = (
        f"Each remedy was compared with no remedy on {' or '.join(dict.fromkeys(nouns))} by a "
        f"{method_name(results, results.succeeded[0].holdout)}"
    )
    if uses_t_test(results):
        return (
            f"{opening} (Nadeau and Bengio, 2003), two-sided at the 5% level with Holm's correction over each "
            "table's comparisons; the intervals of the differences are Bonferroni's."
        )
    return (
        f"{opening}, stratified by class, with {RESAMPLES:,} resamples. Each 95% interval is the wider of two: a t "
        f"interval whose standard error is multiplied by {TRAINING_LUCK:g} to allow for the variation of the training "
        "rows, and a bound from the maximum statistic over the table's comparisons, at 5% in each direction."
    )


def _described(study: Study, methods: Mapping[str, Method]) -> str:
    """By the names that the tables use, spelt out where those are short or the user's own."""
    names = []
    for text, method in methods.items():
        name = study.name_of(text).phrase
        if text in study.names:
            name += f" ({method.name.phrase})"
        elif not all(title.lower() in name.lower() for title in method.title.split(", then ")):
            name += f" ({in_sentence(method.title)})"
        names.append(name)
    return listed(names, len(names))


def versions_text(results: Results) -> str:
    versions = {"imbexplorer": __version__} | results.versions
    return f"Seed {results.study.seed}. Software: {', '.join(f'{name} {v}' for name, v in versions.items())}."


def reproduction(study: Study) -> list[str]:
    """The command that repeats the study, if its data came from files."""
    try:
        return [as_command(study, shareable=True)]
    except StudyError:
        return []
