"""Find out which remedy for class imbalance really helps on your data.

import imbexplorer as imb

results = imb.run("students.csv", remedies=["none", "smote"], classifiers=["logistic", "tree"])
print(imb.scores(results))
print(imb.verdict(results))
imb.export(results, "report.html")
"""

from typing import TYPE_CHECKING, Any

from .core.errors import ImbexplorerError
from .core.version import __version__

if TYPE_CHECKING:
    from .api import export, info, load, open_results, predict, resample, run, sample, save, scores, verdict

__all__ = [
    "ImbexplorerError",
    "__version__",
    "export",
    "info",
    "load",
    "open_results",
    "predict",
    "resample",
    "run",
    "sample",
    "save",
    "scores",
    "verdict",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the window and the workers start without pandas.
    if name not in __all__:
        raise AttributeError(f"module 'imbexplorer' has no attribute '{name}'")
    from . import api

    return getattr(api, name)
