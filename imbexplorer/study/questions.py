"""The analyst's questions: settings that change how the tested rows' scores are read, and no fit."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ..core.errors import StudyError
from ..core.settings import Setting, check_settings, settings_of
from ..core.wording import percent_text

if TYPE_CHECKING:
    from ..data.dataset import Dataset


class _Share(Setting):
    @property
    def accepts(self) -> str:
        return "a share between 0 and 1 such as 0.002, or a percentage such as 0.2%"

    def field_text(self, value: Any) -> str:
        """A percentage, unless that would round it."""
        return percent_text(value) if self.parse(percent_text(value)) == value else self.format(value)

    def _convert(self, text: str) -> Any:
        number = text.strip().removesuffix("%")
        share = float(Decimal(repr(float(number))) / (100 if "%" in text else 1))
        if not 1e-9 <= share < 1:
            raise ValueError(text)
        return share


class _RowsOrPercent(Setting):
    @property
    def accepts(self) -> str:
        return "a whole number of rows such as 200, or a percentage of them such as 5%"

    def _convert(self, text: str) -> Any:
        number = float(text.strip().removesuffix("%"))
        if "%" in text and 0 < number <= 100:
            return f"{number:.12g}%"
        if "%" in text or not (1 <= number < 1e15 and number.is_integer()):
            raise ValueError(text)
        return int(number)


@dataclass(frozen=True)
class Questions:
    budget: int | str | None = _RowsOrPercent(
        "budget",
        "text",
        None,
        "Rows you can check",
        "How many of the tested rows can be checked, highest score first: 200, or 5%. The verdict then goes by what "
        "those find.",
        automatic="no limit",
        metavar="N|P%",
        reported="Of all the tested rows, the top {} by score were taken as checked, with tied rows sharing the last "
        "places equally.",
        scope="testing",
        changes_scores=False,
    ).field()
    prevalence: float | None = _Share(
        "prevalence",
        "text",
        None,
        "Real share of the class",
        "For a file that was sampled: how common the class of interest really is, as 0.002 or 0.2%. Scores, counts "
        "and risks are then given at that share.",
        automatic="as in the file",
        metavar="SHARE",
        reported="The tested rows were reweighted so that the class of interest had a share of {}, and risks were "
        "moved to that share; training rows were not reweighted.",
        scope="fitting",  # A trained model's risks follow it.
        changes_scores=False,
    ).field()
    amount: str | None = Setting(
        "amount",
        "text",
        None,
        "Amount at stake",
        "A numeric attribute with the money in each row. Shows how much of it is caught, and ranks new rows by "
        "expected loss: risk times amount.",
        metavar="NAME",
        attribute_kinds=("numeric",),
        reported="A row's expected loss was its risk times its '{}'. Risks were calibrated by a sigmoid on other "
        "tested rows, unless those were few or in windows of time.",
        scope="fitting",  # A trained model ranks new rows by it.
        changes_scores=False,
    ).field()
    review_cost: float | None = Setting(
        "review_cost",
        "float",
        None,
        "Cost of checking a row",
        "What it costs to check one row, in the amount's units.",
        minimum=0,
        reported="Checking a row cost {}.",
        scope="testing",
        changes_scores=False,
    ).field()
    by: str | None = Setting(
        "by",
        "text",
        None,
        "Subgroups by",
        "An attribute such as sex or region. Shows recall, false alarms and calibration for each of its values.",
        metavar="NAME",
        attribute_kinds=("nominal", "string", "numeric", "date"),
        reported="Rates within the subgroups by '{}' have Wilson's 95% intervals.",
        scope="testing",
        changes_scores=False,
    ).field()

    def __post_init__(self) -> None:
        check_settings(self)
        if self.review_cost is not None and self.amount is None:
            raise StudyError("The cost of checking a row is set against an amount. Name the amount's attribute too.")


QUESTIONS = tuple(setting.name for setting in settings_of(Questions))


def attributes_for(setting: Setting, dataset: Dataset) -> list[str]:
    """Those that the setting may name."""
    return [each.name for each in dataset.attributes if each.kind in setting.attribute_kinds and each.role != "class"]


def check_attribute(setting: Setting, name: str, dataset: Dataset) -> None:
    attribute = dataset.attribute(name)
    if attribute.role == "class":
        raise StudyError(f"'{name}' is the class, so it cannot be given as {setting.name}. Name another attribute.")
    if attribute.kind not in setting.attribute_kinds:
        raise StudyError(
            f"{setting.name} needs a {' or '.join(setting.attribute_kinds)} attribute, but '{name}' of {dataset.name} "
            f"is {attribute.kind}. Change its type, or name another."
        )
