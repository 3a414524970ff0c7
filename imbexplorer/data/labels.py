"""When two spellings are the same label."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from .arrow import nominal, spread
from .numerals import as_number, number_label

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


def are_short_codes(labels: Iterable[str]) -> bool:
    """In a column of one- or two-letter codes, such as the genotypes AA, Aa and aa, case carries meaning."""
    return all(len(code := label.strip()) <= 2 and code.isalpha() for label in labels)


def folded(label: str, keep_case: bool = False) -> str:
    """What is left of a label without the differences that a reader would not notice or mean."""
    if not label.isascii():
        label = unicodedata.normalize("NFKC", label).translate(_TYPOGRAPHY)
    label = " ".join(label.replace("\0", "").split())
    return label if keep_case else label.casefold()


def loose_label(label: str, keep_case: bool = False) -> str:
    """Also without a closing period, as in `Yes.`."""
    return folded(label, keep_case).removesuffix(".") or "."


def loose_name(name: str) -> str:
    """An attribute's name, less what another file may spell differently."""
    return folded(name.replace("_", " "))


def counterparts(labels: Iterable[str], known: Sequence[str], keep_case: bool = False) -> dict[str, str]:
    """For each label the known one that it stands for, where there is exactly one: 1.0 for 1, `Yes.` for yes."""
    keep_case = keep_case or are_short_codes(known)

    def key(label: str) -> str:
        number = as_number(label)
        return number_label(number) if number is not None else loose_label(label, keep_case)

    exact = set(known)
    labels = list(labels)
    by_key: dict[str, list[str]] = {}
    for label in known if not exact.issuperset(labels) else ():
        by_key.setdefault(key(label), []).append(label)
    options = {label: [label] if label in exact else by_key.get(key(label), []) for label in labels}
    return {label: found[0] for label, found in options.items() if len(found) == 1}


def relabelled(column: pd.Series, new: Mapping[str, str | None], first: Sequence[str] = ()) -> pd.Series:
    """A nominal column with labels replaced; None makes them missing. `first` leads the label order."""
    targets = [new.get(label, label) for label in column.cat.categories.tolist()]
    places = {label: n for n, label in enumerate(dict.fromkeys([*first, *(t for t in targets if t is not None)]))}
    codes = np.array([-1 if target is None else places[target] for target in targets], dtype=np.int32)
    return pd.Series(nominal(spread(codes, column.array.codes, -1), list(places)), name=column.name)
