"""The counts of previews as a table."""

from collections.abc import Sequence

from ...core.arrays import Array
from ...pipeline.preview import Preview
from .table import Field, Table


def counts_table(previews: Sequence[Preview]) -> Table:
    """A first row for the data as it is, then one for each preview."""
    first, several = previews[0], len(previews) > 1
    stages = [("Before", first.before), *((each.spec if several else "After", each.after) for each in previews)]
    title = "Rows before and after " + ("resampling" if several else first.spec)
    return Table(title, ["Rows", *first.labels, "Total", "Ratio"], [_row(*stage) for stage in stages])


def _row(name: str, counts: Array) -> list[Field]:
    classes = [Field(rows, f"{rows:,} ({rows / counts.sum():.1%})") for rows in counts.tolist()]
    total = int(counts.sum())
    return [Field.label(name), *classes, Field(total, f"{total:,}"), Field.number(counts.max() / counts.min(), 2)]
