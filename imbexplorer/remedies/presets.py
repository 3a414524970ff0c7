"""Ready-made selections of remedies."""

from ..core.entries import Shape
from .catalogue import REMEDIES
from .chain import estimate

COMPARE = (
    "none",
    "class-weight",
    "threshold",
    "random-under",
    "smote",
    "adasyn",
    "enn",
    "smote-enn",
    "balanced-forest",
)
_PATIENCE_SECONDS = 5  # For one fold.


def preset_for(shape: Shape) -> tuple[str, ...]:
    """One or two remedies of each family, without those that would be slow on data of this size."""
    return tuple(
        text for text in COMPARE if estimate(REMEDIES.parse(text).steps, shape, lambda _: 0)[0] <= _PATIENCE_SECONDS
    )
