"""Choose what a card has room for."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

from bot.cards.card import Line, plain_text

CARD_LENGTH = 900


class Need(IntEnum):
    ALWAYS = 0  # the verdict, and what keeps it honest
    FIRST = 1
    SECOND = 2
    THIRD = 3
    SPARE = 4


# One place on the card in ever fuller forms. A form replaces the one needed more.
Part = Mapping[Need, Sequence[Line]]


def fit(parts: Sequence[Part]) -> list[Line]:
    """Keep the parts' order, and give room to the most needed forms first."""
    chosen = [part.get(Need.ALWAYS, ()) for part in parts]
    room = CARD_LENGTH - sum(map(_length, chosen))
    for need in Need:
        for place, part in enumerate(parts):
            if need in part and (growth := _length(part[need]) - _length(chosen[place])) <= room:
                chosen[place] = part[need]
                room -= growth
    return [line for lines in chosen for line in lines]


def fullest(parts: Sequence[Part]) -> list[Line]:
    return [line for part in parts if part for line in part[max(part)]]


def _length(lines: Sequence[Line]) -> int:
    return len(plain_text(lines)) + 1 if lines else 0
