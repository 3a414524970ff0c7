"""imbx resample"""

from argparse import Namespace
from functools import partial

from ..api.data import resample
from ..data.formats import WRITABLE, format_of
from ..data.io.writing import write
from ..data.roles import shows_resampling
from .arguments import given
from .files import checked_output, load_input
from .terminal import print_rows, say


def execute(options: Namespace) -> int:
    dataset = load_input(options.file, options)
    output = checked_output(options.output, "resampled data", WRITABLE, dataset.files, options)
    resampled = resample(dataset, options.remedy, **given(options, "positive", "seed", "shuffle", "provenance"))
    output.write(partial(write, resampled.dataset.rows))
    counts = [(label, f"{rows:,}", f"{resampled.after.get(label, 0):,}") for label, rows in resampled.before.items()]
    print_rows(options.remedy, ("Class", "Before", "After"), counts, (False, True, True))
    for note in resampled.notes:
        say(note)
    say(f"Saved {len(resampled.dataset):,} rows to {options.output}.")
    if resampled.dataset.rows.already_resampled:
        say("Scores from cross-validating that file would be optimistic; imbx run -r resamples inside each fold.")
        if format_of(options.output) == "delimited" and not shows_resampling(options.output.name):
            say("CSV cannot record that. Put 'resampled' in the file's name, and its results will be marked.")
    return 0
