"""Hand out one verdict as a report, or a chat's history as a table or as data."""

import asyncio
from typing import Literal

from bot.cards.history_csv import history_csv
from bot.cards.report import report
from bot.chat.events import Message
from bot.chat.turn import Turn
from engine.notice import ArbiterError
from engine.request import File
from engine.verdict import Verdict
from storage import history

Format = Literal["csv", "json"]

_PER_FILE = 2000  # keeps a file under Telegram's 50 MB, and memory flat


async def send_report(turn: Turn, id_: int) -> None:
    verdict = (await turn.record(id_)).verdict
    page = await asyncio.to_thread(report, verdict, turn.t)
    file = File(name=f"verdict-{id_}.html", content=page.encode(), media_type="text/html")
    await turn.send_file(file, turn.t("chat.caption", id=id_), about=id_)


async def command(turn: Turn, message: Message) -> None:
    await send_history(turn, "json" if "json" in message.text.lower() else "csv")


async def send_history(turn: Turn, form: Format) -> None:
    after = 0
    while verdicts := await _next_verdicts(turn, after):
        await turn.acknowledge()
        if form == "csv":
            content, media_type = await asyncio.to_thread(history_csv, verdicts, turn.t), "text/csv"
        else:
            content, media_type = await asyncio.to_thread(_json, verdicts), "application/json"
        name = f"history-from-{verdicts[0].id}.{form}" if after else f"history.{form}"
        file = File(name=name, content=content, media_type=media_type)
        await turn.send_file(file, turn.t("chat.exported", count=len(verdicts)))
        after = verdicts[-1].id or 0
    if not after:
        raise ArbiterError("chat.history.empty", verify=turn.spell("verify"))


async def _next_verdicts(turn: Turn, after: int) -> list[Verdict]:
    verdicts: list[Verdict] = []
    while len(verdicts) < _PER_FILE:
        if not (records := await turn.store.read(history.batch, turn.place.chat, after)):
            break
        verdicts += (record.verdict for record in records)
        after = verdicts[-1].id or 0
    return verdicts


def _json(verdicts: list[Verdict]) -> bytes:
    return ("[\n" + ",\n".join(verdict.model_dump_json() for verdict in verdicts) + "\n]").encode()
