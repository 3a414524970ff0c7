"""Features timed through the real window, which `driver` opens in a process of its own."""

import json
import subprocess
import sys

from .peers import Bench, Rows


def tour(bench: Bench) -> Rows:
    command = [sys.executable, "-m", "benchmarks.driver", "tour", bench.synthetic("fraud")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver:
        for step, seconds, stall in map(json.loads, driver.stdout):
            yield step, f"{seconds:.2f}", f"{1000 * stall:.0f} ms"
    if driver.returncode:
        raise RuntimeError("the tour of the window failed")


JOBS = {"window": tour}
