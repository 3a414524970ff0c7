"""What imbx accepts. Settings that are not given are absent, so their defaults live in the model alone."""

import argparse
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ..core.errors import ImbexplorerError
from ..core.files import matching_files
from ..core.options import Option
from ..core.settings import Setting, settings_of
from ..core.version import __version__
from ..data.formats import READ_OPTIONS


class EditFlag(NamedTuple):
    """A shorthand for the edit of the same name."""

    form: str
    help: str
    options: tuple[str, ...] = ()  # Those that the parts of FIRST, FIRST=LAST or FIRST:SECOND=LAST give.


EDIT_FLAGS = {
    "drop": EditFlag("A,B", "remove attributes", ("names",)),
    "retype": EditFlag("A,B=TYPE", "make them numeric, nominal, string or date", ("names", "to")),
    "cut": EditFlag("NAME=VALUE", "make NAME the class: 'low' below VALUE, otherwise 'high'", ("name", "at")),
    "merge": EditFlag("NAME:A,B=NEW", "merge labels A and B of attribute NAME", ("name", "labels", "to")),
    "edit": EditFlag("SPEC", "any edit; see imbx list edits"),
}
REPORT_CHOICES = {
    "tables": "such as scores,differences,summary,classes,classifiers,confusions",
    "metrics": "such as f1,recall:LABEL,f1:macro",
    "figures": "such as bars,forest,roc,pr",
    "text": "any of verdict,methods,command",
}
_FORMS = {"int": "N", "float": "NUMBER", "label": "LABEL", "costs": "JSON"}
_SPECS = "A SPEC is name or name:key=value,key=value; + chains remedies and [1,2] lists values. See imbx list."


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(argument_default=argparse.SUPPRESS, allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise ImbexplorerError(f"{message}. See {self.prog} --help.")


class _Edit(argparse.Action):
    """Collects all kinds of edit in the order typed."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        namespace.edits = [*getattr(namespace, "edits", ()), (self.const, values)]


class _Files(argparse.Action):
    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [path for pattern in values for path in matching_files(pattern)])


def _one_file(pattern: str) -> Path:
    paths = matching_files(pattern)
    if len(paths) > 1:
        raise argparse.ArgumentTypeError(f"{pattern} matches {len(paths)} files, but one is needed")
    return paths[0]


def parser(chosen: str = "") -> argparse.ArgumentParser:
    """With the command that was `chosen`, those that it does not need may be left out."""
    top = _Parser(prog="imbx", description="Find out which remedy for class imbalance really helps on your data.")
    top.add_argument("--version", action="version", version=f"imbx {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", epilog=epilog)

    listing = command("list", "show the remedies and classifiers, or one's options")
    listing.add_argument("name", nargs="?", metavar="NAME", help="a remedy, classifier or edit; 'edits' lists those")
    _add_json(listing)

    info = command("info", "describe a data file and check its health")
    info.add_argument("file", type=_one_file, metavar="FILE")
    _add_json(info)
    _add_data(info)
    if chosen == "info":  # The other commands' settings load every remedy and classifier.
        return top
    from ..study.study import SETTINGS

    resample = command("resample", "save a resampled copy of a data file", _SPECS)
    resample.add_argument("file", type=_one_file, metavar="FILE")
    resample.add_argument("-r", "--remedy", required=True, metavar="SPEC")
    _add_output(resample)
    resample.add_argument("--shuffle", action="store_true", help="save the rows in random order")
    resample.add_argument("--provenance", action="store_true", help="add each row's origin and parent rows")
    _add_options(resample, (SETTINGS["positive"], SETTINGS["seed"]))
    _add_data(resample)

    _add_run(command("run", "evaluate remedies with classifiers, or rerun a project", _SPECS))

    train = command("train", "train on all rows of a file, and save the model", _SPECS)
    train.add_argument("file", type=_one_file, metavar="FILE", help="a data file, or a project")
    _add_output(train, "the model file, ending in .imbm")
    _add_training(train)

    predict = command("predict", "label the rows of a file with a saved model, or train one first", _SPECS)
    predict.add_argument("source", type=_one_file, metavar="MODEL|TRAIN", help="a .imbm file, or data to train on")
    predict.add_argument("new", type=_one_file, metavar="NEW")
    _add_output(predict, "the extension picks the format: .arff .csv .xlsx .parquet; .pdf is a sheet to print")
    predict.add_argument("--sort", action="store_true", help="put the rows most likely of the class of interest first")
    _add_answers(predict.add_argument_group("risks, reasons and the list to act on"))
    _add_training(predict)

    show = command("show", "print a saved model as text")
    show.add_argument("model", type=_one_file, metavar="MODEL")

    menu = command("menu-entry", "add imbexplorer to the desktop's application menu")
    menu.add_argument("--remove", action="store_true", help="take it out again")
    return top


def given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names if name in options}


def _add_run(run: argparse.ArgumentParser) -> None:
    from ..study.presets import PRESETS
    from ..study.questions import Questions
    from ..study.study import SETTINGS

    run.add_argument(
        "files", nargs="+", action=_Files, metavar="FILE", help="data files, folders of them, or a project"
    )
    run.add_argument("-r", "--remedy", dest="remedies", action="append", metavar="SPEC", help="default: none")
    defaults = "default: knn, mlp, naive-bayes, svm and tree"
    run.add_argument("-c", "--classifier", dest="classifiers", action="append", metavar="SPEC", help=defaults)
    presets = "; ".join(f"{name}: {preset.title}" for name, preset in PRESETS.items())
    run.add_argument("--preset", choices=PRESETS, help=f"a ready-made study, to which -r and -c add. {presets}")
    run.add_argument("--compare", action="store_true", help="add a preset of remedies from every family")
    questions = (*settings_of(Questions), SETTINGS["time"])
    _add_fitting(run, without=questions)
    analyst = run.add_argument_group("the analyst's questions")
    _add_options(analyst, questions)
    analyst.add_argument(
        "--learning-curve", action="store_true", help="also print whether more rows of the class would help"
    )
    test = run.add_argument_group("test options")
    _add_options(test, (each for each in SETTINGS.values() if each.scope != "fitting" and each not in questions))
    test.add_argument("--test", type=_one_file, metavar="FILE", help="test on this file instead")
    test.add_argument("--group", metavar="NAME", help="keep rows with the same value of NAME on one side")
    output = run.add_argument_group("output")
    _add_json(output)
    output.add_argument("--details", action="store_true", help="also print each cell's model and WEKA-style text")
    output.add_argument("--metric", metavar="NAME", help="also print the comparison table of this metric")
    output.add_argument("--predictions", type=Path, metavar="OUT.csv", help="save every tested row's prediction")
    formats = "the extension picks the format: .docx .pdf .html .xlsx .csv .tex .md .json .txt .png .svg .imbx"
    output.add_argument("-o", "--output", dest="outputs", action="append", type=Path, metavar="OUT", help=formats)
    output.add_argument("--figures", type=Path, metavar="FOLDER", help="save every figure for print, with captions")
    output.add_argument("--figure-format", choices=("png", "svg", "pdf"), help="of those figures (default: png)")
    output.add_argument("--figure-columns", type=int, choices=(1, 2), help="84 or 159 mm wide (default: 2)")
    _add_overwrite(output)
    report = run.add_argument_group("what a report or workbook holds: names with commas between, all or none")
    for name, examples in REPORT_CHOICES.items():
        report.add_argument(f"--report-{name}", metavar="A,B", help=examples)
    where = run.add_argument_group("where to run").add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: by cores and free memory)")
    where.add_argument("--cluster", metavar="ADDRESS", help="a trusted dask.distributed scheduler")
    _add_data(run)


def _add_answers(group: argparse._ActionsContainer) -> None:
    group.add_argument("--risk", action="store_true", help="add the calibrated risk, as --explain and --top do too")
    group.add_argument("--explain", action="store_true", help="add each row's strongest reasons, by Shapley values")
    group.add_argument(
        "--top", type=int, metavar="N", help="only the N rows of highest risk; as .pdf or .xlsx, a sheet to print"
    )
    group.add_argument("--columns", metavar="A,B", help="which of NEW's columns to keep; a sheet has names and IDs")
    group.add_argument(
        "--private",
        metavar="A,B",
        help="attributes that a sheet's reasons must not quote; default: those named like sex, health or address",
    )


def _add_training(command: argparse.ArgumentParser) -> None:
    command.add_argument("-r", "--remedy", metavar="SPEC", help="default: none")
    command.add_argument("-c", "--classifier", metavar="SPEC", help="needed unless the remedy brings its own")
    command.add_argument(
        "--group", metavar="NAME", help="keep rows with the same value of NAME together in inner folds"
    )
    _add_fitting(command)
    _add_data(command)


def _add_data(command: argparse.ArgumentParser) -> None:
    command.add_argument("--class", dest="class_name", metavar="NAME", help="the class attribute")
    _add_options(command.add_argument_group("corrections to what the reader guesses"), READ_OPTIONS)
    edits = command.add_argument_group("edits, applied in the order given")
    for name, flag in EDIT_FLAGS.items():
        edits.add_argument(f"--{name}", dest="edits", action=_Edit, const=name, metavar=flag.form, help=flag.help)


def _add_options(group: argparse._ActionsContainer, options: Iterable[Option]) -> None:
    for option in options:
        flag, summary = f"--{option.name.replace('_', '-')}", option.help.replace("%", "%%")
        if option.kind == "bool":
            group.add_argument(flag, action="store_true", help=summary)
        else:
            form = "|".join(option.choices) or _FORMS.get(option.kind, "TEXT")
            form = option.metavar or form if isinstance(option, Setting) else form
            summary += "" if option.default is None else f" Default: {option.format(option.default)}."
            group.add_argument(flag, type=option.parse, metavar=form, help=summary)


def _add_fitting(command: argparse.ArgumentParser, without: Collection[Setting] = ()) -> None:
    from ..study.study import SETTINGS

    group = command.add_argument_group("options of every fit")
    _add_options(group, (each for each in SETTINGS.values() if each.scope == "fitting" and each not in without))


def _add_output(
    command: argparse.ArgumentParser, formats: str = "the extension picks the format: .arff .csv .xlsx .parquet"
) -> None:
    command.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help=formats)
    _add_overwrite(command)


def _add_overwrite(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--overwrite", action="store_true", help="replace a file even if it is not an earlier output of this kind"
    )


def _add_json(group: argparse._ActionsContainer) -> None:
    group.add_argument("--json", action="store_true", help="print JSON instead of tables")
