"""The study's settings as real keywords of the public functions, so that help and completion show them."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from ..study.study import SETTINGS

F = TypeVar("F", bound=Callable[..., Any])

_PLACE = "**settings\n"


def takes_settings(*scopes: str) -> Callable[[F], F]:
    """Spell out `**settings` in the signature and in the docstring's parameters: those of these scopes, or all."""
    chosen = [setting for setting in SETTINGS.values() if not scopes or setting.scope in scopes]

    def spell_out(function: F) -> F:
        signature = inspect.signature(function)
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        added = [inspect.Parameter(each.name, inspect.Parameter.KEYWORD_ONLY, default=each.default) for each in chosen]
        function.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        described = "".join(f"{each.name} : {each.accepts}\n    {each.help}\n" for each in chosen)
        function.__doc__ = (inspect.getdoc(function) or "").replace(_PLACE, described)
        return function

    return spell_out
