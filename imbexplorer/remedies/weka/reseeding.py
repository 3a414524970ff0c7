"""The seed that WEKA 3.9's FilteredClassifier gives its filter in place of -S. It comes from one row's ARFF text."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

from ...classifiers.weka.attributes import Attribute, attributes_of
from ...core.options import Option
from ...learning.java_random import JavaRandom
from ...learning.rows import Rows
from ..base import Values

RESEED = Option(
    "reseed",
    "int",
    None,
    "FilteredClassifier's seed",
    "Not a flag of WEKA's. Inside FilteredClassifier, WEKA 3.9 ignores the filter's -S and derives a seed from this "
    "one and the training rows. 1 gives the rows of FilteredClassifier's default.",
    minimum=-(2**31),
    maximum=2**31 - 1,
    reads="as in FilteredClassifier with seed {}",
    in_form=False,
    flag="-reseed",
)
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%", "\t": r"\t", "\n": r"\n", "\r": r"\r"})
_HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)


def generator(rows: Rows, values: Values) -> JavaRandom:
    """For a filter with both seeds among its options. The rows are in WEKA's order."""
    if (seed := values["reseed"]) is None:
        return JavaRandom(values["seed"])
    row = rows.take(JavaRandom(seed).ints(np.array([len(rows)]))).raw
    texts = [_value_text(attribute, float(attribute.values(row)[0])) for attribute in attributes_of(row.schema)]
    return JavaRandom(JavaRandom(_hash_code(",".join([*texts, _quoted(rows.labels[row.y[0]])])) + seed).any_int())


def _value_text(attribute: Attribute, value: float) -> str:
    if math.isnan(value):
        return "?"
    if attribute.labels is not None:
        return _quoted(attribute.labels[int(value)])
    number = Decimal(repr(value))
    if number != number.quantize(Decimal("1e-6"), context=_HALF_UP):
        number = Decimal(value).quantize(Decimal("1e-6"), context=_HALF_UP)
    return f"{number.normalize():f}"


def _quoted(label: str) -> str:
    escaped = label.translate(_ESCAPES)
    return f"'{escaped}'" if escaped != label or label in ("", "?") or re.search("[ ,{}]", label) else label


def _hash_code(text: str) -> int:
    """Java's, of a String."""
    code = 0
    for unit in np.frombuffer(text.encode("utf-16-le"), "<u2").tolist():
        code = (31 * code + unit) % 2**32
    return code - 2**32 if code >= 2**31 else code
