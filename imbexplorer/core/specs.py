"""Catalogues, and the spec text that names their entries: `smote:percent=[100,200],k=3+tomek`.

A list gives a spec for each value. After `tune`, as in `k=tune[3,5]`, it gives one spec that chooses among them.
"""

import copy
import itertools
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

from .entries import TUNE, Capability, Entry
from .errors import SpecError
from .options import Option, suggestion
from .weka_lines import read_flags, split_line, write_line

MAX_EXPANSION = 500
_UNSET = "unset"  # Among the values to tune.

_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*\'"""
_TUPLE = rf"\((?:{_QUOTED}|[-+\w.,\s])*\)"
# A quote opens only at the start of a value, so that baker's needs none; the + of 1e+3 is no chain.
_TOKEN = re.compile(rf"(?<![^\s=,:\[{{])(?:{_QUOTED}|{_TUPLE})|\d[eE]\+\d|.", re.DOTALL)


E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Step(Generic[E]):
    """An entry with a checked value for every option. That of a `tuned` option is the first to try."""

    entry: E
    values: Mapping[str, Any]
    tuned: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    search_space: Mapping[str, tuple[Any, ...]] = field(default_factory=dict, compare=False)  # Of options not given.

    def tuning(self, tried: Mapping[str, tuple[Any, ...]]) -> Self:
        """With these options tuned too."""
        tried = {**self.tuned, **tried}
        tuned = {
            option.name: tried[option.name] for option in self.entry.options if len(tried.get(option.name, ())) > 1
        }
        return replace(self, values={**self.values, **{name: each[0] for name, each in tried.items()}}, tuned=tuned)

    @property
    def is_searched(self) -> bool:
        """Whether it is tuned over its entry's own search space."""
        return bool(self.search_space) and self.search_space.keys() <= self.tuned.keys()

    @property
    def fields(self) -> dict[str, str]:
        """The text of each option that is tuned or not at its default."""
        fields = {}
        for option in self.entry.options:
            if option.name in self.tuned:
                fields[option.name] = tuned_text(value_text(option, each) for each in self.tuned[option.name])
            elif self.values[option.name] != option.default:
                fields[option.name] = value_text(option, self.values[option.name])
        return fields

    @property
    def canonical(self) -> str:
        return step_text(self.entry, self.fields)

    @property
    def candidates(self) -> list[Self]:
        """A plain step for each combination of the tuned values."""
        combinations = (dict(zip(self.tuned, each, strict=True)) for each in itertools.product(*self.tuned.values()))
        return [type(self)(self.entry, {**self.values, **chosen}) for chosen in combinations]


@dataclass(frozen=True)
class Spec(Generic[E]):
    """A chain of steps. `text` is what results show: as typed, or canonical when expanded from a list."""

    steps: tuple[Step[E], ...]
    text: str = field(compare=False)

    @property
    def canonical(self) -> str:
        return "+".join(step.canonical for step in self.steps)

    @property
    def capabilities(self) -> frozenset[Capability]:
        declared = frozenset[Capability]().union(*(step.entry.capabilities for step in self.steps))
        if any(step.entry.python_object for step in self.steps):
            declared |= {Capability.PYTHON_OBJECT}
        if any(step.entry.raw_values for step in self.steps):
            declared |= {Capability.RAW_VALUES}
        if any(step.search_space and not step.is_searched for step in self.steps):
            declared |= {Capability.TUNABLE}
        if any(step.tuned for step in self.steps):
            declared |= {Capability.TUNED}
        return declared


