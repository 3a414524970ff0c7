import importlib.util
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import psutil
import pytest

from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.study.executors.inline import Inline
from imbexplorer.study.executors.local import LocalPool
from imbexplorer.study.executors.tasks import WORKER_DIED, Stopped, Task
from imbexplorer.study.planning import plan_splits
from imbexplorer.study.runner import run_study, stream_study
from imbexplorer.study.study import Study
from support import synthetic

STUDY = Study((synthetic(nominal=2, missing=0.05),), ("none", "smote"), ("mlp", "logistic", "forest:trees=5", "knn"))


@pytest.fixture(scope="module")
def pool():
    with closing(LocalPool(2)) as pool:
        yield pool


@pytest.fixture(scope="module")
def expected():
    return run_study(STUDY, jobs=1)


def same_scores(results, expected):
    return all(np.array_equal(a.scores, b.scores) for a, b in zip(results.cells, expected.cells, strict=True))


def test_workers_give_the_same_numbers_as_one_process(pool, expected):
    assert same_scores(list(stream_study(STUDY, pool))[-1].results, expected)


def test_a_killed_workers_task_is_redone(pool, expected):
    killed = False
    for progress in stream_study(STUDY, pool):
        if not killed and (busy := [worker for worker in pool._workers if worker.busy]):
            busy[0].process.kill()
            killed = True
        results = progress.results
    assert killed
    assert same_scores(results, expected)


def test_a_task_that_always_kills_its_worker_fails_alone(pool):
    class Fatal:
        def __getattr__(self, name):
            return getattr(pool, name)

        def submit(self, task):
            fatal = any(pipeline.classifier.canonical == "knn" for pipeline in task.arguments[-1])
            return pool.submit(Task(os._exit, (9,)) if fatal else task)

    study = replace(
        STUDY, remedies=("none",), classifiers=("knn", "logistic"), protocol=replace(STUDY.protocol, folds=2)
    )
    knn, logistic = list(stream_study(study, Fatal()))[-1].results.cells
    assert "worker process died" in knn.error
    assert logistic.error is None


def test_a_worker_that_dies_during_a_submit_is_not_taken_for_idle(monkeypatch):
    with closing(LocalPool(1)) as pool:
        doomed = pool.submit(Task(time.sleep, (600,)))
        (worker,), discard = pool._workers, pool._discard

        def die_just_after_the_check(unwanted):
            discard(unwanted)
            worker.process.kill()
            assert doomed.result(60).worker_died

        monkeypatch.setattr(pool, "_discard", die_just_after_the_check)
        assert pool.submit(Task(abs, (-3,))).result(60) == 3


def test_a_task_that_ran_out_of_memory_beside_another_is_redone_alone(expected):
    class Cramped(Inline):
        """Has room for one task. A second one kills both."""

        def __init__(self):
            self.running, self.deaths = [], 0

        def capacity(self):
            return 2

        def memory(self):
            return 1e12

        def submit(self, task):
            self.running.append((task, future := Future()))
            return future

        def finish(self):
            crowded = len(self.running) > 1
            self.deaths += crowded
            for task, future in self.running:
                future.set_result(WORKER_DIED if crowded else Inline().submit(task).result())
            self.running.clear()

    cramped = Cramped()
    with patch("imbexplorer.study.runner._POLL_SECONDS", 0):
        for progress in stream_study(STUDY, cramped):
            results = progress.results
            cramped.finish()
    assert cramped.deaths
    assert same_scores(results, expected)


def test_stop_kills_a_long_fit_and_keeps_finished_cells(pool):
    study = Study((synthetic((40000, 20000), shift=0.1),), classifiers=("svm:kernel=rbf,c=1000", "zero-r"))
    stop, fitting = threading.Event(), []
    for progress in stream_study(study, pool, stop=stop):
        if progress.results.cells and (fitting := fitting or [w.process for w in pool._workers if w.busy]):
            stop.set()
    assert (progress.message, [cell.classifier for cell in progress.results.cells]) == ("Stopped", ["zero-r"])
    assert not any(process.is_alive() for process in fitting)


def test_call_answers_fails_and_stops(pool):
    large = np.arange(1_000_000.0)
    assert np.array_equal(pool.call(np.negative, large), -large)
    with pytest.raises(ImbexplorerError, match="Open a data set"):
        pool.call(Study, ())
    stop = threading.Event()
    stop.set()
    with pytest.raises(Stopped):
        pool.call(time.sleep, 600, stop=stop)


def test_an_unguarded_script_works_and_its_workers_die_with_it(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\nfrom imbexplorer.study.executors.local import LocalPool\n"
        "pool = LocalPool(1)\nprint(pool.call(os.getpid), flush=True)\npool.call(time.sleep, 600)\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert worker in [child.pid for child in children]
    _, left = psutil.wait_procs(children, timeout=20)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []


def test_workers_map_large_data_and_let_go_of_it(pool):
    study = Study((synthetic((30000, 3000), numeric=8),), classifiers=("logistic",))
    assert same_scores(list(stream_study(study, pool))[-1].results, run_study(study, jobs=1))
    splits, _ = plan_splits(study, study.datasets[0])
    assert pool.submit(Task(backing, (), splits)).result(60) == "mmap"
    pool.abort()
    assert not pool._data


def backing(splits):
    array = splits.matrix.numbers
    while isinstance(array, np.ndarray):
        array = array.base
    return type(array.obj).__name__


def test_a_study_loads_its_slow_modules_ahead_of_the_first_fit():
    with closing(LocalPool(1)) as pool:
        stream = stream_study(replace(STUDY, classifiers=("tree",)), pool)
        next(stream)
        assert pool.call(lambda: "sklearn.tree" in sys.modules)
        stream.close()


def test_every_declared_module_exists():
    declared = {module for entry in (*REMEDIES, *CLASSIFIERS) for module in entry.modules}
    assert len(declared) > 5
    assert all(map(importlib.util.find_spec, declared))
