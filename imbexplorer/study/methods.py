"""A remedy or classifier as a study knows it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..core.specs import Capability, Catalogue, Spec
from ..learning.costs import Costs


@dataclass(frozen=True)
class Method:
    """All but `spec` is stored with results, so they open without the library or object that made them."""

    text: str
    title: str
    capabilities: frozenset[Capability]
    costs: tuple[Costs, ...] = ()  # Those that its steps were given.
    spec: Spec[Any] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, spec: Spec[Any]) -> Method:
        title = ", then ".join(step.entry.title for step in spec.steps)
        given = (step.values[o.name] for step in spec.steps for o in step.entry.options if o.kind == "costs")
        return cls(spec.text, title, spec.capabilities, tuple(filter(None, given)), spec)


def methods_named(texts: Iterable[str], catalogue: Catalogue[Any], known: Mapping[str, Method]) -> dict[str, Method]:
    """By text. Those that are not `known` are parsed, and their lists expanded."""
    methods = (
        method
        for text in texts
        for method in ([known[text]] if text in known else map(Method.of, catalogue.expand(text)))
    )
    return {method.text: method for method in methods}
