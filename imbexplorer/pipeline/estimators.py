"""imbexplorer's remedies and classifiers as imbalanced-learn and scikit-learn objects."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from imblearn.base import BaseSampler
from imblearn.utils import check_target_type
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import label_binarize
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from ..core.arrays import Array
from ..core.entries import Capability
from ..core.errors import ImbexplorerError, SpecError
from ..core.options import COSTS
from ..core.specs import Catalogue
from ..core.wording import distinct_names
from ..data.dataset import Dataset, make_frame
from ..data.given_frames import as_given, extended_index, features_frame, remembering
from ..data.io.frames import load_frame
from ..data.numerals import label_text
from ..learning.contracts import Prediction
from ..learning.inputs import to_matrix
from ..learning.preparation import Preparation
from ..learning.threads import compute
from ..remedies.base import Layer
from .catalogues import CLASSIFIERS, REMEDIES, classifier_spec, remedy_spec
from .conditions import Conditions
from .model_inputs import ModelInputs
from .option_setting import with_options
from .pipeline import Pipeline
from .resampling import resample


class EstimatorError(ImbexplorerError, ValueError):
    """Bad input, of the type that scikit-learn's tools expect too."""


class Sampler(BaseSampler):  # type: ignore[misc]
    """A remedy that adds or removes rows, for an imbalanced-learn Pipeline.

    It takes nominal and missing values, and gives rows back in the types and units that they came in.

    Parameters
    ----------
    spec : str
        Such as "smote:k=3+tomek". `set_params(k=3)` changes one of its options.
    positive : label, optional
        The class of interest.
    impute, scale : str
        How numbers are filled in and scaled to measure distances, as for `run`.
    random_state : int, RandomState or None
        The seed.

    Attributes
    ----------
    sampling_strategy_ : dict
        The rows of each class after resampling.
    notes_ : tuple of str
        Where it had to do something other than what was asked.

    Examples
    --------
    >>> pipeline = make_pipeline(imb.Sampler("smote:k=3"), LogisticRegression())
    """

    def __init__(
        self,
        spec: str = "smote",
        *,
        positive: Any = None,
        impute: str = "mean",
        scale: str = "standard",
        random_state: Any = 1,
    ) -> None:
        self.spec = spec
        self.positive = positive
        self.impute = impute
        self.scale = scale
        self.random_state = random_state

    def set_params(self, **params: Any) -> Self:
        own = self.get_params(deep=False)
        prefixed = {key if key.partition("__")[0] in own else f"spec__{key}": value for key, value in params.items()}
        super().set_params(**_into_specs(self, prefixed, {"spec": REMEDIES}))
        return self

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """X and y after resampling: the real rows that stay, in order, then the new ones."""
        with _as_value_errors():
            return self._fit_resample(X, y)

    def _fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        refusal = SpecError(
            f"{self.spec} does more than add or remove rows, which a sampler cannot pass on. Use Estimator."
        )
        if remedy_spec(self.spec).capabilities - {Capability.RESAMPLES, Capability.PYTHON_OBJECT}:
            raise refusal
        features = _features(self, X, reset=True)
        _check_given(y)
        labels, one_against_all = check_target_type(y, indicate_one_vs_all=True)
        dataset, classes = _with_class(features, labels)
        positive = None if self.positive is None else label_text(self.positive)
        preparation, seed = Preparation(self.impute, self.scale), _seed(self.random_state)
        done = compute(lambda: resample(dataset, self.spec, seed=seed, positive=positive, preparation=preparation))
        if done.dataset.weights is not None:
            raise refusal
        self.sampling_strategy_ = dict(zip(classes.tolist(), done.after.values(), strict=True))
        self.notes_ = done.notes

        assert features.given is not None
        given = replace(features.given, index=extended_index(features.given.index, done.positions))
        frame = as_given(replace(done.dataset, given=given))
        new_y = classes[done.dataset.frame.iloc[:, -1].cat.codes]
        new_y = label_binarize(new_y, classes=classes) if one_against_all else new_y
        return _features_like(frame.iloc[:, :-1], X), _labels_like(new_y, y, frame.index)

    def __sklearn_tags__(self) -> Any:
        return _taking_any_column(super().__sklearn_tags__())


class Estimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Preparation, remedy and classifier as one scikit-learn classifier.

    It takes nominal and missing values. Only `fit` resamples, so cross-validation of it is honest.

    Parameters
    ----------
    remedy : str or sampler
        Such as "smote+threshold". `set_params(remedy__k=3)` changes one of its options; where two steps have that
        option, name the step, as in `remedy__smote__k`.
    classifier : str or classifier
        Such as "forest". `set_params(classifier__trees=300)` changes one of its options. It is not used if the remedy
        brings its own learner.
    positive, costs, impute, scale, select
        As for `run`.
    random_state : int, RandomState or None
        The seed.

    Attributes
    ----------
    classes_ : array
        The labels, in the order of the scores' columns.
    notes_ : tuple of str
        Where it had to do something other than what was asked.

    Examples
    --------
    >>> search = GridSearchCV(imb.Estimator("smote", "logistic"), {"remedy__k": [3, 5], "classifier__c": [1, 10]})
    """

    def __init__(
        self,
        remedy: Any = "none",
        classifier: Any = "logistic",
        *,
        positive: Any = None,
        costs: Mapping[Any, Mapping[Any, float]] | None = None,
        impute: str = "mean",
        scale: str = "standard",
        select: int | None = None,
        random_state: Any = 1,
    ) -> None:
        self.remedy = remedy
        self.classifier = classifier
        self.positive = positive
        self.costs = costs
        self.impute = impute
        self.scale = scale
        self.select = select
        self.random_state = random_state

    def set_params(self, **params: Any) -> Self:
        super().set_params(**_into_specs(self, params, {"remedy": REMEDIES, "classifier": CLASSIFIERS}))
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        with _as_value_errors():
            pipeline, features = self._pipeline(), _features(self, X, reset=True)
            dataset, classes = _with_class(features, y)
            dataset = replace(dataset, weights=_weights(sample_weight, len(dataset)))
            matrix = to_matrix(dataset)
            pipeline.check_labels(matrix.schema.labels)
            context = self._conditions(pipeline.preparation).context(matrix)
            self.pipeline_ = compute(lambda: pipeline.fit(matrix, context))
            first_row = self.pipeline_.encode(matrix, np.arange(1))
            self._probabilities = compute(lambda: self.pipeline_.predict(first_row)).probabilities
        self._inputs = ModelInputs.of(dataset, matrix)
        self.classes_, self.notes_ = classes, self.pipeline_.notes
        return self

    def predict(self, X: Any) -> Array:
        """The remedy's decision, which a threshold or costs may move away from the highest score."""
        predicted = self._prediction(X).predicted
        labels: Array = self.classes_[predicted]
        return labels

    def _gives_probabilities(self) -> bool:
        if hasattr(self, "_probabilities"):
            return self._probabilities
        try:
            pipeline = self._pipeline()
        except SpecError:
            return True  # `fit` says what is wrong.
        calibrated = any(step.entry.layer == Layer.CALIBRATION for step in pipeline.remedy)
        return calibrated or pipeline.classifier is None or pipeline.classifier.entry.probabilities

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        return self._prediction(X).scores

    @available_if(lambda self: not self._gives_probabilities())  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Array:
        """Scores that only rank. With two classes, the second's."""
        scores = self._prediction(X).scores
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def _pipeline(self) -> Pipeline:
        remedy = remedy_spec(self.remedy)
        own_learner = Capability.OWN_LEARNER in remedy.capabilities
        classifier = None if own_learner else classifier_spec(self.classifier).steps[0]
        return Pipeline(Preparation(self.impute, self.scale, self.select), remedy.steps, classifier)

    def _conditions(self, preparation: Preparation) -> Conditions:
        positive = None if self.positive is None else label_text(self.positive)
        costs = {
            label_text(actual): {label_text(predicted): cost for predicted, cost in row.items()}
            for actual, row in (self.costs or {}).items()
        }
        return Conditions(_seed(self.random_state), positive, preparation, costs=COSTS.checked(costs or None))

    def _prediction(self, X: Any) -> Prediction:
        check_is_fitted(self)
        with _as_value_errors():
            matrix, _ = self._inputs.matrix(_features(self, X, reset=False))
            return compute(lambda: self.pipeline_.predict(self.pipeline_.encode(matrix)))

    def __sklearn_tags__(self) -> Any:
        return _taking_any_column(super().__sklearn_tags__())


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        yield
    except ImbexplorerError as error:
        raise EstimatorError(str(error)) from error


