"""Finds the lists in a text that could be its competing answers."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.intake import cues

LETTERS = {"en": "ABCDEFGHIJKLMNOP", "ru": "АБВГДЕЖЗИКЛМНОПР"}
_LOOKALIKES = str.maketrans("АВСЕABCE", "ABCEАВСЕ")

_TITLE = r"(?:вариант|ответ|решение|расч[её]т|версия|способ|option|answer|solution|approach|method)"
_MARKER = re.compile(
    rf"(?:^[ \t>#*•-]{{0,8}}|(?<=[\s?;,]))(?:(?P<title>{_TITLE} ?[№#]?(?P<index>\d{{1,2}}"
    rf"|[a-pа-р]))"
    r"(?:\*{0,2}(?:[:)]|\.(?!\d)| [-–—](?= ))|\*{0,2}$)"
    r"|[(\[]?(?P<letter>[a-pа-р])(?: \([^()\n]{1,20}\))?\*{0,2}"
    r"(?P<sign>[:)\]]|\.(?= )| [-–—](?= )))(?:\*\*)?",
    re.IGNORECASE | re.MULTILINE,
)
_BULLET = re.compile(
    r"[ \t>]*(?:\[[\d:., ]{4,20}\] )?"  # a quotation, or a line copied from a chat
    r"(?:[-–—*+] |[•▪●◦‣·✅❌👉🔹🔸]|[-–](?=[^\W\d])|\(?(?:i{1,3}|iv)\)"
    r"|[(#]?(?P<ordinal>\d{1,2})(?:\)|\. |(?<=#\d):|\ufe0f?\u20e3))? *"
)
_NAME = r"[*_]{0,2}(?P<name>@?[^\W\d_][\w.'@-]{0,24}(?: [\w.'()-]{1,20}){0,3})[*_]{0,2}"
_LABEL = re.compile(rf"{_NAME}(?: ?:(?!//)| (?:[-–—→]|[-=]>)(?= ))[*_]{{0,2}} *")
_SAYS = re.compile(
    rf"(?P<name>{cues.SPEAKER.pattern})(?: (?:{cues.OPINION.pattern}|got"
    rf"|gets|=))?(?:, что| that| it's)? (?=[~≈$€−-]{{0,2}}\d)",
    re.IGNORECASE,
)
_HEADING = re.compile(rf"^[#•* -]{{0,6}}{_NAME}(?::|(?<=\w)$)[*_]{{0,2}}", re.MULTILINE)
_INLINE_LABEL = re.compile(
    rf"(?:(?<=[?.,;] )|(?<=^)|(?<=\n)){_NAME}(?::| [-–—]) (?=[~≈$€−-]{{0,2}}\d)"
)
_INLINE_ORDINAL = re.compile(r"(?<!\S)(?P<name>\d{1,2})\) ")
_LONE_ANSWER = re.compile(
    r"(?:^[#* ]{0,6}|(?<=[?.] ))(?P<name>(?:мо[йё] |наше? |my |our |proposed )?"
    r"(?:ответ|решение|answer|solution))\*{0,2}:\*{0,2}",
    re.IGNORECASE | re.MULTILINE,
)


class Item(NamedTuple):
    label: str
    start: int  # of its marker
    body: int
    end: int


class Listing(NamedTuple):
    items: list[Item]
    marked: bool = False  # by letters or by a word such as "answer", which inputs seldom are


def listings(text: str) -> Iterator[Listing]:
    """The most explicit forms first."""
    if len(lettered := list(_lettered(text))) > 1:
        yield Listing(_blocks(text, lettered), marked=True)
    headings = [match for match in _HEADING.finditer(text) if _heads_a_solution(match)]
    if len(headings) > 1:
        yield Listing(_blocks(text, [(match["name"], match) for match in headings]))
    yield from (Listing(run) for run in reversed(list(_runs_of_lines(text))))
    for pattern in (_INLINE_ORDINAL, _INLINE_LABEL):
        asked = text.rstrip().rfind("?", 0, -1) + 1
        marks = [(match["name"], match) for match in pattern.finditer(text, asked)]
        if asked and len(marks) > 1:
            yield Listing(_blocks(text, marks))
    if (lone := _LONE_ANSWER.search(text)) and lone.start():
        yield Listing(_blocks(text, [("", lone)]), marked=True)


def split_label(answer: str) -> tuple[str, str]:
    """An answer given on its own may still say whose it is: "Ann: 412"."""
    if marker := _MARKER.match(answer):
        return marker["title"] or marker["letter"], answer[marker.end() :].strip()
    label = _LABEL.match(answer)
    if label and cues.SPEAKER.search(label["name"]) and len(label["name"].split()) < 3:
        return label["name"], answer[label.end() :].strip()
    return "", answer


def _lettered(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Markers that count up from the first letter, in either alphabet or a mix of the two."""
    position = 0
    for marker in _MARKER.finditer(text):
        before = text[max(marker.start() - 2, 0) : marker.start()]
        after_a_word = before[:1].isalpha() and before[1:] == " "
        if after_a_word and marker["sign"] not in (None, ")") and not position:
            continue  # "plan A: $10"
        index = (marker["index"] or marker["letter"]).upper()
        expected = {str(position + 1), *(row[position : position + 1] for row in LETTERS.values())}
        if {index, index.translate(_LOOKALIKES)} & expected:
            position += 1
            yield marker["title"] or marker["letter"], marker


