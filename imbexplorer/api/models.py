"""Training a model, keeping it, and labelling new rows with it."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.cautions import CautionWarning
from ..core.errors import DataError, StudyError
from ..core.outputs import Output
from ..data.dataset import Dataset, files_of
from ..data.formats import MODEL_SUFFIX
from ..data.given_frames import as_given, features_frame
from ..pipeline import storing
from ..pipeline.labelled import Labelled
from ..pipeline.trained import TrainedModel
from ..study import training
from ..study.results import Results
from ..study.study import BASELINE
from .data import Data, is_data_file, is_project, load
from .keywords import takes_settings
from .results import cell_texts
from .studies import make_study


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained model, from `train` or `load_model`."""

    trained: TrainedModel
    files: tuple[Path, ...] = ()  # Those that it was made from.

    def predict(self, new: Any, *, risk: bool = False, explain: bool = False, top: int | None = None) -> pd.DataFrame:
        """Label new rows. It warns where they look unlike the training rows.

        Parameters
        ----------
        new : path, DataFrame, array or data set
            Columns are matched by name; an array's by their order.
        risk : bool
            Add `risk`: the calibrated chance of the class of interest. `explain` and `top` add it too.
        explain : bool
            Add `reason 1` to `reason 3`, by sampled Shapley values. They describe the model and are not causes.
        top : int, optional
            Keep only this many rows, the highest risk first.

        Returns
        -------
        `new` as a DataFrame, with its own index and types, then `predicted` and `score:<label>` for each class.

        Examples
        --------
        >>> model.predict(new, explain=True, top=20)
        """
        return self._predict(new, risk, explain, top)

    def save_list(
        self,
        new: Any,
        path: str | Path,
        *,
        top: int | None = None,
        columns: Sequence[str] | None = None,
        private: Sequence[str] | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write a sheet to print: who, risk and reasons, highest first, under a line on how well the model did.

        Parameters
        ----------
        new : path, DataFrame, array or data set
            As for `predict`.
        path : path
            It must end in .pdf or .xlsx.
        top : int, optional
            How many rows. By default 20, which fit on a page.
        columns : list of str, optional
            Those of `new` to show. By default, its names and IDs.
        private : list of str, optional
            Attributes that no reason may quote. By default, those named like sensitive traits or contact details.
        overwrite : bool
            Without it, only labelled rows saved there before are replaced.

        Examples
        --------
        >>> model.save_list("next-term.csv", "at-risk.pdf", columns=["name", "tutor"])
        """
        from ..reports.documents.action_list import action_list
        from ..reports.documents.action_sheets import save_action_list

        rows, labelled = self._label(new, stacklevel=3)
        columns, private = ([names] if isinstance(names, str) else names for names in (columns, private))
        output = Output(Path(path), "labelled rows", (*self.files, *rows.files), overwrite)
        output.write(partial(save_action_list, action_list(labelled, top, columns, private)))

    def _label(self, new: Any, stacklevel: int) -> tuple[Dataset, Labelled]:
        model = self.trained
        rows = model.read(Path(new)) if is_data_file(new) else load(self._framed(new))
        labelled = model.label(rows)
        for doubt in labelled.doubts:
            warnings.warn(doubt, CautionWarning, stacklevel=stacklevel)
        return rows, labelled

    def _framed(self, new: Any) -> Any:
        is_array = (hasattr(new, "shape") and not isinstance(new, pd.DataFrame)) or isinstance(new, list)
        return features_frame(new, self.trained.inputs.attributes) if is_array else new

    def _predict(self, new: Any, risk: bool, explain: bool, top: int | None) -> pd.DataFrame:
        model, new = self.trained, self._framed(new)
        rows, labelled = self._label(new, stacklevel=4)
        own = new if isinstance(new, pd.DataFrame) else labelled.dataset.frame[list(labelled.own_columns)]
        own = as_given(rows) if rows.given is not None and own is not new else own
        if top is not None:
            labelled = labelled.top(top)
            own = own.take(labelled.places)
        labelled = labelled.with_risk() if risk or explain or top else labelled
        labelled = labelled.with_reasons() if explain else labelled
        answers = labelled.dataset.frame[labelled.added_columns].set_axis(own.index)
        if model.label_values != model.labels:
            predicted = labelled.predicted_column
            answers[predicted] = pd.Index(model.label_values).take(answers[predicted].cat.codes)
        return pd.concat([own, answers], axis=1)

    def describe(self) -> str:
        """What it was trained on, and what it learned, as `imbx show` prints it."""
        return self.trained.describe()

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write a model file. It warns if the file will hold training rows or words.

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
        if disclosure := storing.disclosure(self.trained):
            warnings.warn(disclosure, CautionWarning, stacklevel=2)

    def __repr__(self) -> str:
        return f"<Model: {self.trained.title}, trained on {self.trained.inputs.data_name}>"

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th style="text-align:left">{escape(topic)}</th><td style="text-align:left">{escape(text)}</td></tr>'
            for topic, text in self.trained.facts()
        )
        learned = f"<details><summary>What it learned</summary><pre>{escape(self.trained.learned())}</pre></details>"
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
        records the cell's scores. Otherwise it is cross-validated first, for its scores and to calibrate its risks.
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
    return trained_model(data, remedy, classifier, _with_roles(settings, class_name, group), tested=True)


def _with_roles(settings: dict[str, Any], class_name: str | None, group: str | None) -> dict[str, Any]:
    roles = {"class_name": class_name, "group": group}
    return settings | {role: name for role, name in roles.items() if name is not None}


def trained_model(data: Data | Results, remedy: Any, classifier: Any, settings: dict[str, Any], tested: bool) -> Model:
    """Unless it is to be `tested`, it is not cross-validated, and then has no scores or risks."""
    from ..evaluation.validation import cross_validated, train_tested

    results = data if isinstance(data, Results) else None
    if is_project(data) and not settings:
        from ..project import open_project

        results = open_project(Path(str(data))).results
    cell = (
        results.cell(*cell_texts(results, remedy, classifier)) if results and len(results.study.datasets) == 1 else None
    )
    if results and cell and not settings:
        study, trained = results.study, train_tested(results, cell)
    elif isinstance(data, Results):
        raise StudyError(
            "To train from results, name one of their cells and no settings; they must be of one data set."
        )
    else:
        study = make_study(data, remedy, () if classifier is None else [classifier], **settings)
        trained = training.train(study, key := training.only_cell(study))
        if tested:
            trained = replace(trained, validation=cross_validated(study, key, trained.labels[trained.positive]))
    for caution in trained.cautions:
        warnings.warn(caution, CautionWarning, stacklevel=3)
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


@takes_settings("fitting")
def predict(
    train: Data | Results,
    new: Any,
    remedy: Any = BASELINE,
    classifier: Any = None,
    *,
    risk: bool = False,
    explain: bool = False,
    top: int | None = None,
    class_name: str | None = None,
    group: str | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Train on all rows and label new ones, in one call.

    Parameters
    ----------
    train, remedy, classifier, class_name, group
        As `data` and the others of `train`.
    new, risk, explain, top
        As for `Model.predict`.
    **settings

    Returns
    -------
    `new` as a DataFrame, with its own index and types, then `predicted` and `score:<label>` for each class.

    Examples
    --------
    >>> new["risk"] = imb.predict(frame, new, "smote", "logistic", risk=True)["risk"]
    """
    tested = risk or explain or top is not None
    model = trained_model(train, remedy, classifier, _with_roles(settings, class_name, group), tested)
    return model._predict(new, risk, explain, top)
