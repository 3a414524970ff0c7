"""The tests of whether a remedy helped."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core import papers
from ...core.wording import counted, number_text
from ...evaluation.bootstrap import RESAMPLES
from ...evaluation.comparison import decision_measure, uses_t_test
from ...evaluation.fold_test import ENOUGH_FOLDS
from ...evaluation.judgement import Judgement
from ...evaluation.ranks import rank_remedies
from ...evaluation.row_test import TRAINING_LUCK, score_interval
from .facts import StudyFacts, all_of


def comparison_sentences(facts: StudyFacts) -> Iterator[str]:
    judged = [found for name in facts.datasets if (found := Judgement.of(facts.results, name)) and found.family]
    measures = {name: decision_measure(facts.results, name) for name in facts.datasets}
    if any(np.isfinite(score_interval(cell, measures[cell.dataset])).all() for cell in facts.results.succeeded):
        yield from _bootstrap(facts)
    if tested := [each for each in judged if each.tested]:
        yield from _against_baseline(facts, tested)
    for each in judged:
        for reason in dict.fromkeys(test.untested for test in each.family if test.untested):
            count = sum(test.untested == reason for test in each.family)
            sentence = f"No test was possible for {count} of {counted(len(each.family), 'comparison')}: {reason}."
            yield facts.within(each.best.dataset, sentence)
    yield from _over_datasets(facts)


def _bootstrap(facts: StudyFacts) -> Iterator[str]:
    units = all_of("rows" if each.holdout.groups is None else "groups" for each in facts.datasets.values())
    yield (
        f"Standard errors came from {RESAMPLES:,} bootstrap resamples of the tested {units.replace('and', 'or')}, "
        f"drawn within each class ({facts.cite(papers.EFRON_1993)}; {facts.cite(papers.RAO_1988)}), and allowed for "
        f"one more error than was seen. The models were not refitted, so 95% t intervals were widened by a factor of "
        f"{TRAINING_LUCK:g}, set by simulation, for the variation of the training rows."
    )


def _against_baseline(facts: StudyFacts, judged: list[Judgement]) -> Iterator[str]:
    tests = [test for each in judged for test in each.tested]
    sizes = " or ".join(map(str, sorted({len(each.tested) for each in judged})))
    family = f"the {sizes} comparisons of a measure{' in a data set' if facts.several else ''}"
    references = {
        "the same classifier without a remedy": any(test.cell.classifier is not None for test in tests),
        "the best classifier without a remedy": any(test.cell.classifier is None for test in tests),
    }
    first, *others = (text for text, used in references.items() if used)
    against = first + "".join(f" (or, for a remedy with its own learner, {text})" for text in others)
    if uses_t_test(facts.results):
        yield (
            f"Each result with a remedy was compared with {against} by the corrected resampled t-test on the folds "
            f"({facts.cite(papers.NADEAU_2003)}), two-sided at the 5% level."
        )
        if sizes != "1":
            holm = facts.cite(papers.HOLM_1979)
            yield f"Over {family}, p-values were adjusted by Holm's method ({holm}) and intervals by Bonferroni's."
        if any(each.best.holdout.train_sizes.size < ENOUGH_FOLDS for each in judged):
            yield f"With fewer than {ENOUGH_FOLDS} folds, a difference also had to pass a paired bootstrap test."
        yield "On small data this test misses most real gains."
    else:
        yield f"Each result with a remedy was compared with {against} on the same resamples, as a paired bootstrap."
        if sizes != "1":
            yield (
                f"To allow for {family}, each interval was widened, where necessary, to a bound from their maximum "
                f"statistic (after {facts.cite(papers.WESTFALL_1993)}), at 5% in each direction."
            )
        yield "A difference counted as clear if its interval excluded zero."
    if with_verdict := [each for each in judged if each.outcome != "withheld"]:
        margins = all_of(number_text(each.gain_that_matters) for each in with_verdict).replace(" and ", " or ")
        yield (
            "A remedy was said to help if its gain was clear and it also beat the best constant guess, and not to help "
            f"only if a gain of more than {margins} was ruled out; otherwise the question was left open."
        )


def _over_datasets(facts: StudyFacts) -> Iterator[str]:
    ranking = rank_remedies(facts.results, decision_measure(facts.results))
    if ranking is None:
        return
    mean = ", averaged over the classifiers," if len(facts.classifiers) > 1 else ""
    yield (
        f"Over {counted(len(ranking.scores), 'data set')}, the remedies' results{mean} were ranked and compared by "
        f"Friedman's test and, if that was significant at 5%, Nemenyi's ({facts.cite(papers.DEMSAR_2006)})."
    )
    if records := ranking.records(facts.study.baseline):
        holm = f", with Holm's correction ({facts.cite(papers.HOLM_1979)})" if len(records) > 1 else ""
        yield (
            "Each remedy was also compared with the baseline by Wilcoxon's signed-rank test "
            f"({facts.cite(papers.WILCOXON_1945)}){holm}."
        )
