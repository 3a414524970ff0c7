"""What limits the results, and where something other than what was asked had to be done."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...core.wording import counted, listed
from ...study.results import Cell, cell_phrase
from .facts import StudyFacts, all_of

# What follows a caution's first sentence is advice to the user. A full stop within quotes ends nothing.
_FIRST_SENTENCE = re.compile(r"(?:(?<!\w)'[^']*'|[^.]|\.(?! ))*+\.?")
_MOST_NAMED_CELLS = 6


def caution_sentences(facts: StudyFacts) -> Iterator[str]:
    results = facts.results
    for name, studied in facts.datasets.items():
        sentences = [*studied.holdout.notes]
        for caution in studied.holdout.cautions:
            cause = _FIRST_SENTENCE.findall(caution.text)[0]
            sentences.append(f"{cause} The results are marked “{caution.mark}”.")
        if sentences:
            yield f"In {name}: {' '.join(sentences)}" if facts.several else " ".join(sentences)
        yield from _notes(facts, [cell for cell in results.succeeded if cell.dataset == name])
    if failed := [cell for cell in results.cells if cell.error is not None]:
        named = [cell_phrase(cell) + (f" on {cell.dataset}" if facts.several else "") for cell in failed]
        yield f"There is no result for {listed(named, _MOST_NAMED_CELLS)}, which failed."
    if stopped := len(facts.study.cells) - len(results.cells):
        yield f"The run was stopped with {stopped:,} of {counted(len(facts.study.cells), 'combination')} unfinished."
    if len(results.succeeded) > len(facts.datasets):
        yield (
            "The best combination was picked on the rows that tested it, so its score is likely to be somewhat higher "
            "than it would be on new rows."
        )


def _notes(facts: StudyFacts, cells: Sequence[Cell]) -> Iterator[str]:
    noting: dict[str, list[Cell]] = {}
    for cell in cells:
        for note in cell.notes:
            if note not in cell.holdout.as_tested.notes:
                noting.setdefault(note, []).append(cell)
    place = f" on {cells[0].dataset}" if facts.several else ""
    for note, noted in noting.items():
        yield f"For {_subject(noted, cells)}{place}: {note}"


def _subject(noted: Sequence[Cell], cells: Sequence[Cell]) -> str:
    """Remedies or classifiers, if the note is on all their cells."""
    for names in ([cell.remedy_name.phrase for cell in cells], [cell.classifier_name.phrase for cell in cells]):
        chosen = [name for name, cell in zip(names, cells, strict=True) if cell in noted]
        if sum(name in chosen for name in names) == len(noted) and len(set(chosen)) < len(set(names)):
            return all_of(chosen)
    if len(noted) == len(cells) > 1:
        return "every combination"
    return listed([cell_phrase(cell) for cell in noted], _MOST_NAMED_CELLS)
