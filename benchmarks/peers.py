"""The jobs that are measured side by side with WEKA and with a scikit-learn script."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import mean

import pandas as pd

import imbexplorer as imb
from imbexplorer.study.executors.machine import cores

from . import synthetic
from .measure import Measured, measure, until_window

HERE = Path(__file__).parent
IMBX = shutil.which("imbx", path=Path(sys.executable).parent)
STUDY_A = ("none", "spread:ratio=1", "smote:percent=200"), ("knn", "mlp", "naive-bayes", "svm", "tree")
STUDY_B = ("none", "random-under", "nearmiss", "smote", "adasyn"), ("logistic",)
CARDS = "creditcard_492fraud_2000normal.csv"
Rows = Iterator[tuple[str, ...]]


@dataclass
class Bench:
    scratch: Path
    real_data: Path
    weka_jar: Path  # 3.6, which has SMOTE.
    current_weka_jar: Path | None
    files: list[Path]  # For the equal-work job, in place of its own.

    def synthetic(self, name: str, suffix: str = ".csv", scale: int = 1) -> Path:
        path = self.scratch / f"synthetic-{name}-{scale}{suffix}"
        if not path.exists():
            imb.save(getattr(synthetic, name)(scale), path)
        return path

    def real(self, name: str) -> Path | None:
        if (self.real_data / name).exists():
            return self.real_data / name
        print(f"{self.real_data / name} is absent; see --data.", file=sys.stderr)
        return None

    @cached_property
    def java(self) -> list[str]:
        """Empty without WEKA."""
        if not (self.weka_jar.exists() and shutil.which("java")):
            print("WEKA or Java is missing, so WEKA is left out.", file=sys.stderr)
            return []
        return ["java", "-Xmx8g", "-cp", str(self.weka_jar)]

    @cached_property
    def weka_study(self) -> list[str]:
        """Runs Study A in the current WEKA, with the threads and the file that follow. Empty without it."""
        if not (self.current_weka_jar and self.weka_jar.exists() and shutil.which("javac")):
            print("Study A in WEKA needs --current-weka, WEKA 3.6 and a JDK, so it is left out.", file=sys.stderr)
            return []
        sources = HERE / "WekaPeer.java", HERE.parent / "tools" / "WekaOracle.java"
        subprocess.run(["javac", "-cp", self.current_weka_jar, "-d", self.scratch, *sources], check=True)
        java = ["java", "-Xmx8g", "-XX:+UseParallelGC", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
        path = f"{self.current_weka_jar}{os.pathsep}{self.scratch}"
        return [*java, "-cp", path, "WekaPeer", str(self.weka_jar)]


def cell_flags(remedies: tuple[str, ...], classifiers: tuple[str, ...]) -> list[str]:
    return [word for flag, specs in (("-r", remedies), ("-c", classifiers)) for spec in specs for word in (flag, spec)]


def ours(path: Path, protocol: str, *grid: tuple[str, ...]) -> Measured:
    return measure(IMBX, "run", path, *cell_flags(*grid), *(["--split", "70"] if protocol == "split" else []), "--json")


def script(path: Path, positive: str, protocol: str, *grid: tuple[str, ...]) -> Measured:
    return measure(sys.executable, HERE / "script_peer.py", path, positive, protocol, *map(",".join, grid))


def scores(run: Measured, metric: str) -> list[float]:
    cells = json.loads(run.output)
    if isinstance(cells, dict):
        cells = [cell["per_class"][cell["minority"]] for cell in cells["results"]]
    return [cell[metric] for cell in cells]


def compared(job: str, peer_name: str, we: Measured, peer: Measured, quality: str = "") -> tuple[str, ...]:
    memory = f"{we.megabytes:,.0f} / {peer.megabytes:,.0f} MB" if we.megabytes else ""
    times = f"{we.seconds:.2f} s", f"{peer.seconds:.2f} s", f"{peer.seconds / we.seconds:.1f}x"
    return job, peer_name, *times, memory, quality


def large(title: str, name: str, protocol: str, grid: tuple[tuple[str, ...], ...], bench: Bench) -> Rows:
    path = bench.synthetic(name)
    runs = ours(path, protocol, *grid), script(path, "1", protocol, *grid)
    cells = [f"{c} {r}" if len(grid[1]) > 1 else r for r in grid[0] for c in grid[1]]
    pairs = zip(cells, *(scores(run, "average_precision") for run in runs), strict=True)
    yield compared(title, "script", *runs, "AP " + "; ".join(f"{cell} {a:.3f} / {b:.3f}" for cell, a, b in pairs))


def study_a(name: str, positive: str, bench: Bench) -> Rows:
    if path := bench.real(f"{name}.arff"):
        runs = ours(path, "cv", *STUDY_A), script(path, positive, "cv", *STUDY_A)
        areas = (f"{mean(scores(run, 'roc_auc')):.3f}" for run in runs)
        yield compared(f"Study A on {name}", "script", *runs, f"mean ROC AUC {' / '.join(areas)}")


def real_trees(title: str, name: str, classifiers: tuple[str, ...], bench: Bench) -> Rows:
    if source := bench.real(name):
        imb.save(source, path := bench.scratch / f"{source.stem}.csv")  # The script reads only plain CSV.
        runs = ours(path, "cv", STUDY_B[0], classifiers), script(path, "1", "cv", STUDY_B[0], classifiers)
        precisions = (f"{mean(scores(run, 'average_precision')):.3f}" for run in runs)
        yield compared(title, "script", *runs, f"mean AP {' / '.join(precisions)}")


def plain_forest(bench: Bench) -> Rows:
    """100 full trees on all rows. Our mean risk comes from a second, untimed run, which saves the predictions."""
    if source := bench.real("adult-test.csv"):
        path, saved, positive = bench.scratch / "adult.csv", bench.scratch / "adult-predictions.csv", ">50K."
        imb.save(source, path)  # The script needs a header.
        grid = ("none",), ("forest",)
        runs = ours(path, "cv", *grid), script(path, positive, "cv", *grid)
        subprocess.run([IMBX, "run", path, *cell_flags(*grid), "--predictions", saved], check=True, capture_output=True)
        tested = pd.read_csv(saved)
        recall, precision = (
            " / ".join(f"{scores(run, metric)[0]:.3f}" for run in runs) for metric in ("recall", "average_precision")
        )
        risk = f"{tested[f'score:{positive}'].mean():.3f} / {scores(runs[1], 'mean_risk')[0]:.3f}"
        share = (tested["actual"] == positive).mean()
        quality = f"recall {recall}; AP {precision}; mean risk {risk}, true share {share:.3f}"
        yield compared("Plain forest on adult-test, 10 folds", "script", *runs, quality)


def info(bench: Bench) -> Rows:
    path = bench.synthetic("fraud", ".arff")
    if bench.java:
        runs = measure(IMBX, "info", path), measure(*bench.java, "weka.core.Instances", path)
        yield compared(f"`imbx info`, {path.stat().st_size / 1e6:.0f} MB of ARFF", "WEKA", *runs)


def small_study(bench: Bench) -> Rows:
    if bench.weka_study:
        course = imb.sample("course").source.path
        in_window = float(measure(sys.executable, "-m", "benchmarks.tours", "study-a").output)
        we = ours(course, "cv", *STUDY_A)
        weka, on_one_thread = (measure(*bench.weka_study, str(threads), course) for threads in (cores(), 1))
        areas = mean(scores(we, "roc_auc")), mean(mean(cell["roc_auc"]) for cell in json.loads(weka.output))
        quality = "mean ROC AUC {:.3f} / {:.3f}".format(*areas)
        yield compared("Study A on 151 rows, `imbx`", "WEKA on one thread", we, on_one_thread, quality)
        yield compared("Study A on 151 rows, `imbx`", "WEKA", we, weka, quality)
        yield compared("Study A on 151 rows, Start to verdict", "WEKA", Measured(in_window, 0, ""), weka)


def start_up(bench: Bench) -> Rows:
    if bench.java and shutil.which("xdotool"):
        course = imb.sample("course").source.path
        window = Path(IMBX).with_name("imbexplorer")
        we = until_window([window, course], "course.*imbexplorer")
        yield compared(
            "Window up", "WEKA", we, until_window([*bench.java, "weka.gui.explorer.Explorer", course], "Weka Explorer")
        )


def scale(bench: Bench) -> Rows:
    grid = ("none", "random-under", "smote"), STUDY_B[1]
    small, big = (ours(bench.synthetic("fraud", scale=times), "cv", *grid) for times in (1, 10))
    yield (
        "logistic × none, random-under, smote",
        f"{small.seconds:.1f} → {big.seconds:.1f} s ({big.seconds / small.seconds:.1f}x)",
        f"{small.megabytes:,.0f} → {big.megabytes:,.0f} MB ({big.megabytes / small.megabytes:.1f}x)",
    )


JOBS = {
    "fraud": partial(large, "Fraud, logistic, 10 folds", "fraud", "cv", STUDY_B),
    "insurance": partial(large, "Insurance, logistic, 70/30", "insurance", "split", STUDY_B),
    "trees": partial(large, "Fraud, trees, 70/30", "fraud", "split", (("none", "smote"), ("forest", "boosted-trees"))),
    "forest": plain_forest,
    "cards": partial(real_trees, "Study B on the card sample", CARDS, ("logistic", "forest")),
    "caravans": partial(real_trees, "Study B on ticdata2000", "ticdata2000.txt", ("logistic", "forest")),
    "boosting": partial(real_trees, "Both boosters on the card sample", CARDS, ("adaboost", "boosted-trees")),
    "seismic": partial(study_a, "seismic-bumps", "1"),
    "sick": partial(study_a, "sick", "sick"),
    "polish": partial(study_a, "polish_5year", "1"),
    "info": info,
    "small": small_study,
    "start-up": start_up,
}
