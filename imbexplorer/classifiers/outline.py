"""A tree of any kind as people read it: its nodes from top to bottom, in the data's own units and labels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple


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


def rules(outline: Sequence[TreeNode]) -> Iterator[tuple[list[Condition], TreeNode]]:
    """Each leaf with the conditions on the way to it, less those that a later one makes needless."""
    path: list[Condition] = []
    for node in outline:
        if node.condition:
            path[node.depth - 1 :] = [node.condition]
        if node.is_leaf:
            yield _tightest(path), node


def _tightest(path: Sequence[Condition]) -> list[Condition]:
    by_attribute: dict[str, list[Condition]] = {}
    for condition in path:
        earlier = by_attribute.get(condition.attribute, [])
        if condition.relation == "=":
            earlier = []
        elif condition.relation != "≠":
            earlier = [each for each in earlier if each.relation != condition.relation]
        by_attribute[condition.attribute] = [*earlier, condition]
    return [each for kept in by_attribute.values() for each in sorted(kept, key=lambda c: c.relation != ">")]
