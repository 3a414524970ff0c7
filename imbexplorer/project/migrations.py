"""Bringing the manifest of an older project up to today's format, one version at a time."""

from dataclasses import asdict, replace
from typing import Any

from ..classifiers.catalogue import CLASSIFIERS
from ..core.cautions import LEAK_CHECK, RESAMPLED
from ..remedies.catalogue import REMEDIES
from ..study.accounts import Account
from ..study.methods import Method, methods_named
from .studies import store_method
from .version_1_specs import own_classifier, own_remedy


def migrate(manifest: dict[str, Any]) -> None:
    if manifest["version"] == 1:
        _from_version_1(manifest)


def _from_version_1(manifest: dict[str, Any]) -> None:
    runs = [run for run in (manifest["results"], *manifest["other_results"]) if run]
    for study in filter(None, (manifest["study"], *(run["study"] for run in runs))):
        study["settings"] = {
            name: study.pop(name) for name in list(study) if name not in ("datasets", "test", "remedies", "classifiers")
        }
        for key, catalogue, own in (("remedies", REMEDIES, own_remedy), ("classifiers", CLASSIFIERS, own_classifier)):
            methods = methods_named(map(own, study[key]), catalogue, {}).values()
            study[key] = [store_method(_unrecorded(each)) for each in methods]
        study["names"] = {}
    for run in runs:
        leaky = {cell["leaky"]["holdout"] for cell in run["cells"] if cell.get("leaky")}
        for number, holdout in enumerate(run["holdouts"]):
            caution = LEAK_CHECK if number in leaky else RESAMPLED
            holdout["cautions"] = [asdict(caution)] if holdout.pop("optimistic") else []
        for cell in (*run["cells"], *(cell["leaky"] for cell in run["cells"] if cell.get("leaky"))):
            cell["remedy"] = own_remedy(cell["remedy"])
            cell["classifier"] = None if cell["classifier"] == "(own learner)" else own_classifier(cell["classifier"])
        # Lines that differed only in -S were one method.
        run["cells"] = list({(c["dataset"], c["remedy"], c["classifier"]): c for c in run["cells"]}.values())
    if draft := manifest["extra"].get("settings"):
        draft |= draft.pop("preparation")


def _unrecorded(method: Method) -> Method:
    """Today's account of a method need not hold for what version 1 ran."""
    return replace(
        method,
        steps=tuple(Account(each.entry, each.title, each.name, each.phrase, each.source) for each in method.steps),
    )
