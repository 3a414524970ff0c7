"""What WEKA's filters share."""

from dataclasses import replace
from typing import Any

from ...core.options import Option
from ...core.weka_lines import WekaClass
from ...learning.rows import Rows
from ..base import Remedy

FAMILY = "WEKA"
SEED = Option(
    "seed",
    "int",
    1,
    "Seed",
    "The filter's own, the same in every fold. The study's seed does not reach it.",
    minimum=-(2**31),
    maximum=2**31 - 1,
    reads="seed {}",
    flag="-S",
)


def weka_filter(name: str, *, inert: tuple[str, ...] = (), **fields: Any) -> Remedy:
    weka = WekaClass(f"weka.filters.supervised.instance.{name}", inert=inert)
    return Remedy(name=name, title=f"WEKA's {name}", family=FAMILY, weka=weka, **fields)


def in_order(rows: Rows) -> Rows:
    """The rows as WEKA would meet them. From here on, they count in the order in which they stand."""
    return rows if rows.ranks is None else replace(rows.take(rows.order), ranks=None)
