"""A study's setting is a dataclass field, declared once.

Its bounds, flag, keyword, form field, stored key and part in the reuse of results all derive from that.
"""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

from .options import Option


@dataclass(frozen=True, kw_only=True)
class Setting(Option):
    """`scope` says what it bears on: every fit, every way of testing, or only cross-validation or a split."""

    scope: Literal["fitting", "testing", "cv", "split"]
    changes_scores: bool = True  # If not, finished cells can be kept when it changes.
    reported: str = ""  # The methods text's sentence for any value but the default; {} stands for the value.
    metavar: str = ""  # What stands for its value in a command's help, if its kind does not say.
    attribute_kinds: tuple[str, ...] = ()  # If it names an attribute, the kinds that suit.

    def field(self) -> Any:
        return field(default=self.default, metadata={Setting: self})

    def field_text(self, value: Any) -> str:
        """The value as a form offers it for editing."""
        return self.format(value)


def settings_of(holder: Any) -> tuple[Setting, ...]:
    """Those that a dataclass declares."""
    return tuple(each.metadata[Setting] for each in fields(holder) if Setting in each.metadata)


def check_settings(holder: Any) -> None:
    """For a frozen dataclass's `__post_init__`."""
    for setting in settings_of(holder):
        object.__setattr__(holder, setting.name, setting.checked(getattr(holder, setting.name)))
