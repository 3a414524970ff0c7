"""An option declared once. Its form field, help text and validation all come from here."""

from __future__ import annotations

import ast
import difflib
import json
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from .errors import SpecError

if TYPE_CHECKING:
    from .entries import Shape

OptionKind = Literal["int", "float", "bool", "choice", "label", "counts", "costs", "text", "names", "literal"]

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_CONSTANTS = {"true": True, "false": False, "null": None, "None": None, "True": True, "False": False}
_WORD = re.compile(r"[A-Za-z_][\w:@.-]*")
_EXAMPLES = {"counts": '{"low":80}', "costs": '{"low":{"high":5},"high":{"low":1}}'}


@dataclass(frozen=True)
class Option:
    """One setting of a remedy or classifier. A default of None means "not set".

    A `label` is a class label, `counts` maps labels to rows, and `costs` nests actual, then predicted labels.
    `text` is any text, and `names` a list of texts. A `literal` is a Python value, held as `literal_text` gives it.
    """

    name: str
    kind: OptionKind
    default: Any
    title: str
    help: str
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()
    open_bounds: bool = False  # The minimum and maximum themselves are not allowed.
    # How a value reads in a method's name, with {} for it. Without either, as "title: value" in brackets.
    suffix: str = ""  # Straight after the name: "{}%".
    reads: str = ""  # In the brackets: "k = {}".
    automatic: str | Callable[[Shape], str] = ""  # What leaving it unset gives on such data, for its form field.
    in_form: bool = True  # False for one that only pasted text needs; a form then shows it only while it is set.
    flag: str = ""  # In WEKA's option line; see `weka_lines`.

    @property
    def spelling(self) -> str:
        """What users type."""
        return self.flag or self.name

    def default_text(self, shape: Shape | None = None) -> str:
        """What its form field shows while it is empty."""
        if self.default is not None:
            return self.format(self.default)
        if isinstance(self.automatic, str):
            return self.automatic or "not set"
        return self.automatic(shape) if shape else "depends on the data"

    @property
    def accepts(self) -> str:
        """The legal values, in words."""
        if self.kind in ("int", "float"):
            noun = "a whole number" if self.kind == "int" else "a number"
            if self.minimum is not None and self.maximum is not None:
                if self.open_bounds:
                    return f"{noun} above {_number_text(self.minimum)} and below {_number_text(self.maximum)}"
                return f"{noun} from {_number_text(self.minimum)} to {_number_text(self.maximum)}"
            return noun if self.minimum is None else f"{noun} of at least {_number_text(self.minimum)}"
        if self.kind in _EXAMPLES:
            return f"a JSON map such as {_EXAMPLES[self.kind]}"
        if self.kind == "literal":
            return 'a number, a word, True, False, None, quoted text, (1,2) or {"low":5}'
        if self.kind in ("text", "names"):
            return "text" if self.kind == "text" else "one value, or a list such as [a,b]"
        return {"bool": "true or false", "label": "a class label", "choice": "one of " + ", ".join(self.choices)}[
            self.kind
        ]

    def parse(self, text: str) -> Any:
        """The value that `text` stands for, checked against the bounds."""
        try:
            return self._convert(text)
        except (
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
            OverflowError,
            RecursionError,
            SyntaxError,
            MemoryError,
        ):
            raise SpecError(f"{self.spelling} must be {self.accepts}, not '{text}'.") from None

    def checked(self, value: Any) -> Any:
        """A Python value in its usual type, checked against the bounds. None is the default."""
        if value is None:
            return self.default
        return self.parse(self.format(value) if isinstance(value, dict | list | tuple) and self.is_json else str(value))

    @property
    def is_json(self) -> bool:
        return self.kind in ("counts", "costs", "names")

    def format(self, value: Any) -> str:
        """Text that `parse` turns back into `value`."""
        if self.kind in ("int", "float"):
            return _number_text(value)
        if self.kind == "bool" or self.is_json:
            return json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
        if self.kind == "literal" and _WORD.fullmatch(word := value.strip('"')) and self.parse(word) == value:
            return str(word)
        return str(value)

    def _convert(self, text: str) -> Any:
        match self.kind:
            case "int" | "float":
                if self.open_bounds and float(text) in (self.minimum, self.maximum):
                    raise ValueError(text)
                return _bounded(float(text), self.kind == "int", self.minimum, self.maximum)
            case "bool":
                return _TRUTH[text.lower()]
            case "choice":
                return {choice.lower(): choice for choice in self.choices}[text.lower()]
            case "literal":
                return literal_text(_CONSTANTS.get(text, text) if _WORD.fullmatch(text) else ast.literal_eval(text))
            case "names":
                return tuple(map(str, json.loads(text)))
            case "counts":
                return {label: _bounded(rows, True, 1, 1e9) for label, rows in json.loads(text).items()}
            case "costs":
                return {
                    actual: {predicted: _bounded(cost, False, 0, 1e15) for predicted, cost in row.items()}
                    for actual, row in json.loads(text).items()
                }
        return text


COSTS = Option("costs", "costs", None, "Costs", "The cost of each error: actual class, then predicted class.")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A closing sentence for an "unknown name" message."""
    names = list(known)
    if close := difflib.get_close_matches(word, names, n=1):
        return f"Did you mean '{close[0]}'?"
    shown = ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
    return f"Choose from: {shown}." if names else "There are none to choose from."


def literal_text(value: Any) -> str:
    """Python's notation, with one spelling for each value. Raises ValueError for what is not plain data."""
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False)
        case list() | tuple():
            return f"({','.join(map(literal_text, value))}{',' if len(value) == 1 else ''})"
        case dict():
            return "{" + ",".join(f"{literal_text(key)}:{literal_text(item)}" for key, item in value.items()) + "}"
        case float() if math.isfinite(value):
            return repr(float(value))
        case None | int():
            return repr(value)
    raise ValueError(value)


def _bounded(number: float, whole: bool, minimum: float | None, maximum: float | None) -> float:
    too_small = minimum is not None and number < minimum
    too_large = maximum is not None and number > maximum
    if not math.isfinite(number) or too_small or too_large or (whole and number != int(number)):
        raise ValueError(number)
    return int(number) if number == int(number) and (whole or abs(number) < 1e15) else number


def _number_text(number: float) -> str:
    return str(int(number)) if number == int(number) and abs(number) < 1e15 else repr(float(number))
