"""Read the lines of an agent's reply. Nothing is computed here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.intake.units import CURRENCY_SIGNS
from engine.models.ask import UnreadableError

RESULT = "result"
_MAX_LINES = 80
_MAX_READINGS = 4
_BULLET = re.compile(r"^(?:[-*•>#]+|\d{1,2}[.)])\s+")
# Two stars after an operand are a power; only those that follow none open bold text.
_BOLD = re.compile(r"(^|[|=:] ?)\*\*(?=\S)(.+?)(?<=\S)\*\*(?![\w(]| ?-?[\d(])")
_NOTHING = re.compile(
    r"\W*(?:none|n/a|no|nothing|нет|не требуется|не применимо)?\W*", re.IGNORECASE
)
_NO = ("no", "no.", "нет")
_SPACED_NAME = re.compile(r"([^\W\d]\w*(?: \w+){1,3}) ?=[^=|]+\|")
_ECHO = re.compile(r"\b(n\d+) \([\d ,.%$€₽]+\)")  # n1 (1200)
# Only where it is plainly a share: "price - 19%" goes back to its author.
_SHARE = re.compile(r"([*×/] ?|\(1 ?[-+−] ?)([\w.]+) ?%(?! ?[\w(])")
_OPERATION = re.compile(r"\S ?[-+*/×÷−^]")
_CALL = re.compile(r"\w\(")
_GROUPED = re.compile(r"(?<![\w.,])[1-9]\d{0,2}(?:,\d{3})+\b")
_DECORATION = re.compile(rf"[{CURRENCY_SIGNS}]|\b(?:math|np)\.")
_REMARK = re.compile(r"([^\W\d]\w*)\s?:\s*(.*)")
_DEFINITION = re.compile(r"([^\W\d]\w*)\s*=(?!=)(.+)")
# Whatever follows a formula as "= 12" or "→ 12" is the model's own arithmetic.
_AFTER_FORMULA = re.compile(r"(?<![<>=!])=(?!=)|→|≈|#")


@dataclass(frozen=True)
class Line:
    """`name = formula | label | unit`"""

    name: str
    formula: str
    label: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Variant:
    """`topic | taken | other | name = formula; ...`: the sheet with some lines replaced."""

    topic: str
    taken: str
    other: str
    changes: tuple[Line, ...]
    equal: bool = False


@dataclass(frozen=True)
class Draft:
    lines: tuple[Line, ...]
    remarks: tuple[tuple[str, str], ...]  # every `key: text`, with the key in lower case

    def all(self, key: str) -> list[str]:
        """Models fill in a form's every line: "ask: none" asks nothing. "No" is an answer."""
        texts = [text for found, text in self.remarks if found == key]
        return [
            text
            for text in texts
            if not _NOTHING.fullmatch(text) or (key == "answer" and text.casefold()[:3] in _NO)
        ]

    def last(self, key: str) -> str:
        return next(reversed(self.all(key)), "")

    @property
    def variants(self) -> list[Variant]:
        found = [
            read_variant(text, equal=key == "equal")
            for key, text in self.remarks
            if key in ("other", "equal")
        ]
        return [each for each in found if each.changes and each.other][:_MAX_READINGS]


def read_draft(reply: str) -> Draft:
    """Lines in neither form are the model's thinking, and are passed over."""
    lines, remarks = [], []
    for row in _rows(reply):
        if line := _read_line(row):
            lines.append(line)
        elif remark := _REMARK.fullmatch(row):
            remarks.append((remark[1].casefold(), remark[2]))
    if len(lines) > _MAX_LINES:
        raise UnreadableError(f"a sheet has at most {_MAX_LINES} lines")
    return Draft(tuple(lines), tuple(remarks))


def read_variant(text: str, equal: bool = False) -> Variant:
    """The labels are filled from the right, since small models leave out the first ones."""
    fields = [field.strip() for field in text.split("|")]
    split = next((n for n, field in enumerate(fields) if _DEFINITION.match(field)), len(fields))
    topic, taken, other = ["", "", "", *fields[:split]][-3:]
    changes = (_read_line(part.strip()) for part in "|".join(fields[split:]).split(";"))
    return Variant(topic, taken, other, tuple(filter(None, changes)), equal)


def _rows(reply: str) -> Iterator[str]:
    reply = reply.replace("`", "")
    rows = [_BULLET.sub("", row.strip("| \t")) for row in reply.splitlines()]
    if "**" in reply:
        rows = [_BOLD.sub(r"\1\2", row) for row in rows]
    spaced = {match[1] for row in rows[:_MAX_LINES] if (match := _SPACED_NAME.match(row))}
    for row in rows:
        formula, bar, words = row.partition("|")
        if spaced and not _REMARK.match(row):
            for name in sorted(spaced, key=len, reverse=True):
                formula = formula.replace(name, name.replace(" ", "_"))
        yield formula + bar + words


def _read_line(row: str) -> Line | None:
    match = _DEFINITION.fullmatch(row)
    if not match:
        return None
    fields = f"{match[2]}||".split("|")[:3]
    formula, label, unit = [field.partition("→")[0].strip() for field in fields]
    name = RESULT if match[1].casefold() == RESULT else match[1]
    return Line(name, _plain(_AFTER_FORMULA.split(formula)[0].strip()), label, unit)


def _plain(formula: str) -> str:
    """Without the signs that models add by habit. A lone "$25" or "19%" keeps its unit."""
    formula = _ECHO.sub(lambda echo: echo[1], formula).rstrip(";")
    if not _OPERATION.search(formula):
        return formula
    if ", " in formula or not _CALL.search(formula):  # else it may be min(50,100)
        formula = _GROUPED.sub(lambda digits: digits[0].replace(",", ""), formula)
    formula = _DECORATION.sub("", formula)
    if "%" not in formula:
        return formula
    return _SHARE.sub(r"\1(\2 / 100)", re.sub(r"([*×] ?100) ?%", r"\1", formula))
