"""A study as a command or a Python script that gives the same numbers."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from ..core.errors import StudyError
from ..core.shell import quote
from ..data.dataset import Dataset, Source
from ..data.formats import READ_OPTIONS
from ..study.study import SETTINGS, Study


def as_command(study: Study) -> str:
    """One `imbx run` for all data sets, or one for each where they were read or edited differently."""
    _check_nameable(study)
    by_treatment: dict[tuple[str, ...], list[str]] = {}
    for dataset in study.datasets:
        by_treatment.setdefault(tuple(_data_flags(dataset)), []).append(_path(dataset))
    shared = [word for remedy in study.remedies for word in ("-r", remedy)]
    shared += [word for classifier in study.classifiers for word in ("-c", classifier)]
    for name, value in _settings(study).items():
        shared += _flag(name, json.dumps(value) if isinstance(value, dict) else value)
    commands = (["imbx", "run", *paths, *flags, *shared] for flags, paths in by_treatment.items())
    return "\n".join(" ".join(map(quote, words)) for words in commands)


def as_python(study: Study) -> str:
    _check_nameable(study)
    loads = []
    for dataset in study.datasets:
        given = {**_source(dataset).overrides, **({"edits": list(dataset.edits)} if dataset.edits else {})}
        arguments = [repr(_path(dataset)), *(f"{name}={value!r}" for name, value in given.items())]
        loads.append(f"imb.load({', '.join(arguments)})")
    data = loads[0] if len(loads) == 1 else "[\n" + "".join(f"    {load},\n" for load in loads) + "]"
    settings = {"remedies": list(study.remedies), "classifiers": list(study.classifiers), **_settings(study)}
    lines = "".join(f"    {name}={value!r},\n" for name, value in settings.items())
    run = f"results = imb.run(\n    data,\n{lines})"
    return f"import imbexplorer as imb\n\ndata = {data}\n{run}\nprint(imb.scores(results))\n"


def _check_nameable(study: Study) -> None:
    for method in (*study.remedy_methods.values(), *study.classifier_methods.values()):
        if method.is_object:
            raise StudyError(f"{method.text} is a Python object, so only the code that made it can repeat this study.")


def _settings(study: Study) -> dict[str, Any]:
    """What differs from the defaults, under the names that `imbx run` and `imbexplorer.run` share."""
    changed = {name: value for name, value in study.settings.items() if value != SETTINGS[name].default}
    return changed if study.protocol.test is None else changed | {"test": _path(study.protocol.test)}


def _data_flags(dataset: Dataset) -> Iterator[str]:
    overrides = _source(dataset).overrides
    for option in READ_OPTIONS:
        if (value := overrides.get(option.name)) is not None and value is not False:
            yield from _flag(option.name, value is True or option.format(value))
    for edit in dataset.edits:
        yield from _flag("edit", edit)


def _flag(name: str, value: Any) -> list[str]:
    flag = f"--{name.replace('_', '-')}"
    if value is True:
        return [flag]
    return [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]


def _source(dataset: Dataset) -> Source:
    if dataset.source is None:
        raise StudyError(
            f"{dataset.name} did not come from a file. Save it and open the saved file, or save a project."
        )
    return dataset.source


def _path(dataset: Dataset) -> str:
    return str(_source(dataset).path.absolute())
