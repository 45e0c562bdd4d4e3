"""Read JSON Lines, and name the line that is wrong."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bot.cards.card import worded
from engine.notice import ArbiterError
from locales.translator import Translator


def json_lines(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with the number of its line."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            document = json.loads(line)
            json.dumps(document, ensure_ascii=False).encode()  # "\ud83d" is half a character
        except ValueError, RecursionError:
            document = None
        if not isinstance(document, dict):
            raise ArbiterError("eval.not_json", line=number)
        yield number, document


@contextmanager
def on_line(number: int, t: Translator) -> Iterator[None]:
    try:
        yield
    except ArbiterError as error:
        raise ArbiterError("eval.bad_line", line=number, reason=worded(error.notice, t)) from None
