"""Write this release's data folder, which every later one must open: run it before a release.

`python -m tests.bot.operating.record_release` replaces `releases/VERSION`, and no other.
"""

import asyncio
import os
import shutil
import sqlite3
from contextlib import chdir, closing
from importlib.metadata import version
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from storage import grants
from storage.database import open_history
from tests.bot.conversation.team import CLAIMS, GROUP, HOODIE, Team, eventually
from tests.bot.conversation.test_replies import OBJECTIONS
from tests.bot.operating.steps import begin
from tests.fakes.models import FakeModels
from tests.fakes.telegram import FakeTelegram

RELEASES = Path(__file__).with_name("releases")
OWNER, ADMITTED, DENIED = 1, 9, 3
CONTEXT = "we sell hoodies"
UNFINISHED = "Shorter forms get more sign-ups"
_SOURCE = ("terms.txt", b"Returns are free for thirty days after delivery.")


async def _converse(team):
    async with open_history(team.settings.data_dir) as store:
        await team.answer(team.command("start", await store.write(grants.invite), person=OWNER))
    await team.answer(team.command("allow", team.chat.person_id(ADMITTED)))
    await team.answer(team.command("deny", team.chat.person_id(DENIED)))
    await team.answer(team.command("settings", f"context {CONTEXT}", chat=GROUP))

    claim = await team.verify(chat=GROUP)
    await team.answer(team.press(claim, "right"))
    await team.card(team.chat.reply(claim, OBJECTIONS["en"], person=2))
    await team.card(team.press(claim, "deeper"))
    await team.verify(team.sum, chat=GROUP)
    await team.card(team.chat.say("Returns are free", files=[_SOURCE]))

    await team.answer(team.command("verify", CLAIMS["ru"], chat=GROUP), "Опубликованные")
    sheet = await team.answer(team.command("calc", HOODIE, chat=GROUP), "713,41")
    await team.settled()
    await team.answer(team.chat.reply(sheet, "возвраты 35%, пересчитай"), "665,96")
    await team.settled()

    team.hold_models()
    await begin(team, UNFINISHED, chat=GROUP)
    await eventually(lambda: team.query("SELECT 1 FROM jobs WHERE message IS NOT NULL"))


async def record(target):
    async with FakeModels() as models, FakeTelegram() as chat:
        chat.ids = count(1_000_000)  # clear of the ids that a later test's messages get
        chat.updates._ids = count(1)
        async with Team(chat, models, "en") as team:
            await _converse(team)
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir()
    for file in team.settings.data_dir.glob("*.sqlite3"):
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("VACUUM INTO ?", [str(target / file.name)])


if __name__ == "__main__":
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        patch.dict(os.environ, {"ARBITER_DATA_DIR": folder}, clear=True),
    ):
        asyncio.run(record(RELEASES / version("arbiter-bot")))
