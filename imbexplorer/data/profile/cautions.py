"""What in a data set would make its scores mislead, as cautions."""

from ...core.cautions import RESAMPLED, Caution
from ...core.memo import remembered
from ...core.wording import counted
from ..dataset import Dataset
from ..edits.catalogue import edit_text
from ..formats import shown, shown_list
from ..numerals import number_label
from .codes import Placeholders, placeholders
from .giveaways import giveaways
from .groups import grouping, labelled_rows
from .interpolation import interpolated_class


@remembered
def data_cautions(dataset: Dataset) -> tuple[Caution, ...]:
    """Those that hold however the rows are split, the gravest first."""
    found = (resampling_caution(dataset), _giveaway_caution(dataset))
    harmful = [each for each in placeholders(dataset) if each.harmful]
    return (*filter(None, found), *placeholder_cautions(harmful))


def resampling_caution(dataset: Dataset) -> Caution | None:
    if dataset.already_resampled:
        return RESAMPLED
    if (label := interpolated_class(dataset)) is not None:
        text = (
            f"Many rows of class {shown(label)} lie between other rows of it, as after SMOTE, so this data seems to "
            "have been oversampled. Models are then tested on mixtures of their training rows, and the scores are "
            "optimistic. Use the original rows, and let the study resample inside the folds."
        )
        return Caution(text, RESAMPLED.mark, optimistic=True, meaningless=True, suspected=True)
    copies = grouping(dataset).copies
    if copies is not None and copies.oversampled is not None:
        text = (
            f"Class {shown(list(dataset.class_counts)[copies.oversampled])} is full of copied rows, so this data seems "
            "to have been oversampled. The class then looks more common than it is, and its precision and F-measure "
            "are optimistic. Use the original rows, or remove the copies."
        )
        fix = edit_text("drop-duplicates", ignore_ids=True)
        return Caution(text, "optimistic: oversampled by copying", optimistic=True, fix=fix, fix_title="Remove copies")
    return None


def grouping_caution(dataset: Dataset, *, kept_together: bool) -> Caution | None:
    found, (rows, _) = grouping(dataset), labelled_rows(dataset)
    causes, subjects = [], []
    if found.identifier is not None:
        values = dataset.frame[found.identifier].iloc[rows].nunique()
        causes.append(
            f"{shown(found.identifier)} seems to name a person or case: its {values:,} values cover "
            f"{len(rows):,} rows, and rows with the same value tend to have the same class."
        )
        subjects.append(f"rows of one {shown(found.identifier)}")
    if found.copies is not None:
        causes.append(f"{found.copies.repeats:,} of the {len(rows):,} rows repeat another in all that models see.")
        subjects.append("copied rows")
    if not causes:
        return None
    cause, subject = " ".join(causes), " and ".join(subjects)
    if kept_together:
        hidden = "" if found.identifier is None else f" Models do not see {shown(found.identifier)}."
        text = f"{cause} Such rows stay in one fold, so that no model is tested on a case that it has learned.{hidden}"
        return Caution(text, f"{subject} kept in one fold")
    return Caution(
        f"{cause} Such rows were not kept in one fold, so models were tested on cases that they had learned, and the "
        "scores are optimistic.",
        f"optimistic: {subject} split across folds",
        optimistic=True,
        meaningless=True,
        without="split_related",
        fix_title="Keep them together",
    )


def placeholder_cautions(found: list[Placeholders]) -> list[Caution]:
    """One for each set of values, so that its fix touches no real value of another attribute."""
    cautions = []
    for values in dict.fromkeys(each.values for each in found):
        first, *others = alike = [each for each in found if each.values == values]
        names, texts = [each.name for each in alike], [number_label(value) for value in values]
        numbers = " or ".join(texts)
        where = "far from the other values"
        if not others:
            where = f"while its other values run from {first.lowest:,.6g} to {first.highest:,.6g}"
        rows = counted(sum(each.rows for each in alike), "place" if others else "row")
        text = (
            f"{shown_list(names)} {'hold' if others else 'holds'} {numbers} in {rows}, {where}. If that stands for no "
            "value, treat it as missing: as a number it drowns the real values, and can make the scores too low."
        )
        fix = edit_text("missing", names=names, values=texts)
        mark = f"{numbers} in {shown_list(names, 2)} may be a placeholder"
        cautions.append(Caution(text, mark, fix=fix, fix_title="Treat as missing"))
    return cautions


def _giveaway_caution(dataset: Dataset) -> Caution | None:
    if not (names := giveaways(dataset)):
        return None
    one = len(names) == 1
    text = (
        f"{shown_list(names)} {'alone predicts' if one else 'each predict'} the class almost perfectly. An attribute "
        "that is only known after the outcome gives the answer away, and makes every score optimistic. "
        f"If that is so here, remove {'it' if one else 'them'}."
    )
    removable = len(names) < sum(attribute.used for attribute in dataset.attributes)
    return Caution(
        text,
        f"optimistic if {shown_list(names, 2)} {'gives' if one else 'give'} the class away",
        optimistic=True,
        meaningless=True,
        fix=edit_text("drop", names=names) if removable else None,
        fix_title="Remove it" if one else "Remove them",
        suspected=True,
    )
