"""Ctrl+C in the middle of a fit that would otherwise take many minutes."""

import signal
import subprocess
import sys

import pytest

import imbexplorer as imb
from support import synthetic

# It says when the compiled fit begins. The wait below only tells stopping from finishing; it measures no speed.
ANNOUNCING = """
import signal, sys, sklearn.svm._libsvm as libsvm
signal.signal(signal.SIGINT, signal.default_int_handler)  # A suite that runs in the background ignores it.
fit = libsvm.fit
libsvm.fit = lambda *a, **k: (print("fitting", flush=True), fit(*a, **k))[1]
"""
SLOW = "svm:kernel=rbf,c=1000000"


@pytest.mark.skipif(sys.platform == "win32", reason="a signal cannot be sent to one process there")
@pytest.mark.parametrize(
    ("code", "status"),
    [
        (f"from imbexplorer.cli import main; sys.exit(main('run d.csv -c {SLOW} --jobs 1'.split()))", 130),
        (f"from imbexplorer.cli import main; sys.exit(main('train d.csv -c {SLOW} -o m.imbm'.split()))", 130),
        (
            f"import imbexplorer as imb; imb.run('d.csv', 'none', '{SLOW}', jobs=1)",
            -signal.SIGINT,
        ),
    ],
    ids=["run", "train", "python"],
)
def test_ctrl_c_does_not_wait_for_the_fit(code, status, tmp_path):
    imb.save(synthetic((20000, 10000), shift=0), tmp_path / "d.csv")
    with subprocess.Popen([sys.executable, "-c", ANNOUNCING + code], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().strip() == b"fitting"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == status
        finally:
            process.kill()
