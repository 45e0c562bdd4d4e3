"""Split long text into messages that every messenger takes, with the styles whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.cards.card import Line, Span

PAGE_LENGTH = 2500  # Slack takes 3,000 in a section; the rest is left for a page's own heading

# The most that a character grows to when a messenger escapes it.
_ESCAPED = {"&": 5, "<": 4, ">": 4, "*": 3, "_": 3, "~": 3, "`": 3}
# More than the markup takes: Telegram keeps only 100 styled spans in a message.
_STYLE = 26


def paginate(lines: Sequence[Line], limit: int = PAGE_LENGTH) -> list[Sequence[Line]]:
    """Always at least one page. A paragraph that fits on a page is not divided between two."""
    pages: list[list[Line]] = [[]]
    used = 0
    for paragraph in _paragraphs(lines, limit):
        sizes = [_line_size(line) for line in paragraph]
        if pages[-1] and used + 1 + sum(sizes) > limit >= sum(sizes):
            pages.append([])
            used = 0
        for number, (line, size) in enumerate(zip(paragraph, sizes, strict=True)):
            gap: list[Line] = [()] if number == 0 and pages[-1] else []
            if pages[-1] and used + len(gap) + size > limit:
                pages.append([])
                gap, used = [], 0
            pages[-1] += [*gap, line]
            used += len(gap) + size
    return list(pages)


def _paragraphs(lines: Sequence[Line], limit: int) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in (*lines, ()):
        if any(span.text for span in line):
            paragraph += _split(line, limit - 1)
        elif paragraph:
            yield paragraph
            paragraph = []


def _split(line: Line, limit: int) -> Iterator[Line]:
    piece: list[Span] = []
    room = limit
    for span in line:
        if _markup_size(span) > limit // 2:
            span = Span(span.text)
        start = 0
        while start < len(span.text):
            end = _cut(span.text, start, room - _markup_size(span), may_break_word=not piece)
            if end > start:
                piece.append(replace(span, text=span.text[start:end]))
                room -= _span_size(piece[-1])
            if end < len(span.text):
                yield tuple(piece)
                piece, room = [], limit
            start = end
    if piece:
        yield tuple(piece)


def _cut(text: str, start: int, room: int, may_break_word: bool) -> int:
    for end in range(start, len(text)):
        room -= _character_size(text[end])
        if room < 0:
            after_space = text.rfind(" ", start, end) + 1
            return after_space or (max(end, start + 1) if may_break_word else start)
    return len(text)


def _character_size(character: str) -> int:
    return _ESCAPED.get(character, 2 if character > "\uffff" else 1)


def _markup_size(span: Span) -> int:
    style = _STYLE if span.url or span.style != "plain" else 0
    return style + sum(map(_character_size, span.url or ""))


def _span_size(span: Span) -> int:
    return _markup_size(span) + sum(map(_character_size, span.text))


def _line_size(line: Line) -> int:
    return sum(map(_span_size, line)) + 1
