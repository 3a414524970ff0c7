"""The app's entry in the desktop's menu, with its icon and file types."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from importlib import resources
from pathlib import Path

import platformdirs

from ..core.errors import ImbexplorerError
from ..core.files import atomic_write

SUMMARY = "Find out which remedy for class imbalance really helps on your data"
BUNDLE_ID = "org.imbexplorer.imbexplorer"
FILE_TYPES = {
    "arff": ("text/x-arff", "ARFF data", "text/plain"),
    "imbx": ("application/x-imbexplorer-project", "imbexplorer project", "application/zip"),
    "imbm": ("application/x-imbexplorer-model", "imbexplorer model", "application/zip"),
}
_MAKE_SHORTCUT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:IMBX_LINK); $link.TargetPath = $env:IMBX_TARGET;"
    "$link.Arguments = $env:IMBX_ARGUMENTS; $link.IconLocation = $env:IMBX_ICON; $link.Save()"
)


def icon(suffix: str) -> Path:
    return Path(str(resources.files("imbexplorer.resources") / "icons" / f"imbexplorer{suffix}"))


def freedesktop_files(command: list[str]) -> dict[str, bytes]:
    """What Linux desktops need, by path below a `share` folder."""
    entry = {
        "Type": "Application",
        "Name": "imbexplorer",
        "GenericName": "Imbalanced classification",
        "Comment": SUMMARY,
        "Exec": " ".join([*map(_desktop_quoted, command), "%f"]),
        "Icon": "imbexplorer",
        "Categories": "Science;DataVisualization;",
        "MimeType": "".join(f"{mime};" for mime, _, _ in FILE_TYPES.values()),
        "StartupWMClass": "imbexplorer",
    }
    types = "".join(
        f'<mime-type type="{mime}"><comment>{title}</comment><sub-class-of type="{parent}"/>'
        f'<icon name="imbexplorer"/><glob pattern="*.{suffix}"/></mime-type>\n'
        for suffix, (mime, title, parent) in FILE_TYPES.items()
    )
    namespace = "http://www.freedesktop.org/standards/shared-mime-info"
    mime_info = f'<?xml version="1.0"?>\n<mime-info xmlns="{namespace}">\n{types}</mime-info>\n'
    lines = "".join(f"{key}={value}\n" for key, value in entry.items())
    return {
        "applications/imbexplorer.desktop": f"[Desktop Entry]\n{lines}".encode(),
        "mime/packages/imbexplorer.xml": mime_info.encode(),
        "icons/hicolor/scalable/apps/imbexplorer.svg": icon(".svg").read_bytes(),
        "icons/hicolor/512x512/apps/imbexplorer.png": icon(".png").read_bytes(),
    }


def add_menu_entry() -> Path:
    """For this user and this installation. Returns the entry."""
    entry = _entry()
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        {"win32": _add_shortcut, "darwin": _add_launcher}.get(sys.platform, _add_freedesktop)(entry)
    except (OSError, subprocess.CalledProcessError) as error:
        raise ImbexplorerError(f"Cannot make {entry}: {error}") from error
    return entry


def remove_menu_entry() -> None:
    entry = _entry()
    if entry.suffix == ".desktop":
        for name in freedesktop_files([]):
            (entry.parent.parent / name).unlink(missing_ok=True)
        _refresh(entry.parent.parent)
    elif entry.is_dir():
        shutil.rmtree(entry)
    else:
        entry.unlink(missing_ok=True)


def _entry() -> Path:
    home = Path.home()
    programs = Path(os.environ.get("APPDATA", home), "Microsoft", "Windows", "Start Menu", "Programs")
    places = {"win32": programs / "imbexplorer.lnk", "darwin": home / "Applications" / "imbexplorer launcher.app"}
    return places.get(sys.platform, platformdirs.user_data_path() / "applications" / "imbexplorer.desktop")


def _command() -> list[str]:
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("imbexplorer"))]
    return [str(program.with_stem("pythonw") if os.name == "nt" else program), "-P", "-m", "imbexplorer.ui.app"]


def _add_freedesktop(entry: Path) -> None:
    _write_all(entry.parent.parent, freedesktop_files(_command()))
    _refresh(entry.parent.parent)


def _add_shortcut(entry: Path) -> None:
    from PIL import Image

    picture = platformdirs.user_data_path("imbexplorer", False, ensure_exists=True) / "imbexplorer.ico"
    Image.open(icon(".png")).save(picture)
    target, *arguments = _command()
    settings = {"LINK": entry, "TARGET": target, "ARGUMENTS": " ".join(arguments), "ICON": picture}
    environment = os.environ | {f"IMBX_{name}": str(value) for name, value in settings.items()}
    subprocess.run(["powershell", "-NoProfile", "-Command", _MAKE_SHORTCUT], env=environment, check=True)


def _add_launcher(entry: Path) -> None:
    facts = {"CFBundleExecutable": "imbexplorer", "CFBundleIdentifier": f"{BUNDLE_ID}.launcher"}
    facts |= {"CFBundleName": "imbexplorer", "CFBundleIconFile": "imbexplorer.png", "CFBundlePackageType": "APPL"}
    files = {
        "Info.plist": plistlib.dumps(facts),
        "MacOS/imbexplorer": f'#!/bin/sh\nexec {shlex.join(_command())} "$@"\n'.encode(),
        "Resources/imbexplorer.png": icon(".png").read_bytes(),
    }
    _write_all(entry / "Contents", files)
    (entry / "Contents" / "MacOS" / "imbexplorer").chmod(0o755)


def _write_all(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(folder / name) as stream:
            stream.write(content)


def _refresh(share: Path) -> None:
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, share / folder], capture_output=True, check=False)


def _desktop_quoted(word: str) -> str:
    """The Exec key is unescaped twice: as a string, then as a command."""
    escaped = word.translate({ord("\\"): "\\" * 4, ord("%"): "%%"} | {ord(sign): f"\\\\{sign}" for sign in '"`$'})
    return f'"{escaped}"'
