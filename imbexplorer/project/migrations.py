"""Bringing the manifest of an older project up to today's format, one version at a time."""

from dataclasses import asdict
from typing import Any

from ..classifiers.catalogue import CLASSIFIERS
from ..core.cautions import LEAK_CHECK, RESAMPLED
from ..remedies.catalogue import REMEDIES
from ..study.methods import methods_named
from .studies import store_method


def migrate(manifest: dict[str, Any]) -> None:
    if manifest["version"] == 1:
        _from_version_1(manifest)


def _from_version_1(manifest: dict[str, Any]) -> None:
    runs = [run for run in (manifest["results"], *manifest["other_results"]) if run]
    for study in filter(None, (manifest["study"], *(run["study"] for run in runs))):
        study["settings"] = {
            name: study.pop(name) for name in list(study) if name not in ("datasets", "test", "remedies", "classifiers")
        }
        study["remedies"] = list(map(store_method, methods_named(study["remedies"], REMEDIES, {}).values()))
        study["classifiers"] = list(map(store_method, methods_named(study["classifiers"], CLASSIFIERS, {}).values()))
        study["names"] = {}
    for run in runs:
        leaky = {cell["leaky"]["holdout"] for cell in run["cells"] if cell.get("leaky")}
        for number, holdout in enumerate(run["holdouts"]):
            caution = LEAK_CHECK if number in leaky else RESAMPLED
            holdout["cautions"] = [asdict(caution)] if holdout.pop("optimistic") else []
        for cell in (*run["cells"], *(cell["leaky"] for cell in run["cells"] if cell.get("leaky"))):
            if cell["classifier"] == "(own learner)":
                cell["classifier"] = None
    if draft := manifest["extra"].get("settings"):
        draft |= draft.pop("preparation")
