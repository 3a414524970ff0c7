"""The software that did the work, and no other."""

from __future__ import annotations

from collections.abc import Iterator

from ...core import papers
from ...core.version import __version__
from .facts import Applied, StudyFacts, all_of

_PAPERS = {
    "scikit-learn": papers.SCIKIT_LEARN,
    "imbalanced-learn": papers.IMBALANCED_LEARN,
    "LIBSVM": papers.LIBSVM,
    "XGBoost": papers.XGBOOST,
    "LightGBM": papers.LIGHTGBM,
    "CatBoost": papers.CATBOOST,
    "NumPy": papers.NUMPY,
    "SciPy": papers.SCIPY,
}
_WEKA_VERSION = "3.9.7"


def software_sentences(facts: StudyFacts) -> Iterator[str]:
    versions = {name.lower(): version for name, version in facts.results.versions.items()}

    def named(software: str) -> str:
        text = f"{software} {versions.get(software.lower(), '')}".strip()
        return f"{text} ({facts.cite(_PAPERS[software])})" if software in _PAPERS else text

    yield f"The study was run in {named('imbexplorer')}, on {all_of(map(named, ('Python', 'NumPy', 'SciPy')))}."
    steps = [step for each in facts.applied for step in each.method.steps]
    is_recorded = all(step.did for step in steps)
    if not is_recorded:
        yield "That version did not record the methods' default settings, preparation or libraries; a new run would."
    if versions.get("imbexplorer", __version__) != __version__:
        yield f"Intervals and tests were computed from its predictions by imbexplorer {__version__}."
    if not is_recorded:
        return
    users = _users(facts)
    for library, names in users.items():
        yield f"For {all_of(names)}, it used {named(library)}."
    acting = [*facts.classifiers, *(each for each in facts.remedies if each.method.capabilities)]
    if any(not each.method.is_object and not _libraries(each) for each in acting):
        yield f"The {'other ' if users else ''}methods are imbexplorer's own implementations."
    if any(step.imitates_weka for step in steps):
        weka = f"WEKA {_WEKA_VERSION} ({facts.cite(papers.WEKA)})"
        yield f"Those with WEKA's names were written to give the results of {weka}; WEKA itself was not run."


def _users(facts: StudyFacts) -> dict[str, list[str]]:
    users: dict[str, list[str]] = {}
    for applied in (*facts.classifiers, *facts.remedies):
        for library in _libraries(applied):
            users.setdefault(library, []).append(facts.phrase(applied))
    if any(each.role == "words" for data in facts.datasets.values() for each in data.used):
        users.setdefault("scikit-learn", []).append("the weights of words")
    return users


def _libraries(applied: Applied) -> list[str]:
    return [each.text for step in applied.method.steps for each in applied.holding(step.libraries)]
