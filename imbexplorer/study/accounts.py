"""A step as the methods text tells it. Results store this, so it stays true when defaults or wording change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from string import Formatter
from typing import Any, NamedTuple

from ..core.naming import name_of, option_text
from ..core.options import Option
from ..core.specs import Spec, Step
from ..core.statements import When
from ..core.wording import counted, listed


class Remark(NamedTuple):
    text: str
    options: tuple[str, ...] = ()  # Those whose values it states.
    data: str = ""  # The trait that the data needs for it to hold.
    cites: str = ""  # A reference's key.
    unset: bool = False  # It says what leaving an option unset does.


@dataclass(frozen=True)
class Account:
    entry: str
    title: str  # In full, without options.
    name: str  # With its options,
    phrase: str  # and that in the middle of a sentence.
    source: str  # A reference's key.
    did: str = ""  # Empty where the version that ran it recorded nothing.
    settings: tuple[Remark, ...] = ()
    departures: tuple[Remark, ...] = ()
    libraries: tuple[Remark, ...] = ()
    encoded: str = "no"
    imitates_weka: bool = False

    @classmethod
    def of(cls, step: Step[Any]) -> Account:
        entry, statement = step.entry, step.entry.statement
        mentioned = {name for each in map(_as_when, statement.settings) for name in (*_fields(each), *each.values)}
        others = [each for each in entry.options if each.name not in mentioned and step.values[each.name] is not None]
        by_title = (Remark(option_text(each, step.values[each.name]), (each.name,)) for each in others)
        return cls(
            entry.name,
            entry.title,
            *name_of(Spec((step,), "")),
            entry.source.key if entry.source else "",
            statement.did,
            (*by_title, *_remarks(statement.settings, step)),
            tuple(_remarks(entry.departures, step)),
            tuple(_remarks(statement.libraries, step)),
            statement.encoded,
            entry.weka is not None,
        )

    @classmethod
    def loaded(cls, stored: Mapping[str, Any]) -> Account:
        def remarks(name: str) -> tuple[Remark, ...]:
            return tuple(
                Remark(str(text), tuple(map(str, options)), str(data), str(cites), bool(unset))
                for text, options, data, cites, unset in stored[name]
            )

        texts = ("entry", "title", "name", "phrase", "source", "did", "encoded")
        fields: dict[str, Any] = {name: str(stored[name]) for name in texts}
        fields |= {name: remarks(name) for name in ("settings", "departures", "libraries")}
        return cls(**fields, imitates_weka=bool(stored["imitates_weka"]))


def costs_text(costs: Mapping[str, Mapping[str, float]]) -> str:
    errors = [
        f"{cost:,.15g} for predicting '{predicted}' for a row of '{actual}'"
        for actual, row in costs.items()
        for predicted, cost in row.items()
    ]
    return f"{', '.join(errors)}, and 1 for any other error" if errors else "1 for every error"


def _remarks(texts: Iterable[str | When], step: Step[Any]) -> Iterator[Remark]:
    tried = [candidate.values for candidate in step.candidates]
    for each in map(_as_when, texts):
        fields = _fields(each)
        if any(map(each.holds, tried)) and all(step.values[name] is not None for name in fields):
            text = each.text.format_map({name: _Value(step.entry.option(name), step.values[name]) for name in fields})
            unset = not fields and None in each.values.values()
            yield Remark(text, fields or tuple(each.values), each.data, each.cites.key if each.cites else "", unset)


def _as_when(text: str | When) -> When:
    return When(text) if isinstance(text, str) else text


def _fields(template: When) -> tuple[str, ...]:
    return tuple(name for _, name, _, _ in Formatter().parse(template.text) if name)


class _Value(NamedTuple):
    option: Option
    value: Any

    def __format__(self, noun: str) -> str:
        if self.option.kind == "costs":
            return costs_text(self.value)
        if self.option.kind == "counts":
            return listed([f"{counted(rows, 'row')} of '{name}'" for name, rows in self.value.items()], len(self.value))
        return counted(self.value, noun) if noun else self.option.format(self.value)
