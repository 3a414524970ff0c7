"""Training a model, keeping it, and labelling new rows with it."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.cautions import CautionWarning
from ..core.errors import DataError, StudyError
from ..core.outputs import Output
from ..data.dataset import files_of
from ..data.formats import MODEL_SUFFIX
from ..data.given_frames import as_given, features_frame
from ..pipeline import storing
from ..pipeline.trained import TrainedModel
from ..study import training
from ..study.results import Results
from ..study.study import BASELINE
from .data import Data, is_data_file, is_project, load
from .keywords import takes_settings
from .studies import cell_texts, make_study


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained model, from `train` or `load_model`."""

    trained: TrainedModel
    files: tuple[Path, ...] = ()  # Those that it was made from.

    def predict(self, new: Any) -> pd.DataFrame:
        """Label new rows. It warns where they look unlike the training rows.

        Parameters
        ----------
        new : path, DataFrame, array or data set
            Columns are matched by name; an array's by their order.

        Returns
        -------
        `new` as a DataFrame, with its own index and types, then `predicted` and `score:<label>` for each class.

        Examples
        --------
        >>> new["risk"] = model.predict(new)["score:yes"]
        """
        return self._predict(new)

    def _predict(self, new: Any) -> pd.DataFrame:
        model = self.trained
        if (hasattr(new, "shape") and not isinstance(new, pd.DataFrame)) or isinstance(new, list):
            new = features_frame(new, model.inputs.attributes)
        rows = model.read(Path(new)) if is_data_file(new) else load(new)
        labelled = model.label(rows)
        for doubt in labelled.doubts:
            warnings.warn(doubt, CautionWarning, stacklevel=3)
        frame = labelled.dataset.frame
        own = new if isinstance(new, pd.DataFrame) else frame[frame.columns[: labelled.own_columns]]
        own = as_given(rows) if rows.given is not None and own is not new else own
        answers = frame[labelled.added_columns].set_axis(own.index)
        if model.label_values != model.labels:
            predicted = labelled.added_columns[0]
            answers[predicted] = pd.Index(model.label_values).take(answers[predicted].cat.codes)
        return pd.concat([own, answers], axis=1)

    def describe(self) -> str:
        """What it was trained on, and what it learned, as `imbx show` prints it."""
        return self.trained.describe()

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a model file. It warns if the file will hold training rows.

        Parameters
        ----------
        path : path
            It must end in .imbm.
        overwrite : bool
            Without it, only a model saved there before is replaced.

        Examples
        --------
        >>> model.save("at-risk.imbm")
        """
        if Path(path).suffix.lower() != MODEL_SUFFIX:
            raise DataError(f"Cannot save {path}: end the name with {MODEL_SUFFIX}.")
        Output(Path(path), "model", self.files, overwrite).write(partial(storing.save_model, self.trained))
        if storing.holds_rows(self.trained):
            warnings.warn(storing.HOLDS_ROWS, CautionWarning, stacklevel=2)

    def __repr__(self) -> str:
        return f"<Model: {self.trained.title}, trained on {self.trained.inputs.data_name}>"

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th style="text-align:left">{escape(topic)}</th><td style="text-align:left">{escape(text)}</td></tr>'
            for topic, text in self.trained.facts()
        )
        learned = (
            f"<details><summary>What it learned</summary><pre>{escape(self.trained.fitted.describe())}</pre></details>"
        )
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{rows}</table>{learned}</div>'


@takes_settings("fitting")
def train(
    data: Data | Results,
    remedy: Any = BASELINE,
    classifier: Any = None,
    *,
    class_name: str | None = None,
    group: str | None = None,
    **settings: Any,
) -> Model:
    """Train one remedy and classifier on all rows.

    Parameters
    ----------
    data : path, DataFrame, (X, y), data set or results
        Given results, or a project that holds them, it trains that cell with the study's settings, and the model
        records the cell's scores.
    remedy : str or sampler
        A spec, such as "smote+calibrate", or an imbalanced-learn sampler.
    classifier : str or classifier
        A spec, or a scikit-learn classifier or pipeline. Leave it out if the remedy brings its own learner.
    class_name : str, optional
        The attribute to predict. By default it is guessed.
    group : str, optional
        Keep rows with the same value of this attribute together in inner folds.
    **settings

    Returns
    -------
    A model, with `predict`, `describe` and `save`.

    Examples
    --------
    >>> model = imb.train("students.csv", "class-weight", "logistic")
    >>> model.save("at-risk.imbm")
    """
    from ..evaluation.validation import validation_of

    settings |= {name: value for name, value in (("class_name", class_name), ("group", group)) if value is not None}
    results = data if isinstance(data, Results) else None
    if is_project(data) and not settings:
        from ..project import open_project

        results = open_project(Path(str(data))).results
    cell = (
        results.cell(*cell_texts(results, remedy, classifier)) if results and len(results.study.datasets) == 1 else None
    )
    if results and cell and not settings:
        study, trained = results.study, training.train(results.study, cell.key, validation_of(results, cell))
    elif isinstance(data, Results):
        raise StudyError(
            "To train from results, name one of their cells and no settings; they must be of one data set."
        )
    else:
        study = make_study(data, remedy, () if classifier is None else [classifier], **settings)
        trained = training.train(study, training.only_cell(study))
    for caution in trained.cautions:
        warnings.warn(caution, CautionWarning, stacklevel=2)
    return Model(trained, tuple(files_of(*study.datasets)))


def load_model(path: str | Path) -> Model:
    """Open a saved model. The file holds only numbers and text, so opening it runs nothing.

    Parameters
    ----------
    path : path
        A .imbm file.

    Examples
    --------
    >>> imb.load_model("at-risk.imbm").predict("next-term.csv")
    """
    return Model(storing.load_model(Path(path)))


_train = train  # `predict` has a parameter of that name.


@takes_settings("fitting")
def predict(
    train: Data | Results,
    new: Any,
    remedy: Any = BASELINE,
    classifier: Any = None,
    *,
    class_name: str | None = None,
    group: str | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Train on all rows and label new ones, in one call.

    Parameters
    ----------
    train, remedy, classifier, class_name, group
        As `data` and the others of `train`.
    new : path, DataFrame, array or data set
        As for `Model.predict`.
    **settings

    Returns
    -------
    `new` as a DataFrame, with its own index and types, then `predicted` and `score:<label>` for each class.

    Examples
    --------
    >>> new["risk"] = imb.predict(frame, new, "smote+calibrate", "logistic")["score:yes"]
    """
    return _train(train, remedy, classifier, class_name=class_name, group=group, **settings)._predict(new)
