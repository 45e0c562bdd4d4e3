"""Finds arithmetic that is written out in prose: "5 шт × 620 ₽ = 3 100 ₽"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from engine.arithmetic import FormulaError, evaluate
from engine.intake.types import Number

_PIECE = re.compile(r"\*\*|=>|->|[<>!]=|[^\W\d_]+|[^ ⟦⟧]")
_SIGNS = (
    {sign: sign for sign in "+-*/^()="}
    | dict.fromkeys("×·⋅∙", "*")
    | dict.fromkeys("−–", "-")
    | {"÷": "/", "**": "^", "≈": "=", "[": "(", "]": ")"}
)
_OPERATORS = frozenset("+-*/^")
_UNIT_AFTER = re.compile(
    r" ?(?:[^\W\d_]{2,20}|[гчмлhmg])\.?(?: (?![xх] )[^\W\d_]{1,20}){0,2}(?: ?/ ?[^\W\d_]{1,20})?"
    r"(?= ?[-−–+*×·/÷=≈)]| [xх] \d)"
    r"| ?/ ?[^\W\d_]{2,20}"
)
_NEXT_WORD = re.compile(r" ?(?![xх]\b|[xх]\d)([^\W\d_]{1,3})")
_SYMBOL = re.compile(r"[A-Za-zх]|[^A-Za-zА-я].*")
_TIMES = re.compile(r" ?[xхXХ] ?\(?")
# After one of these the digits are only the end of a longer expression.
_OPERATOR_WORDS = re.compile(
    r"of|times|plus|minus|by|less|and|than|half|twice|double|sqrt|log|ln|mod|from|[b-hj-z]"
    r"|от|на|из|плюс|минус|раза?|половина|корень|[хи]",
    re.IGNORECASE,
)
_CLEAN_BREAKS = frozenset(":;,.\n=?•>\"'«—|") | {"=>", "->", "→", "⇒"}


class Token(NamedTuple):
    kind: str  # an operator, a bracket, "=", "number" or "other"
    text: str
    start: int
    end: int
    number: Number | None = None
    unit: str = ""


@dataclass(frozen=True)
class Sum:
    tokens: Sequence[Token]

    @property
    def numbers(self) -> list[Number]:
        return [token.number for token in self.tokens if token.number]

    @property
    def signs(self) -> list[str]:
        return [token.kind for token in self.tokens if token.kind in _OPERATORS]

    @property
    def units(self) -> set[str]:
        return {token.unit for token in self.tokens} - {"", "%"}

    @property
    def only_adds(self) -> bool:
        return set(self.signs) <= {"+", "-"}

    def value(self, *, other_readings: bool = False) -> Fraction | None:
        parts, values = [], {}
        for index, token in enumerate(self.tokens):
            before = self.tokens[index - 1]
            if token.kind == "(" and before.end == token.start and before.kind in ("number", ")"):
                parts.append("*")
            parts.append(f"n{index}" if token.number else token.kind)
            if number := token.number:
                value = (other_readings and number.other_reading) or number.value
                values[parts[-1]] = Fraction(value) / (100 if number.unit == "%" else 1)
        try:
            return evaluate(" ".join(parts), values)
        except FormulaError:
            return None


class Equation(NamedTuple):
    left: Sum
    sign: Token
    right: Sum


def tokenize(text: str, numbers: Sequence[Number]) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    for number in numbers:
        if number.start < position:
            continue
        tokens += _between(text, position, number.start, tokens[-1] if tokens else None)
        unit = _UNIT_AFTER.match(text, number.end)
        words = unit[0].replace("/", " ").split() if unit else []
        if any(len(word) > 1 and _OPERATOR_WORDS.fullmatch(word) for word in words):
            unit = None
        position = unit.end() if unit else number.end
        word = _NEXT_WORD.match(text, number.end)
        name = number.unit or (word[1].lower() if word else "")
        tokens.append(Token("number", number.text, number.start, position, number, name))
    return tokens + _between(text, position, len(text), None)


def _between(text: str, start: int, end: int, previous: Token | None) -> list[Token]:
    """The tokens from one number to the next."""
    gap = text[start:end]
    if previous and previous.unit == "%" and gap in (" of ", " от "):
        return [Token("*", gap, start, end)]
    if previous and gap in (" : ", ":"):
        return [Token("/", gap, start, end)]
    return [
        Token(
            _kind(piece, gap, bool(previous)), piece[0], start + piece.start(), start + piece.end()
        )
        for piece in _PIECE.finditer(gap)
        if piece[0] != "~"
    ]


def _kind(piece: re.Match[str], gap: str, between_numbers: bool) -> str:
    if piece[0] in "xхXХ" and between_numbers and _TIMES.fullmatch(gap.removeprefix(")")):
        return "*"
    return _SIGNS.get(piece[0], "other")


def sum_at(tokens: Sequence[Token], first: int) -> Sum:
    """The arithmetic that starts at a token, up to any word or unmatched bracket."""
    end, last, depth = first, first, 0
    while end < len(tokens) and tokens[end].kind not in ("other", "="):
        depth += (tokens[end].kind == "(") - (tokens[end].kind == ")")
        remark = (
            tokens[end].kind == "("
            and end == last > first
            and tokens[end].start > tokens[end - 1].end
        )
        if depth < 0 or remark:
            break
        end += 1
        if not depth:
            last = end if tokens[end - 1].kind in ("number", ")") else last
    return Sum(tokens[first:last])


def _sum_before(tokens: Sequence[Token], end: int) -> Sum | None:
    """None unless the arithmetic is whole: in "x + 2 * 3" and "half of 4 + 2" it is not."""
    first, depth = end, 0
    while first and tokens[first - 1].kind not in ("other", "="):
        depth += (tokens[first - 1].kind == ")") - (tokens[first - 1].kind == "(")
        if depth < 0:
            break
        first -= 1
    before = tokens[first - 1] if first else None
    if first < end and tokens[first].kind == "-" and (not before or before.text == "\n"):
        return Sum(tokens[first + 1 : end])  # a bullet
    if first == end or tokens[first].kind in _OPERATORS:
        return None
    if before and before.text not in _CLEAN_BREAKS and before.kind == "other":
        glued = before.end == tokens[first].start
        if glued or _OPERATOR_WORDS.fullmatch(before.text):
            return None
    if before and before.text == "—" and first > 1 and tokens[first - 2].number:
        return None
    return Sum(tokens[first:end])


def equations(tokens: Sequence[Token]) -> Iterator[Equation]:
    """Each "=" with an operation on numbers to its left and only numbers to its right."""
    for index, sign in enumerate(tokens):
        left = _sum_before(tokens, index) if sign.kind == "=" else None
        if not left or not left.signs:
            continue
        right = sum_at(tokens, index + 1)
        end = index + 1 + len(right.tokens)
        if right.numbers and not _goes_on(tokens[end - 1], tokens[end : end + 2]):
            yield Equation(left, sign, right)


def _goes_on(last: Token, following: Sequence[Token]) -> bool:
    """Whether what follows a result changes it: "5x", "5 + y", "5²", "2 times 3"."""
    if not following:
        return False
    word = following[0]
    if word.kind in _OPERATORS:
        return word.kind != "-" or len(following[-1].text) == 1  # a dash may open a remark
    if word.start == last.end and word.text.isalnum():
        return bool(_SYMBOL.fullmatch(word.text))
    is_operation = _OPERATOR_WORDS.fullmatch(word.text) and word.text not in ("and", "и")
    return bool(is_operation and following[-1].number)
