"""WEKA's option lines for its supervised instance filters, rewritten as specs with WEKA's defaults and amounts."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..core.errors import SpecError
from ..core.options import Option

_PACKAGE = "weka.filters.supervised.instance."
_SEED = Option("-S", "int", 1, "Seed", "Checked but not used: the study's seed rules.")
_Flags = Mapping[str, str]


@dataclass(frozen=True)
class _Filter:
    defaults: _Flags  # The flags that take a value.
    switches: tuple[str, ...]
    spec: Callable[[_Flags], str]


def _smote(flags: _Flags) -> str:
    number = {"first": "1", "last": "-1"}.get(flags["-C"], flags["-C"])
    return f"smote:percent={flags['-P']},k={flags['-K']},class-number={number}"


def _spread(flags: _Flags) -> str:
    most = int(Option("-X", "float", 0, "", "", minimum=0).parse(flags["-X"]))
    spec = f"spread:multiple={flags['-M']}"
    if most:
        spec += f",max={most}"
    if "-W" in flags:
        spec += ",keep-weight=true"
    return spec


def _resample(flags: _Flags) -> str:
    spec = f"resample:bias={flags['-B']},size={flags['-Z']}"
    if "-no-replacement" in flags:
        spec += ",replace=false"
    if "-V" in flags:
        spec += ",invert=true"
    return spec


FILTERS = {
    "SMOTE": _Filter({"-C": "0", "-K": "5", "-P": "100", "-S": "1"}, (), _smote),
    "SpreadSubsample": _Filter({"-M": "0", "-X": "0", "-S": "1"}, ("-W",), _spread),
    "Resample": _Filter({"-B": "0", "-Z": "100", "-S": "1"}, ("-no-replacement", "-V"), _resample),
    "ClassBalancer": _Filter({"-num-intervals": "10"}, (), lambda flags: "class-weight"),
}


def translate(step: str) -> str:
    """One step as a spec. A bare name is WEKA's only in WEKA's spelling: `SMOTE` adds 100%, `smote` balances."""
    head, *words = re.findall(r"\[[^\]]*\]|\S+", step) or [""]
    short = head.removeprefix(_PACKAGE)
    name = next((name for name in FILTERS if name.lower() == short.lower()), None)
    if name is None and head.startswith("weka."):
        raise SpecError(f"WEKA's {head} is not supported. These are, from {_PACKAGE[:-1]}: {', '.join(FILTERS)}.")
    if name is None or (words[0].startswith(":") if words else head in ("smote", "resample", "Smote")):
        return step
    weka = FILTERS[name]
    flags = dict(weka.defaults)
    remaining = iter(words)
    for flag in remaining:
        if flag in weka.switches:
            flags[flag] = ""
        elif flag not in weka.defaults:
            raise SpecError(f"{name} has no option '{flag}'. It takes {', '.join([*weka.defaults, *weka.switches])}.")
        elif (value := next(remaining, None)) is None:
            raise SpecError(f"{name}: {flag} needs a value.")
        else:
            flags[flag] = value
    _SEED.parse(flags.get("-S", "1"))
    return weka.spec(flags)
