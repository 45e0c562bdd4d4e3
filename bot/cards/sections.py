"""The shape of long text, which the pages and the report both follow."""

from collections.abc import Sequence

from bot.cards.card import Line, bold, line


def paragraph(lines: Sequence[Line]) -> list[Line]:
    if not lines:
        return []
    return [*lines, ()] if lines[-1] else list(lines)


def section(title: str, lines: Sequence[Line]) -> list[Line]:
    return paragraph([line(bold(title)), *lines]) if lines else []
