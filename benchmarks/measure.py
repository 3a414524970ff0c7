"""Timing a whole process, and the peak memory of it and its children."""

import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_QUICK_SECONDS = 30  # A run this short is repeated, and the median kept.


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    output: str


def measure(*command: str | Path) -> Measured:
    runs = [once(command)]
    if runs[0].seconds < _QUICK_SECONDS:
        runs += [once(command), once(command)]
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def once(command: tuple[str | Path, ...]) -> Measured:
    samples, finished = [0.0], threading.Event()
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        running = subprocess.Popen(command, stdout=output, stderr=errors)
        process = psutil.Process(running.pid)

        def watch() -> None:
            while not finished.wait(0.25):
                with suppress(psutil.Error):
                    samples.append(sum(map(_memory, (process, *process.children(recursive=True)))))

        threading.Thread(target=watch, daemon=True).start()
        status = running.wait()
        seconds = time.perf_counter() - started
        finished.set()
        output.seek(0)
        errors.seek(0)
        if status:
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()[-2000:]}")
        return Measured(seconds, max(samples) / 1e6, output.read().decode())


def _memory(process: psutil.Process) -> int:
    """On Linux, pages that processes share are divided among them."""
    held = process.memory_full_info()
    return getattr(held, "pss", held.rss)


def until_window(command: list[str | Path], title: str) -> Measured:
    """From launch until X11 shows a window with this title; the median of five."""
    times = []
    for _ in range(5):
        started = time.perf_counter()
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            while subprocess.call(["xdotool", "search", "--onlyvisible", "--name", title], stdout=subprocess.DEVNULL):
                if process.poll() is not None:
                    raise RuntimeError(f"{command} ended without showing a window")
                time.sleep(0.01)
            times.append(time.perf_counter() - started)
            process.kill()
        time.sleep(0.5)
    return Measured(sorted(times)[2], 0, "")
