"""Run the tests of the model and the command line with Windows' Python, under Wine on x86-64 Linux.

  xvfb-run -a python3 packaging/wine.py [ARGUMENTS OF PYTEST]     --last-failed repeats only what failed
  xvfb-run -a python3 packaging/wine.py python ARGUMENTS          any other use of that Python

Needs micromamba, uv, and Debian's wine, wine64 and binutils-mingw-w64-x86-64. It keeps about 2 GB in .wine.
"""

import os
import shutil
import subprocess
import sys

from bootstrap import CONSTRAINTS, ROOT, say

HOME = ROOT / ".wine"
PYTHON = HOME / "python"
LIBRARIES = PYTHON / "Lib" / "site-packages"
PYTHON_VERSION = "3.11"  # Later ones call functions that Wine 8 lacks.
ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEARCH": "win64",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",  # No downloads, menu entries or dialogs.
    "WINEPATH": ";".join(f"Z:{folder}" for folder in (PYTHON, PYTHON / "Library" / "bin")),
    "LC_ALL": "C.UTF-8",  # Wine's own encoding of file names; Python still sees a Windows code page.
}
# The window does not start on Wine 8 with the pinned Qt, and the checks of the distribution need Linux's tools.
TESTS = ["--ignore=tests/ui", "--ignore=tests/packaging", "-p", "no:pytest-qt", "-o", f"cache_dir={HOME / 'pytest'}"]
TESTS += ["--ignore=tests/study/executors/test_cluster.py"]  # Dask does not start.
TESTS += [f"--basetemp={HOME / 'tmp'}"]  # The install names no drive, so tests must stay on that of the checkout.


def main(arguments: list[str]) -> int:
    if missing := [name for name in ("micromamba", "uv", "wine", "x86_64-w64-mingw32-ld") if not shutil.which(name)]:
        sys.exit(f"Install {', '.join(missing)} first.\n\n{__doc__}")
    if not (HOME / "ready").exists():
        say(f"Setting up {HOME}. This takes a few minutes, once.")
        make_python()
        make_prefix()
        (HOME / "ready").touch()
    install_checkout()
    return windows_python(arguments[1:] if arguments[:1] == ["python"] else ["-m", "pytest", *TESTS, *arguments])


def make_python() -> None:
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, *source, f"python={PYTHON_VERSION}")
    # Libraries written in Rust take random bytes from a DLL that Wine 8 lacks. This one forwards to the older call.
    exports = HOME / "bcryptprimitives.def"
    exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", PYTHON / "bcryptprimitives.dll", exports)


def make_prefix() -> None:
    run("wine", "wineboot", "--init")
    run("wine", "winecfg", "-v", "win10")
    # NumPy needs Microsoft's C library. Given to every program, it hangs Wine's own.
    overrides = r"HKCU\Software\Wine\AppDefaults\python.exe\DllOverrides"
    run("wine", "reg", "add", overrides, "/v", "ucrtbase", "/d", "native,builtin", "/f")
    shutil.rmtree(HOME / "prefix/drive_c/windows/system32/WindowsPowerShell")  # Wine's stand-in runs nothing.


def install_checkout() -> None:
    system = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION]
    wheels = ["--only-binary", ":all:", "--no-binary", "liac-arff", "--constraints", CONSTRAINTS.relative_to(ROOT)]
    wanted = ["--requirements", "pyproject.toml", "--all-extras"]
    run("uv", "pip", "install", "--quiet", "--target", LIBRARIES, *system, *wheels, *wanted)
    run("uv", "pip", "install", "--quiet", "--target", LIBRARIES, "--no-deps", "--reinstall", "--editable", ".")


def windows_python(arguments: list[str]) -> int:
    """Under Wine, Python starts only if its standard streams are pipes."""
    command = ["wine", PYTHON / "python.exe", "-u", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=ENVIRONMENT, **pipes) as process:
        process.stdin.close()
        while chunk := process.stdout.read1():
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    return process.returncode


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, cwd=ROOT, env=ENVIRONMENT, timeout=1200)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
