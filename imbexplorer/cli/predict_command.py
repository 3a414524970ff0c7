"""imbx predict"""

from argparse import Namespace

from .. import api
from ..data.formats import WRITABLE
from ..study.prediction import by_risk
from ..study.study import SETTINGS
from .arguments import given
from .files import check_output, load_input, sources
from .terminal import say


def execute(options: Namespace) -> int:
    train = load_input(options.train, options)
    check_output(options.output, WRITABLE, [options.train, options.new, *sources(train)], options)
    settings = given(options, *SETTINGS)
    study = api.make_study(train, options.remedy, getattr(options, "classifier", ()), **settings)
    labelled = api.labelled(study, options.new)
    api.save(by_risk(study, study.cells[0], labelled) if "sort" in options else labelled, options.output)
    for note in labelled.notes:
        say(note)
    say(f"Saved {len(labelled):,} labelled rows to {options.output}.")
    return 0
