"""The data, and how it was prepared for the models."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...core.wording import counted, listed
from ...data.edits.catalogue import WITHHELD, edit_steps
from ...data.removed import shareable_edits
from ...learning.inputs import default_positive
from ...learning.words import LEAST_ROWS
from .facts import Studied, StudyFacts, all_of, quoted

_MOST_CLASSES = 30
_SCALES = {"standard": "standard deviation", "range": "range", "robust": "interquartile range"}


def data_sentences(facts: StudyFacts) -> Iterator[str]:
    if facts.several:
        yield f"The study used {counted(len(facts.datasets), 'data set')}."
    for studied in facts.datasets.values():
        yield from _described(facts, studied)


def _described(facts: StudyFacts, studied: Studied) -> Iterator[str]:
    data, subject = studied.data, f"The data set {studied.name}"
    steps = [step for edit in shareable_edits(data) for step in edit_steps(edit)]
    if edits := [text for step in steps if (text := step.entry.reported(step.values))]:
        yield f"{subject} was edited by {', then '.join(edits)}."
        if any(WITHHELD in edit for edit in edits):
            yield f"Here {WITHHELD} stands for a value that was removed from the data."
        subject = "It then"
    sizes = {label: rows for label, rows in data.class_counts.items() if rows}
    total = sum(sizes.values())
    rows = counted(total, "row") + ("" if total == len(data) else " with a known class")
    gaps = counted(sum(studied.missing.values()), "missing value") if studied.missing else "no missing values"
    yield f"{subject} had {rows} and {_attributes(studied)}, with {gaps}."
    if unused := [each.name for each in data.attributes if not each.used and each.role != "class"]:
        yield f"No model saw {quoted(unused)}."
    if data.weights is not None:
        yield "The rows had weights, which counted in fitting and in scoring."
    shares = [f"'{label}' ({counted(rows, 'row')}, {100 * rows / total:.3g}%)" for label, rows in sizes.items()]
    yield (
        f"The class, '{data.class_name}', took the values {listed(shares, _MOST_CLASSES)}, an imbalance ratio of "
        f"{max(sizes.values()) / min(sizes.values()):,.2f}."
    )
    yield _minority(sizes, studied.holdout.minority, facts.study.protocol.folds)


def _attributes(studied: Studied) -> str:
    kinds = Counter("text" if each.role == "words" else each.kind for each in studied.used)
    if len(kinds) == 1:
        return counted(len(studied.used), f"{next(iter(kinds))} input attribute")
    return f"{len(studied.used):,} input attributes ({all_of(f'{n:,} {kind}' for kind, n in kinds.most_common())})"


def _minority(sizes: dict[str, int], of_interest: str, folds: int) -> str:
    minority = default_positive(sizes, folds)
    which = "the minority class"
    if sizes[minority] > min(sizes.values()):
        which += f" (the smallest with at least {folds} rows)"
    if minority == of_interest:
        return f"The class of interest was {which}, '{minority}'."
    return f"The class of interest was '{of_interest}', and {which} was '{minority}'."


def preparation_sentences(facts: StudyFacts) -> Iterator[str]:
    steps = [*_words(facts), *_selection(facts), *_encoding(facts)]
    yield from steps
    if steps:
        yield "All of this was fitted on the training rows alone."
    if any(each.kind == "date" for data in facts.datasets.values() for each in data.used):
        yield "Dates were treated as numbers."
    if any(step.imitates_weka for each in facts.classifiers for step in each.method.steps):
        yield "WEKA's classifiers got the attributes in their own units, and treated them as WEKA does."


def _words(facts: StudyFacts) -> Iterator[str]:
    if texts := [each.name for data in facts.datasets.values() for each in data.used if each.role == "words"]:
        yield (
            f"Text ({quoted(texts)}) was split into lower-case words of two letters or more. Up to "
            f"{counted(facts.study.preparation.vocabulary, 'word')} of each text, those in most training rows and in "
            f"at least {LEAST_ROWS}, became TF-IDF weights with logarithmic counts, normalised to unit length and not "
            "scaled further."
        )


def _selection(facts: StudyFacts) -> Iterator[str]:
    keep = facts.study.preparation.select
    has_more = (len(d.used) > (keep or 0) or any(a.role == "words" for a in d.used) for d in facts.datasets.values())
    if keep and any(has_more):
        yield (
            f"Before any remedy, the {counted(keep, 'attribute')} of highest information gain "
            f"{'was' if keep == 1 else 'were'} kept, with numbers cut into ten bins of equal frequency and the gain "
            "corrected for chance."
        )


def _encoding(facts: StudyFacts) -> Iterator[str]:
    preparation, datasets = facts.study.preparation, facts.datasets.values()
    kinds = {each.kind for data in datasets for each in data.used if each.used_as_values}
    missing = {kind for data in datasets for kind in data.kinds_missing}
    done = {
        f"missing numbers were replaced by the {preparation.impute}": "numeric" in missing,
        "missing nominal values were replaced by the commonest": "nominal" in missing,
        f"numeric attributes were centred near their median and divided by their {_SCALES[preparation.scale]}": bool(
            kinds & {"numeric", "date"}
        ),
        "nominal attributes were one-hot coded (a binary one as a single column of 0 and √2)": "nominal" in kinds,
    }
    steps = [step for step, happened in done.items() if happened]
    views = {each: {step.encoded for step in each.method.steps} - {"no"} for each in facts.applied}
    if steps and (users := [facts.phrase(each) for each in (*facts.classifiers, *facts.remedies) if views[each]]):
        unless = ", except where noted" if any("either" in view for view in views.values()) else ""
        clauses = ", and ".join(filter(None, [", ".join(steps[:-1]), steps[-1]]))
        yield f"For {all_of(users)}, {clauses}{unless}."
