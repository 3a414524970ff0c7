"""Training one cell of a study on all its rows."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ..core.errors import StudyError
from ..data.dataset import Dataset
from ..data.given_frames import label_values
from ..data.profile.cautions import data_cautions
from ..learning.costs import cost_matrix
from ..learning.matrix import Matrix
from ..learning.threads import compute
from ..pipeline.labelled import Labelled
from ..pipeline.model_inputs import ModelInputs
from ..pipeline.pipeline import FittedPipeline, Pipeline
from ..pipeline.shapley import Usual
from ..pipeline.trained import TrainedModel, Validation
from ..remedies.base import Layer
from .executors.machine import library_versions
from .study import CellKey, Study


def only_cell(study: Study) -> CellKey:
    if len(study.cells) > 1:
        raise StudyError(f"A model takes one data set, remedy and classifier, but these make {len(study.cells)}.")
    return study.cells[0]


def train(study: Study, key: CellKey, validation: Validation | None = None) -> TrainedModel:
    dataset, pipeline = study.by_name[key.dataset], study.pipeline(key)
    matrix = study.conditions.matrix(dataset)
    labels, context = matrix.schema.labels, study.conditions.context(matrix)
    pipeline.check_labels(labels)
    cost_matrix(study.costs or {}, labels)
    fitted = compute(lambda: pipeline.fit(matrix, context))
    return TrainedModel(
        fitted,
        ModelInputs.of(dataset, matrix),
        Usual.of(matrix, fitted.encoding),
        _title(study, key),
        key.remedy,
        key.classifier,
        context.positive,
        label_values(dataset, labels),
        tuple(matrix.counts.tolist()),
        (*fitted.notes, *_hidden_notes(study, dataset), *_score_notes(pipeline, fitted, matrix)),
        tuple(caution.text for caution in data_cautions(dataset)),
        library_versions() | pipeline.load_libraries(),
        validation,
        study.questions.amount,
    )


def label_file(model: TrainedModel | Callable[[], TrainedModel], path: Path) -> Labelled:
    """Highest risk first. `model` may be a function that trains one, so that a worker can do both."""
    model = model() if callable(model) else model
    labelled = model.label(model.read(path)).by_risk()
    return labelled.with_risk() if model.risk_scale else labelled


def _title(study: Study, key: CellKey) -> str:
    remedy = study.name_of(key.remedy)
    if key.classifier is None:
        return remedy.title
    classifier = study.name_of(key.classifier).title
    return classifier if key.remedy == study.baseline else f"{classifier} with {remedy.phrase}"


def _hidden_notes(study: Study, dataset: Dataset) -> Iterator[str]:
    if (name := study.conditions.as_studied(dataset).group_name) != dataset.group_name:
        yield f"'{name}' seems to name a person or case, so the model does not see it."
    if (time := study.protocol.time) is not None:
        yield f"'{time}' ordered the rows in time, so the model does not see it."


def _score_notes(pipeline: Pipeline, fitted: FittedPipeline, matrix: Matrix) -> Iterator[str]:
    remedies = [step.entry for step in pipeline.remedy]
    resampled = not np.array_equal(fitted.trained_on, matrix.counts) or any(remedy.changes_rows for remedy in remedies)
    if not fitted.predict(fitted.encode(matrix, np.arange(1))).probabilities:
        yield "The scores rank the rows but are not probabilities. For those, use the risk (--risk) or +calibrate."
    elif resampled and all(remedy.layer != Layer.CALIBRATION for remedy in remedies):
        yield "The remedy shifts the scores away from real risks. The risk (--risk) corrects that, as does +calibrate."
