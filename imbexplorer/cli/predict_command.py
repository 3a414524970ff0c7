"""imbx predict"""

from argparse import Namespace
from functools import partial

from ..api.data import is_data_file, load
from ..core.errors import StudyError
from ..data.formats import MODEL_SUFFIX, READ_OPTIONS, WRITABLE
from ..data.io.writing import write
from ..pipeline.storing import load_model
from ..study.study import SETTINGS
from .arguments import given
from .files import checked_output
from .terminal import say
from .train_command import trained_on


def execute(options: Namespace) -> int:
    output = checked_output(options.output, "labelled rows", WRITABLE, [options.source, options.new], options)
    if options.source.suffix.lower() != MODEL_SUFFIX:
        model, overrides = trained_on(options.source, options).trained, {}
    elif given(options, "remedy", "classifier", "class_name", "group", "edits", *SETTINGS):
        raise StudyError(
            "A saved model is used as it was trained: leave out the remedy, classifier, edits and settings."
        )
    else:
        model, overrides = load_model(options.source), given(options, *(option.name for option in READ_OPTIONS))
    labelled = model.label(model.read(options.new, **overrides) if is_data_file(options.new) else load(options.new))
    dataset = (labelled.by_risk() if "sort" in options else labelled).dataset
    output.write(partial(write, dataset))
    for note in dataset.notes:
        say(note)
    say(f"Saved {len(dataset):,} labelled rows to {options.output}.")
    return 0
