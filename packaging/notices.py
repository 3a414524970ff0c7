"""The licences of everything that the frozen app holds."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)
_INTRODUCTION = """imbexplorer is under the MIT licence (see LICENSE). This app also holds the software below.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3, as is fpdf2. Qt's libraries are
separate files in this folder, which you may replace, and the whole app can be rebuilt from imbexplorer's source with
other versions of any of them. Qt's source is at https://download.qt.io and the licence at
https://www.gnu.org/licenses/lgpl-3.0.html. The sample data is credited in imbexplorer/resources/samples.
"""


def notices(modules: Iterable[str], binaries: Iterable[Path]) -> str:
    """`modules` and `binaries` are what PyInstaller collected."""
    owners = metadata.packages_distributions()
    names = {name for module in modules for name in owners.get(module.partition(".")[0], ())} - {"imbexplorer"}
    sections = [_INTRODUCTION, _section(f"Python {sys.version.split()[0]}", _python_licence())]
    sections += [_distribution(metadata.distribution(name)) for name in sorted(names, key=str.lower)]
    return "\n".join([*sections, *_system_libraries(binaries)])


def _distribution(distribution: metadata.Distribution) -> str:
    facts = distribution.metadata
    files = [Path(file.locate()) for file in distribution.files or () if _LICENCE_FILE.match(file.name)]
    texts = [
        file.read_text("utf-8", "replace") for file in files if file.is_file() and file.suffix not in (".py", ".pyc")
    ]
    stated = facts.get("License-Expression") or facts.get("License") or "See the project's page."
    return _section(f"{facts['Name']} {distribution.version}", "\n".join(dict.fromkeys(texts)) or stated)


def _python_licence() -> str:
    base = Path(sys.base_prefix)
    found = [*base.glob("LICENSE.txt"), *base.glob("lib/python3*/LICENSE.txt")]
    return found[0].read_text("utf-8", "replace") if found else "Python Software Foundation License, version 2."


def _system_libraries(binaries: Iterable[Path]) -> list[str]:
    """On Debian and its kin, the libraries that came from the building system."""
    if not shutil.which("dpkg-query"):
        return []
    patterns = [f"*/{path.name}" for path in binaries if path.parts[1] in ("lib", "usr")]
    found = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True, check=False).stdout
    files = {name: Path("/usr/share/doc", name, "copyright") for name in re.findall(r"^[^:\s]+", found, re.MULTILINE)}
    return [_section(name, file.read_text("utf-8", "replace")) for name, file in sorted(files.items()) if file.exists()]


def _section(title: str, text: str) -> str:
    return f"{'=' * 79}\n{title}\n{'=' * 79}\n{text.strip()}\n"
