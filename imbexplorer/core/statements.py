"""What a catalogue entry says of itself in a methods text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .references import Reference

Trait = Literal[
    "",
    "numeric",
    "nominal",
    "missing",
    "two classes",
    "more classes",
    "weights",
    "costs",
    "no costs",
    "large",
    "many rows",
]
FEW_ROWS = 500  # Data of more, with any test file, has the trait "many rows".


@dataclass(frozen=True)
class When:
    """Text that holds only with these option `values` (a tuple gives several), and where `data` is true."""

    text: str
    values: Mapping[str, Any] = field(default_factory=dict)
    data: Trait = ""
    cites: Reference | None = None
    unless: Mapping[str, Any] = field(default_factory=dict)

    def holds(self, values: Mapping[str, Any]) -> bool:
        wanted = (values.get(name) in (v if isinstance(v, tuple) else (v,)) for name, v in self.values.items())
        return all(wanted) and all(values[name] != value for name, value in self.unless.items())

    def __str__(self) -> str:
        """For the catalogue, where no value is set yet."""
        listing = {name: each if isinstance(each, tuple) else (each,) for name, each in self.values.items()}
        given = [f"{name}={'/'.join(map(str, each))}".lower() for name, each in listing.items() if None not in each]
        return f"{self.text.removesuffix('.')} (with {','.join(given)})." if given else self.text


@dataclass(frozen=True)
class Statement:
    """It reads: "<name> (<source>) <did>, with <settings>."

    In a setting, {k} stands for an option's value and {k:tree} for so many trees; it is left out while that option is
    unset or tuned. An option that no setting mentions is given by its title.
    """

    did: str = "was used"
    settings: tuple[str | When, ...] = ()
    libraries: tuple[str | When, ...] = ()  # Those that do its work, beside NumPy and SciPy.
    # Whether it sees the scaled, imputed and one-hot view; "either" where a note on the result tells if it does not.
    encoded: Literal["yes", "no", "either"] = "yes"