def _heads_a_solution(heading: re.Match[str]) -> bool:
    """A speaker's name with a line or more of its own below it."""
    below = heading.string[heading.end() : heading.end() + 300].lstrip(" ").split("\n")
    following = next((line for line in below[1:] if line.strip()), "")
    is_speaker = cues.SPEAKER.match(heading["name"]) and (
        ":" in heading[0] or " " not in heading["name"]
    )
    return bool(
        is_speaker and (not below[0] or ("=" in following and not _LABEL.search(following)))
    )


def _blocks(text: str, marks: Sequence[tuple[str, re.Match[str]]]) -> list[Item]:
    """Each item runs to the next; the last, to the end or to a closing question."""
    ends = [mark.start() for _, mark in marks[1:]]
    last = marks[-1][1].end()
    end = len(text)
    if ends and "\n" not in text[marks[0][1].end() : ends[0]].strip():
        line_end = text.find("\n", last + 1)
        if line_end > 0 and "=" not in text[line_end:]:
            end = line_end
    closing = re.search(r"(?:\n|(?<=[.,;)] ))[^\W\d][^\n.?,\d]{0,80}\?+\s*\Z", text[last:end])
    ends.append(last + closing.start() if closing else end)
    return [
        Item(label, mark.start(), mark.end(), stop)
        for (label, mark), stop in zip(marks, ends, strict=True)
    ]


def _runs_of_lines(text: str) -> Iterator[list[Item]]:
    """Neighbouring lines of one form: bulleted, numbered, "name: value" or a bare figure."""
    lines = (_line(line) for line in re.finditer(r"^[ \t]*\S.*", text, re.MULTILINE))
    for form, group in groupby(lines, key=lambda line: line[0]):
        items = [item for _, item in group]
        if not form:
            continue
        if not items[0].start:
            del items[0]  # "Break-even: rent 240k, margin 380" is the problem itself
        # Inputs and answers may share one list: the answers then come last.
        named = [i for i, item in enumerate(items) if cues.names_input(item.label)]
        rest = items[named[-1] + 1 :] if named else items
        if len(rest) > 1 and cues.name_speakers([item.label for item in rest]):
            items = rest
        if len(items) > 1:
            yield items


def _line(line: re.Match[str]) -> tuple[str, Item]:
    text, end = line.string, line.end()
    bullet = _BULLET.match(text, line.start(), end)
    assert bullet  # every part of the pattern is optional
    label = _LABEL.match(text, bullet.end(), end) or _SAYS.match(text, bullet.end(), end)
    body = label.end() if label else bullet.end()
    item = Item(label["name"] if label else bullet["ordinal"] or "", line.start(), body, end)
    if body == end or line[0].rstrip().endswith("?"):
        return "", item
    if bullet[0].strip():
        return "numbered" if bullet["ordinal"] else "bulleted", item
    if label:
        return "labelled", item
    return (
        "bare" if re.fullmatch(r"[~≈$€−-]{0,2}\d[\d ,.]*\D{0,6}", line[0].strip()) else ""
    ), item
