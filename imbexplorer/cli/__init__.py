"""The imbx command. Exit status: 0 done; 1 some cell failed; 2 bad input or usage."""

import atexit
import gc
import importlib
import io
import multiprocessing
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import ImbexplorerError
from ..core.shell import unescape
from ..study.executors.tasks import Failure

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    if arguments is None:  # Otherwise another program is calling, whose process is its own affair.
        _tune_process()
    from ..data.io.ahead import read_ahead
    from .arguments import parser
    from .terminal import say

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows is otherwise in a legacy code page.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        words = [unescape(word) for word in (sys.argv[1:] if arguments is None else arguments)]
        options = parser(*words[:1]).parse_args(words)
        if arguments is None and (files := [options.file] if "file" in options else getattr(options, "files", ())):
            read_ahead(Path(files[0]))
        command = importlib.import_module(f"{__name__}.{options.command.replace('-', '_')}_command")
        status: int = command.execute(options)
        sys.stdout.flush()
    except ImbexplorerError as error:
        say(f"imbx: {error}")
        return 2
    except KeyboardInterrupt:
        from ..learning.threads import is_computing

        say("imbx: stopped.")
        if is_computing():  # An orderly exit would free the memory that the fit is still using.
            sys.stderr.flush()
            os._exit(INTERRUPTED)
        return INTERRUPTED
    except BrokenPipeError:  # As when piped into head.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if os.environ.get("IMBX_DEBUG"):
            raise
        say(f"imbx: unexpected error. {Failure.of(error).reason} (Set IMBX_DEBUG=1 for the details.)")
        return 2
    return status


def _tune_process() -> None:
    # The libraries' objects last until the end. Searching them for garbage takes a fifth of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin on the cores that our own need.
