"""Results go to stdout and all else to stderr. No text is ever markup or a terminal escape."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal

lazy from rich.console import Console
lazy from rich.live import Live
lazy from rich.spinner import Spinner
lazy from rich.table import Column, Table
lazy from rich.text import Text

from locales.translator import Translator
lazy from bot.cards.card import Line, Span
lazy from engine.notice import Notice

# Control characters, line separators, marks that reverse the writing, halves of characters.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_STYLES = {"plain": "", "bold": "bold", "italic": "dim", "code": "cyan"}


def system_translator() -> Translator:
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return Translator("ru" if next(filter(None, names), "").startswith("ru") else "en")


class Screen:
    def __init__(self) -> None:
        self.t = system_translator()
        self._spinner: Spinner | None = None

    def speak(self, language: str) -> None:
        self.t = Translator(language)

    def say(self, text: str) -> None:
        print(_safe(text))

    def show(self, lines: Iterable[Line]) -> None:
        if not sys.stdout.isatty():
            self.say("\n".join("".join(map(_spelled, line)) for line in lines))
            return
        console = Console(soft_wrap=True)
        for line in lines:
            console.print(Text.assemble(*((_spelled(span), _STYLES[span.style]) for span in line)))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Figures under their headings, each row named by its first cell."""
        figures = (Column(heading, justify="right", overflow="fold") for heading in header[1:])
        table = Table(Column(header[0], no_wrap=True), *figures, box=None, padding=(0, 0, 0, 1))
        for row in rows:
            table.add_row(*row)
        width = None if sys.stdout.isatty() else 120
        Console(markup=False, emoji=False, highlight=False, width=width).print(table)

    def emit(self, document: Mapping[str, object], indent: int | None = None) -> None:
        """JSON, in UTF-8 whatever the locale."""
        text = json.dumps(document, ensure_ascii=False, indent=indent, default=_as_string)
        self.write(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n")

    def write(self, content: bytes) -> None:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()

    def note(self, text: str) -> None:
        print(_one_line(text), file=sys.stderr)

    def announce(self, notice: Notice) -> None:
        text = self.t(notice.key, **notice.values)
        if self._spinner and notice.key == "model.local.downloading":
            self.update(text)
        else:
            self.note(text)

    @property
    def is_live(self) -> bool:
        return sys.stderr.isatty()

    @contextmanager
    def waiting(self, text: str) -> Iterator[None]:
        """A spinner with the latest `update`, where a person is watching."""
        if not self.is_live:
            yield
            return
        try:
            spinner = Spinner("dots")
            # Rich carries what is printed meanwhile over to stderr; a pipe must keep its own.
            with Live(
                spinner,
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            ):
                self._spinner = spinner
                self.update(text)
                yield
        finally:
            self._spinner = None

    def update(self, text: str) -> None:
        if self._spinner:
            self._spinner.update(text=Text(_one_line(text)))


def _safe(text: str) -> str:
    return _UNSAFE.sub("", text)


def _one_line(text: str) -> str:
    return _safe(" ".join(text.splitlines()))


def _spelled(span: Span) -> str:
    """Not every terminal can open a link, so its address is written out."""
    return _safe(f"{span.text} <{span.url}>" if span.url not in (None, span.text) else span.text)


def _as_string(value: Decimal | datetime) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else value.isoformat()
