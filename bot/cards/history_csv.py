"""The history as a CSV file that Excel opens with a double click."""

import csv
import re
from collections.abc import Iterable
from io import StringIO

from bot.cards.figures import as_number
from bot.cards.headline import headline
from bot.cards.listing import outcome_name
from bot.cards.text import one_line
from engine.truemad.verdict import CalculationVerdict
from engine.verdict import Verdict
from locales.translator import Translator

_COLUMNS = (
    "id",
    "date",
    "kind",
    "text",
    "outcome",
    "verdict",
    "value",
    "unit",
    "models",
    "revises",
)
# Excel set to the other language divides cells at the other separator, so guard both.
_FORMULA_START = re.compile(r'(^|[;,])(?="*[=+\-@＝＋－＠])')


def history_csv(verdicts: Iterable[Verdict], t: Translator) -> bytes:
    """Where the comma is the decimal mark, Excel expects semicolons between cells."""
    mark = t.decimal_mark
    output = StringIO()
    writer = csv.writer(output, delimiter=";" if mark == "," else ",")
    writer.writerow(t(f"report.column.{column}") for column in _COLUMNS)
    writer.writerows(_row(verdict, mark, t) for verdict in verdicts)
    return output.getvalue().encode("utf-8-sig")


def _row(verdict: Verdict, mark: str, t: Translator) -> list[str | int | None]:
    value, unit = "", ""
    if isinstance(verdict, CalculationVerdict) and verdict.outcome != "unreliable":
        number = as_number(verdict.value)
        if number is not None:
            value, unit = f"{number:.15g}".replace(".", mark), verdict.unit
    return [
        verdict.id,
        f"{verdict.created_at:%Y-%m-%d %H:%M}",
        t(f"report.kind.{verdict.kind}"),
        _as_text(verdict.text),
        outcome_name(verdict.outcome, t),
        _as_text(headline(verdict, t)[1]),
        value,
        _as_text(unit),
        _as_text(", ".join(verdict.models)),
        verdict.revision.of if verdict.revision else None,
    ]


def _as_text(text: str) -> str:
    return _FORMULA_START.sub(r"\1'", one_line(text))
