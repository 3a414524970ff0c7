"""Build the self-contained app in dist/, then this system's installer. Run it through `bootstrap.py build`."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

from bootstrap import QT_LIBRARIES, ROOT

from imbexplorer import __version__
from imbexplorer.workspace.desktop import SUMMARY, freedesktop_files

BUILD, DIST = ROOT / "build", ROOT / "dist"
APP = DIST / "imbexplorer"
_RENAMED = re.compile(r"-[0-9a-f]{8}\.")


def freeze() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    # PyInstaller cannot follow an editable install's mapping of ui/ and resources/ into the package.
    run(
        sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target", BUILD / "site", ROOT
    )
    places = ["--distpath", DIST, "--workpath", BUILD / "work"]
    spec = ROOT / "packaging" / "imbexplorer.spec"
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, spec, cwd=BUILD / "site")


def slim() -> None:
    """On Linux, drop the libraries' symbol tables, and keep one copy of equal files, such as the two programs."""
    files = [path for path in APP.rglob("*") if path.is_file() and not path.is_symlink()]
    # strip damages the libraries that a wheel has renamed with a hash.
    run("strip", "--strip-unneeded", *(p for p in files if ".so" in p.suffixes and not _RENAMED.search(p.name)))
    first: dict[bytes, Path] = {}
    for path in (path for path in files if path.stat().st_size > 100_000):
        if (original := first.setdefault(hashlib.sha256(path.read_bytes()).digest(), path)) != path:
            path.unlink()
            path.hardlink_to(original)


def installed_kibibytes() -> int:
    return sum({each.st_ino: each.st_size for each in map(Path.lstat, APP.rglob("*"))}.values()) // 1024


def debian_package() -> Path:
    root = BUILD / "deb"
    shutil.copytree(APP, root / "opt" / "imbexplorer", symlinks=True, copy_function=os.link)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    libraries = sorted({packages[0] for packages in QT_LIBRARIES.values()})
    control = {
        "Package": "imbexplorer",
        "Version": __version__,
        "Architecture": architecture,
        "Maintainer": "The imbexplorer contributors",
        "Section": "science",
        "Priority": "optional",
        "Installed-Size": installed_kibibytes(),
        "Depends": ", ".join([f"libc6 (>= {platform.libc_ver()[1]})", *libraries]),
        "Recommends": "desktop-file-utils, shared-mime-info",
        "Description": f"explorer for imbalanced classification\n {SUMMARY}.",
    }
    files = {f"usr/share/{name}": content for name, content in freedesktop_files(["imbexplorer"]).items()}
    files["usr/share/doc/imbexplorer/copyright"] = (ROOT / "LICENSE").read_bytes()
    files["DEBIAN/control"] = "".join(f"{key}: {value}\n" for key, value in control.items()).encode()
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    (root / "usr" / "bin").mkdir()
    for program in ("imbexplorer", "imbx"):
        (root / "usr" / "bin" / program).symlink_to(f"/opt/imbexplorer/{program}")
    package = DIST / f"imbexplorer_{__version__}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, package)
    return package


def windows_installer() -> Path:
    compiler = shutil.which("ISCC") or Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    if not Path(compiler).exists():
        sys.exit(f"The app is in {APP}. For an installer, install Inno Setup 6 and build again.")
    run(compiler, f"/DVersion={__version__}", ROOT / "packaging" / "windows.iss")
    return DIST / f"imbexplorer-{__version__}-setup.exe"


def macos_image() -> Path:
    folder, image = BUILD / "image", DIST / f"imbexplorer-{__version__}.dmg"
    shutil.copytree(DIST / "imbexplorer.app", folder / "imbexplorer.app", symlinks=True)
    (folder / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "imbexplorer", "-srcfolder", folder, image)
    return image


def run(*command: str | Path, cwd: Path = ROOT) -> None:
    subprocess.run(command, check=True, cwd=cwd)


if __name__ == "__main__":
    os.umask(0o022)
    freeze()
    if sys.platform == "linux":
        slim()
    installers = {"win32": windows_installer, "darwin": macos_image}
    installer = installers.get(sys.platform, debian_package if shutil.which("dpkg-deb") else lambda: APP)
    print(f"Built {installer()}; the app takes {installed_kibibytes() * 1024 / 1e6:.0f} MB")
