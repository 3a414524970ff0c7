"""WEKA's option lines, such as `SMO -C 2 -K "RBFKernel -G 0.1"`, read into an entry's options and written from them.

An option's `flag` is `-C`, or `RBFKernel -G` for a flag inside the quoted line of a part. The flag of a `bool` is a
switch, which stands for the opposite of the default. A `choice` among parts takes the part's quoted line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .errors import SpecError
from .options import Option

_WORD = re.compile(r""""((?:[^"\\]|\\.)*)"|'([^']*)'|(\[[^\]]*\]|\S+)""", re.DOTALL)
_FLAG = re.compile(r"-[A-Za-z]")
# Every classifier has these. They steer printing and batching, never the model.
PRINTING = ("-batch-size", "-num-decimal-places")
_QUIET_SWITCHES = ("-output-debug-info", "-do-not-check-capabilities")


@dataclass(frozen=True, eq=False)
class WekaClass:
    """The class that an entry stands for, and those of its flags that are not among the entry's options."""

    path: str  # With its package.
    fixed: Mapping[str, str] = field(default_factory=dict)  # Accepted with this value only, which may be a line.
    inert: tuple[str, ...] = ()  # Accepted with any value, because no value changes the result.
    parts: tuple[WekaClass, ...] = ()  # Classes that a flag names in a quoted line, such as kernels.

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    def is_named(self, word: str) -> bool:
        """With or without the package."""
        return word == self.path or word.lower() == self.name.lower()


def split_line(line: str) -> list[str]:
    """The words of a line. A quoted one loses its quotes and one level of backslashes."""
    words = []
    for quoted, single_quoted, bare in _WORD.findall(line):
        if bare.startswith(('"', "'")):
            raise SpecError(f"A quote is not closed in '{line}'.")
        words.append(re.sub(r"\\(.)", r"\1", quoted) or single_quoted or bare)
    return words


def join_line(words: Sequence[str]) -> str:
    """The way back from `split_line`."""
    return " ".join(
        word if re.fullmatch(r"\[[^\]\s]*\]|[\w.,-]+", word) else '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'
        for word in words
    )


def read_flags(weka: WekaClass, options: Sequence[Option], words: Sequence[str]) -> dict[str, str]:
    """The unchecked text of each option that the words after the class name set."""
    return dict(_read(weka, options, words, prefix=""))


def write_line(weka: WekaClass, options: Sequence[Option], fields: Mapping[str, str]) -> str:
    """The line that sets the options in `fields`."""
    return join_line([weka.name, *_write(weka, options, fields, prefix="")])


def _flags(options: Sequence[Option], prefix: str) -> dict[str, Option]:
    """The options of one line by flag. The `prefix` is empty for the outer line, and else a part's name."""
    return {o.flag.rpartition(" ")[2]: o for o in options if o.flag and o.flag.rpartition(" ")[0] == prefix}


def _read(weka: WekaClass, options: Sequence[Option], words: Sequence[str], prefix: str) -> Iterator[tuple[str, str]]:
    flags, seen, remaining = _flags(options, prefix), set(), iter(words)
    for flag in remaining:
        option = flags.get(flag)
        if flag in seen:
            raise SpecError(f"{weka.name}: {flag} is given twice.")
        seen.add(flag)
        if flag in _QUIET_SWITCHES:
            continue
        if option is None and flag not in (*weka.fixed, *weka.inert, *PRINTING):
            takes = f"It takes {', '.join(flags)}." if flags else "It takes none."
            raise SpecError(f"{weka.name} has no option '{flag}' here. {takes}")
        if option is not None and option.kind == "bool":
            yield option.name, option.format(not option.default)
        elif (value := next(remaining, None)) is None:
            raise SpecError(f"{weka.name}: {flag} needs a value.")
        elif option is None:
            if flag in weka.fixed and not _says_the_same(value, weka.fixed[flag]):
                only = join_line([flag, weka.fixed[flag]])
                raise SpecError(f"{weka.name}: {join_line([flag, value])} is not supported, only {only}.")
        elif parts := _parts(weka, option):
            head, *inner = split_line(value) or [""]
            part = next((part for part in parts if part.is_named(head)), None)
            if part is None:
                raise SpecError(f"{weka.name}: {flag} {head} is not supported. It must be {option.accepts}.")
            yield option.name, part.name
            yield from _read(part, options, inner, part.name)
        else:
            yield option.name, value


def _write(weka: WekaClass, options: Sequence[Option], fields: Mapping[str, str], prefix: str) -> Iterator[str]:
    for flag, option in _flags(options, prefix).items():
        text = fields.get(option.name)
        if parts := _parts(weka, option):
            # A flag of a part that is not chosen is written too, so that reading refuses it.
            inner = [word for part in parts for word in _write(part, options, fields, part.name)]
            if text or inner:
                yield from (flag, join_line([text or option.default, *inner]))
        elif text is not None and option.kind != "bool":
            yield from (flag, text)
        elif text is not None and option.parse(text) != option.default:
            yield flag


def _parts(weka: WekaClass, option: Option) -> list[WekaClass]:
    return [part for part in weka.parts if part.name in option.choices]


def _says_the_same(given: str, fixed: str) -> bool:
    """Numbers by value; lines with or without packages, and with any of the fixed line's flags left out."""
    if not fixed.startswith("weka."):
        try:
            return float(given) == float(fixed)
        except ValueError:
            return given == fixed
    (head, *words), (path, *fixed_words) = split_line(given) or [""], split_line(fixed)
    values = _values_by_flag(fixed_words)
    return WekaClass(path).is_named(head) and all(
        flag in PRINTING or (flag in values and _says_the_same(value, values[flag]))
        for flag, value in _values_by_flag(words).items()
    )


def _values_by_flag(words: Sequence[str]) -> dict[str, str]:
    """A switch, like a stray word, has the empty value."""
    values: dict[str, str] = {}
    awaiting = ""
    for word in words:
        if awaiting and not _FLAG.match(word):
            values[awaiting], awaiting = word, ""
        else:
            values[word], awaiting = "", word
    return values
