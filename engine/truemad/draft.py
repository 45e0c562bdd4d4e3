"""Read the lines of an agent's reply. Nothing is computed here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.models.ask import UnreadableError

RESULT = "result"
_MAX_LINES = 80
_MAX_READINGS = 4
_BULLET = re.compile(r"^(?:[-*•>#]+|\d{1,2}[.)])\s+")
_BOLD_KEY = re.compile(r"^\*\*(\w+:?)\*\*")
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
        return [text for found, text in self.remarks if found == key and text]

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
    for row in reply.replace("`", "").splitlines():
        yield _BOLD_KEY.sub(r"\1", _BULLET.sub("", row.strip()))


def _read_line(row: str) -> Line | None:
    match = _DEFINITION.fullmatch(row)
    if not match:
        return None
    formula, label, unit, *_ = (
        field.partition("→")[0].strip() for field in f"{match[2]}||".split("|")
    )
    name = RESULT if match[1].casefold() == RESULT else match[1]
    return Line(name, _AFTER_FORMULA.split(formula)[0].strip(), label, unit)
