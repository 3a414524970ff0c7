"""Run imbexplorer and its peers on the same data, one after the other, and print Markdown tables."""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

import psutil

from imbexplorer.study.executors.machine import cores, library_versions

from . import equal_work, estimates, features, peers, window, workflow

ROOT = Path(__file__).parent.parent
TABLES = {
    equal_work.COLUMNS: equal_work.JOBS,
    ("Job", "Against", "Ours", "Peer", "Ratio", "Memory, ours / peer", "Scores, ours / peer"): peers.JOBS,
    window.COLUMNS: window.JOBS,
    workflow.COLUMNS: {"workflow": workflow.workflow},
    workflow.MILLION_COLUMNS: {"million": workflow.million},
    estimates.COLUMNS: estimates.JOBS,
    features.COLUMNS: features.JOBS,
    ("Fraud job at ten times the size", "Time", "Memory"): {"scale": peers.scale},
}


def main() -> None:
    names = [name for jobs in TABLES.values() for name in jobs]
    parser = argparse.ArgumentParser(prog="benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"default: all of {', '.join(names)}")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="folder of the real files")
    parser.add_argument("--weka", type=Path, default=Path("/usr/share/java/weka.jar"), help="WEKA 3.6's jar")
    parser.add_argument("--current-weka", type=Path, metavar="JAR", help="WEKA 3.8's or 3.9's jar, for Study A")
    parser.add_argument("--file", type=Path, action="append", default=[], help="for equal-work; may be repeated")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(names):
        parser.error(f"no such job: {', '.join(unknown)}")
    versions = ", ".join(f"{name} {version}" for name, version in library_versions().items())
    print(f"{cores()} cores, {psutil.virtual_memory().total / 2**30:.0f} GB, {platform.platform()}; {versions}")
    for folder in ("imbexplorer", "ui"):  # As installing does.
        compileall.compile_dir(ROOT / folder, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["IMBEXPLORER_HOME"] = scratch
        bench = peers.Bench(Path(scratch), options.data, options.weka, options.current_weka, options.file)
        for columns, jobs in TABLES.items():
            if chosen := [job for name, job in jobs.items() if name in (options.jobs or names)]:
                print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
                for row in (row for job in chosen for row in job(bench)):
                    print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
