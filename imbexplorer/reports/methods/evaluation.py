"""How rows were held out, and how the predictions for them were scored."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core import papers
from ...core.naming import in_sentence
from ...core.wording import counted
from ...data.profile.groups import grouping
from ...evaluation.comparison import decision_measure, has_folds
from ...study.accounts import costs_text
from ...study.questions import QUESTIONS
from ...study.study import SETTINGS
from .facts import Studied, StudyFacts, all_of


def evaluation_sentences(facts: StudyFacts) -> Iterator[str]:
    cells = facts.results.succeeded
    yield from _holding_out(facts)
    yield from _settings(facts, questions=False)
    for studied in facts.datasets.values():
        yield from _groups(facts, studied)
    if len(cells) > len(facts.datasets):
        yield "Every combination of remedy and classifier was tested on the same rows."
    if any(each.method.capabilities for each in facts.remedies):
        yield "Remedies were applied to training rows only, after the split."
    if any(cell.leaky and cell.leaky.error is None for cell in cells):
        yield "For contrast only, the scores marked leaky come from resampling and shuffling all rows before the split."
    yield from _scoring(facts)
    yield from _settings(facts, questions=True)


def _holding_out(facts: StudyFacts) -> Iterator[str]:
    protocol, seed, datasets = facts.study.protocol, facts.study.seed, facts.datasets.values()
    if protocol.kind == "cv" and protocol.time is None:
        repeated, seeds = "", f"seed {seed}"
        if protocol.repeats > 1:
            repeated, seeds = f", repeated {protocol.repeats} times", f"seeds {seed} to {seed + protocol.repeats - 1}"
        yield f"Performance was estimated by stratified {protocol.folds}-fold cross-validation{repeated}, with {seeds}."
        if any(each.holdout.groups is None for each in datasets):
            rows = "Rows" if all(each.holdout.groups is None for each in datasets) else "Ungrouped rows"
            yield f"{rows} were assigned to folds as WEKA assigns them ({facts.cite(papers.WEKA)})."
        return
    if protocol.test is not None:
        yield f"Models were trained on the whole data set and tested on a separate one, {protocol.test.name}."
    elif protocol.split is None:
        yield "Performance was estimated in rolling windows of about equal size, each by models of all earlier rows."
    elif protocol.keep_order or protocol.time is not None:
        order = "in the file's order" if protocol.keep_order else "in time"
        yield f"Models were trained on the first {protocol.split:g}% of the rows {order}, and tested on later ones."
    else:
        yield f"Models were trained on a stratified random {protocol.split:g}% of the rows, and tested on the rest."
    for each in datasets:
        yield facts.within(each.name, _sizes(each))
    yield f"The seed was {seed}."


def _sizes(studied: Studied) -> str:
    holdout = studied.holdout
    sizes, of_interest = holdout.train_sizes[0], np.count_nonzero(holdout.actual == holdout.positive)
    tested = f"{counted(len(holdout.actual), 'test row')}, {of_interest:,} of them of '{holdout.minority}'"
    if len(sizes) == 1:
        return f"This gave {counted(int(sizes[0]), 'training row')} and {tested}."
    return f"The {len(sizes)} windows held {tested}, and the training rows grew from {sizes[0]:,} to {sizes[-1]:,}."


def _groups(facts: StudyFacts, studied: Studied) -> Iterator[str]:
    if studied.holdout.groups is None:
        return
    related = [f"rows with the same '{name}'" for name in filter(None, [studied.data.group_name])]
    if not facts.study.split_related and grouping(facts.study.by_name[studied.name]).copies is not None:
        related.append("rows that were equal in all inputs")
    if not related:
        return
    if studied.test is None:
        groups = counted(len(np.unique(studied.holdout.groups)), "tested group")
        rule = f"were never split between training and test, which made {groups}"
    else:
        rule = "were kept together in any inner folds"
    subject = all_of(related)
    yield facts.within(studied.name, f"{subject[0].upper()}{subject[1:]} {rule}.")


def _scoring(facts: StudyFacts) -> Iterator[str]:
    results, holdout = facts.results, facts.results.succeeded[0].holdout
    if has_folds(holdout):
        parts = "folds" if facts.study.protocol.time is None else "windows"
        repeats = ", and averaged over the repeats" if len(holdout.fold) > 1 else ""
        yield f"Measures were computed from the predictions pooled over the {parts}{repeats}."
    if costs := facts.study.user_costs:
        yield f"Errors cost {costs_text(costs)}."
    by_noun: dict[str, list[str]] = {}
    for name, each in facts.datasets.items():
        measure = decision_measure(results, name)
        meaning = in_sentence(measure.entry.help).partition(";")[0].rstrip(".").replace("your ", "the ")
        by_noun.setdefault(f"{measure.noun(each.holdout.minority)} ({meaning})", []).append(name)
    measures = [noun if len(by_noun) == 1 else f"{noun} in {all_of(names)}" for noun, names in by_noun.items()]
    yield f"The main measure was {all_of(measures)}."


def _settings(facts: StudyFacts, *, questions: bool) -> Iterator[str]:
    """Those that declare a sentence, and are set. The questions only read the scores, so they come last."""
    for name, value in facts.study.settings.items():
        setting = SETTINGS[name]
        if setting.reported and value != setting.default and (name in QUESTIONS) == questions:
            yield setting.reported.format(value)
