"""Find out which remedy for class imbalance really helps on your data.

import imbexplorer as imb

results = imb.run("students.csv", remedies=["none", "smote"], classifiers=["logistic", "tree"])
print(imb.scores(results))
print(imb.verdict(results))
imb.export(results, "report.html")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.cautions import CautionWarning
from .core.errors import ImbexplorerError
from .core.version import __version__

if TYPE_CHECKING:
    from .api.data import info, load, resample, sample, save
    from .api.models import Model, load_model, predict, train
    from .api.questions import answers, ask
    from .api.results import export, export_figures, figure, methods, open_results, scores, tuned, verdict
    from .api.studies import run
    from .pipeline.estimators import Estimator, Sampler

# Loaded on first use, so that the window and the workers start without pandas.
_MODULES = {
    **dict.fromkeys(("info", "load", "resample", "sample", "save"), "api.data"),
    **dict.fromkeys(("Model", "load_model", "predict", "train"), "api.models"),
    **dict.fromkeys(("answers", "ask"), "api.questions"),
    **dict.fromkeys(
        ("export", "export_figures", "figure", "methods", "open_results", "scores", "tuned", "verdict"),
        "api.results",
    ),
    "run": "api.studies",
    **dict.fromkeys(("Estimator", "Sampler"), "pipeline.estimators"),
}

__all__ = [
    "CautionWarning",
    "Estimator",
    "ImbexplorerError",
    "Model",
    "Sampler",
    "__version__",
    "answers",
    "ask",
    "export",
    "export_figures",
    "figure",
    "info",
    "load",
    "load_model",
    "methods",
    "open_results",
    "predict",
    "resample",
    "run",
    "sample",
    "save",
    "scores",
    "train",
    "tuned",
    "verdict",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'imbexplorer' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
