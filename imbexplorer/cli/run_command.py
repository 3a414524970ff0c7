"""imbx run. Imports wait until any workers have been started, so that both happen at once."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from ..core.errors import DataError, ImbexplorerError, StudyError
from ..core.outputs import Output
from ..core.shell import quote
from ..core.wording import counted
from ..study.executors.choice import open_executor
from ..study.executors.inline import Inline
from ..study.executors.tasks import Executor
from .arguments import REPORT_CHOICES, given
from .terminal import plain, print_json, print_tables, print_text, say

if TYPE_CHECKING:
    from ..reports.documents.contents import Contents
    from ..reports.figures.folder import FigureFolder
    from ..study.results import Results
    from ..study.study import Study

_SMALL_INPUT = 100_000  # Bytes. A study of less seldom needs workers.


def execute(options: Namespace) -> int:
    with closing(open_executor(**given(options, "jobs", "cluster"))) as executor:
        if sum(os.path.getsize(path) for path in options.files if os.path.isfile(path)) > _SMALL_INPUT:
            executor.warm()
        saved = _reread_project(options)
        study = _study(options) if saved is None else saved.study
        outputs = _checked_outputs(study, options)
        contents = _contents(study, outputs, options)
        figures = _figure_folder(study, options)
        results = saved or _run(study, executor, options)
    failed = [cell for cell in results.cells if cell.error is not None]
    try:
        _save(results, outputs, contents, figures)
    finally:  # A file that cannot be saved must not cost the user the results.
        _print(results, options)
    for cell in failed:
        from ..study.results import cell_name

        say(f"{cell.dataset}: {cell_name(cell)} failed. {cell.error}")
    return 1 if failed else 0


def _reread_project(options: Namespace) -> Results | None:
    """A project's saved results, if all that is given is questions to ask of them."""
    from ..api.data import is_project
    from ..study.questions import QUESTIONS
    from ..study.study import SETTINGS
    from .files import DATA_SETTINGS

    changes = given(options, "remedies", "classifiers", "preset", "compare", "test", "group", "edits", *DATA_SETTINGS)
    changes |= given(options, *SETTINGS)
    asks = bool(changes or "learning_curve" in options) and changes.keys() <= set(QUESTIONS)
    if not (asks and len(options.files) == 1 and is_project(options.files[0])):
        return None
    from ..api.results import open_results
    from ..study.reading import reread

    return reread(open_results(options.files[0]), changes)


def _study(options: Namespace) -> Study:
    from dataclasses import replace

    from ..api import studies as api
    from ..api.data import each_data_set, is_project
    from ..study.presets import PRESETS
    from ..study.study import SETTINGS
    from .files import DATA_SETTINGS, load_input

    settings = given(options, "remedies", "classifiers", "test", "group", *SETTINGS)
    if "preset" in options:
        preset = PRESETS[options.preset]
        settings["remedies"] = [*preset.remedies, *settings.get("remedies", ())]
        settings["classifiers"] = [*preset.classifiers, *settings.get("classifiers", ())]
    if any(map(is_project, options.files)) and not {"remedies", "classifiers"} & settings.keys():
        if len(options.files) > 1 or settings or given(options, "edits", *DATA_SETTINGS):
            raise StudyError("A project reruns alone and as it was saved. Add -r or -c for a new study on its data.")
        study = api.saved_study(options.files[0])
    else:
        study = api.make_study([load_input(path, options) for path in each_data_set(options.files)], **settings)
    if "compare" in options:
        from ..study.estimates import remedies_to_compare

        study = replace(study, remedies=(*study.remedies, *remedies_to_compare(study.datasets)))
    return study


def _checked_outputs(study: Study, options: Namespace) -> list[Output]:
    from ..data.dataset import files_of
    from ..data.formats import PROJECT_SUFFIX
    from ..scoring.metrics import metric_named
    from .files import checked_output

    inputs = files_of(*study.datasets, study.protocol.test)
    outputs = []
    for path in getattr(options, "outputs", ()):
        from ..reports.export import EXPORT_SUFFIXES

        outputs.append(checked_output(path, "results", (*EXPORT_SUFFIXES, PROJECT_SUFFIX), inputs, options))
    if "predictions" in options:
        if options.predictions.resolve() in [output.path.resolve() for output in outputs]:
            raise DataError(f"{options.predictions} is named for both the predictions and the results.")
        outputs.append(checked_output(options.predictions, "predictions", (".csv",), inputs, options))
    if "metric" in options:
        metric_named(options.metric)
    return outputs


