"""Tables that compare remedies: with their baseline, with their leaky twins and over data sets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from ...core.wording import counted, interval_text, listed, number_text, p_text
from ...evaluation.comparison import Comparison, against_baseline, cells_of, dataset_name, has_folds, marks_text
from ...evaluation.measure import Measure
from ...evaluation.ranks import Record, rank_remedies, remedy_scores
from ...evaluation.row_test import score_interval
from ...study.results import Cell, Results, cell_phrase
from ...study.study import CellKey
from .cell_labels import caution_of, cell_notes, dataset_label, minority_of, name_columns, name_fields
from .headings import class_groups, measure_tips, method_field, method_keys, method_tips
from .table import Field, Table, Value
from .undefined import undefined_notes

LEAKY_NOTE = (
    "Leaky numbers come from resampling all rows before the split, as many papers do. They are tested on copied or "
    "synthetic rows, or on an easier mix of classes, and never enter the verdict."
)
_REMARK = "†"  # A star would be read as significance.
_BLANK = Field(math.nan, "")
_LEAK_METRICS = ("f1", "recall", "precision", "roc_auc", "average_precision", "balanced_accuracy", "accuracy")


def leaky_twin(cell: Cell) -> Cell | None:
    return cell.leaky if cell.leaky is not None and cell.leaky.error is None else None


def comparison_table(
    results: Results, metric: str | Measure, dataset: str | None = None, *, intervals: bool = False
) -> Table:
    """Remedies by classifiers. Each field has its cell's key; one that has not finished reads `…`.

    With `intervals`, a score has its own interval, in place of its spread and its difference from no remedy.
    """
    measure, name, study = Measure.of(metric), dataset_name(results, dataset), results.study
    keys = dict.fromkeys(key for key in study.cells if key.dataset == name)
    classifiers = sorted(dict.fromkeys(key.classifier for key in keys), key=lambda text: text is None)
    cells, finished = cells_of(results, name), {cell.key: cell for cell in results.cells}
    comparisons = {comparison.cell.key: comparison for comparison in against_baseline(results, measure, name)}
    best = measure.best(cells)

    def honest(key: CellKey) -> Field:
        if key not in finished:
            return Field(math.nan, "…", tone="muted", tip="Not computed yet.", key=key) if key in keys else _BLANK
        field = _scored(finished[key], measure, comparisons.get(key))
        field = _with_interval(field, finished[key], comparisons.get(key)) if intervals else field
        return replace(field, bold=best is not None and bool(field.value == measure.pooled(best)))

    rows = []
    for remedy in study.remedies:
        row = [CellKey(name, remedy, classifier) for classifier in classifiers]
        rows.append([method_field(study, remedy), *map(honest, row)])
        twins = [finished[key].leaky if key in finished else None for key in row]
        if any(twins):
            fields = (
                _leaky(twin, measure, key, intervals) if twin else _BLANK for twin, key in zip(twins, row, strict=True)
            )
            rows.append([replace(method_field(study, remedy, " (leaky)"), tone="leaky", tip=LEAKY_NOTE), *fields])
    notes = _comparison_notes(results, cells, measure, list(comparisons.values()), intervals)
    title = f"{measure.title(minority_of(cells))} on {name}{', with 95% intervals' if intervals else ''}"
    columns = ("Remedy", *(study.name_of(classifier).title for classifier in classifiers))
    tips, keys_of = method_tips(study), method_keys(study)
    return Table(title, columns, rows, notes, 1, caution_of(cells), tips, keys_of, across="Classifier")


def _scored(cell: Cell, measure: Measure, comparison: Comparison | None = None) -> Field:
    if cell.error is not None:
        return Field(math.nan, "failed", tone="error", tip=cell.error, key=cell.key)
    value, spread = measure.pooled(cell), measure.spread(cell)
    extras: dict[str, Value] = {"SD": spread} if _shows_spread(cell, measure) else {}
    text = number_text(value) + (f" ± {number_text(spread)}" if extras and not math.isnan(value) else "")
    remarks = [note for note in cell.notes if note not in cell.holdout.notes]
    low, high = score_interval(cell, measure)
    extras |= {"low": low, "high": high}
    tips = [*([] if math.isnan(low) else [f"95% interval of the score: {interval_text(low, high)}."]), *remarks]
    field = Field(value, text + (f" {_REMARK}" if remarks else ""), tip="\n".join(tips), key=cell.key, extras=extras)
    if comparison is None or math.isnan(comparison.difference):
        return field
    change = number_text(comparison.difference, signed=True)
    low, high = comparison.low, comparison.high
    interval, test = "", f"not tested, as {comparison.untested}"
    if not comparison.untested:
        interval = f"[{number_text(low)}, {number_text(high)}]"
        test = f"95% interval {interval_text(low, high, signed=True)}, {p_text(comparison.adjusted_p)}"
    numbers = {"difference": comparison.difference, "difference low": low, "difference high": high}
    return replace(
        field,
        detail=" ".join(filter(None, (change, interval, comparison.mark))),
        tone="better" if comparison.better else "worse" if comparison.worse else "",
        tip="\n".join([f"{change} against {cell_phrase(comparison.reference)}; {test}.", *tips]),
        extras=extras | numbers | {"adjusted p": comparison.adjusted_p},
    )


def _shows_spread(cell: Cell, measure: Measure) -> bool:
    """A budget is spent over all folds together, so a fold's own part of it says little."""
    return has_folds(cell.holdout) and not measure.entry.needs_budget


