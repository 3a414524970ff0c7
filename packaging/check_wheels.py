"""Check that the pinned libraries have wheels for each supported system and Python. Needs uv and the package index."""

import os
import re
import subprocess
import sys
from typing import NamedTuple

from bootstrap import CONSTRAINTS, ROOT

UP_TO_3_13 = ("3.11", "3.12", "3.13")


class Target(NamedTuple):
    title: str
    pythons: tuple[str, ...]
    platform: str  # In uv's spelling.
    qt_tag: str  # The system as Qt's wheel names it.
    macos: str = ""


TARGETS = (
    Target("Windows, x64", (*UP_TO_3_13, "3.14"), "x86_64-pc-windows-msvc", "win_amd64"),
    Target("macOS 12, Intel", UP_TO_3_13, "x86_64-apple-darwin", "macosx_12_0_x86_64", "12.0"),
    Target("macOS 12, Arm", UP_TO_3_13, "aarch64-apple-darwin", "macosx_12_0_arm64", "12.0"),
    Target("macOS 14, Arm", ("3.14",), "aarch64-apple-darwin", "macosx_14_0_arm64", "14.0"),
    Target("glibc 2.34, x64", (*UP_TO_3_13, "3.14"), "x86_64-manylinux_2_34", "manylinux_2_34_x86_64"),
    Target("glibc 2.31, Arm", UP_TO_3_13, "aarch64-manylinux_2_31", "manylinux_2_31_aarch64"),
    Target("glibc 2.39, Arm", ("3.14",), "aarch64-manylinux_2_39", "manylinux_2_39_aarch64"),
)


def problem(target: Target, python: str) -> str | None:
    system = ["--python-platform", target.platform, "--python-version", python]
    wheels = ["--only-binary", ":all:", "--no-binary", "liac-arff"]  # That one is plain Python, and has no wheel.
    wanted = ["pyproject.toml", "--all-extras", "--constraints", str(CONSTRAINTS.relative_to(ROOT))]
    resolved = run("uv", "pip", "compile", "--quiet", *wanted, *system, *wheels, macos=target.macos)
    if resolved.returncode:
        return resolved.stderr
    # uv ignores a wheel's newest allowed Python. Qt's wheels state one, and pip obeys it.
    (qt,) = re.findall(r"^pyside6-essentials==(\S+)", resolved.stdout, re.MULTILINE)
    system = ["--platform", target.qt_tag, "--python-version", python]
    offered = run(sys.executable, "-m", "pip", "index", "versions", "pyside6-essentials", *system).stdout
    return None if qt in re.findall(r"[\d.]+", offered) else f"pip is not offered PySide6 {qt}."


def run(*command: str, macos: str = "") -> subprocess.CompletedProcess[str]:
    environment = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)


def main() -> int:
    failures = 0
    for target in TARGETS:
        for python in target.pythons:
            found = problem(target, python)
            print(f"{target.title}, Python {python}: {found or 'ok'}", flush=True)
            failures += found is not None
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
