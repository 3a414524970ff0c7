"""WEKA's `FilteredClassifier` and `CostSensitiveClassifier` lines, as the remedy and classifier that they describe."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..core.errors import SpecError
from ..core.options import COSTS, Option
from ..core.specs import Step, step_text, value_text
from ..core.weka_lines import WekaClass, join_line, read_flags, split_line
from ..remedies.decisions import MIN_COST
from ..remedies.weighting import COST_WEIGHT
from ..remedies.weka.base import SEED
from ..remedies.weka.reseeding import RESEED
from .catalogues import CLASSIFIERS, REMEDIES

_FILTERED = WekaClass("weka.classifiers.meta.FilteredClassifier")
_COST_SENSITIVE = WekaClass("weka.classifiers.meta.CostSensitiveClassifier", {"-S": "1"}, inert=("-N",))
_SEVERAL_FILTERS = WekaClass("weka.filters.MultiFilter")
_NO_FILTER = WekaClass("weka.filters.AllFilter")


class Unwrapped(NamedTuple):
    steps: tuple[str, ...]  # Of the remedy, the outermost first.
    classifier: str

    def after(self, remedy: str = "none") -> str:
        """The remedy that it describes, following another."""
        first = [remedy] if any(spec.capabilities for spec in REMEDIES.expand(remedy)) else []
        return "+".join([*first, *self.steps]) or remedy


def is_wrapper(line: str) -> bool:
    head = next(iter(line.split()), "")
    return _FILTERED.is_named(head) or _COST_SENSITIVE.is_named(head)


def unwrap(line: str, labels: Callable[[], Sequence[str]]) -> Unwrapped:
    """Any other line has no steps. `labels` gives the declared classes, by which WEKA orders a cost matrix."""
    if not is_wrapper(line):
        return Unwrapped((), line)
    head, *words = split_line(line)
    end = words.index("--") if "--" in words else len(words)
    if _FILTERED.is_named(head):
        given = read_flags(_FILTERED, [_flag("-F"), _flag("-W"), _flag("-S")], words[:end])
        if "-F" not in given:
            raise SpecError("FilteredClassifier needs -F with a filter. Its default, Discretize, is not supported.")
        steps, base = list(_filters(given["-F"], RESEED.parse(given.get("-S", "1")))), given.get("-W", "J48")
    else:
        given = read_flags(_COST_SENSITIVE, [_flag("-cost-matrix"), _flag("-M", switch=True), _flag("-W")], words[:end])
        if "-cost-matrix" not in given:
            raise SpecError('CostSensitiveClassifier needs its costs in the line, as in -cost-matrix "[0 1; 5 0]".')
        steps, base = [_cost_step(given["-cost-matrix"], "-M" in given, labels())], given.get("-W", "ZeroR")
    inner = unwrap(f"{base} {join_line(words[end + 1 :])}".strip(), labels)
    return Unwrapped((*steps, *inner.steps), CLASSIFIERS.parse(inner.classifier).canonical)


def _flag(flag: str, *, switch: bool = False) -> Option:
    return Option(flag, "bool" if switch else "text", False if switch else None, flag, "", flag=flag)


def _filters(line: str, seed: int | None = None) -> Iterator[str]:
    """`seed` is that of the FilteredClassifier whose own filter this is."""
    head, *words = split_line(line) or [""]
    if _SEVERAL_FILTERS.is_named(head):
        for start in range(0, len(words), 2):  # Here alone a flag may come more than once.
            for inner in read_flags(WekaClass(head, {"-S": "1"}), [_flag("-F")], words[start : start + 2]).values():
                yield from _filters(inner)
    elif _NO_FILTER.is_named(head):
        read_flags(_NO_FILTER, [], words)
    else:
        for step in REMEDIES.parse(line).steps:
            reseeded = (
                {SEED.name: SEED.default, RESEED.name: seed}
                if seed is not None and RESEED in step.entry.options
                else {}
            )
            yield Step(step.entry, {**step.values, **reseeded}).canonical


def _cost_step(matrix: str, least_cost: bool, labels: Sequence[str]) -> str:
    rows = [re.findall(r"[^\s,]+", row) for row in matrix.strip().removeprefix("[").removesuffix("]").split(";")]
    if [len(row) for row in rows] != [len(labels)] * len(labels):
        raise SpecError(
            f"CostSensitiveClassifier: -cost-matrix needs {len(labels)} rows of {len(labels)} costs, "
            f"for the classes {', '.join(labels)}."
        )
    cost = Option("-cost-matrix", "float", None, "", "", 0, 1e15).parse
    costs = {
        actual: {predicted: cost(text) for predicted, text in zip(labels, row, strict=True)}
        for actual, row in zip(labels, rows, strict=True)
    }
    for label in labels:
        if not costs[label][label]:
            del costs[label][label]
        elif not least_cost:
            raise SpecError("CostSensitiveClassifier: a cost for a right answer is supported only with -M.")
    return step_text(MIN_COST if least_cost else COST_WEIGHT, {COSTS.name: value_text(COSTS, costs)})
