"""Choosing where a study runs."""

from ...core.errors import StudyError
from .cluster import ClusterPool
from .inline import Inline
from .local import LocalPool
from .tasks import Executor


def open_executor(jobs: int | None = None, cluster: str | None = None) -> Executor:
    if cluster:
        return ClusterPool(cluster)
    if jobs is not None and jobs < 1:
        raise StudyError(f"The number of jobs must be at least 1, not {jobs}.")
    return Inline() if jobs == 1 else LocalPool(jobs)
