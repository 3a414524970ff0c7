"""Results as a notebook shows them."""

from __future__ import annotations

from dataclasses import fields

from ..core.wording import counted, listed
from ..evaluation.comparison import decision_measure
from ..evaluation.verdict import verdicts
from ..study.results import Results
from .tables.cell_labels import cell_notes
from .tables.markup import templates
from .tables.summary import comparison_table, datasets_table


class ShownResults(Results):
    """Results that display themselves."""

    @classmethod
    def of(cls, results: Results) -> ShownResults:
        return cls(**{field.name: getattr(results, field.name) for field in fields(results)})

    def __repr__(self) -> str:
        return f"<Results: {counted(len(self.cells), 'result')} on {listed(list(self.study.by_name))}>"

    def _repr_html_(self) -> str:
        several = len(self.study.datasets) > 1
        table_of = datasets_table if several else comparison_table
        page = templates().get_template("notebook.html")
        return page.render(
            cautions=[caution.text for caution in self.cautions],
            verdicts=verdicts(self),
            several=several,
            tables=[table_of(self, decision_measure(self))] if self.succeeded else [],
            notes=cell_notes(self.cells) if several or not self.succeeded else [],  # Else the table has them.
        )
