"""A project as others may see it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from ..data.dataset import Dataset
from ..data.removed import without_other_columns, without_removed
from ..study.results import Results
from ..study.study import Study

if TYPE_CHECKING:
    from . import Project


def shareable(project: Project) -> Project:
    """With no data set quoting what its edits removed, and no test file holding columns that the data has lost."""
    data = cache(without_removed)
    studies = [each.study for each in (project.results, *project.other_results) if each]
    asked_about = {name for each in (*studies, project.study) if each for name in each.named_attributes.values()}

    @cache
    def test_file(test: Dataset | None) -> Dataset | None:
        return None if test is None else without_removed(without_other_columns(test, project.dataset, asked_about))

    def study(old: Study) -> Study:
        protocol = replace(old.protocol, test=test_file(old.protocol.test))
        return replace(old, datasets=tuple(map(data, old.datasets)), protocol=protocol)

    def results(old: Results) -> Results:
        return replace(old, study=study(old.study))

    return replace(
        project,
        dataset=data(project.dataset),
        study=project.study and study(project.study),
        results=project.results and results(project.results),
        other_results=tuple(map(results, project.other_results)),
        original=None if project.original is None else data(project.original),
        test_file=test_file(project.test_file),
    )
