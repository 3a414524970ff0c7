import configparser
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from imbexplorer.workspace import desktop
from support import ROOT

FOLDERS = {"imbexplorer": "imbexplorer", **{name: f"imbexplorer/{name}" for name in ("ui", "resources", "docs")}}


@pytest.fixture
def source(tmp_path):
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def test_the_wheel_holds_every_source_file(source):
    expected = {
        f"{inside}/{path.relative_to(source / folder).as_posix()}"
        for folder, inside in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True, capture_output=True
    )
    (wheel,) = (source / "dist").iterdir()
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected
    zipfile.ZipFile(wheel).extractall(site := source / "site")
    search = "from imbexplorer.workspace import manual; assert manual.search('Holm'); print(manual.FOLDER)"
    assert subprocess.check_output([sys.executable, "-c", search], cwd=site, text=True).strip() == str(
        site / "imbexplorer/docs"
    )


@pytest.mark.parametrize("forbidden", ["from PySide6 import QtCore", "import ui", "from ..reports import export"])
def test_the_import_contracts_catch_qt_and_upward_imports(source, forbidden):
    (source / "imbexplorer/evaluation/bad.py").write_text(forbidden)
    linter = shutil.which("lint-imports", path=Path(sys.executable).parent)
    done = subprocess.run([linter], cwd=source, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": "."})
    assert (done.returncode, "evaluation.bad" in done.stdout) == (1, True)


def test_the_model_never_imports_the_window():
    """The contract cannot see `imbexplorer.ui`, which exists only once installed."""
    lines = (line for path in (ROOT / "imbexplorer").rglob("*.py") for line in path.read_text("utf-8").splitlines())
    imports = [line.split()[1] for line in lines if line.lstrip().startswith(("import ", "from ")) and line.split()[1:]]
    assert [name for name in imports if "ui" in name.split(".")] == []


def test_every_dependency_has_a_tested_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pinned = (ROOT / "packaging/constraints.txt").read_text().lower().replace("_", "-")
    assert [name for name in project["dependencies"] if f"\n{name.split('>')[0].lower()}==" not in pinned] == []


@pytest.mark.skipif(sys.platform != "linux", reason="freedesktop files")
def test_the_menu_entry_is_added_and_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my apps/100% é/python")
    entry = configparser.ConfigParser(interpolation=None)
    assert desktop.add_menu_entry() == tmp_path / "applications/imbexplorer.desktop"  # The name that the window gives.
    entry.read(tmp_path / "applications/imbexplorer.desktop", "utf-8")
    assert entry["Desktop Entry"]["Exec"] == '"/my apps/100%% é/python" "-P" "-m" "imbexplorer.ui.app" %f'
    globs = ElementTree.parse(tmp_path / "mime/packages/imbexplorer.xml").findall(".//{*}glob")
    assert [glob.get("pattern") for glob in globs] == ["*.arff", "*.imbx", "*.imbm"]
    desktop.remove_menu_entry()
    assert list(tmp_path.rglob("imbexplorer.*")) == []
