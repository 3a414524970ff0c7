"""What a remedy declares, and the pieces that all families share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ..core.entries import Capability, Entry, Shape
from ..core.options import Option
from ..learning.contracts import Context, FittedModel, Learner
from ..learning.rows import Rows

Values = Mapping[str, Any]
RowChange = Callable[[Rows, Values, Context], Rows]


class Layer(IntEnum):
    """Where a step runs. A higher layer wraps the lower ones, wherever it is written in the chain."""

    TRAINING = 0
    CALIBRATION = 1
    DECISION = 2


@dataclass(frozen=True, kw_only=True, eq=False)
class Remedy(Entry):
    """Something done about imbalance. It gives one of `sample`, `reweigh`, `wrap` and `learn`; `none` gives none."""

    sample: RowChange | None = None
    reweigh: RowChange | None = None
    wrap: Callable[[Learner, Rows, Values, Context], FittedModel] | None = None
    learn: Callable[[Rows, Values, Context], FittedModel] | None = None
    member_sample: RowChange | None = None  # Of an ensemble: rows such as one member sees, for previews.
    layer: Layer = Layer.TRAINING
    method: str = ""  # How it works, for the manual.
    resized: Callable[[Shape, Values], Shape] = lambda shape, values: shape  # What the next step gets, roughly.
    fits: Callable[[Values], float] = lambda values: 1  # How often it runs what it wraps.

    @property
    def capabilities(self) -> frozenset[Capability]:
        given = {
            Capability.RESAMPLES: self.sample,
            Capability.REWEIGHS: self.reweigh,
            Capability.WRAPS: self.wrap,
            Capability.OWN_LEARNER: self.learn,
        }
        return frozenset(capability for capability, function in given.items() if function is not None)

    @property
    def own_learner(self) -> bool:
        return self.learn is not None

    @property
    def changes_rows(self) -> bool:
        """Whether its effect can be seen in, and saved as, a data set."""
        return self.sample is not None or self.reweigh is not None


def neighbours_option(default: int, help: str, name: str = "k", title: str = "Neighbours") -> Option:
    return Option(name, "int", default, title, help, minimum=1, maximum=1000, reads=f"{name} = {{}}")


def named(rows: Rows, label: int) -> str:
    """A class as notes name it."""
    return f"'{rows.labels[label]}'"


def usable_k(k: int, available: int, rows: Rows, label: int, context: Context) -> int:
    """`k`, lowered with a note where the class offers fewer neighbours."""
    if available < k:
        context.note(f"Class {named(rows, label)} has too few rows for {k} neighbours; k was lowered to {available}.")
    return min(k, available)