def _contents(study: Study, outputs: list[Output], options: Namespace) -> Contents | None:
    chosen = {name: getattr(options, f"report_{name}") for name in REPORT_CHOICES if f"report_{name}" in options}
    if not chosen:
        return None
    from ..reports.documents.contents import Contents
    from ..reports.export import CHOOSABLE_SUFFIXES

    if not any(output.path.suffix.lower() in CHOOSABLE_SUFFIXES for output in outputs):
        raise DataError(f"--report-{next(iter(chosen))} needs an -o that ends in {', '.join(CHOOSABLE_SUFFIXES)}.")
    return Contents.parse(study, **chosen)


def _figure_folder(study: Study, options: Namespace) -> FigureFolder | None:
    chosen = {
        name.removeprefix("figure_"): value for name, value in given(options, "figure_format", "figure_columns").items()
    }
    if "figures" not in options:
        if chosen:
            raise DataError(f"--figure-{next(iter(chosen))} needs --figures FOLDER.")
        return None
    from ..reports.figures.folder import FigureFolder

    folder = FigureFolder(options.figures, overwrite="overwrite" in options, switch="--overwrite", **chosen)
    folder.check(study)
    return folder


def _run(study: Study, executor: Executor, options: Namespace) -> Results:
    from ..study.estimates import duration_text, slow_parts, time_text
    from ..study.runner import is_quicker_inline, stream_study

    if not given(options, "jobs", "cluster") and is_quicker_inline(study):
        executor.close()
        executor = Inline()
    if any(study.pipeline(key).is_tuned for key in study.cells):
        say(time_text(study, getattr(options, "jobs", None)))
    for slow in slow_parts(study):
        say(slow.text)
    with closing(stream_study(study, executor)) as stream:
        if not sys.stderr.isatty():
            finished = 0
            for progress in stream:
                if len(progress.results.cells) > finished:
                    finished = len(progress.results.cells)
                    say(f"{finished} of {len(study.cells)} combinations done")
            return progress.results
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Starting", total=1)
            for progress in stream:
                left = f"about {duration_text(progress.seconds_left)} left  " if progress.seconds_left else ""
                bar.update(task, completed=progress.done, description=plain(left + progress.message))
        return progress.results


def _save(results: Results, outputs: list[Output], contents: Contents | None, figures: FigureFolder | None) -> None:
    from ..api.results import write_results

    problems = []
    for output in outputs:
        from ..reports.export import save_predictions

        try:
            save_results = partial(write_results, results, contents=contents)
            output.write(partial(save_predictions, results) if output.kind == "predictions" else save_results)
            say(f"Saved {output.path}.")
        except ImbexplorerError as error:
            problems.append(str(error))
    if figures is not None:
        try:
            say(f"Saved {counted(len(figures.write(results)), 'figure')} and their captions in {figures.path}.")
        except ImbexplorerError as error:
            problems.append(str(error))
    if problems:
        raise DataError(" ".join(problems))


def _print(results: Results, options: Namespace) -> None:
    from ..reports.tables.answers import answer_tables, learning_curve_table

    curved = dict.fromkeys(cell.dataset for cell in results.succeeded) if "learning_curve" in options else {}
    if "json" in options:
        from ..reports.documents.answers_json import learning_curve_json
        from ..reports.documents.as_json import results_json

        curves = [learning_curve_json(results, name) for name in curved]
        print_json(results_json(results) | ({"learning_curves": curves} if curves else {}))
        for caution in results.cautions:
            say(str(caution))
        return
    from ..evaluation.verdict import NO_VERDICT, verdicts, why_no_verdict
    from ..reports.documents.weka_text import weka_text
    from ..reports.tables.summary import comparison_table, run_tables

    for cell in results.cells if "details" in options else ():
        print(plain(weka_text(results, cell, model=True)))
    asked = results.study.by_name if "metric" in options else ()
    print_tables([*run_tables(results), *(comparison_table(results, options.metric, name) for name in asked)])
    print_tables([*answer_tables(results, brief=True), *(learning_curve_table(results, name) for name in curved)])
    if results.cautions:
        print_text("\nCautions", "bold")
    for caution in results.cautions:
        print_text(f"- {caution.text}")
        if caution.fix:
            print_text(f"  {caution.fix_title}: add --edit {quote(caution.fix)}")
        elif caution.without:
            print_text(f"  {caution.fix_title}: leave out --{caution.without.replace('_', '-')}")
    found, several = verdicts(results), len(results.study.datasets) > 1
    for verdict in found:
        if not several:  # The answer comes last, where it stays in sight.
            print_text("\nBehind the verdict", "bold")
            print_text("\n\n".join(verdict.why))
        print_text(f"\nVerdict on {verdict.dataset}" if several else "\nVerdict", "bold")
        print_text("\n".join((verdict.headline, *verdict.lines)))
    if not found:
        print_text(f"\n{NO_VERDICT} {why_no_verdict(results.study)}")
