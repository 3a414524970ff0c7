"""In version 1, WEKA's names stood for our own methods. Its results are renamed to the specs that give them today."""

from functools import lru_cache

from ..classifiers.catalogue import CLASSIFIERS
from ..core.specs import Step
from ..remedies.base import Remedy
from ..remedies.catalogue import REMEDIES


@lru_cache
def own_remedy(text: str) -> str:
    steps = REMEDIES.parse(text).steps
    if not any(step.entry.weka for step in steps):
        return text
    return REMEDIES.parse("+".join(map(_own_step, steps))).canonical


@lru_cache
def own_classifier(text: str) -> str:
    """Capitals did not matter, so `Logistic` was `logistic`."""
    return text.lower() if CLASSIFIERS.parse(text).steps[0].entry.weka else text


def _own_step(step: Step[Remedy]) -> str:
    values = step.values
    match step.entry.name:
        case "SMOTE":
            number = {"first": 1, "last": -1}.get(values["class"], values["class"])
            return f"smote:percent={values['percent']},k={values['k']},class-number={number}"
        case "SpreadSubsample":
            most = f",max={int(values['max'])}" if int(values["max"]) else ""
            return f"spread:multiple={values['ratio']},keep-weight={values['keep-weight']}{most}"
        case "Resample":
            return "resample:bias={bias},size={size},replace={replace},invert={invert}".format(**values)
        case "ClassBalancer":
            return "class-weight"
    return step.canonical
