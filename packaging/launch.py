"""The frozen app's entry point. Its two programs differ only in name and in having a console."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if Path(sys.executable).stem.lower() == "imbx":
        from imbexplorer.cli import main
    else:
        from imbexplorer.ui.app import main
    sys.exit(main())