class Catalogue(Generic[E]):
    """Entries by name. `translate` rewrites one step of another notation as spec text."""

    def __init__(
        self,
        noun: str,
        entries: Iterable[E],
        *,
        translate: Callable[[str], str] = str,
        check: Callable[[Spec[E]], None] = lambda spec: None,
    ) -> None:
        self.noun = noun
        self._entries = {entry.name: entry for entry in entries}
        self._translate = translate
        self._check = check
        self.paths: tuple[str, ...] = ()
        self._entry_at: Callable[[str, tuple[str, ...]], E] = lambda path, arguments: self[path]
        self._check_path_step: Callable[[Step[E]], None] = lambda step: None

    def with_paths(
        self, paths: tuple[str, ...], entry_at: Callable[[str, tuple[str, ...]], E], check: Callable[[Step[E]], None]
    ) -> Self:
        """With classes of other libraries. `entry_at` makes the entry for a dotted path and its arguments' names."""
        wider = copy.copy(self)
        wider.paths, wider._entry_at, wider._check_path_step = paths, entry_at, check
        return wider

    def adding(self, entry: E) -> Self:
        wider = copy.copy(self)
        wider._entries = self._entries | {entry.name: entry}
        return wider

    def __iter__(self) -> Iterator[E]:
        return iter(self._entries.values())

    def __getitem__(self, name: str) -> E:
        """Capitals matter only where they tell WEKA's entry from ours: `Logistic` and `logistic`."""
        entry = self._entries.get(name) or self._entries.get(name.lower()) or self._wekas(name)
        if entry is None:
            raise SpecError(f"There is no {self.noun} '{name}'. {suggestion(name, self._entries)}")
        return entry

    def _wekas(self, name: str) -> E | None:
        return next((entry for entry in self if entry.weka and entry.weka.is_named(name)), None)

    def fields(self, text: str) -> list[tuple[E, dict[str, str]]]:
        """Each step's entry and the unchecked text of each option given; `step_text` is the way back."""
        return [self._weka_fields(part) or self._spec_fields(self._translate(part)) for part in _split(text, "+")]

    def _weka_fields(self, step: str) -> tuple[E, dict[str, str]] | None:
        """Of a step that is a name followed by flags, if the name is WEKA's."""
        if not re.match(r"[\w.]+\s+[^\s:]", step):
            return None
        name, *words = split_line(step)
        entry = self._wekas(name)
        if entry is None or entry.weka is None:
            return None
        given = read_flags(entry.weka, entry.options, words)
        return entry, {key: _as_field(entry.option(key), text) for key, text in given.items()}

    def _spec_fields(self, step: str) -> tuple[E, dict[str, str]]:
        name, colon, settings = (piece.strip() for piece in step.partition(":"))
        is_path = "." in name and not name.startswith("weka.")
        if is_path:
            entry = self._entry_at(name, ())
        elif name.startswith("weka.") and not self._wekas(name):
            supported = ", ".join(entry.name for entry in self if entry.weka)
            raise SpecError(f"WEKA's {name.split()[0]} is not supported as a {self.noun}. These are: {supported}.")
        else:  # A colon is our notation, so where both have the name, it means ours.
            entry = self[name.lower() if colon and name.lower() in self._entries else name]
        given: dict[str, str] = {}
        for setting in filter(None, _split(settings, ",")):
            key, equals, value = (piece.strip() for piece in setting.partition("="))
            if not equals and key.lower() == TUNE.name:
                if not entry.search_space:
                    raise SpecError(f"{entry.name} has no values of its own to tune. Name some, as name=tune[1,2].")
                value = "true"
            elif not equals:
                raise SpecError(f"{entry.name}: write '{setting}' as name=value, or a list as name=[1,2].")
            if (key := key if is_path else entry.option(key.lower()).name) in given:
                raise SpecError(f"{entry.name}: {key} is given twice.")
            given[key] = value
        return self._entry_at(name, tuple(given)) if is_path else entry, given

    def expand(self, text: str) -> list[Spec[E]]:
        """One spec for each combination of listed values."""
        fields = self.fields(text)
        lists = [
            _split(raw[1:-1], ",") for entry, given in fields for key, raw in given.items() if _expands(entry, key, raw)
        ]
        if math.prod(map(len, lists)) > MAX_EXPANSION:
            raise SpecError(f"'{text}' expands into more than {MAX_EXPANSION} {self.noun} settings.")
        specs = []
        for combination in itertools.product(*lists):
            chosen = iter(combination)
            steps = tuple(
                _step(entry, {key: next(chosen) if _expands(entry, key, raw) else raw for key, raw in given.items()})
                for entry, given in fields
            )
            spec = Spec(steps, Spec(steps, "").canonical if lists else text.strip())
            self._check_candidates(spec)
            specs.append(spec)
        return specs

    def _check_candidates(self, spec: Spec[E]) -> None:
        if math.prod(len(tried) for step in spec.steps for tried in step.tuned.values()) > MAX_EXPANSION:
            raise SpecError(f"'{spec.text}' would tune among more than {MAX_EXPANSION} settings.")
        for steps in itertools.product(*(step.candidates for step in spec.steps)):
            for step in steps:
                _check_values(step)
            self._check(Spec(steps, spec.text))
            for step in steps:
                if step.entry.name in self.paths:
                    self._check_path_step(step)

    def parse(self, text: str) -> Spec[E]:
        """The one spec that `text` names."""
        specs = self.expand(text)
        if len(specs) > 1:
            raise SpecError(f"'{text}' lists {len(specs)} settings; one {self.noun} is needed here.")
        return specs[0]


