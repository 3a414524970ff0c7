"""imbx train"""

from argparse import Namespace
from functools import partial
from pathlib import Path

from ..api.data import is_project
from ..api.models import Model, trained_model
from ..data.formats import MODEL_SUFFIX
from ..pipeline.storing import disclosure, save_model
from ..study.study import BASELINE, SETTINGS
from .arguments import given
from .files import DATA_SETTINGS, checked_output, load_input
from .terminal import say


def execute(options: Namespace) -> int:
    output = checked_output(options.output, "model", (MODEL_SUFFIX,), [options.file], options)
    model = trained_on(options.file, options, tested=True).trained
    output.write(partial(save_model, model))
    for note in (
        *(f"Caution: {text}" for text in model.cautions),
        *model.notes,
        *filter(None, [disclosure(model)]),
    ):
        say(note)
    say(f"Saved {model.title} to {options.output}.")
    return 0


def trained_on(path: Path, options: Namespace, tested: bool) -> Model:
    as_saved = is_project(path) and not given(options, "edits", *DATA_SETTINGS)
    remedy, classifier = getattr(options, "remedy", BASELINE), getattr(options, "classifier", None)
    data = path if as_saved else load_input(path, options)
    return trained_model(data, remedy, classifier, given(options, "group", *SETTINGS), tested)
