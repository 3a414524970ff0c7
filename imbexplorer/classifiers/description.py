"""The pieces from which models write themselves as text, in the data's own units."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from ..core.wording import count_text
from ..learning.encoding import Encoding

SECONDS_PER_DAY = 86400
IMPUTED = "A missing value counts as the attribute's typical value in the training rows."


def aligned(table: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table)
    return "\n".join(line.rstrip() for line in lines)


def significant(value: float) -> str:
    return f"{value:.1f}" if 1e4 <= abs(value) < 1e15 else f"{value:z.5g}"


def is_date(encoding: Encoding, column: int) -> bool:
    return encoding.schema.numeric[column] in encoding.schema.dates


def value_text(encoding: Encoding, column: int, scaled: float) -> str:
    """A scaled value of a numeric attribute, as the data would write it."""
    value = scaled * encoding.scale[column] + encoding.centre[column]
    return date_text(value) if is_date(encoding, column) else significant(value)


def date_text(seconds: float) -> str:
    return f"{datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds):%Y-%m-%d %H:%M}"


def class_names(encoding: Encoding, classes: Iterable[int]) -> list[str]:
    return [encoding.schema.labels[label] for label in classes]


def class_counts(encoding: Encoding, classes: Iterable[int], counts: Iterable[float]) -> str:
    """`high: 12, low: 3`."""
    named = zip(class_names(encoding, classes), counts, strict=True)
    return ", ".join(f"{name}: {count_text(count, 2)}" for name, count in named)
