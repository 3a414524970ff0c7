"""Each remedy and classifier, with its settings."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.entries import Capability
from ...core.naming import in_sentence
from ...core.wording import count_text, counted
from ...evaluation.comparison import has_folds
from ...learning.tuned import TunedOption
from ...remedies.inner import folds_for
from ...scoring.metrics import METRICS
from ...study.accounts import Account, Remark
from .citing import with_aside
from .facts import Applied, StudyFacts, all_of

_MOST_COUNTED_DATASETS = 3
_MOST_COUNTED_CLASSES = 12


def classifier_sentences(facts: StudyFacts) -> Iterator[str]:
    if len(facts.classifiers) > 1:
        yield f"The study compared {len(facts.classifiers)} classifiers."
    teller = _Teller(facts)
    for applied in facts.classifiers:
        yield from teller.sentences(applied)


def remedy_sentences(facts: StudyFacts) -> Iterator[str]:
    remedies = [each for each in facts.remedies if each.method.capabilities]
    has_baseline = len(remedies) < len(facts.remedies)
    if not remedies:
        yield "Nothing was done about the class imbalance."
        return
    how_many = counted(len(remedies), "remedy", "remedies")
    yield f"The study tried {how_many} for class imbalance{', against a baseline with none' if has_baseline else ''}."
    teller = _Teller(facts)
    for applied in remedies:
        yield from teller.sentences(applied)
        if Capability.OWN_LEARNER in applied.method.capabilities and facts.classifiers:
            yield f"The classifiers above were not used with {facts.phrase(applied)}, which is one itself."
        if len(facts.datasets) <= _MOST_COUNTED_DATASETS:
            yield from filter(None, (_rows_trained_on(facts, applied, name) for name in facts.datasets))


def tuning_sentences(facts: StudyFacts) -> Iterator[str]:
    cells = [cell for cell in facts.results.succeeded if cell.tuned]
    if not cells:
        return
    metrics = all_of(METRICS[option.metric].noun for cell in cells for option in cell.tuned)
    folds = sorted({folds_for(int(size)) for cell in cells for size in cell.holdout.train_sizes.flat})
    yield (
        f"Tuned settings were chosen anew within each training set, by {metrics}. Every combination of the values "
        f"listed was tried in {' or '.join(map(str, folds))} inner folds that refitted the preparation, the remedy and "
        "the classifier; a tie went to the higher average precision, and then to the value listed first. Test rows had "
        "no part in this."
    )


class _Teller:
    """A method that comes up again is not explained again."""

    def __init__(self, facts: StudyFacts) -> None:
        self._facts = facts
        self._explained: set[str] = set()
        self._told: set[tuple[str, ...]] = set()
        self._departures: set[tuple[str, str]] = set()

    def sentences(self, applied: Applied) -> Iterator[str]:
        method = applied.method
        name = self._facts.study.name_of(method.text).title
        if len(method.steps) == 1:
            yield from self._step(applied, method.steps[0], name, alone=True)
            return
        yield f"{name} applied {', then '.join(step.phrase for step in method.steps)}."
        for step in method.steps:
            yield from self._step(applied, step, step.name, alone=False)

    def _step(self, applied: Applied, step: Account, name: str, *, alone: bool) -> Iterator[str]:
        tuned = {each.option: each for cell in applied.cells for each in cell.tuned if each.method == step.entry}
        settings = [self._text(each) for each in applied.holding(step.settings) if not tuned.keys() & each.options]
        tuning = [_tried(option, step) for option in tuned.values()]
        if (told := (step.entry, *settings, *tuning)) in self._told and not alone:
            return
        self._told.add(told)
        renamed = alone and applied.method.text in self._facts.study.names
        if step.entry in self._explained and step.did:
            subject, did = with_aside(name, in_sentence(step.title) if renamed else ""), "worked as above"
        else:
            short = step.name.partition(" (")[0].lower().removeprefix("tuned ")
            is_spelt_out = not renamed and (short in step.title.lower() or step.title.lower() in name.lower())
            title = "" if is_spelt_out else in_sentence(step.title)
            subject, did = with_aside(name, title, self._facts.cite(step.source)), step.did or "was used"
        if step.imitates_weka and not renamed and "WEKA" not in subject:
            subject = f"WEKA's {subject[0].lower() + subject[1:] if subject.startswith('Tuned') else subject}"
        self._explained.add(step.entry)
        yield f"{subject} {did}{f', with {all_of(settings)}' if settings else ''}."
        if tuning:
            yield f"Tuning chose its {all_of(tuning)}."
        for departure in applied.holding(step.departures):
            if (step.entry, departure.text) not in self._departures:
                self._departures.add((step.entry, departure.text))
                yield departure.text

    def _text(self, remark: Remark) -> str:
        return with_aside(remark.text, self._facts.cite(remark.cites))


def _tried(option: TunedOption, step: Account) -> str:
    unset = next((each.text for each in step.settings if each.unset and option.option in each.options), "none")
    *first, last = (unset if value == "unset" else value for value in option.tried)
    return f"{option.title.rpartition(', ')[2]} ({', '.join(first)} or {last})"


def _rows_trained_on(facts: StudyFacts, applied: Applied, dataset: str) -> str:
    """Counted from the fits, so it tells which class really grew or shrank."""
    cells = [cell for cell in applied.cells if cell.dataset == dataset]
    if not cells:
        return ""
    capabilities, name = applied.method.capabilities, facts.phrase(applied)
    if all(np.array_equal(cell.counts_before, cell.counts_after) for cell in cells):
        unchanged = f"With {name}, no class changed in size."
        return facts.within(dataset, unchanged) if Capability.RESAMPLES in capabilities else ""
    before, after = np.mean([(cell.counts_before, cell.counts_after) for cell in cells], axis=(0, 2, 3))
    labels, changed = cells[0].holdout.labels, np.flatnonzero(before != after)
    changes = [f"'{labels[j]}' from {_rows(before[j])} to {_rows(after[j])}" for j in changed]
    if not 0 < len(changes) <= _MOST_COUNTED_CLASSES:
        changes = [f"all classes together from {_rows(before.sum())} to {_rows(after.sum())}"]
    elif others := np.count_nonzero((before == after) & (before > 0)):
        changes[-1] += f", and left the other class{' as it was' if others == 1 else 'es as they were'}"
    whose = "" if Capability.RESAMPLES in capabilities else " of each member"
    opening = "On average over the folds" if has_folds(cells[0].holdout) else "In this split"
    return facts.within(dataset, f"{opening}, {name} took the training rows{whose} in {all_of(changes)}.")


def _rows(mean: float) -> str:
    return f"{mean:,.0f}" if mean >= 1000 else count_text(mean)
