"""Run, test or build imbexplorer from a checkout. Needs only Python 3.11 to 3.14.

  run [FILE]    open the window; with no display, print Study A
  imbx ...      the command line
  test ...      the tests; further arguments go to pytest
  check         ruff, mypy and the import contract
  benchmark ... the benchmarks
  build         the self-contained app and this system's installer, in dist/

Each first makes or updates the environment in .venv.
"""

import ctypes
import hashlib
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

INSTALLERS = {"apt-get": ["install", "-y"], "dnf": ["install", "-y"], "pacman": ["-S", "--needed", "--noconfirm"]}
# What Qt loads from the system, and its package for each installer above.
QT_LIBRARIES = {
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
}
STUDY_A = ["-r", "none", "-r", "spread:ratio=1", "-r", "smote:percent=200"]


def main(arguments: list[str]) -> int:
    if needed := other_python_needed():
        sys.exit(f"imbexplorer needs {needed}; this is {sys.version.split()[0]} for {sysconfig.get_platform()}.")
    command, *rest = arguments or [""]
    extras = {"run": "", "imbx": "", "benchmark": "", "test": "test", "check": "test", "build": "app"}
    if command not in extras:
        print(__doc__, file=sys.stderr)
        return 0 if command in ("-h", "--help") else 2
    ensure_environment(extras[command])
    if command == "imbx":
        return call("imbx", *rest)
    if command == "run" and not has_display():
        say("There is no display, so here is Study A in the terminal.")
        return call("imbx", "run", *(rest or [str(ROOT / "resources" / "samples" / "course.arff")]), *STUDY_A)
    ensure_qt_libraries()
    if command == "run":
        return call("imbexplorer", *rest)
    os.chdir(ROOT)
    if command == "test":
        return call("pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", *rest)
    if command == "check":
        checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
        return max([call(*check) for check in checks])
    return call("python", *(["-m", "benchmarks"] if command == "benchmark" else ["packaging/build_app.py"]), *rest)


def other_python_needed() -> str:
    """Where the libraries have no wheels, pip would try to compile them, and fail after a long time."""
    if sysconfig.get_platform() in ("win32", "win-arm64"):
        return "the x64 build of Python, which also runs on Windows 11 on Arm"
    newest = 13 if (sys.platform, platform.machine()) == ("darwin", "x86_64") else 14
    return "" if (3, 11) <= sys.version_info[:2] <= (3, newest) else f"Python 3.11 to 3.{newest} on this system"


def ensure_environment(extra: str) -> None:
    recipe = b"".join([bytes(ROOT), (ROOT / "pyproject.toml").read_bytes(), CONSTRAINTS.read_bytes()])
    stamp = VENV / f"ready-{extra}-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if stamp.exists():
        return
    say(f"Setting up {VENV}. This takes a minute or two, once.")
    if not shutil.which("pip", path=SCRIPTS) and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        if not shutil.which("apt-get"):
            sys.exit("Python could not make a virtual environment; install its venv module.")
        install_system_packages("apt-get", ["python3-venv"])
        subprocess.check_call([sys.executable, "-m", "venv", "--clear", VENV])
    # pip splits a constraint's path at spaces, so both paths are given relative to the checkout.
    install = ["install", "--quiet", "-c", "packaging/constraints.txt", "-e", f".[{extra}]" if extra else "."]
    if subprocess.call([SCRIPTS / "python", "-m", "pip", *install], cwd=ROOT):
        sys.exit("Installing the libraries failed; pip's message is above.")
    for outdated in VENV.glob("ready-*"):
        if outdated.name[-16:] != stamp.name[-16:]:
            outdated.unlink()
    stamp.touch()


def ensure_qt_libraries() -> None:
    missing = [name for name in QT_LIBRARIES if sys.platform == "linux" and not can_load(name)]
    if not missing:
        return
    for column, installer in enumerate(INSTALLERS):
        if shutil.which(installer):
            return install_system_packages(installer, sorted({QT_LIBRARIES[name][column] for name in missing}))
    sys.exit(f"Qt needs these system libraries; install them and try again: {' '.join(missing)}")


def install_system_packages(installer: str, packages: list[str]) -> None:
    command = [installer, *INSTALLERS[installer], *packages]
    prefix = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not prefix or (shutil.which("sudo") and not subprocess.call([*prefix, "true"], stderr=subprocess.DEVNULL)):
        say(f"Installing system packages: {' '.join(packages)}")
        if installer == "apt-get":
            subprocess.call([*prefix, "apt-get", "update", "-qq"])
        if not subprocess.call([*prefix, *command], env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}):
            return
    sys.exit(f"Some system packages are missing. Run this, then try again:\n\n    sudo {shlex.join(command)}\n")


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def call(program: str, *arguments: str) -> int:
    return subprocess.call([SCRIPTS / program, *arguments])


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
