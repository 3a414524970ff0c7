"""A tree of any kind as people read it: its nodes from top to bottom, in the data's own units and labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..core.arrays import Array
from ..core.wording import count_text, counted

MOST_DRAWN = 80  # Ends of branches in one figure.
_MOST_PRINTED = 200


class Condition(NamedTuple):
    attribute: str
    relation: str  # One of ≤ > = ≠.
    value: str

    def __str__(self) -> str:
        return " ".join(self)


class TreeNode(NamedTuple):
    """An outline lists each node before its children, and these before its next sibling. The root is first."""

    depth: int
    condition: Condition | None  # What leads here from the parent.
    counts: tuple[float, ...]  # The training rows of each class by weight, after any remedy.
    label: int  # The class that it predicts.
    is_leaf: bool


class Rule(NamedTuple):
    """A leaf. Its training rows are split by the class of interest, which it catches only by predicting it."""

    premise: str
    label: int
    caught: float
    missed: float
    others: float


def outline_of(
    counts: Array, labels: Sequence[int], branches: Callable[[int], Sequence[tuple[Condition, int]]]
) -> list[TreeNode]:
    """From each node's class counts and label, and the conditions that lead to its children. The root is node 0."""
    outline = []
    waiting: list[tuple[int, Condition | None, int]] = [(0, None, 0)]
    while waiting:
        depth, condition, node = waiting.pop()
        children = branches(node)
        outline.append(TreeNode(depth, condition, tuple(counts[node].tolist()), labels[node], not children))
        waiting += [(depth + 1, *child) for child in reversed(children)]
    return outline


def top_of(outline: Sequence[TreeNode], levels: int) -> list[TreeNode]:
    """The nodes that have training rows, down to `levels` tests."""
    return [node for node in outline if node.depth <= levels and any(node.counts)]


def levels_within(outline: Sequence[TreeNode], most_ends: int = MOST_DRAWN) -> int:
    """The most levels at which `top_of` ends in no more than `most_ends` nodes, but at least one."""
    nodes = Counter(node.depth for node in outline if any(node.counts))
    leaves = Counter(node.depth for node in outline if any(node.counts) and node.is_leaf)
    levels = 1
    while nodes[levels + 1] and nodes[levels + 1] + sum(leaves[each] for each in range(levels + 1)) <= most_ends:
        levels += 1
    return levels


def rules(outline: Sequence[TreeNode], positive: int) -> list[Rule]:
    """Those that catch the most rows of class `positive` come first, then those that miss the most."""
    return sorted(_rules(outline, positive), key=lambda rule: (-rule.caught, -rule.missed, -rule.others))


def rules_text(outline: Sequence[TreeNode], labels: Sequence[str], positive: int) -> str:
    name = labels[positive]
    found = [rule for rule in rules(outline, positive) if rule.caught + rule.missed + rule.others]
    lines = [f"The leaves that have training rows, as rules. Those that catch the most rows of '{name}' come first.\n"]
    for rule in found[:_MOST_PRINTED]:
        verb, rows = "catches" if rule.label == positive else "misses", rule.caught + rule.missed
        counts = f"{verb} {count_text(rows, 2)} of '{name}'; other classes: {count_text(rule.others, 2)}"
        lines.append(f"IF {rule.premise} THEN {labels[rule.label]}  ({counts})")
    if len(found) > _MOST_PRINTED:
        lines.append(f"… and {counted(len(found) - _MOST_PRINTED, 'more rule')}.")
    return "\n".join(lines)


def _rules(outline: Sequence[TreeNode], positive: int) -> Iterator[Rule]:
    path: list[Condition] = []
    for node in outline:
        if node.condition:
            path[node.depth - 1 :] = [node.condition]
        if node.is_leaf:
            premise, held = " AND ".join(map(str, _tightest(path))) or "any row", node.counts[positive]
            caught = held if node.label == positive else 0
            yield Rule(premise, node.label, caught, held - caught, max(0, sum(node.counts) - held))


def _tightest(path: Sequence[Condition]) -> list[Condition]:
    """Without the conditions that a later one makes needless."""
    by_attribute: dict[str, list[Condition]] = {}
    for condition in path:
        earlier = by_attribute.get(condition.attribute, [])
        if condition.relation == "=":
            earlier = []
        elif condition.relation != "≠":
            earlier = [each for each in earlier if each.relation != condition.relation]
        by_attribute[condition.attribute] = [*earlier, condition]
    return [each for kept in by_attribute.values() for each in sorted(kept, key=lambda c: c.relation != ">")]
