"""The confusion matrices of a whole study, side by side."""

from __future__ import annotations

import math
from dataclasses import replace

from ...evaluation.comparison import cells_of, dataset_name
from ...study.results import Results
from .cell_labels import caution_of
from .cells import confusion_table, counting_notes
from .headings import method_field
from .table import Field, Table


def confusions_table(results: Results, dataset: str | None = None) -> Table:
    """A small matrix for each cell: classifiers down the side, and remedies across."""
    name, study = dataset_name(results, dataset), results.study
    cells, title = cells_of(results, name), f"Confusion matrices on {name}"
    if not cells:
        return Table(title, ("Classifier",), [], ["There is no result yet."])
    labels = cells[0].holdout.labels
    matrices = {
        (cell.remedy, cell.classifier): [
            [replace(field, key=cell.key) for field in row[1:]] for row in confusion_table(cell).rows
        ]
        for cell in cells
    }
    remedies, classifiers = (list(dict.fromkeys(side)) for side in zip(*matrices, strict=True))
    blank = [[Field(math.nan, "")] * len(labels)] * len(labels)
    rows = [
        [
            method_field(study, classifier),
            Field.label(label),
            *(field for remedy in remedies for field in matrices.get((remedy, classifier), blank)[place]),
        ]
        for classifier in classifiers
        for place, label in enumerate(labels)
    ]
    groups = {
        f"{remedy}: predicted {label}": (remedy, f"Predicted {label}")
        for remedy in (study.name_of(each).title for each in remedies)
        for label in labels
    }
    notes = ["Rows of each actual class, by the class that was predicted. Bold: predicted correctly."]
    return Table(
        title,
        ("Classifier", "Actual", *groups),
        rows,
        notes + counting_notes(cells[0].holdout),
        2,
        caution_of(cells),
        dict.fromkeys(groups, "How many rows the model took for this class."),
        groups=groups,
    )
