"""`show`: one stored verdict, printed or written to a file."""

import asyncio
from pathlib import Path

from bot.settings.app import load_settings
from bot.terminal.results import Form, present
from bot.terminal.screen import Screen
from bot.terminal.stored import find
from engine.notice import ArbiterError
lazy from bot.cards.picture import picture
lazy from bot.cards.report import report


def show_verdict(
    screen: Screen, id_: str, form: Form, picture_file: str | None, report_file: str | None
) -> None:
    record = asyncio.run(find(load_settings(), id_))
    verdict = record.verdict
    screen.speak(verdict.language)
    if picture_file:
        _save(screen, picture_file, picture(verdict, screen.t))
    if report_file:
        _save(screen, report_file, report(verdict, screen.t).encode())
    present(screen, verdict, form, chat=record.chat)


def _save(screen: Screen, name: str, content: bytes) -> None:
    try:
        Path(name).write_bytes(content)
    except OSError as error:
        raise ArbiterError("terminal.unwritable", name=name, reason=str(error.strerror)) from None
    screen.note(screen.t("terminal.saved", path=name))
