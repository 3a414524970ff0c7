"""Rows in the form that a classifier of another library expects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ..core.arrays import Array
from ..core.errors import StudyError
from ..learning.encoding import Encoding
from ..learning.rows import Rows
from .external import parts

if TYPE_CHECKING:
    import pandas as pd

Form = Literal["scaled", "unscaled", "table"]

_DESCRIPTIONS = {
    "scaled": "scaled numbers and one-hot coded labels",
    "unscaled": "numbers in their own units, not scaled, and one-hot coded labels",
    "table": "the attributes as they are: not scaled, filled in or one-hot coded",
}
# Parameters that point at columns by name or position, which one-hot coding would shift.
_ABOUT_COLUMNS = (
    *("categorical_features", "monotonic_cst", "interaction_cst", "monotone_constraints", "interaction_constraints"),
    *("cat_features", "categorical_feature", "enable_categorical", "ignored_features", "feature_weights"),
)
_FLOAT32_ERROR = 2e-7


@dataclass(frozen=True)
class InputFormat:
    form: Form
    keeps_missing: bool

    @classmethod
    def wanted_by(cls, estimator: Any) -> InputFormat:
        """A pipeline that transforms its columns gets them as it would from scikit-learn itself."""
        from sklearn.compose import ColumnTransformer
        from sklearn.pipeline import Pipeline
        from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder

        every = parts(estimator)
        encoders = ColumnTransformer | OneHotEncoder | OrdinalEncoder | TargetEncoder
        if any(isinstance(part, encoders) or _names_columns(part) for part in every):
            return cls("table", keeps_missing=True)
        steps = [step for part in every if isinstance(part, Pipeline) for _, step in part.steps[:-1]]
        transforms = any(hasattr(step, "transform") for step in steps)
        imputes = any(type(step).__module__.startswith("sklearn.impute") for step in steps)
        takes_missing = all(_accepts(part, "allow_nan") for part in every if not isinstance(part, Pipeline))
        # Counts, and values that are cut at a threshold, lose their meaning when they are centred.
        counts = any(_accepts(part, "positive_only") or hasattr(part, "binarize") for part in every)
        return cls("unscaled" if transforms or counts else "scaled", imputes or takes_missing)

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self.form]

    def of(self, rows: Rows) -> Array | pd.DataFrame:
        if self.form == "table":
            return _table(rows)
        view, numeric = rows.view.astype(np.float64), rows.numbers.shape[1]
        if self.keeps_missing:
            view[:, :numeric] = rows.numbers
        if self.form == "unscaled":
            view[:, :numeric] = _own_units(rows.encoding, view[:, :numeric])
            view[:, numeric:] = view[:, numeric:] > 0
        return view


def _names_columns(part: Any) -> bool:
    given = part.get_params(deep=False)
    values = (given.get(name) for name in _ABOUT_COLUMNS)
    return any(value is not None and value is not False and str(value) != "from_dtype" for value in values)


def _accepts(part: Any, input_tag: str) -> bool:
    from sklearn.utils import get_tags

    try:
        return bool(getattr(get_tags(part).input_tags, input_tag))
    except AttributeError:  # Such as a kernel, or a class that does not derive from BaseEstimator.
        return False


def _own_units(encoding: Encoding, numbers: Array) -> Array:
    """Scaling there and back must not turn a count of 0 into -1e-8."""
    offsets = numbers * encoding.scale
    values: Array = offsets + encoding.centre
    whole = np.rint(values) + 0.0
    np.copyto(values, whole, where=np.abs(values - whole) <= _FLOAT32_ERROR * np.abs(offsets))
    return values


def _table(rows: Rows) -> pd.DataFrame:
    import pandas as pd

    schema = rows.encoding.schema
    columns: dict[str, Any] = dict(zip(schema.numeric, _own_units(rows.encoding, rows.numbers).T, strict=True))
    for name in schema.dates & columns.keys():
        columns[name] = pd.to_datetime(columns[name], unit="s")
    for name, levels, codes in zip(schema.nominal, schema.levels, rows.codes.T, strict=True):
        columns[name] = pd.Categorical.from_codes(codes, levels)
    if len(columns) < len(schema.order):
        raise StudyError("A classifier that picks its own columns needs them all, so it cannot go with select.")
    return pd.DataFrame({name: columns[name] for name in schema.order or columns})
