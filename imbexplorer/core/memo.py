"""Answers about an object that never changes are worked out once."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
Answer = TypeVar("Answer")
Arguments = ParamSpec("Arguments")


def remembered(
    function: Callable[Concatenate[Owner, Arguments], Answer],
) -> Callable[Concatenate[Owner, Arguments], Answer]:
    """Keep each answer for as long as the first argument lives. One that refers to that argument is never freed."""
    answers: WeakKeyDictionary[Any, dict[Any, Answer]] = WeakKeyDictionary()

    @wraps(function)
    def lookup(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        known, key = answers.setdefault(owner, {}), (args, tuple(kwargs.items()))
        if key not in known:
            known[key] = function(owner, *args, **kwargs)
        return known[key]

    return lookup