def step_text(entry: Entry, fields: Mapping[str, str]) -> str:
    """The spec of one step, from the text of the options that are set."""
    settings = ",".join(f"{name}={text}" for name, text in fields.items())
    if entry.weka is None:
        return f"{entry.name}:{settings}" if settings else entry.name
    several = (name for name, text in fields.items() if _is_list(text) or tuned_items(text))
    if TUNE.name in fields or any(entry.option(name).kind in ("bool", "choice") for name in several):
        return f"{entry.weka.path}:{settings}"  # A line cannot list switches or parts, and has no flag for tuning.
    return write_line(entry.weka, entry.options, {name: unquote(text) for name, text in fields.items()})


def value_text(option: Option, value: Any) -> str:
    """A value as it stands in a spec, quoted where it must be."""
    if value is None:
        return _UNSET
    text = option.format(value)
    needs_quotes = option.kind in ("label", "text") and not re.fullmatch(r"[\w.-]+", text)
    return json.dumps(text, ensure_ascii=False) if needs_quotes else text


def tuned_text(items: Iterable[str]) -> str:
    return f"{TUNE.name}[{','.join(items)}]"


def lists_tuned(entry: Entry, fields: Mapping[str, str]) -> dict[str, str]:
    """With each list of values to choose among, instead of giving a spec each."""
    return {name: TUNE.name + text if _expands(entry, name, text) else text for name, text in fields.items()}


def tuned_items(text: str) -> list[str]:
    """The texts of the values in `tune[...]`; none for any other text."""
    found = re.fullmatch(rf"{TUNE.name}\s*\[(.*)\]", text, re.DOTALL | re.IGNORECASE)
    return _split(found[1], ",") if found else []


def unquote(text: str) -> str:
    if not re.fullmatch(_QUOTED, text, re.DOTALL):
        return text
    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        return text[1:-1]


def _as_field(option: Option, word: str) -> str:
    """A word of WEKA's line as it stands in a spec."""
    return value_text(option, word) if option.kind in ("label", "text") and not _is_list(word) else word


def _step(entry: E, given: Mapping[str, str]) -> Step[E]:
    values, tuned = {option.name: option.default for option in entry.options}, {}
    try:
        for name, text in given.items():
            if items := tuned_items(text):
                tuned[name] = _tried_values(entry.option(name), items)
            else:
                values[name] = _value(entry.option(name), text)
    except SpecError as error:
        raise SpecError(f"{entry.name}: {error}") from None
    if entry.search_space is None:
        return Step(entry, values).tuning(tuned)
    searched = values.pop(TUNE.name, False)
    fixed = (*given, *(entry.exclusive if given.keys() & entry.exclusive else ()))
    space = {name: tried for name, tried in entry.search_space(values).items() if name not in fixed}
    return Step(entry, values, search_space=space).tuning(tuned | space if searched else tuned)


def _tried_values(option: Option, items: list[str]) -> tuple[Any, ...]:
    if option is TUNE or option.kind == "names":
        raise SpecError(f"{option.name} cannot be tuned.")
    may_be_unset = option.default is None and option.kind != "literal"
    values = [None if may_be_unset and item.lower() == _UNSET else _value(option, item) for item in items]
    return tuple(value for place, value in enumerate(values) if value not in values[:place])


def _check_values(step: Step[E]) -> None:
    entry, values = step.entry, step.values
    clashing = [o.spelling for o in map(entry.option, entry.exclusive) if values[o.name] != o.default]
    if len(clashing) > 1:
        raise SpecError(f"{entry.name}: give only one of {' and '.join(clashing)}.")
    if conflict := entry.conflict(values):
        raise SpecError(f"{entry.name}: {conflict}")


def _value(option: Option, text: str) -> Any:
    if option.kind == "literal":
        return option.parse(text)
    if option.kind != "names":
        return option.parse(unquote(text))
    items = _split(text[1:-1], ",") if _is_list(text) else [text]
    return tuple(unquote(item) for item in items if item)


def _expands(entry: Entry, key: str, text: str) -> bool:
    return _is_list(text) and entry.option(key).kind != "names"


def _is_list(text: str) -> bool:
    return text.startswith("[") and text.endswith("]")


def _split(text: str, separator: str) -> list[str]:
    """Split outside quotes and brackets."""
    parts, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    if depth:
        raise SpecError(f"The brackets in '{text}' do not match.")
    return [part.strip() for part in parts]
