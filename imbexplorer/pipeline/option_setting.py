"""Changing a spec's options by keyword, as scikit-learn's `set_params` does."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.entries import Entry
from ..core.errors import SpecError
from ..core.options import literal_text, suggestion
from ..core.specs import Catalogue, step_text, value_text


def with_options(catalogue: Catalogue[Any], text: str, values: Mapping[str, Any]) -> str:
    """`text` with other values. A key is `option` or `step__option`, with `_` for `-`. None is the default."""
    steps = catalogue.fields(text)
    for key, value in values.items():
        step_name, _, name = key.rpartition("__")
        named = [(entry, given) for entry, given in steps if step_name in ("", _keyword(entry))]
        declaring = [step for step in named if any(o.name == name.replace("_", "-") for o in step[0].options)]
        found = declaring or [step for step in named if step[0].name in catalogue.paths]
        if len(found) > 1:
            raise SpecError(f"Several steps of '{text}' may have {name}. Name one: {_keyword(found[0][0])}__{name}.")
        if not found:
            known = [option.name for entry, _ in steps for option in entry.options]
            raise SpecError(f"'{text}' has no option '{key}'. {suggestion(name, known)}")
        entry, given = found[0]
        value = value.item() if isinstance(value, np.generic) else value
        if entry.name in catalogue.paths:
            given[name] = literal_text(value)
            continue
        option = entry.option(name.replace("_", "-"))
        if value is None:
            given.pop(option.name, None)
            continue
        for other in entry.exclusive if option.name in entry.exclusive else ():
            given.pop(other, None)
        given[option.name] = value_text(option, option.checked(value))
    return "+".join(step_text(entry, given) for entry, given in steps)


def _keyword(entry: Entry) -> str:
    return entry.name.rpartition(".")[2].replace("-", "_")
