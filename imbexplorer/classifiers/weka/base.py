"""What the entries of WEKA's classifiers share."""

from collections.abc import Mapping
from typing import Any

from ...core.weka_lines import WekaClass
from ..base import Classifier

FAMILY = "WEKA"


def weka_classifier(
    path: str,
    *,
    fixed: Mapping[str, str] | None = None,
    inert: tuple[str, ...] = (),
    parts: tuple[WekaClass, ...] = (),
    **fields: Any,
) -> Classifier:
    """The entry for WEKA's class at `path`, named as WEKA spells it. Each of its options needs a `flag`."""
    weka = WekaClass(path, fixed or {}, inert, parts)
    return Classifier(name=weka.name, family=FAMILY, weka=weka, **fields)
