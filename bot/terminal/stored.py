"""The history as the operator sees it: every chat's verdicts, and a chat of the terminal's own."""

from bot.cards.card import worded
from bot.settings.app import Settings
from bot.terminal.parsing import verdict_id
from bot.terminal.results import Form, present
from bot.terminal.screen import Screen
from engine.notice import ArbiterError
from engine.verdict import Verdict
from storage import history
from storage.database import StorageError, open_history

CHAT = "terminal"


async def find(settings: Settings, typed: str) -> history.Record:
    id_ = verdict_id(typed)
    async with open_history(settings.data_dir) as store:
        record = await store.read(history.load, None, id_)
    if record is None:
        raise ArbiterError("terminal.no_verdict", id=id_)
    return record


async def deliver(screen: Screen, settings: Settings, verdict: Verdict, form: Form) -> None:
    """The verdict has been paid for, so it is printed even where it cannot be stored."""
    try:
        async with open_history(settings.data_dir) as store:
            verdict = await store.write(history.save, CHAT, CHAT, verdict)
    except StorageError as error:
        reason = worded(error.notice, screen.t)
        raise ArbiterError("terminal.not_stored", reason=reason) from error
    finally:
        present(screen, verdict, form)
