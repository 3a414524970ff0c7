"""A remedy or classifier as a study knows it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..core.entries import Capability
from ..core.errors import StudyError
from ..core.naming import Name, name_of, names_of, option_text
from ..core.options import Option
from ..core.specs import Catalogue, Spec, Step
from ..core.wording import distinct_names
from ..learning.costs import Costs
from ..remedies.amounts import AMOUNTS
from .accounts import Account

_AMOUNT_OPTIONS = (*AMOUNTS, "max", "bias", "sampling_strategy")


@dataclass(frozen=True)
class Method:
    """All but `spec` is stored with results, so they open without the library or object that made them."""

    text: str
    title: str  # In full, without options.
    name: Name
    capabilities: frozenset[Capability]
    costs: tuple[Costs, ...] = ()  # Those that its steps were given.
    steps: tuple[Account, ...] = ()  # In the order in which they act.
    spec: Spec[Any] | None = field(default=None, compare=False, repr=False)
    without_amount: str = ""  # Its name without the options that say how much to resample.
    amount: str = ""  # Those options.

    @classmethod
    def of(cls, spec: Spec[Any]) -> Method:
        title = ", then ".join(step.entry.title for step in spec.steps)
        given = (step.values[o.name] for step in spec.steps for o in _fixed_options(step) if o.kind == "costs")
        in_order = sorted(spec.steps, key=lambda step: getattr(step.entry, "layer", 0))
        return cls(
            spec.text,
            title,
            name_of(spec),
            spec.capabilities,
            tuple(filter(None, given)),
            tuple(map(Account.of, in_order)),
            spec,
            *_split_amount(spec),
        )

    @property
    def is_object(self) -> bool:
        """Whether it holds a user's Python object, so that its text is only a name."""
        return Capability.PYTHON_OBJECT in self.capabilities

    def resolved(self, catalogue: Catalogue[Any]) -> Spec[Any]:
        if self.spec is None and self.is_object:
            raise StudyError(
                f"{self.text} was a Python object. A project holds its results but not the object, so only the code "
                "that made it can train it again."
            )
        return self.spec or catalogue.parse(self.text)


def _fixed_options(step: Step[Any]) -> list[Option]:
    return [option for option in step.entry.options if option.name not in step.tuned]


def _split_amount(spec: Spec[Any]) -> tuple[str, str]:
    steps, amounts = [], []
    for step in spec.steps:
        given = [o for o in _fixed_options(step) if o.name in _AMOUNT_OPTIONS and step.values[o.name] != o.default]
        amounts += [option_text(option, step.values[option.name]) for option in given]
        steps.append(replace(step, values={**step.values, **{option.name: option.default for option in given}}))
    return name_of(Spec(tuple(steps), "")).title, ", ".join(amounts)


def methods_named(texts: Iterable[str], catalogue: Catalogue[Any], known: Mapping[str, Method]) -> dict[str, Method]:
    """By text. Those that are not `known` are parsed, and their lists expanded."""
    methods = {
        method.text: method
        for text in texts
        for method in ([known[text]] if text in known else map(Method.of, catalogue.expand(text)))
    }
    specs = {text: method.spec for text, method in methods.items() if method.spec}
    names = zip(specs, names_of(list(specs.values())), strict=True)
    return methods | {text: replace(methods[text], name=name) for text, name in names}


def distinctly_named(methods: Mapping[str, Method], given: Mapping[str, str]) -> dict[str, Name]:
    """By text: the name that the user has `given`, else the method's own, numbered where two would be alike."""
    chosen = {text: " ".join(name.split()) for text, name in given.items() if text in methods and name.strip()}
    if repeated := [name for name, uses in Counter(chosen.values()).items() if uses > 1]:
        raise StudyError(f"Two methods cannot both be called '{repeated[0]}'.")
    names = {text: Name(name, name) for text, name in chosen.items()}
    names |= {text: method.name for text, method in methods.items() if text not in chosen}
    titles = distinct_names([name.title for name in names.values()])
    return {
        text: Name(title, name.phrase + title.removeprefix(name.title))
        for (text, name), title in zip(names.items(), titles, strict=True)
    }


def with_objects(given: Any, spec_of: Callable[[Any], Spec[Any]]) -> tuple[tuple[str, ...], dict[str, Method]]:
    """From spec texts and Python objects, one or several: a text for each, and the objects' methods by text."""
    # A pipeline or an ensemble can be iterated too.
    is_several = isinstance(given, Iterable) and not isinstance(given, str) and not hasattr(given, "get_params")
    texts, methods = [], {}
    for each in given if is_several else [given]:
        if isinstance(each, str):
            texts.append(each)
            continue
        method = Method.of(spec_of(each))
        name, number = method.text, 1
        while method.is_object and method.text in methods:  # Objects that print alike may still differ.
            number += 1
            method = replace(method, text=f"{name} ({number})")
        texts.append(method.text)
        methods[method.text] = method
    return tuple(texts), methods
