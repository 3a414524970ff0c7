"""imbx predict"""

from argparse import Namespace
from functools import partial

from ..api.data import is_data_file, load
from ..core.errors import StudyError
from ..core.wording import counted
from ..data.formats import MODEL_SUFFIX, READ_OPTIONS, WRITABLE
from ..data.io.writing import write
from ..pipeline.labelled import Labelled
from ..pipeline.storing import load_model
from ..study.study import SETTINGS
from .arguments import given
from .files import checked_output, comma_separated
from .terminal import say
from .train_command import trained_on


def execute(options: Namespace) -> int:
    suffixes, inputs = (*WRITABLE, ".pdf"), [options.source, options.new]
    output = checked_output(options.output, "labelled rows", suffixes, inputs, options)
    names = {name: comma_separated(text) for name, text in given(options, "columns", "private").items()}
    suffix = options.output.suffix.lower()
    is_sheet = suffix == ".pdf" or (suffix == ".xlsx" and ("top" in options or bool(names)))
    if "private" in names and not is_sheet:
        raise StudyError("--private is for the sheet to print: end the output's name with .pdf or .xlsx.")
    with_risk = is_sheet or bool(given(options, "risk", "top", "explain"))
    labelled = _labelled(options, with_risk)
    if is_sheet:
        from ..reports.documents.action_list import action_list
        from ..reports.documents.action_sheets import save_action_list

        sheet = action_list(labelled, getattr(options, "top", None), **names)
        output.write(partial(save_action_list, sheet))
        notes, saved = [*sheet.lead, *labelled.doubts], f"a list of {counted(len(sheet.table.rows), 'row')}"
    else:
        labelled = labelled.keeping(names["columns"]) if names else labelled
        labelled = labelled.top(options.top) if "top" in options else labelled
        labelled = labelled.with_risk() if with_risk else labelled
        labelled = labelled.with_reasons() if "explain" in options else labelled
        dataset = (labelled.by_risk() if "sort" in options else labelled).dataset
        output.write(partial(write, dataset))
        notes, saved = list(dataset.notes), counted(len(dataset), "labelled row")
    for note in notes:
        say(note)
    say(f"Saved {saved} to {options.output}.")
    return 0


def _labelled(options: Namespace, tested: bool) -> Labelled:
    if options.source.suffix.lower() != MODEL_SUFFIX:
        model, overrides = trained_on(options.source, options, tested).trained, {}
    elif given(options, "remedy", "classifier", "class_name", "group", "edits", *SETTINGS):
        raise StudyError(
            "A saved model is used as it was trained: leave out the remedy, classifier, edits and settings."
        )
    else:
        model, overrides = load_model(options.source), given(options, *(option.name for option in READ_OPTIONS))
    return model.label(model.read(options.new, **overrides) if is_data_file(options.new) else load(options.new))
