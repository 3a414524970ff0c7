"""A cell's result in the layout that WEKA's users know."""

from __future__ import annotations

import itertools
import string
from collections.abc import Iterator

import numpy as np

from ...core.wording import count_text, number_text
from ...evaluation.measure import at_real_share, confusion, fold_rows, pooled
from ...scoring.metrics import Average
from ...study.results import LEAKY, Cell, Results
from ..tables.cells import counting_notes

_BY_CLASS = (
    *(("TP Rate", "recall"), ("FP Rate", "fp_rate"), ("Precision", "precision"), ("Recall", "recall")),
    *(("F-Measure", "f1"), ("MCC", "class_mcc"), ("ROC Area", "roc_auc"), ("PRC Area", "average_precision")),
)
_AVERAGES: tuple[tuple[str, Average], ...] = (("Weighted Avg.", "weighted"), ("Macro Avg.", "macro"))


def weka_text(results: Results, cell: Cell, *, model: bool = False) -> str:
    """With a leak check, the leaky result follows the honest one. `model` trains one on all rows, and adds it."""
    study, dataset = results.study, results.study.by_name[cell.dataset]
    facts = {
        "Classifier": _named(cell.classifier_name.title, cell.classifier),
        "Remedy": _named(cell.remedy_name.title, cell.remedy),
        "Relation": cell.dataset,
        "Instances": len(dataset),
        "Attributes": len(dataset.attributes),
        "Class": f"{dataset.class_name} (class of interest: {cell.holdout.minority})",
        "Test mode": f"{study.protocol}, seed {study.seed}",
    }
    lines = ["=== Run information ===", "", *(f"{name + ':':<14}{value}" for name, value in facts.items())]
    lines += [f"{'Caution:':<14}{caution.text}" for caution in cell.holdout.cautions]
    lines += [f"{'Note:':<14}{note}" for note in (*cell.notes, *counting_notes(cell.holdout))]
    lines += [f"{'Tuned:':<14}{option.describe()}" for option in cell.tuned]
    if model and cell.error is None:
        lines += ["", "=== Classifier model (all rows) ===", "", _model_text(results, cell)]
    lines += _sections(cell, f" ({cell.holdout.marks})" if cell.holdout.optimistic else "")
    if cell.leaky is not None:
        lines += _sections(cell.leaky, f" ({LEAKY})")
    return "\n".join(line.rstrip() for line in lines) + "\n"


def _model_text(results: Results, cell: Cell) -> str:
    from ...evaluation.inspection import model_view

    try:
        return model_view(results.study, cell.key).text
    except Exception as error:  # As with a failing cell, the scores must still be shown.
        return f"Training on all rows failed. {error}"


def _named(name: str, spec: str | None) -> str:
    return name if spec in (None, name) else f"{name}  [{spec}]"


def _sections(cell: Cell, mark: str) -> Iterator[str]:
    if cell.error is not None:
        yield from ("", f"=== Failed{mark} ===", "", cell.error)
        return
    sections = (("Summary", _summary), ("Detailed Accuracy By Class", _by_class), ("Confusion Matrix", _matrix))
    for title, section in sections:
        yield from ("", f"=== {title}{mark} ===", "", *section(cell))


def _summary(cell: Cell) -> Iterator[str]:
    def line(name: str, value: float, unit: str = "") -> str:
        whole, point, decimals = count_text(value, 4).partition(".")
        return f"{name:<35}{whole:>7}{point + decimals:<5}{unit}"

    def share(value: float) -> str:
        return line("", 100 * value, " %")[30:]

    matrix = confusion(cell)
    total, correct = matrix.sum(), matrix.trace()
    absolute, squared, relative_absolute, relative_squared = _errors(cell)
    yield line("Correctly Classified Instances", correct, share(correct / total))
    yield line("Incorrectly Classified Instances", total - correct, share(1 - correct / total))
    yield line("Kappa statistic", pooled(cell, "kappa"))
    yield line("Mean absolute error", absolute)
    yield line("Root mean squared error", squared)
    yield line("Relative absolute error", relative_absolute, " %")
    yield line("Root relative squared error", relative_squared, " %")
    yield line("Total Number of Instances", total)
    yield ""
    yield line("Always predicting the majority", 100 * cell.holdout.majority_accuracy, " %")
    yield line("Balanced accuracy", pooled(cell, "balanced_accuracy"))
    yield line("G-mean", pooled(cell, "g_mean"))
    yield line("Matthews correlation (MCC)", pooled(cell, "mcc"))
    if cell.holdout.costs is not None:
        yield line("Total Cost", pooled(cell, "cost") * total)
        yield line("Average Cost", pooled(cell, "cost"))


def _errors(cell: Cell) -> tuple[float, float, float, float]:
    """Errors of the probabilities, and as percentages of what each training fold's class shares would score."""
    if not cell.probabilities:
        return (np.nan,) * 4
    holdout, classes = cell.holdout, len(cell.holdout.labels)
    weights = np.ones(len(holdout.actual)) if holdout.weights is None else holdout.weights
    sums = np.zeros((len(holdout.fold), 2, 2))  # Repeat; model or prior; absolute or squared.
    for (repeat, rows), counts in zip(fold_rows(holdout), cell.counts_before.reshape(-1, classes), strict=True):
        truth = holdout.actual[rows, None] == np.arange(classes)
        prior = (counts + 1) / (counts.sum() + classes) if holdout.weights is None else np.nan  # Counts are unweighted.
        for side, guess in enumerate((at_real_share(cell)[repeat, rows], prior)):
            errors = np.abs(guess - truth)
            sums[repeat, side] += (weights[rows] @ errors).sum(), (weights[rows] @ errors**2).sum()
    means = sums / (weights.sum() * classes)
    means[..., 1] **= 0.5
    model, relative = means[:, 0].mean(axis=0), 100 * (means[:, 0] / means[:, 1]).mean(axis=0)
    return model[0], model[1], relative[0], relative[1]


def _by_class(cell: Cell) -> Iterator[str]:
    def numbers(of: int | Average) -> str:
        return "".join(
            f"{number_text(pooled(cell, metric, of)):<{max(len(name) + 2, 9)}}" for name, metric in _BY_CLASS
        )

    yield " " * 17 + "".join(f"{name:<{max(len(name) + 2, 9)}}" for name, _ in _BY_CLASS) + "Class"
    yield from (f"{'':<17}{numbers(j)}{label}" for j, label in enumerate(cell.holdout.labels))
    yield from (f"{name:<17}{numbers(average)}" for name, average in _AVERAGES)


def _matrix(cell: Cell) -> Iterator[str]:
    labels = cell.holdout.labels
    words = (word for size in itertools.count(1) for word in itertools.product(string.ascii_lowercase, repeat=size))
    letters = ["".join(word) for word in itertools.islice(words, len(labels))]
    counts = [[count_text(count, 2) for count in row] for row in confusion(cell)]
    width = 1 + max(len(text) for row in (*counts, letters) for text in row)
    yield "".join(f"{letter:>{width}}" for letter in letters) + "   <-- classified as"
    for row, letter, label in zip(counts, letters, labels, strict=True):
        yield "".join(f"{count:>{width}}" for count in row) + f" |{letter:>{width}} = {label}"
