"""imbx list"""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from ..core.entries import Entry
from ..core.errors import SpecError
from ..core.options import suggestion
from ..pipeline.catalogues import CLASSIFIERS, REMEDIES
from .terminal import print_json, print_prose_rows, print_text


def execute(options: Namespace) -> int:
    lists: dict[str, list[Entry]] = {"remedies": list(REMEDIES), "classifiers": list(CLASSIFIERS)}
    if "name" in options:
        from ..data.edits.catalogue import EDITS

        lists["edits"] = list(EDITS)
        if options.name not in lists:
            return _describe(options, [entry for entries in lists.values() for entry in entries])
        lists = {options.name: lists[options.name]}
    if "json" in options:
        print_json({kind: list(map(_as_json, entries)) for kind, entries in lists.items()})
        return 0
    for kind, entries in lists.items():
        rows = [(entry.name, entry.family, entry.use_when) for entry in entries]
        print_prose_rows(kind.capitalize(), ("Name", "Family", "Use it when"), rows)
    print_text("\nimbx list NAME shows one's options.", "dim")
    if "edits" not in lists:
        print_text(
            "A spec may also name a library's class: sklearn.svm.SVC:C=10, imblearn.over_sampling.SMOTEN.", "dim"
        )
    return 0


def _describe(options: Namespace, entries: list[Entry]) -> int:
    named = [entry for entry in entries if entry.name == options.name] or [
        entry for entry in entries if entry.name.lower() == options.name.lower()
    ]
    if not named:
        raise SpecError(
            f"There is nothing called '{options.name}'. {suggestion(options.name, (e.name for e in entries))}"
        )
    for entry in named:
        if "json" in options:
            print_json(_as_json(entry))
            break
        print_text(f"{entry.name}: {entry.title}", "bold")
        print_text("\n".join(filter(None, (entry.use_when, entry.paper, entry.departure))))
        rows = [
            (o.spelling, "unset" if o.default is None else o.format(o.default), o.accepts, o.help)
            for o in entry.settable
        ]
        if rows:
            print_prose_rows("Options", ("Name", "Default", "Takes", "Meaning"), rows)
    return 0


def _as_json(entry: Entry) -> dict[str, Any]:
    texts = {name: getattr(entry, name) for name in ("name", "title", "family", "use_when", "paper", "departure")}
    return texts | {
        "weka_class": entry.weka and entry.weka.path,
        "options": [{key: value for key, value in asdict(o).items() if key != "automatic"} for o in entry.settable],
    }
