import socket
import subprocess
import sys
import threading
from contextlib import closing

import numpy as np
import pytest

from imbexplorer.core.errors import StudyError
from imbexplorer.study.executors import cluster
from imbexplorer.study.runner import run_study, stream_study
from imbexplorer.study.study import Study
from support import synthetic

distributed = pytest.importorskip("distributed")

STUDY = Study(
    (synthetic((300, 60), nominal=2, missing=0.05),), ("none", "smote", "adasyn"), ("mlp", "logistic", "tree")
)


@pytest.fixture(scope="module")
def loopback(tmp_path_factory):
    """A real scheduler and two worker processes."""
    folder = tmp_path_factory.mktemp("cluster")
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    shared += ["--scheduler-file", folder / "scheduler.json"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *shared], stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=folder / "scheduler.json", set_as_default=False, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
            address = client.scheduler.address
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_version_mismatch_is_named(loopback, monkeypatch):
    monkeypatch.setattr(cluster, "library_versions", lambda *others: {"scikit-learn": "0.1"})
    with pytest.raises(StudyError, match=r"Version mismatch: worker .* has scikit-learn 1\..* has 0\.1"):
        cluster.ClusterPool(loopback[0])


def test_stop_keeps_finished_cells(loopback):
    stop = threading.Event()
    with closing(cluster.ClusterPool(loopback[0])) as pool:
        for progress in stream_study(STUDY, pool, stop=stop):
            if progress.results.cells:
                stop.set()
    assert progress.message == "Stopped"
    assert 0 < len(progress.results.cells) < len(STUDY.cells)


def test_results_equal_local_ones_even_when_a_worker_is_killed(loopback):
    address, (_, worker, _) = loopback
    shares = []

    def kill_midway(progress):
        shares.append(progress.done)
        if progress.done > 0.3:
            worker.kill()

    results = run_study(STUDY, cluster=address, on_progress=kill_midway)
    assert worker.poll() is not None
    assert len(set(shares)) > 5
    for remote, local in zip(results.cells, run_study(STUDY, jobs=1).cells, strict=True):
        assert np.array_equal(remote.scores, local.scores)


def test_a_lost_scheduler_ends_the_run_with_a_message(loopback):
    address, (scheduler, *_) = loopback
    with pytest.raises(StudyError, match="was lost"):
        run_study(STUDY, cluster=address, on_progress=lambda progress: progress.done > 0.1 and scheduler.kill())


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(StudyError, match=f"Cannot reach a Dask scheduler at {address}"):
            run_study(STUDY, cluster=address)
