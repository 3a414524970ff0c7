"""Features timed through the real window, which `tours` opens in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path

from .peers import Bench, Rows

COLUMNS = ("Through the window", "Seconds", "Longest stall", "Busiest turn, CPU")


def tour(*arguments: str | Path) -> Rows:
    with subprocess.Popen([sys.executable, "-m", "benchmarks.tours", *arguments], stdout=subprocess.PIPE) as driver:
        for step, seconds, *turns in map(json.loads, driver.stdout):
            yield step, f"{seconds:.2f}", *(f"{1000 * turn:.0f} ms" for turn in turns)
    if driver.returncode:
        raise RuntimeError("the tour of the window failed")


def tabs(bench: Bench) -> Rows:
    return tour("tabs", bench.synthetic("fraud"))


JOBS = {"window": tabs}
