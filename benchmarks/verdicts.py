"""How often the verdict is right, on small samples of large real files. Prints a Markdown table."""

import argparse
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from imbexplorer.evaluation.judgement import Judgement
from imbexplorer.evaluation.row_test import score_interval

from .draws import Draw, Kind, draw, real_file

REAL_GAIN = 0.05  # In balanced accuracy.

ADULT, CHURN, DROPOUT = "adult-test.csv", "Telco-Customer-Churn.csv", "dropout_academic_success.csv"
KEPT_ASIDE = ("bank-additional.csv", "polish_5year.arff", "seismic-bumps.arff")  # Nothing was calibrated on these.


class Case(NamedTuple):
    title: str
    files: tuple[str, ...]
    kind: Kind
    rows: int
    draws: int  # From each file.


CASES = (
    Case("151 rows", (ADULT, CHURN, DROPOUT), "two classes", 151, 16),
    Case("151 rows, files kept aside", KEPT_ASIDE, "two classes", 151, 8),
    Case("151 rows of noise", (ADULT, CHURN), "noise", 151, 20),
    Case("60 rows", (ADULT, CHURN), "two classes", 60, 7),
    Case("500 rows", (ADULT, CHURN), "two classes", 500, 4),
    Case("3,000 rows", (ADULT, CHURN), "two classes", 3000, 1),
    Case("151 rows, three classes", (DROPOUT,), "three classes", 151, 10),
    Case("151 groups of 1 to 5 rows", (ADULT,), "grouped", 151, 9),
)


class Tally(NamedTuple):
    """Each is a list of yes or no."""

    found: list[bool]  # For each draw with a real gain.
    denied: list[bool]
    false_gain: list[bool]  # For each draw: `helped`, though none of the cells that it credits truly gains.
    covered: list[bool]  # For each difference.
    score_covered: list[bool]  # For each cell.


def tally(draws: Sequence[Draw]) -> Tally:
    counts = Tally([], [], [], [], [])
    for each in draws:
        judged = Judgement.of(each.studied)
        scores = {cell.key: judged.measure.pooled(cell) for cell in each.truth.cells} if each.truth else {}
        truth = {cell: scores.get(cell.key, 0.5) for cell in judged.cells}
        gains = {test.cell: truth[test.cell] - truth[test.reference] for test in judged.family}
        if max(gains.values()) >= REAL_GAIN:
            counts.found.append(judged.outcome == "helped")
            counts.denied.append(judged.outcome == "no-gain")
        counts.false_gain.append(judged.outcome == "helped" and all(gains[test.cell] <= 0 for test in judged.gains))
        counts.covered.extend(test.low <= gains[test.cell] <= test.high for test in judged.family)
        for cell in judged.cells:
            low, high = score_interval(cell, judged.measure)
            counts.score_covered.append(low <= truth[cell] <= high)
    return counts


def first_repeat(each: Draw) -> Draw:
    """As if it had been cross-validated once."""
    holdout = each.studied.cells[0].holdout
    holdout = replace(holdout, fold=holdout.fold[:1], train_sizes=holdout.train_sizes[:1])
    cells = (replace(c, holdout=holdout, predicted=c.predicted[:1], scores=c.scores[:1]) for c in each.studied.cells)
    return replace(each, studied=replace(each.studied, cells=tuple(cells)))


def by_t_test(each: Draw) -> Draw:
    return replace(each, studied=replace(each.studied, study=replace(each.studied.study, t_test=True)))


def measured(data: Path, times: float, cache: Path | None) -> Iterator[tuple[str, list[Draw]]]:
    for case in CASES:
        draws = [
            draw(real_file(data / name, case.kind), case.kind, case.rows, number, cache_folder=cache)
            for name in case.files
            for number in range(math.ceil(times * case.draws))
        ]
        yield case.title, draws
        if case is CASES[0] or case.kind == "noise":
            yield "The same, one repeat", list(map(first_repeat, draws))
        if case is CASES[0]:
            yield "The same, by the t-test", list(map(by_t_test, draws))


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks.verdicts", description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data", help="real files")
    parser.add_argument("--times", type=float, default=1, help="this many times the draws")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps the predictions, as pickles")
    options = parser.parse_args()
    columns = ("Case", "Real gains found", "Denied", "False gains", "Differences covered")
    print(f"| {' | '.join(columns)} | Scores covered |\n{'|---' * (len(columns) + 1)}|")
    for title, draws in measured(options.data, options.times, options.cache):
        *of_draws, differences, scores = tally(draws)
        shares = [f"{np.mean(each):.0%} ({sum(each)} of {len(each)})" if each else "" for each in of_draws]
        print(f"| {title} | {' | '.join(shares)} | {np.mean(differences):.0%} | {np.mean(scores):.0%} |", flush=True)


if __name__ == "__main__":
    main()