def _with_interval(field: Field, cell: Cell, comparison: Comparison | None = None) -> Field:
    if cell.error is not None:
        return field
    low, high = (float(field.extras[end]) for end in ("low", "high"))
    marks = (comparison.mark if comparison else "", _REMARK if field.text.endswith(_REMARK) else "")
    words = (number_text(float(field.value)), *marks)
    interval = "" if math.isnan(low) else f"[{number_text(low)}, {number_text(high)}]"
    return replace(field, text=" ".join(filter(None, words)), detail=interval, extras={"low": low, "high": high})


def _leaky(twin: Cell, measure: Measure, key: CellKey, intervals: bool) -> Field:
    field = _with_interval(_scored(twin, measure), twin) if intervals else _scored(twin, measure)
    return replace(field, tone="leaky", detail="leaky", tip=twin.error or LEAKY_NOTE, key=key)


def _comparison_notes(
    results: Results, cells: Sequence[Cell], measure: Measure, comparisons: Sequence[Comparison], intervals: bool
) -> list[str]:
    if not cells:
        return []
    holdout, protocol = cells[0].holdout, str(results.study.protocol)
    pooling = ": pooled value ± SD over folds" if _shows_spread(cells[0], measure) else ""
    if intervals:
        pooling = f": {'pooled ' if has_folds(holdout) else ''}value [its 95% interval]"
    notes = [f"{protocol[0].upper()}{protocol[1:]}{pooling}. Bold: the best."]
    notes += [] if measure.sign > 0 else ["Lower is better."]
    if measure.entry.beside_majority:
        notes.append(f"Always predicting the majority scores {number_text(holdout.majority_accuracy)}.")
    notes += undefined_notes(cells, [measure])
    defined = [cell for cell in cells if not math.isnan(measure.pooled(cell))]
    if intervals and any(math.isnan(score_interval(cell, measure)[0]) for cell in defined):
        notes.append("A value has no interval where it rests on too few rows.")
    if not intervals and any(_shows_spread(cell, measure) and math.isnan(measure.spread(cell)) for cell in defined):
        notes.append("± ? means that the value is undefined in some fold.")
    if any(not comparison.untested for comparison in comparisons):
        against = "With + or -: the difference from no remedy [95% interval]."
        if intervals:
            against = "Marks test the paired difference from no remedy, which can be clear where intervals overlap."
        notes.append(f"{against} {marks_text(results, comparisons)}")
        if measure.entry.rises_on_noise:
            notes.append("This metric rises on pure noise too, so a rise alone is a trade and not a gain.")
    if any(comparison.cell.classifier is None for comparison in comparisons):
        notes.append("A remedy with its own learner is compared with the best classifier without a remedy.")
    for reason in dict.fromkeys(comparison.untested for comparison in comparisons if comparison.untested):
        names = [cell_phrase(comparison.cell) for comparison in comparisons if comparison.untested == reason]
        notes.append(f"No mark{'' if len(names) == len(comparisons) else ' for ' + listed(names)}: {reason}.")
    if any(cell.leaky for cell in cells):
        notes.append(LEAKY_NOTE)
    return notes + cell_notes([cell for cell in results.cells if cell.dataset == cells[0].dataset], f"{_REMARK} ")