def _taking_any_column(tags: Any) -> Any:
    tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
    return tags


def _into_specs(owner: Any, params: Mapping[str, Any], catalogues: Mapping[str, Catalogue[Any]]) -> dict[str, Any]:
    """The parameters, with those such as `remedy__k` written into the spec text that they belong to."""
    merged = dict(params)
    for name, catalogue in catalogues.items():
        text = params.get(name, getattr(owner, name))
        if isinstance(text, str) and (keys := [key for key in params if key.startswith(f"{name}__")]):
            with _as_value_errors():
                merged[name] = with_options(catalogue, text, {k.partition("__")[2]: merged.pop(k) for k in keys})
    return merged


def _features(owner: Any, X: Any, *, reset: bool) -> Dataset:
    """Every column is an attribute: none is guessed to be an ID or the class."""
    if isinstance(X, pd.DataFrame):
        validate_data(owner, X, reset=reset, skip_check_array=True)
    else:
        X = np.array(X, dtype=object) if isinstance(X, list) else X  # Or a row with text would make all text.
        X = validate_data(owner, X, reset=reset, accept_sparse="csr", dtype=None, ensure_all_finite="allow-nan")
    frame = features_frame(X, list(getattr(owner, "feature_names_in_", ())))
    named = (
        frame if hasattr(owner, "feature_names_in_") else frame.set_axis(map("x{}".format, range(X.shape[1])), axis=1)
    )
    return remembering(Dataset("X", make_frame(load_frame(named).columns)), frame)


def _check_given(y: Any) -> None:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")


def _with_class(features: Dataset, y: Any) -> tuple[Dataset, Array]:
    """The data set with `y` as its last column, and the distinct labels."""
    _check_given(y)
    if type_of_target(y, input_name="y").startswith(("multilabel", "multiclass-multi")):
        raise ValueError("Multilabel and multioutput targets are not supported.")
    y = column_or_1d(y, warn=True)
    check_consistent_length(features.frame, y)
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y holds only one class, {classes[0]}; two classes are needed.")
    name = distinct_names([*features.frame.columns, "class"])[-1]
    column = pd.Categorical.from_codes(codes, [label_text(label) for label in classes.tolist()])
    return replace(features, frame=features.frame.assign(**{name: column}), class_name=name), classes


def _weights(sample_weight: Any, rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weights: Array = check_array(sample_weight, ensure_2d=False, dtype=np.float64, ensure_non_negative=True)
    if weights.shape != (rows,) or not weights.any():
        raise ValueError(f"sample_weight must hold one weight for each of the {rows:,} rows, not all zero.")
    return weights


def _seed(random_state: Any) -> int:
    is_number = isinstance(random_state, int | np.integer)
    return int(random_state % 2**31 if is_number else check_random_state(random_state).randint(2**31 - 1))


def _features_like(frame: pd.DataFrame, X: Any) -> Any:
    if isinstance(X, pd.DataFrame):
        return frame.set_axis(X.columns, axis=1)
    if isinstance(X, list):
        return frame.to_numpy(object).tolist()
    return type(X)(frame.to_numpy(X.dtype)) if sparse.issparse(X) else frame.to_numpy(np.asarray(X).dtype)


def _labels_like(labels: Array, y: Any, index: pd.Index) -> Any:
    if isinstance(y, pd.Series):
        return pd.Series(labels, index, y.dtype, y.name)
    if isinstance(y, pd.DataFrame):
        return pd.DataFrame(labels, index, y.columns).astype(y.dtypes)
    return labels.tolist() if isinstance(y, list) else labels
