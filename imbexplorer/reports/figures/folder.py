"""Every figure of a study, saved to one folder with a file of their captions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...core.errors import DataError, ImbexplorerError, StudyError
from ...core.files import atomic_write, failure_reason
from ...core.outputs import Output
from ...data.dataset import files_of
from ...study.results import Results
from ...study.study import Study
from .gallery import VIEWS
from .view import DATASETS, View

FORMATS = ("png", "svg", "pdf")
CAPTIONS = "captions.txt"


@dataclass(frozen=True)
class FigureFolder:
    """Call `check` before the study runs; `write` checks again, before it draws anything."""

    path: Path
    format: str = "png"
    columns: int = 2
    overwrite: bool = False
    switch: str = "overwrite=True"  # How this user sets `overwrite`.

    def check(self, study: Study) -> None:
        if self.format not in FORMATS:
            raise DataError(f"Cannot save figures as '{self.format}': choose {', '.join(FORMATS)}.")
        if self.path.is_dir():
            for name in (*self._planned(study), CAPTIONS):
                self._output(study, name).check()
        elif self.path.exists():
            raise DataError(f"Cannot save figures in {self.path}: it is a file, not a folder.")
        else:
            Output(self.path, "figures").check()

    def write(self, results: Results) -> list[Path]:
        """Returns the figures' files. The captions also say why a figure is left out."""
        from .chosen import figure_named
        from .style import caption_of, figure_bytes, print_theme

        study, theme = results.study, print_theme(self.columns)
        if not results.succeeded:
            raise StudyError("There are no results to draw.")
        self.check(study)
        try:
            self.path.mkdir(exist_ok=True)
        except OSError as error:
            raise DataError(f"Cannot make the folder {self.path}: {failure_reason(error, self.path)}.") from error
        saved, captions, left_out = [], [], []
        for name, (view, dataset) in self._planned(study).items():
            if view.lacks(results):
                continue
            try:
                figure = figure_named(results, view.name, theme, dataset=dataset)
            except ImbexplorerError as error:
                left_out.append(f"Not drawn: {name}\n{error}")
                continue
            self._output(study, name).write(partial(_save, figure_bytes(figure, f".{self.format}")))
            saved.append(self.path / name)
            captions.append(f"{name} ({25.4 * figure.get_figwidth():.0f} mm wide)\n{caption_of(figure)}")
        self._output(study, CAPTIONS).write(partial(_save, _paragraphs([*captions, *left_out])))
        return saved

    def _planned(self, study: Study) -> dict[str, tuple[View, str | None]]:
        """By file name. With several data sets, a figure of one starts with its number and name."""
        planned: dict[str, tuple[View, str | None]] = {}
        for number, dataset in enumerate(study.by_name, 1):
            words = re.sub(r"[\W_]+", "-", dataset)[:40].strip("-")
            start = f"{number}-{words}-" if len(study.by_name) > 1 else ""
            for view in VIEWS.values():
                if view.group != DATASETS:
                    planned[f"{start}{view.name}.{self.format}"] = view, dataset
        return planned | {
            f"{view.name}.{self.format}": (view, None) for view in VIEWS.values() if view.group == DATASETS
        }

    def _output(self, study: Study, name: str) -> Output:
        inputs = files_of(*study.datasets, study.protocol.test)
        return Output(self.path / name, "figures", inputs, self.overwrite, self.switch)


def _paragraphs(texts: Sequence[str]) -> bytes:
    return ("\n\n".join(texts) + "\n").encode()


def _save(content: bytes, path: Path) -> None:
    with atomic_write(path) as stream:
        stream.write(content)
