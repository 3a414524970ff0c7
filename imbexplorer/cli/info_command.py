"""imbx info"""

from argparse import Namespace
from typing import Any

from ..core.shell import quote
from ..data.profile.health import describe_with_findings, findings
from ..data.profile.summary import describe
from .files import load_input, reading_notes
from .terminal import print_json, print_rows, print_text


def execute(options: Namespace) -> int:
    dataset = load_input(options.file, options, quiet=True)
    if "json" in options:
        print_json(describe_with_findings(dataset))
        return 0
    found, facts = findings(dataset), describe(dataset)
    print_text(f"{dataset.name}: {len(dataset):,} rows, {len(dataset.attributes):,} attributes", "bold")
    for line in filter(None, (dataset.source.guessed if dataset.source else "", *reading_notes(dataset))):
        print_text(line)
    if total := sum(dataset.class_counts.values()):
        ratio = f", imbalance ratio {dataset.imbalance_ratio:,.2f}" if dataset.imbalance_ratio else ""
        counts = [(label, f"{rows:,}", f"{rows / total:.1%}") for label, rows in dataset.class_counts.items()]
        print_rows(f"Class {dataset.class_name}{ratio}", ("Label", "Rows", "Share"), counts, (False, True, True))
    elif dataset.class_name is None:
        print_text("No class yet: name one with --class NAME, or make one with --cut NAME=VALUE.")
    roles = ["" if each.used else "not used" if each.role == "feature" else each.role for each in dataset.attributes]
    rows = map(_attribute_row, facts["attributes"], roles)
    columns = ("Name", "Type", "Missing", "Distinct", "Mean", "Role")
    print_rows("Attributes", columns, rows, (False, False, True, True, True, False))
    if found:
        print_text("\nHealth", "bold")
    for finding in found:
        print_text(f"- {finding.text}")
        if finding.fix:
            print_text(f"  {finding.fix_title}: --edit {quote(finding.fix)}", "dim")
    return 0


def _attribute_row(facts: dict[str, Any], role: str) -> tuple[str, ...]:
    mean = "" if facts.get("mean") is None else f"{facts['mean']:,.6g}"
    return facts["name"], facts["type"], f"{facts['missing']:,}", f"{facts['distinct']:,}", mean, role
