"""The `imbexplorer` command. Worker processes import this module too, so it loads Qt only inside `main`."""

from __future__ import annotations

import argparse
import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path

from imbexplorer import __version__


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    from imbexplorer.data.samples import SAMPLES

    samples = {sample.name: sample for sample in SAMPLES}
    parser = argparse.ArgumentParser(
        prog="imbexplorer",
        description="Find out which remedy for class imbalance really helps on your data.",
        epilog="For the command line, see imbx --help.",
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a data file or an .imbx project to open")
    what.add_argument("--sample", choices=samples, help="open a sample with its study ready")
    parser.add_argument("--version", action="version", version=f"imbexplorer {__version__}")
    options = parser.parse_args(arguments)
    try:
        from .application import run
    except ImportError as error:
        print(f"imbexplorer cannot load Qt: {error}\nThe imbx command works without it.", file=sys.stderr)
        return 2
    return run(options.file or samples.get(options.sample))


if __name__ == "__main__":
    sys.exit(main())