def leak_table(results: Results) -> Table:
    """Each honest score beside what resampling before the split would have reported."""
    pairs = [(cell, twin) for cell in results.succeeded if (twin := leaky_twin(cell))]
    measures, minority = [Measure(metric) for metric in _LEAK_METRICS], minority_of(results.succeeded)
    names = name_columns(results)
    rows = []
    for cell, twin in pairs:
        for side, label in ((cell, "honest"), (twin, "leaky")):
            fields = [*name_fields(results, cell), Field.label(label)]
            fields += [Field.number(measure.pooled(side)) for measure in measures]
            rows.append([replace(field, tone="leaky" if side is twin else "", key=cell.key) for field in fields])
    columns = (*names, "Protocol", *(measure.title(minority) for measure in measures))
    notes = [LEAKY_NOTE if pairs else "No remedy that resamples has been run with the leak check."]
    if pairs and (time := results.study.protocol.time) is not None:
        notes.append(f"The leaky rows were also shuffled, so part of the gap comes from ignoring '{time}'.")
    notes += [f"Leaky {cell_phrase(c)} failed: {c.leaky.error}" for c in results.cells if c.leaky and c.leaky.error]
    notes += undefined_notes([side for pair in pairs for side in pair], measures)
    return Table(
        "Leak check",
        columns,
        rows,
        notes,
        len(names) + 1,
        caution_of(results.succeeded),
        measure_tips(measures, minority),
        groups=class_groups(measures, minority),
    )


def datasets_table(results: Results, metric: str | Measure, classifier: str | None = None) -> Table:
    """Data sets by remedies, for one classifier or the mean over all, with mean ranks and Friedman's test."""
    measure, study = Measure.of(metric), results.study
    rows = []
    for name, scores in zip(study.by_name, remedy_scores(results, measure, classifier), strict=True):
        best = max((measure.sign * score for score in scores if not math.isnan(score)), default=math.nan)
        fields = (replace(Field.number(score), bold=bool(measure.sign * score == best)) for score in scores)
        rows.append([Field.label(dataset_label(results, name)), *fields])
    notes = [f"Each value is {whose_scores(results, classifier)}. Bold: the best in its row."]
    own = list(dict.fromkeys(study.name_of(key.remedy).phrase for key in study.cells if key.classifier is None))
    if own:
        notes.append(f"Not so for {listed(own)}: a remedy with its own learner is ranked by that learner's value.")
    if ranking := rank_remedies(results, measure, classifier):
        ranks = dict(zip(ranking.remedies, ranking.mean_ranks, strict=True))
        rows.append([Field.label("Mean rank"), *(Field.number(ranks.get(r, math.nan), 2) for r in study.remedies)])
        notes.append(ranking.text(study.baseline))
        if records := ranking.records(study.baseline):
            rows += _record_rows([records.get(remedy) for remedy in study.remedies])
            notes.append(
                "Wins, ties, losses: the data sets on which a remedy scores better than, as well as and worse than no "
                f"remedy. Wilcoxon's signed-rank p allows for {counted(len(records), 'comparison')} (Holm); it takes "
                "at least 6 data sets to fall below 0.05."
            )
        if left_out := len(study.datasets) - len(ranking.ranks):
            notes.append(f"The ranks leave out {counted(left_out, 'data set')} with a missing value.")
    title = f"{measure.title(minority_of(results.succeeded))} by data set"
    columns = ("Data set", *(study.name_of(remedy).title for remedy in study.remedies))
    return Table(
        title,
        columns,
        rows,
        notes,
        1,
        caution_of(results.succeeded),
        method_tips(study),
        method_keys(study),
        across="Remedy",
    )


def _record_rows(records: Sequence[Record | None]) -> list[list[Field]]:
    counts = [Field.label(f"{each.wins}, {each.ties}, {each.losses}") if each else _BLANK for each in records]
    tests = [Field(each.p_adjusted, p_text(each.p_adjusted)) if each else _BLANK for each in records]
    return [[Field.label("Wins, ties, losses"), *counts], [Field.label("Wilcoxon's test"), *tests]]


def whose_scores(results: Results, classifier: str | None) -> str:
    names = results.study.classifiers if classifier is None else (classifier,)
    return (
        f"for {results.study.name_of(names[0]).phrase}"
        if len(names) == 1
        else f"the mean over {counted(len(names), 'classifier')}"
    )
