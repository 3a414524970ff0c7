"""The analyst's questions: a budget, an amount, the real share of the class, subgroups and time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..core.errors import StudyError
from ..core.options import suggestion

if TYPE_CHECKING:
    import pandas as pd

    from ..study.results import Results

_LEARNING = "learning"


def ask(results: Results, **questions: Any) -> Results:
    """Read finished results under other questions. Nothing is refitted.

    Parameters
    ----------
    results
        From `run` or `open_results`.
    budget, prevalence, amount, review_cost, by
        As for `run`. Those left out stay as they were, and None takes one back.

    Returns
    -------
    New results, whose scores, verdict, figures, exports and models all follow the questions.

    Examples
    --------
    >>> real = imb.ask(results, budget=200, prevalence="0.172%")
    """
    from ..reports.notebook import ShownResults
    from ..study.reading import reread

    return ShownResults.of(reread(results, questions))


def answers(results: Results, name: str, *, dataset: str | None = None) -> pd.DataFrame:
    """The table that answers one of the analyst's questions.

    Parameters
    ----------
    results
        From `run`, `ask` or `open_results`.
    name : str
        budget, amount, subgroups or windows; or learning, which refits the recommended cell for its learning curve.
    dataset : str, optional
        By default, the first.

    Returns
    -------
    A DataFrame, with the recommended cell first and the ends of each interval in columns of their own. Its
    `attrs["notes"]` say how to read it.

    Examples
    --------
    >>> imb.answers(imb.ask(results, by="sex"), "subgroups")
    """
    from ..reports.tables.answers import ANSWERS, learning_curve_table

    if dataset is not None and dataset not in results.study.by_name:
        raise StudyError(f"There is no data set '{dataset}' here. {suggestion(dataset, results.study.by_name)}")
    if name == _LEARNING:
        table = learning_curve_table(results, dataset)
    elif name not in ANSWERS:
        raise StudyError(f"There is no answer '{name}'. {suggestion(name, [*ANSWERS, _LEARNING])}")
    elif not ANSWERS[name].is_asked(results.study):
        raise StudyError(f"The answer '{name}' needs the setting {ANSWERS[name].setting}.")
    else:
        table = ANSWERS[name].table(results, dataset)
    frame = table.frame()
    frame.attrs["notes"] = list(table.notes)
    return frame
