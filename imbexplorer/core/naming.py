"""How a spec reads to a person: `smote:percent=200,k=3` is "SMOTE 200% (k = 3)"."""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from .options import Option
from .specs import Spec, Step, value_text
from .wording import listed


class Name(NamedTuple):
    title: str  # On its own, or at the start of a sentence: "Naive Bayes".
    phrase: str  # In the middle of a sentence: "naive Bayes".


def names_of(specs: Sequence[Spec[Any]]) -> list[Name]:
    """Each shows the options that are not at their defaults, and those in which it differs from its like."""
    varied = {
        (step.entry.name, option.name)
        for spec in specs
        for step in spec.steps
        for option in step.entry.options
        if step.values[option.name] != option.default and option.name not in step.tuned
    }
    names = []
    for spec in specs:
        first, *others = (_step_name(step, varied) for step in spec.steps)
        rest = "".join(f" + {name.phrase}" for name in others)
        names.append(Name(first.title + rest, first.phrase + rest))
    return names


def name_of(spec: Spec[Any]) -> Name:
    return names_of([spec])[0]


def merged_title(specs: Sequence[Spec[Any]]) -> str:
    """For what one text with lists of values expands into: "SMOTE 100% and SMOTE 200%"."""
    return listed([name.title for name in names_of(specs)])


def in_sentence(title: str) -> str:
    """With a small first letter, unless the first word is one such as SMOTE, AdaBoost or WEKA's."""
    word = title.partition(" ")[0].rstrip(",").replace("-", "")
    return title[0].lower() + title[1:] if word.isalpha() and word[1:].islower() else title


def _step_name(step: Step[Any], varied: Set[tuple[str, str]]) -> Name:
    entry = step.entry
    options = [o for o in entry.options if (entry.name, o.name) in varied and step.values[o.name] is not None]
    options = [option for option in options if option.name not in step.tuned]
    tuned = [_tuned_text(entry.option(name), step.tuned[name]) for name in step.tuned if name not in step.search_space]
    amounts = "".join(f" {option_text(o, step.values[o.name])}" for o in options if o.suffix)
    details = ", ".join([*(option_text(o, step.values[o.name]) for o in options if not o.suffix), *tuned])
    ending = amounts + (f" ({details})" if details else "")
    title = entry.short_title or entry.title
    name = Name(title + ending, (title if entry.proper_name else in_sentence(title)) + ending)
    return tuned_name(name) if step.is_searched else name


def tuned_name(name: Name) -> Name:
    return Name(f"Tuned {name.phrase}", f"tuned {name.phrase}")


def _tuned_text(option: Option, tried: Sequence[Any]) -> str:
    texts = [("{}" if value is None else option.suffix or "{}").format(value_text(option, value)) for value in tried]
    subject = "" if option.suffix else f" {in_sentence(option.title)}"
    return f"tuned{subject}: {', '.join(texts) if len(texts) <= 4 else f'{len(texts)} values'}"


def option_text(option: Option, value: Any) -> str:
    if option.suffix or option.reads:
        return (option.suffix or option.reads).format(option.format(value))
    match option.kind:
        case "literal":
            return f"{option.name} = {option.format(value)}"
        case "bool":
            return in_sentence(option.title) + ("" if value else ": no")
        case "counts":
            return ", ".join(f"{rows:,} of {label}" for label, rows in value.items())
        case "costs":
            mistakes = ((actual, *each) for actual, row in value.items() for each in row.items())
            return ", ".join(f"{actual} as {predicted} costs {cost:g}" for actual, predicted, cost in mistakes)
    return f"{in_sentence(option.title)}: {option.format(value)}"
