"""Choose what a card has room for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import IntEnum

from bot.cards.card import Line, plain_text
from bot.cards.text import clip

CARD_LENGTH = 900
_AT_A_GLANCE = 750  # what is merely nice to have does not fill a card to the brim


class Need(IntEnum):
    ALWAYS = 0  # the verdict, and what keeps it honest
    FIRST = 1
    SECOND = 2
    THIRD = 3
    SPARE = 4


# One place on the card in ever fuller forms. A form replaces the one needed more.
Part = Mapping[Need, Sequence[Line]]

GAP: Part = {Need.ALWAYS: [()]}


def fit(parts: Sequence[Part]) -> list[Line]:
    """Keep the parts' order, and give room to the most needed forms first."""
    chosen = [part.get(Need.ALWAYS, ()) for part in parts]
    used = sum(map(_length, chosen))
    for need in Need:
        limit = CARD_LENGTH if need < Need.SPARE else _AT_A_GLANCE
        for place, part in enumerate(parts):
            if need not in part:
                continue
            growth = _length(part[need]) - _length(chosen[place])
            if used + growth <= limit:
                chosen[place] = part[need]
                used += growth
    return _squeezed([line for lines in chosen for line in lines])


def fullest(parts: Sequence[Part]) -> list[Line]:
    return [line for part in parts if part for line in part[max(part)]]


def _length(lines: Sequence[Line]) -> int:
    return len(plain_text(lines)) + 1 if lines else 0


def _squeezed(lines: list[Line]) -> list[Line]:
    """Where even the shortest forms are too many, the longest lose their ends; none is lost."""
    first, *rest = lines
    width = CARD_LENGTH
    while _length([first, *rest]) > CARD_LENGTH + 1 and width > 1:
        width = width * 9 // 10
        rest = [_cut(line, width) for line in lines[1:]]
    return [first, *rest]


def _cut(line: Line, width: int) -> Line:
    for place, span in enumerate(line):
        if len(span.text) > width:
            gap = " " if span.text.startswith(" ") else ""
            return (*line[:place], replace(span, text=gap + clip(span.text, max(width - 1, 1))))
        width -= len(span.text)
    return line
