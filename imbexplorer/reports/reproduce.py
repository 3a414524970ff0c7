"""A study as a command or a Python script that gives the same numbers."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..core.errors import StudyError
from ..core.shell import quote, quote_anywhere
from ..data.dataset import Dataset, Source
from ..data.formats import READ_OPTIONS
from ..data.removed import shareable_edits
from ..study.study import SETTINGS, Study


def as_command(study: Study, *, shareable: bool = False) -> str:
    """One `imbx run` for all data sets, or one for each where they were read or edited differently.

    A `shareable` command suits every shell, names no folder of this machine, and quotes no value that edits removed.
    """
    _check_nameable(study)
    paths = _short_paths(study) if shareable else _full_paths(study)
    by_treatment: dict[tuple[str, ...], list[str]] = {}
    for dataset in study.datasets:
        edits = shareable_edits(dataset) if shareable else dataset.edits
        by_treatment.setdefault(tuple(_data_flags(dataset, edits)), []).append(paths[dataset])
    shared = [word for remedy in study.remedies for word in ("-r", remedy)]
    shared += [word for classifier in study.classifiers for word in ("-c", classifier)]
    for name, value in _settings(study, paths).items():
        shared += _flag(name, json.dumps(value) if isinstance(value, dict) else value)
    commands = (["imbx", "run", *files, *flags, *shared] for flags, files in by_treatment.items())
    return "\n".join(" ".join(map(quote_anywhere if shareable else quote, words)) for words in commands)


def as_python(study: Study) -> str:
    _check_nameable(study)
    loads, paths = [], _full_paths(study)
    for dataset in study.datasets:
        given = {**_source(dataset).overrides, **({"edits": list(dataset.edits)} if dataset.edits else {})}
        arguments = [repr(paths[dataset]), *(f"{name}={value!r}" for name, value in given.items())]
        loads.append(f"imb.load({', '.join(arguments)})")
    data = loads[0] if len(loads) == 1 else "[\n" + "".join(f"    {load},\n" for load in loads) + "]"
    settings = {"remedies": list(study.remedies), "classifiers": list(study.classifiers), **_settings(study, paths)}
    lines = "".join(f"    {name}={value!r},\n" for name, value in settings.items())
    run = f"results = imb.run(\n    data,\n{lines})"
    return f"import imbexplorer as imb\n\ndata = {data}\n{run}\nprint(imb.scores(results))\n"


def _check_nameable(study: Study) -> None:
    for method in (*study.remedy_methods.values(), *study.classifier_methods.values()):
        if method.is_object:
            raise StudyError(f"{method.text} is a Python object, so only the code that made it can repeat this study.")


def _settings(study: Study, paths: Mapping[Dataset, str]) -> dict[str, Any]:
    """What differs from the defaults, under the names that `imbx run` and `imbexplorer.run` share."""
    changed = {name: value for name, value in study.settings.items() if value != SETTINGS[name].default}
    return changed if study.protocol.test is None else changed | {"test": paths[study.protocol.test]}


def _data_flags(dataset: Dataset, edits: Sequence[str]) -> Iterator[str]:
    overrides = _source(dataset).overrides
    for option in READ_OPTIONS:
        if (value := overrides.get(option.name)) is not None and value is not False:
            yield from _flag(option.name, value is True or option.format(value))
    for edit in edits:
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


def _full_paths(study: Study) -> dict[Dataset, str]:
    datasets = (each for each in (*study.datasets, study.protocol.test) if each is not None)
    return {dataset: str(_source(dataset).path.absolute()) for dataset in datasets}


def _short_paths(study: Study) -> dict[Dataset, str]:
    """File names, with only as many folders as it takes to tell equal names apart."""
    parts = {dataset: Path(path).parts for dataset, path in _full_paths(study).items()}

    def shortest(own: tuple[str, ...]) -> str:
        length = 1
        while any(other != own and other[-length:] == own[-length:] for other in parts.values()):
            length += 1
        path = Path(*own[-length:]).as_posix()
        return f"./{path}" if path.startswith("-") else path

    return {dataset: shortest(own) for dataset, own in parts.items()}
