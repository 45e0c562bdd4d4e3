"""What a section reports: rows of the tables in docs/performance.md."""

import math
from typing import NamedTuple

MISSED = "**missed**"
HEADINGS = {
    "Targets": ("Measure", "Target", "Figure", "Result"),
    "Against paper": (
        *("Request and profile", "Went to a second stage", "Median", "95th percentile"),
        *("The same with stalls", "Calls", "Tokens"),
    ),
    "Under load": ("Measure", "Figure"),
    "Features": ("Feature and size", "Terminal", "Telegram", "Slack"),
    "Parts": ("Measure", "Figure"),
    "Accuracy": ("Measure", "Figure"),
}


class Row(NamedTuple):
    table: str
    cells: tuple[str, ...]

    @property
    def markdown(self):
        return f"| {' | '.join(self.cells)} |\n"


def row(table, *cells):
    return Row(table, cells)


def target(measure, wanted, figure, is_met):
    return row("Targets", measure, wanted, figure, "met" if is_met else MISSED)


def percentile(values, rank):
    return sorted(values)[math.ceil(len(values) * rank / 100) - 1]


def duration(seconds):
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.01 else 1}f} ms"


def markdown(table, rows):
    headings = HEADINGS[table]
    head = [row(table, *headings), row(table, *["---"] * len(headings))]
    return "".join(each.markdown for each in [*head, *rows])
