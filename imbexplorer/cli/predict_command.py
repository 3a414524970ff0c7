"""imbx predict"""

from argparse import Namespace
from functools import partial

from .. import api
from ..data.formats import WRITABLE
from ..data.io.writing import write
from ..study.prediction import by_risk
from ..study.study import SETTINGS
from .arguments import given
from .files import checked_output, load_input
from .terminal import say


def execute(options: Namespace) -> int:
    train = load_input(options.train, options)
    output = checked_output(options.output, "labelled rows", WRITABLE, [*train.files, options.new], options)
    settings = given(options, *SETTINGS)
    study = api.make_study(train, options.remedy, getattr(options, "classifier", ()), **settings)
    labelled = api.labelled(study, options.new)
    output.write(partial(write, by_risk(study, study.cells[0], labelled) if "sort" in options else labelled))
    for note in labelled.notes:
        say(note)
    say(f"Saved {len(labelled):,} labelled rows to {options.output}.")
    return 0
