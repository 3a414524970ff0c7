"""WEKA's J48: Quinlan's C4.5, release 8."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core import papers
from ...core.arrays import Array
from ...core.options import Option
from ...core.statements import Statement, When
from ...core.wording import count_text
from ...learning.contracts import Context, FittedModel, Prediction
from ...learning.encoding import Encoding
from ...learning.matrix import Matrix
from ...learning.rows import Rows
from ...learning.state import stored
from ..checks import check_floats, check_integers, check_type, require
from ..outline import Condition, TreeNode, outline_of
from .attributes import Attribute, attributes_of, values_and_levels
from .base import weka_classifier

_NOISE = 1e-6
_CONFIDENCE = 0.25
_AS_WEKA_WRITES = {"≤": "<=", "≠": "!="}


@stored("j48")
@dataclass(frozen=True, eq=False)
class J48:
    """Nodes are numbered level by level, so the children of each follow those of the one before."""

    attributes: Array  # (nodes,) what is tested, in the data's order; -1 at a leaf.
    branches: Array  # (nodes,) 0 at a leaf.
    cuts: Array  # (nodes,) a threshold or a label; -1 for a branch for each label.
    counts: Array  # (nodes, classes) training weight.
    pruned: bool
    laplace: bool

    def predict(self, rows: Rows) -> Prediction:
        from .c45_walks import mixed_scores

        counts, totals = self._deciding_counts(), self.counts.sum(axis=1)
        if self.laplace:
            leaf_scores = (counts + 1) / (counts.sum(axis=1, keepdims=True) + len(rows.encoding.schema.all_labels))
        else:
            leaf_scores = counts / counts.sum(axis=1, keepdims=True)
        shares = totals / np.maximum(totals[self._parents()], np.finfo(float).tiny)
        links = np.column_stack([self.attributes, self._first_children(), self.branches]).astype(np.int64)
        scores = mixed_scores(*values_and_levels(rows.raw), links, self.cuts.astype(float), shares, leaf_scores)
        if self.laplace:  # It gives a share to declared classes without rows, which have no column here.
            return Prediction(scores / scores.sum(axis=1, keepdims=True), scores.argmax(axis=1), True)
        return Prediction.highest(scores)

    def check(self, encoding: Encoding) -> None:
        levels = np.array([attribute.levels for attribute in attributes_of(encoding.schema)])
        check_integers(self.attributes, None, limit=len(levels), lowest=-1)
        nodes = len(self.attributes)
        check_integers(self.branches, nodes, limit=nodes)
        check_floats(self.cuts, nodes)
        check_floats(self.counts, nodes, len(encoding.schema.labels))
        inner, labels = self.attributes >= 0, levels[self.attributes]
        expected = np.where(inner, np.where((labels > 0) & (self.cuts < 0), labels, 2), 0)
        whole = np.array_equal(self.branches, expected) and self.branches.sum() == nodes - 1
        require(whole and (self._first_children() > np.arange(nodes))[inner].all(), "the nodes do not form a tree")
        require((self.cuts < labels)[inner & (labels > 0)].all(), "a test names a label that does not exist")
        require((self.counts >= 0).all() and self._deciding_counts().any(axis=1).all(), "a node has no rows")
        check_type(self.pruned, bool)
        check_type(self.laplace, bool)

    def describe(self, encoding: Encoding) -> str:
        lines = []
        for node in self.outline(encoding):
            line = ""
            if node.condition:
                name, relation, value = node.condition
                line = "|   " * (node.depth - 1) + f"{name} {_AS_WEKA_WRITES.get(relation, relation)} {value}"
            if node.is_leaf:
                total = sum(node.counts)
                wrong = total - node.counts[node.label]
                sizes = [total, wrong] if wrong > _NOISE else [total]
                line += f": {encoding.schema.labels[node.label]} ({'/'.join(map(_weight_text, sizes))})"
            lines += [line] if line else []
        return (
            f"J48 {'pruned' if self.pruned else 'unpruned'} tree\n------------------\n\n" + "\n".join(lines) + "\n\n"
            f"Number of Leaves: {np.count_nonzero(self.attributes < 0)}\nSize of the tree: {len(self.attributes)}\n\n"
            "A leaf shows its class and (training rows/those of other classes), by weight and after any remedy.\n"
            "A row without a value is shared among the branches."
        )

    def outline(self, encoding: Encoding) -> list[TreeNode]:
        attributes, firsts = attributes_of(encoding.schema), self._first_children().tolist()
        deciding = self._deciding_counts()
        labels = (deciding > deciding.max(axis=1, keepdims=True) - _NOISE).argmax(axis=1).tolist()

        def branches(node: int) -> list[tuple[Condition, int]]:
            if self.attributes[node] < 0:
                return []
            conditions = _conditions(attributes[self.attributes[node]], float(self.cuts[node]))
            return [(condition, child) for child, condition in enumerate(conditions, firsts[node])]

        return outline_of(self.counts, labels, branches)

    def _first_children(self) -> Array:
        firsts: Array = np.cumsum(self.branches) - self.branches + 1
        return firsts

    def _parents(self) -> Array:
        """The root is its own."""
        return np.append(0, np.repeat(np.arange(len(self.branches)), self.branches))

    def _deciding_counts(self) -> Array:
        """A leaf that no training row reached answers as its parent does."""
        return np.where(self.counts.sum(axis=1, keepdims=True) > _NOISE, self.counts, self.counts[self._parents()])


def _conditions(attribute: Attribute, cut: float) -> list[Condition]:
    if attribute.labels is not None and cut < 0:
        return [Condition(attribute.name, "=", label) for label in attribute.labels]
    return [Condition(attribute.name, sign, attribute.text(cut)) for sign in ("=≠" if attribute.labels else "≤>")]


def _weight_text(weight: float) -> str:
    text = count_text(weight, 2)
    return text if "." in text else f"{text}.0"


def _fit(
    rows: Matrix,
    context: Context,
    *,
    confidence: float,
    leaf: int,
    unpruned: bool,
    raising: bool,
    laplace: bool,
    binary: bool,
) -> FittedModel:
    from . import c45

    classes, declared = len(rows.schema.labels), len(rows.schema.all_labels)
    data = c45.Training(*values_and_levels(rows), rows.y.astype(np.int32), rows.row_weights, classes, declared)
    nodes = c45.grown(data, leaf, binary)
    if not unpruned:
        nodes = c45.pruned(nodes, data, confidence, raising)
    return J48(nodes.links[:, 0].copy(), nodes.links[:, 2].copy(), nodes.cuts, nodes.counts, not unpruned, laplace)


def _conflict(values: Mapping[str, Any]) -> str:
    if values["unpruned"] and (values["confidence"] != _CONFIDENCE or not values["raising"]):
        return "-C and -S steer the pruning, which -U turns off."
    return ""


def _search_space(values: Mapping[str, Any]) -> dict[str, tuple[Any, ...]]:
    return {"leaf": (2, 5, 15)} | ({} if values["unpruned"] else {"confidence": (_CONFIDENCE, 0.05, 0.5)})


J48_ENTRY = weka_classifier(
    "weka.classifiers.trees.J48",
    title="WEKA's J48 (C4.5 tree)",
    short_title="J48",
    use_when="You want WEKA's pruned decision tree, with a branch for each label.",
    source=papers.QUINLAN_1993,
    statement=Statement(
        "grew a C4.5 tree",
        (
            When("a pruning confidence of {confidence}", {"unpruned": False}),
            When("no pruning", {"unpruned": True}),
            When("subtree raising", {"raising": True, "unpruned": False}),
            When("no subtree raising", {"raising": False}),
            When("a row with a missing value shared among the branches", data="missing"),
            When("binary splits on nominal attributes", {"binary": True}),
            When("Laplace smoothing", {"laplace": True}),
            "at least {leaf:row} in two branches of each test",
        ),
        encoded="no",
    ),
    options=(
        Option(
            "confidence",
            "float",
            _CONFIDENCE,
            "Pruning confidence",
            "Lower prunes more; above 0.5 it prunes as the training errors say.",
            0,
            1,
            open_bounds=True,
            flag="-C",
        ),
        Option("leaf", "int", 2, "Rows per leaf", "Two branches of a test must hold this many.", 1, 10**9, flag="-M"),
        Option("unpruned", "bool", False, "Unpruned", "Keep the tree as it was grown.", flag="-U"),
        Option(
            "raising",
            "bool",
            True,
            "Subtree raising",
            "Pruning may put a node's largest branch in its place; -S forbids that.",
            flag="-S",
        ),
        Option("laplace", "bool", False, "Laplace smoothing", "Add one to each class in a leaf.", flag="-A"),
        Option("binary", "bool", False, "Binary splits", "Test one label against the others.", flag="-B"),
    ),
    inert=("-Q",),
    conflict=_conflict,
    fit=_fit,
    search_space=_search_space,
    raw_values=True,
    single_tree=True,
    modules=("imbexplorer.classifiers.weka.c45",),
    seconds=lambda shape, values: (
        0.002 + 3e-10 * (8 + shape.classes) * shape.rows * shape.costly_columns * math.log2(shape.rows + 1) ** 2
    ),
)
