"""Every release's data folder opens whole. The files in `releases/` are never edited."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from storage import history, usage
from storage.database import HISTORY_FILE, open_history
from tests.bot.conversation.team import GROUP, Team
from tests.bot.operating import record_release as recorded
from tests.fakes.models import FakeModels
from tests.fakes.telegram import FakeTelegram


@pytest.fixture(params=sorted(recorded.RELEASES.iterdir()), ids=lambda path: path.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "data")


def stored(folder, sql):
    with closing(sqlite3.connect(folder / HISTORY_FILE)) as connection:
        return connection.execute(sql).fetchall()


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {(path, value)}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for key, child in children for leaf in leaves(child, (*path, key))}


async def test_every_verdict_keeps_every_field_and_usage_its_sums(folder):
    written = dict(stored(folder, "SELECT id, document FROM verdicts"))
    spent = stored(folder, "SELECT sum(counted), sum(input_tokens + output_tokens) FROM usage")
    async with open_history(folder) as store:
        verdicts = [record.verdict for record in await store.read(history.batch, None, 0)]
        total = await store.read(usage.spent, "total", "", days=36_500)
    assert [(total.checks, total.tokens)] == spent
    assert [verdict.id for verdict in verdicts] == sorted(written)
    assert len({(verdict.kind, bool(verdict.revision)) for verdict in verdicts}) == 4
    for verdict in verdicts:
        lost = leaves(json.loads(written[verdict.id])) - leaves(verdict.model_dump(mode="json"))
        assert not lost


async def test_the_bot_goes_on_where_that_release_stopped(folder):
    async with FakeModels() as models, FakeTelegram() as chat:
        group = chat.chat_id(GROUP)
        ids = stored(folder, f"SELECT id FROM verdicts WHERE chat = '{group}'")
        async with Team(chat, models, "en") as team:
            card = await chat.sees(recorded.UNFINISHED, button=team.label("right"))
            assert "serve.no_owner" not in [notice.key for notice in team.announced]
            for (id_,) in ids:
                for verb in ("open", "details", "debate"):
                    page = await team.answer(team.press(card, action=f"{verb}:{id_}"))
                    assert team.t("chat.internal_error") not in page.text
                    assert page.only_for is None
            await team.card(team.press(card, action=f"again:{ids[0][0]}"))
            await team.answer(team.command("history", "толстовки", chat=GROUP), "Толстовка")
            await team.answer(team.command("settings", chat=GROUP), recorded.CONTEXT)
            marks = team.t("chat.usage.marks", right=1, wrong=0)
            await team.answer(team.command("usage", chat=GROUP), marks)
            await team.verify(person=recorded.ADMITTED)
            await team.answer(team.command("history", person=recorded.DENIED), "private")
