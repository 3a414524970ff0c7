"""The licences of everything that the frozen app holds."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)
_SUPPLIED = Path(__file__).parent / "licences"
_QT = ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt")  # The LGPL is a set of additions to the GPL.
_LEFT_OUT_OF_WHEELS = {"liac-arff": ("liac-arff.txt",), "pyside6_essentials": _QT, "shiboken6": ("Qt.txt",)}
_INTRODUCTION = """imbexplorer is under the MIT licence (see LICENSE). This app also holds the software below.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3, as is fpdf2. Qt's libraries are
separate files in this folder, which you may replace, and the whole app can be rebuilt from imbexplorer's source with
other versions of any of them. Qt's source is at https://download.qt.io.
The sample data is credited in imbexplorer/resources/samples.
"""


def notices(collected: Iterable[Path]) -> str:
    """`collected` holds the original of every file that goes into the app."""
    files = set(collected)
    held = {
        each.name.lower(): each
        for each in metadata.distributions()
        if each.name != "imbexplorer" and not files.isdisjoint(_files(each))
    }
    sections = [_INTRODUCTION, _section(f"Python {sys.version.split()[0]}", _python_licence())]
    sections += [_section(f"{each.name} {each.version}", licence_text(each)) for _, each in sorted(held.items())]
    return "\n".join([*sections, *_system_libraries(files)])


def licence_text(distribution: metadata.Distribution) -> str:
    files = [file for file in _files(distribution) if _is_licence(file)]
    files += [_SUPPLIED / name for name in _LEFT_OUT_OF_WHEELS.get(distribution.name.lower(), ())]
    if not files:
        raise LookupError(f"{distribution.name} comes without its licence. Add the text to {_SUPPLIED}.")
    return "\n".join(dict.fromkeys(file.read_text("utf-8", "replace") for file in files))


def _files(distribution: metadata.Distribution) -> list[Path]:
    return [Path(file.locate()) for file in distribution.files or ()]


def _is_licence(file: Path) -> bool:
    named = _LICENCE_FILE.match(file.name) or ".dist-info/licenses/" in file.as_posix()
    return bool(named) and file.suffix not in (".py", ".pyc") and file.is_file()


def _python_licence() -> str:
    base = Path(sys.base_prefix)
    found = [*base.glob("LICENSE.txt"), *base.glob("lib/python3*/LICENSE.txt")]
    return found[0].read_text("utf-8", "replace") if found else "Python Software Foundation License, version 2."


def _system_libraries(collected: Iterable[Path]) -> list[str]:
    """On Debian and its kin, the libraries that came from the building system."""
    if not shutil.which("dpkg-query"):
        return []
    system = [path for path in collected if path.as_posix().startswith(("/lib/", "/usr/lib/"))]
    patterns = [f"*/{path.name}" for path in system if ".so" in path.suffixes]
    found = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True, check=False).stdout
    files = {name: Path("/usr/share/doc", name, "copyright") for name in re.findall(r"^[^:\s]+", found, re.MULTILINE)}
    return [_section(name, file.read_text("utf-8", "replace")) for name, file in sorted(files.items()) if file.exists()]


def _section(title: str, text: str) -> str:
    return f"{'=' * 79}\n{title}\n{'=' * 79}\n{text.strip()}\n"
