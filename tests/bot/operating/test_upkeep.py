import asyncio
import shutil
import sqlite3
from contextlib import closing

import aiohttp
import pytest

from bot.jobs.queue import QUEUE_FILE
from bot.slack.messenger import SlackMessenger
from engine.notice import ArbiterError
from storage.database import HISTORY_FILE, StorageError
from storage.journal import JOURNAL_FILE, open_journal
from tests.bot.conversation.team import Team, eventually
from tests.bot.operating.steps import become_verdicts, begin
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.process import PATIENCE


def on_disk(team, text):
    files = team.settings.data_dir.iterdir()
    return [path.name for path in files if text.lower().encode() in path.read_bytes().lower()]


async def test_a_backup_taken_while_running_restores_verdicts_and_open_checks(
    team, process, tmp_path
):
    await team.restart()
    card = await team.verify()
    release = team.hold_models()
    progress = await begin(team, "Shorter forms get more sign-ups")
    backup = process("backup copy.sqlite3")
    assert await backup.run() == 0, backup.output
    await team.stop()

    shutil.rmtree(team.settings.data_dir)
    team.settings.data_dir.mkdir()
    shutil.copyfile(tmp_path / "copy.sqlite3", team.settings.data_dir / HISTORY_FILE)
    release.set()
    await team.restart()
    await become_verdicts(team, progress)
    await team.answer(team.press(card, "arguments"), "Published measurements")
    await team.answer(team.command("history", "deliveries"), "Free delivery")


@pytest.mark.parametrize("name", [HISTORY_FILE, JOURNAL_FILE, QUEUE_FILE])
async def test_a_damaged_file_is_named_and_left_as_it_is(team, name):
    await team.restart()
    release = team.hold_models()
    progress = await begin(team, team.claim)
    await team.stop()
    file = team.settings.data_dir / name
    whole = file.read_bytes()
    damaged = whole[:100] + b"\xff" * (len(whole) - 100)
    file.write_bytes(damaged)
    with pytest.raises(StorageError) as refusal:
        await team.restart()
    assert refusal.value.notice.key == "storage.damaged"
    assert refusal.value.notice.values == {"path": str(file)}
    assert file.read_bytes() == damaged

    # The history needs its backup; the other two are only moved away.
    file.rename(file.with_name(f"damaged-{name}"))
    if name == HISTORY_FILE:
        file.write_bytes(whole)
    release.set()
    await team.restart()
    await become_verdicts(team, progress)


async def test_retention_takes_old_verdicts_off_the_disk_and_keeps_the_rest(team):
    await team.restart()
    await team.verify("Zanzibar is an island")
    await team.verify()
    await team.stop()
    with closing(sqlite3.connect(team.settings.data_dir / HISTORY_FILE)) as connection, connection:
        connection.execute("UPDATE verdicts SET created_at = '2020-01-01T00:00:00' WHERE id = 1")
    await team.restart()
    await team.answer(team.command("history"), "Zanzibar")
    await team.restart(retention_days=30)
    await eventually(lambda: team.query("SELECT text FROM verdicts") == [(team.claim,)])
    await team.stop()
    assert not on_disk(team, "Zanzibar")
    assert on_disk(team, team.claim) == [HISTORY_FILE]


async def test_what_a_crash_left_in_the_journal_goes_at_the_next_start(team, tmp_path):
    async with open_journal(tmp_path / "data") as journal:
        await (await journal.of("a check that has ended")).put("call", "a reply")
        await journal.self_checks.put("model", "passed")
    await team.restart()
    with closing(sqlite3.connect(tmp_path / "data" / JOURNAL_FILE)) as connection:
        kept = "SELECT value FROM entries"
        await eventually(lambda: connection.execute(kept).fetchall() == [("passed",)])


async def test_both_messengers_share_one_webhook_port_that_shows_nothing_else(team):
    async with (
        FakeSlack(http=True) as slack,
        FakeTelegram(webhook=True, webhook_port=slack.webhook_port) as telegram,
    ):
        both = Team(telegram, team.models, "en")
        try:
            await both.restart(**slack.settings())
            await both.verify()
            await slack.command("verify", team.claim)
            await slack.sees(button=team.label("right"))
            for path in ("/healthz", "/metrics"):
                url = f"http://127.0.0.1:{slack.webhook_port}{path}"
                async with aiohttp.request("GET", url) as response:
                    assert response.status == 404
        finally:
            await both.stop()
    assert not telegram.calls["getUpdates"]


async def test_a_webhook_port_in_use_is_named(team):
    taken = int(team.chat.url.rpartition(":")[2])
    with pytest.raises(ArbiterError, match=r"serve\.port_taken"):
        await team.restart(slack_app_token=None, slack_signing_secret="s", webhook_port=taken)


async def test_a_stop_waits_for_the_id_of_a_message_that_is_on_its_way(team, monkeypatch):
    send, stopping = SlackMessenger.send, asyncio.Event()

    async def slow_to_confirm(*arguments):
        message = await send(*arguments)
        await stopping.wait()
        await asyncio.sleep(0.1)
        return message

    monkeypatch.setattr(SlackMessenger, "send", slow_to_confirm)
    monkeypatch.setattr("bot.chat.courier._LAST_SENDS", PATIENCE)
    await team.restart()
    release = team.hold_models()
    progress = await team.waiting()
    stopping.set()
    await team.restart()
    release.set()
    await become_verdicts(team, progress)
    assert team.chat.shown == [progress]


async def test_a_burst_of_files_is_fetched_a_few_at_a_time_and_delays_no_text(team, monkeypatch):
    download, begun, go = SlackMessenger.download, [], asyncio.Event()

    async def held(*arguments):
        begun.append(arguments)
        await go.wait()
        return await download(*arguments)

    monkeypatch.setattr(SlackMessenger, "download", held)
    await team.restart()
    for chat in range(1, 5):
        await team.chat.say(team.claim, chat=chat, files=[("terms.txt", b"Returns are free.")])
    await eventually(lambda: team.query("SELECT count(*) FROM jobs") == [(4,)])
    await team.answer(team.command("calc", team.sum), button="right")
    assert len(begun) == 2
    go.set()
    await team.settled()
    assert team.query("SELECT count(*) FROM verdicts") == [(5,)]
