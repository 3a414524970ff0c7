"""The list to act on: who, risk and reasons, highest first, as a sheet to print."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...core.errors import DataError
from ...core.options import suggestion
from ...core.wording import counted, distinct_names, listed
from ...data.formats import shown
from ...data.roles import words_of
from ...pipeline.reasons import ABOUT_REASONS, Reason
from ...pipeline.risk import risk_text
from ..tables.cells import data_field
from ..tables.table import Field, Table

if TYPE_CHECKING:
    from ...pipeline.labelled import Labelled

SHEET_SUFFIXES = (".pdf", ".xlsx")
ONE_PAGE = 20
_PRIVATE = re.compile(
    r"sex|gender|race|ethnic\w*|religio\w*|nationality|nacionality|disabil\w*|disabled|health|pregnan\w*|marital|"
    r"romantic|orientation|address|e?mail|telephone|\w*birth\w*|dob|ssn|passport|iban|password"
)
_CONTACT = re.compile(r"(\w+ )?(phone|mobile|social security)( (no|nr|number))?")


@dataclass(frozen=True)
class ActionList:
    lead: tuple[str, ...]  # Above the table: the model, and how well it did.
    cautions: tuple[str, ...]
    table: Table


def private_by_name(names: Collection[str]) -> list[str]:
    """Those that sound like sensitive traits or contact details."""
    return [
        name
        for name in names
        if any(map(_PRIVATE.fullmatch, words := words_of(name))) or _CONTACT.fullmatch(" ".join(words))
    ]


def action_list(
    labelled: Labelled,
    top: int | None = None,
    columns: Sequence[str] | None = None,
    private: Sequence[str] | None = None,
) -> ActionList:
    """`columns` are the user's own to show. The attributes in `private` are not quoted by any reason or note."""
    model, known = labelled.model, list(dict.fromkeys([*labelled.own_columns, *labelled.model.inputs.attributes]))
    if private is None:
        private = [name for name in private_by_name(known) if name not in (columns or ())]
    for name in private:
        if name not in known:
            raise DataError(f"{labelled.dataset.name} has no attribute {shown(name)}. {suggestion(name, known)}")
        if name in (columns or ()):
            raise DataError(f"{shown(name)} cannot be both private and a column of the list.")
    chosen = labelled.top(ONE_PAGE if top is None else top)
    chosen = chosen.keeping(labelled.who_columns(private) if columns is None else columns).with_risk().with_reasons()
    label, flagged = model.labels[model.positive], labelled.dataset.frame[labelled.predicted_column]
    title = (
        f"{labelled.dataset.name}: the {len(chosen.places):,} of {counted(len(labelled.places), 'row')} with the "
        f"highest {labelled.ranked_by} of {model.inputs.class_name} = {label}"
    )
    lead = (
        f"{model.title}, trained on {model.inputs.data_name}. It flags {int((flagged == label).sum()):,} of the "
        f"{counted(len(flagged), 'row')} as {shown(label)}.",
        model.validation.summary if model.validation else "",
    )
    doubts = [text for text in labelled.doubts if not text.startswith(f"{shown(model.inputs.class_name)}:")]
    doubts += [f"In the training data: {text}" for text in model.cautions]
    cautions = tuple(_without_private(text, private) for text in doubts)
    notes = [model.about_risk, ABOUT_REASONS, *_tie_notes(labelled, chosen)]
    if labelled.losses is not None:
        notes.insert(1, labelled.about_loss)
    if withheld := [name for name in private if name in model.inputs.attributes]:
        notes.append(f"The model also sees {listed(withheld, 12)}, which this list keeps private.")
    return ActionList(lead, tuple(dict.fromkeys(cautions)), _table(title, chosen, private, notes))


def _table(title: str, chosen: Labelled, private: Collection[str], notes: Sequence[str]) -> Table:
    frame, label = chosen.dataset.frame, chosen.model.labels[chosen.model.positive]
    reasons = [chosen.reasons[place] for place in chosen.places.tolist()]
    losses = [] if chosen.losses is None or chosen.model.amount in private else [chosen.priorities.tolist()]
    columns = [
        [Field.count(rank + 1) for rank in range(len(frame))],
        [Field.count(place + 1) for place in chosen.places.tolist()],
        *([data_field(value) for value in frame[name].tolist()] for name in chosen.own_columns),
        [Field(risk, risk_text(risk), bold=True) for risk in frame[chosen.risk_column].tolist()],
        *([Field(round(loss, 2), f"{loss:,.2f}") for loss in each] for each in losses),
        [Field.label("yes" if each == label else "no") for each in frame[chosen.predicted_column]],
        *(
            [_reason_field(row[number], private) if number < len(row) else Field.label("") for row in reasons]
            for number in range(max(1, *map(len, reasons)))
        ),
    ]
    names = ["Rank", "Row", *chosen.own_columns, "Risk", *("Expected loss" for _ in losses), "Flagged"]
    names += [f"Reason {number + 1}" for number in range(len(columns) - len(names))]
    return Table(title, distinct_names(names), list(zip(*columns, strict=True)), notes, 2 + len(chosen.own_columns))


def _reason_field(reason: Reason, private: Collection[str]) -> Field:
    if reason.attribute in private:
        reason = reason._replace(finding="a private attribute")
    return Field(str(reason), reason.finding, reason.effect)


def _without_private(text: str, private: Collection[str]) -> str:
    """A caution may quote values."""
    if named := [shown(name) for name in private if shown(name) in text]:
        return f"A caution about {listed(named)} is left off this list, as it may quote private values."
    return text


def _tie_notes(labelled: Labelled, chosen: Labelled) -> list[str]:
    if tied := int((labelled.priorities >= chosen.priorities[-1]).sum()) - len(chosen.places):
        return [f"The model ranks {counted(tied, 'more row')} level with the last one; the file's order decided."]
    return []
