"""Find the text and the label in each row of a file, by the columns' names or their content."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice

from bot.evaluation.labels import is_label
from bot.evaluation.lines import json_lines
from engine.notice import ArbiterError
from engine.text import caseless

CLAIM_NAMES = ("claim", "statement", "утверждение", "высказывание", "тезис")
PROBLEM_NAMES = ("problem", "задача", "условие", "расчет")
# In order of preference, where a file has several.
_TEXT_NAMES = (*CLAIM_NAMES, *PROBLEM_NAMES, "question", "вопрос", "text", "текст", "input")
_LABEL_NAMES = (
    *("label", "метка", "target", "gold", "truth", "right", "expected", "expect", "эталон"),
    *("correct", "правильный", "верный", "answer", "ответ", "verdict", "вердикт", "true"),
    *("верно", "истина", "правда", "result", "результат"),
)
_SEPARATORS = "\t;,"  # on a tie the comma loses, since it is also a decimal mark
_SAMPLE = 50

_Record = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    line: int
    text: str
    label: object
    heading: str = ""  # the known name of the text's column


def rows_of(text: str) -> Iterator[Row]:
    return _from_json(text) if text.lstrip().startswith(("{", "[{", "[\n")) else _from_table(text)


def _named(names: Sequence[str], known: Sequence[str]) -> dict[int, str]:
    """The columns with a known name, best first; a whole name is better than a word of one."""
    words = [re.findall(r"[^\W_]+", caseless(name)) for name in names]
    whole = [(at, word) for word in known for at, own in enumerate(words) if own == [word]]
    part = [(at, word) for word in known for at, own in enumerate(words) if word in own]
    return {at: word for at, word in (*whole, *part) if len(words[at]) < 4}


def _from_json(text: str) -> Iterator[Row]:
    for line, document in json_lines(text):
        names, values = list(document), list(document.values())
        texts = {
            at: name
            for at, name in _named(names, _TEXT_NAMES).items()
            if isinstance(values[at], str)
        }
        at = next(iter(texts), None)
        label = next((other for other in _named(names, _LABEL_NAMES) if other != at), None)
        if at is None or label is None:
            raise ArbiterError("eval.no_fields", line=line)
        yield Row(line, values[at], values[label], texts[at])


def _from_table(text: str) -> Iterator[Row]:
    separator = max(_SEPARATORS, key=lambda each: _labelled_rows(text, each))
    records = list(_records(text, separator))
    # A title or Excel's "sep=;" may stand above the header.
    for start, (_, cells) in enumerate(records[:_SAMPLE], 1):
        if any(map(is_label, cells)) and not _is_header(cells):
            break
        if _is_header(cells):
            at, heading = next(iter(_named(cells, _TEXT_NAMES).items()))
            label = next(other for other in _named(cells, _LABEL_NAMES) if other != at)
            return _rows(records[start:], len(cells), at, label, heading)
    if records and all(len(cell.split()) < 3 and not is_label(cell) for cell in records[0][1]):
        del records[0]  # a header in words of the person's own
    return _by_content(records)


def _is_header(cells: Sequence[str]) -> bool:
    at = next(iter(_named(cells, _TEXT_NAMES)), None)
    if at is None or (any(map(is_label, cells)) and len(cells[at].split()) > 1):
        return False
    return bool(_named(cells, _LABEL_NAMES).keys() - {at})


def _by_content(records: Sequence[_Record]) -> Iterator[Row]:
    """The text is the wordiest column, and the label the one other that is not the rows' number."""
    if not records:
        raise ArbiterError("eval.empty")
    ((width, _),) = Counter(len(cells) for _, cells in records).most_common(1)
    sample = [cells for _, cells in records if len(cells) == width][:_SAMPLE]
    columns = list(zip(*sample, strict=True))
    at = max(range(width), key=lambda column: sum(map(len, columns[column])))
    labels = [
        column
        for column in range(width)
        if column != at and 2 * sum(map(is_label, columns[column])) >= len(sample)
    ]
    if len(labels) > 1 and labels[0] == 0 and all(map(str.isdecimal, columns[0])):
        del labels[0]
    if len(labels) != 1:
        raise ArbiterError("eval.no_columns")
    return _rows(records, width, at, labels[0])


def _rows(
    records: Sequence[_Record], width: int, at: int, label: int, heading: str = ""
) -> Iterator[Row]:
    for line, cells in records:
        if len(cells) > width:
            raise ArbiterError("eval.ragged", line=line)
        cells += [""] * (width - len(cells))
        yield Row(line, cells[at], cells[label], heading)


def _labelled_rows(text: str, separator: str) -> int:
    try:
        sample = list(islice(_records(text, separator), _SAMPLE))
    except ArbiterError:
        return 0
    return sum(
        _is_header(cells) or (len(cells) > 1 and any(map(is_label, cells))) for _, cells in sample
    )


def _records(text: str, separator: str) -> Iterator[_Record]:
    """Each row that holds anything, with the line that it starts on."""
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise ArbiterError("eval.ragged", line=line) from None
