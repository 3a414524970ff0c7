"""Putting a cell together from its folds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from ..learning.tuned import over_folds
from .fold_task import FoldOutcome
from .results import Cell, Holdout
from .study import CellKey


def assemble(key: CellKey, holdout: Holdout, outcomes: Mapping[tuple[int, int], FoldOutcome]) -> Cell:
    predicted = np.empty(holdout.fold.shape, np.int32)
    scores = np.empty((*holdout.fold.shape, len(holdout.labels)))
    before, after = np.zeros((2, *holdout.train_sizes.shape, len(holdout.labels)), np.int64)
    for (repeat, fold), outcome in outcomes.items():
        tested = np.flatnonzero(holdout.fold[repeat] == fold)
        predicted[repeat, tested], scores[repeat, tested] = outcome.prediction.predicted, outcome.prediction.scores
        before[repeat, fold], after[repeat, fold] = outcome.before, outcome.after
    in_order = [outcomes[turn] for turn in sorted(outcomes)]
    return Cell(
        *key,
        holdout,
        predicted,
        scores,
        all(outcome.prediction.probabilities for outcome in in_order),
        before,
        after,
        (*holdout.notes, *_merged_notes(in_order)),
        sum(outcome.seconds for outcome in in_order),
        tuned=over_folds([outcome.tuned for outcome in in_order]),
    )


def failed_cell(key: CellKey, holdout: Holdout, reason: str) -> Cell:
    nothing = np.empty((0, 0, len(holdout.labels)))
    predicted = np.empty((0, 0), np.int32)
    return Cell(*key, holdout, predicted, nothing, False, nothing, nothing, holdout.notes, error=reason)


def _merged_notes(outcomes: list[FoldOutcome]) -> Iterator[str]:
    """Notes that differ only in their numbers become one. Quoted labels count as words."""
    alike: dict[str, dict[int, str]] = defaultdict(dict)
    for turn, outcome in enumerate(outcomes):
        for note in outcome.notes:
            alike[re.sub(r"((?<!\w)'[^']*')|\d+(?:[.,]\d+)*", lambda found: found[1] or "#", note)].setdefault(
                turn, note
            )
    for by_turn in alike.values():
        first, *others = by_turn.values()
        same = all(note == first for note in others)
        if same and len(by_turn) == len(outcomes):
            yield first
        else:
            yield f"{first} ({'In' if same else 'Numbers vary; in'} {len(by_turn)} of {len(outcomes)} folds.)"
