"""The library classes that a spec may name, such as `sklearn.svm.SVC:C=10`.

Specs come from shared projects too, so a path is only ever looked up in the list here, which imports nothing.
"""

import ast
import importlib
import inspect
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..core.errors import SpecError
from ..core.options import literal_text, suggestion

LIBRARIES = {
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "xgboost": "XGBoost",
    "lightgbm": "LightGBM",
    "catboost": "CatBoost",
}


def _paths(names_by_module: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f"{module}.{name}" for module, names in names_by_module.items() for name in names.split())


# Those that by default give scores that only rank.
RANKING_PATHS = _paths(
    {
        "sklearn.linear_model": "PassiveAggressiveClassifier Perceptron RidgeClassifier RidgeClassifierCV "
        "SGDClassifier",
        "sklearn.svm": "LinearSVC NuSVC SVC",
    }
)
CLASSIFIER_PATHS = RANKING_PATHS + _paths(
    {
        "sklearn.calibration": "CalibratedClassifierCV",
        "sklearn.discriminant_analysis": "LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis",
        "sklearn.dummy": "DummyClassifier",
        "sklearn.ensemble": "AdaBoostClassifier BaggingClassifier ExtraTreesClassifier GradientBoostingClassifier "
        "HistGradientBoostingClassifier RandomForestClassifier",
        "sklearn.gaussian_process": "GaussianProcessClassifier",
        "sklearn.linear_model": "LogisticRegression LogisticRegressionCV",
        "sklearn.naive_bayes": "BernoulliNB CategoricalNB ComplementNB GaussianNB MultinomialNB",
        "sklearn.neighbors": "KNeighborsClassifier NearestCentroid RadiusNeighborsClassifier",
        "sklearn.neural_network": "MLPClassifier",
        "sklearn.semi_supervised": "LabelPropagation LabelSpreading",
        "sklearn.tree": "DecisionTreeClassifier ExtraTreeClassifier",
        "imblearn.ensemble": "BalancedBaggingClassifier BalancedRandomForestClassifier EasyEnsembleClassifier "
        "RUSBoostClassifier",
        "xgboost": "XGBClassifier XGBRFClassifier",
        "lightgbm": "LGBMClassifier",
        "catboost": "CatBoostClassifier",
    }
)
SAMPLER_PATHS = _paths(
    {
        "imblearn.over_sampling": "ADASYN BorderlineSMOTE KMeansSMOTE RandomOverSampler SMOTE SMOTEN SMOTENC SVMSMOTE",
        "imblearn.under_sampling": "AllKNN ClusterCentroids CondensedNearestNeighbour EditedNearestNeighbours "
        "InstanceHardnessThreshold NearMiss NeighbourhoodCleaningRule OneSidedSelection RandomUnderSampler "
        "RepeatedEditedNearestNeighbours TomekLinks",
        "imblearn.combine": "SMOTEENN SMOTETomek",
    }
)

_UNSAFE_ARGUMENT = re.compile(
    r"(^|_)(memory|files?|filename|dir|path|callbacks?|func|snapshot|borders|machines"
    r"|dictionaries|tokenizers|calcers|processing)(_|$)"
)
_NAMING_THE_DATA = ("class_weight", "sampling_strategy", "constant", "outlier_label", "categorical_features")
_REQUIRED = {"imblearn.over_sampling.SMOTENC": {"categorical_features": "auto"}}
# LightGBM takes any keyword, and some name files or hosts. Beside its declared parameters, only these may pass.
_KEYWORDS = {
    "lightgbm.LGBMClassifier": "is_unbalance scale_pos_weight pos_bagging_fraction neg_bagging_fraction bagging_freq "
    "extra_trees linear_tree max_bin max_delta_step path_smooth verbose verbosity"
}


def check_path(path: str, paths: tuple[str, ...], noun: str) -> None:
    if path in paths:
        return
    if path in CLASSIFIER_PATHS + SAMPLER_PATHS:
        kind, place = ("classifier", "classifiers (-c)") if path in CLASSIFIER_PATHS else ("sampler", "remedies (-r)")
        raise SpecError(f"{path} is a {kind}. Give it among the {place}.")
    if path.partition(".")[0] not in LIBRARIES:
        raise SpecError(f"'{path}' is not in the libraries that a spec may name: {', '.join(LIBRARIES)}.")
    same_name = [known for known in paths if known.rpartition(".")[2].lower() == path.rpartition(".")[2].lower()]
    hint = f"Did you mean '{same_name[0]}'?" if same_name else "In Python, you can give any as an object."
    raise SpecError(f"'{path}' is not a {noun} that a spec may name. {hint}")


def check_arguments(path: str, arguments: Mapping[str, str]) -> None:
    """`arguments` are literals as text."""
    for name, text in arguments.items():
        if name != "path_smooth" and _UNSAFE_ARGUMENT.search(name):
            raise SpecError(f"{path}: a spec may not set {name}, which names a file, a cache or code.")
        # The boosting libraries join their parameters into one text, so a value could smuggle in another.
        if name not in _NAMING_THE_DATA and not all(re.fullmatch(r"[\w:@.-]+", t) for t in _texts(text)):
            raise SpecError(f"{path}: {name} takes only numbers and single words in a spec, not {text}.")


def instance(path: str, arguments: Mapping[str, str]) -> Any:
    """Import the class and make one. The path and the arguments have passed the checks above."""
    module, _, name = path.rpartition(".")
    library = LIBRARIES[module.partition(".")[0]]
    try:
        cls = getattr(importlib.import_module(module), name)
    except ImportError as error:
        raise SpecError(f"{path} needs {library}, which is not installed here ({error}).") from None
    except AttributeError:
        raise SpecError(f"The installed version of {library} has no {name}.") from None
    known = _parameters(path, cls)
    if unknown := [key for key in arguments if key not in known]:
        raise SpecError(f"{path} has no argument '{unknown[0]}'. {suggestion(unknown[0], known)}")
    values = {key: ast.literal_eval(text) for key, text in arguments.items()}
    # In a spec, [1,2] is two settings, so a tuple stands in where a list is needed.
    lists = {key: list(value) for key, value in values.items() if key in _NAMING_THE_DATA and isinstance(value, tuple)}
    return cls(**_REQUIRED.get(path, {}) | values | lists)


def as_path(estimator: Any) -> tuple[str, dict[str, str]] | None:
    """The path and arguments that make the same object, if there are any."""
    cls = type(estimator)
    library = cls.__module__.partition(".")[0]
    for path in CLASSIFIER_PATHS + SAMPLER_PATHS:
        if path.startswith(f"{library}.") and path.endswith(f".{cls.__name__}"):
            defaults = instance(path, {}).get_params(deep=False)
            given = estimator.get_params(deep=False).items()
            try:
                changed = {k: literal_text(v) for k, v in given if k not in defaults or repr(v) != repr(defaults[k])}
                check_arguments(path, changed)
                remade = instance(path, changed)
            except (ValueError, SpecError):
                return None
            values = remade.get_params(deep=False)
            if type(remade) is cls and all(type(values.get(key)) is type(value) for key, value in given):
                return path, changed
    return None


def _parameters(path: str, cls: type[Any]) -> list[str]:
    declared = inspect.signature(cls).parameters.values()
    names = [each.name for each in declared if each.kind is not each.VAR_KEYWORD]
    inherited = cls(**_REQUIRED.get(path, {})).get_params(deep=False)
    return sorted({*names, *inherited, *_KEYWORDS.get(path, "").split()})


def _texts(literal: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(literal, mode="eval")):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
