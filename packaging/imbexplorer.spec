# PyInstaller's recipe. build_app.py runs it, after installing the package into build/site.
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from imbexplorer import __version__
from imbexplorer.pipeline.class_paths import CLASSIFIER_PATHS, SAMPLER_PATHS
from imbexplorer.workspace.desktop import BUNDLE_ID, FILE_TYPES, icon
from imbexplorer.study.executors.machine import library_versions

site = Path(SPECPATH).parent / "build" / "site"
own = [path.relative_to(site) for path in (site / "imbexplorer").rglob("*") if path.is_file()]
sources = {".".join(path.with_suffix("").parts).removesuffix(".__init__"): site / path for path in own if path.suffix == ".py"}
compiled = [name for name, path in sources.items() if b"compiling import" in path.read_bytes()]
# The API, commands, tabs and remedies are imported late or by name, so every module is listed.
modules = list(sources)
modules += sorted({path.rpartition(".")[0] for path in CLASSIFIER_PATHS + SAMPLER_PATHS if path.startswith(("sklearn", "imblearn"))})
data = [(site / path, path.parent) for path in own if path.suffix not in (".py", ".pyc")]
data += [item for name in library_versions() if name != "imbexplorer" for item in copy_metadata(name)]
data += [item for name in ("imblearn", "distributed", "dask", "docx") for item in collect_data_files(name, excludes=["**/tests"])]

unused_qt = "Network Qml Quick OpenGL Sql Test Xml Designer Help Concurrent UiTools PrintSupport".split()
analysis = Analysis(
    [Path(SPECPATH) / "launch.py"],
    pathex=[str(site)],
    datas=data,
    hiddenimports=modules,
    # numba files its cache under the source's path, which inside the archive would depend on the working folder.
    # python-docx reaches its templates through its own folders, which must therefore exist.
    module_collection_mode=dict.fromkeys([*compiled, "docx"], "py"),
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=[
        *(f"PySide6.Qt{name}" for name in unused_qt),
        *"tkinter _tkinter readline pytest hypothesis mypy IPython openpyxl setuptools lightgbm xgboost catboost".split(),
        *"PIL.AvifImagePlugin PIL._avif PIL._imagingtk lxml.objectify lxml.html lxml.isoschematron".split(),
        *(f"pyarrow.{name}" for name in "flight _flight substrait _substrait _s3fs _gcsfs _azurefs _hdfs tests".split()),
    ],
)

# Plug-ins that the app never loads, and the libraries that only they need.
unwanted = [f"Qt6{name}" for name in (*unused_qt[:3], "Pdf", "VirtualKeyboard", "EglFS", "EglFs")]
unwanted += "qpdf qtvirtualkeyboard qvnc qtuiotouch qeglfs egldeviceintegrations qgtk3".split()
unwanted += [f"arrow_{name}" for name in "flight python_flight s3 gcs azure".split()]
unwanted += ["Qt/translations/", "PySide6/translations/", "pyarrow/include/", "pyarrow/src/", "pyarrow/tests/", "tbbpool"]


def needed(files):
    return [file for file in files if not any(word in Path(file[0]).as_posix() for word in unwanted)]


sys.path.insert(0, SPECPATH)
from notices import notices

binaries = needed(analysis.binaries)
if sys.platform == "linux":  # System libraries that only the dropped plug-ins needed, such as all of GTK.
    system = [file for file in binaries if file[1].startswith(("/lib/", "/usr/lib/")) and Path(file[0]).name.startswith("lib")]
    system = [file for file in system if "libpython" not in file[0]]
    loaded = {name for file in binaries if file not in system for name, _ in get_imports(file[1])}
    binaries = [file for file in binaries if file not in system or file[0] in loaded]
credits = site.parent / "THIRD-PARTY-NOTICES.txt"
credits.write_text(notices(Path(item[1]) for item in (*analysis.pure, *binaries, *analysis.datas) if item[1]), "utf-8")
papers = [(path.name, str(path), "DATA") for path in (credits, site.parent.parent / "LICENSE")]

archive = PYZ(analysis.pure)
picture = None if sys.platform == "linux" else str(icon(".png"))
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=name == "imbx", icon=picture)
    for name in ("imbexplorer", "imbx")
]
folder = COLLECT(*programs, binaries, needed(analysis.datas), papers, name="imbexplorer")

if sys.platform == "darwin":
    documents = [
        {"CFBundleTypeName": title, "CFBundleTypeExtensions": [suffix], "CFBundleTypeRole": "Editor"}
        for suffix, (_, title, _) in FILE_TYPES.items()
    ]
    BUNDLE(
        folder,
        name="imbexplorer.app",
        icon=picture,
        bundle_identifier=BUNDLE_ID,
        version=__version__,
        info_plist={
            "CFBundleExecutable": "imbexplorer",
            "CFBundleDocumentTypes": documents,
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
        },
    )
