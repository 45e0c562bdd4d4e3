"""What only the real process shows: signals, ports, files and its output."""

import signal
import stat

import psutil
import pytest

from bot.jobs.queue import QUEUE_FILE
from storage.database import HISTORY_FILE
from storage.journal import JOURNAL_FILE
from tests.bench import chaos
from tests.bot.conversation.team import Team, eventually
from tests.bot.operating.steps import become_verdicts, begin, until_health_is
from tests.fakes.faults import LEAKED_KEY, Fault
from tests.fakes.slack.web_api import APP_TOKEN, BOT_TOKEN
from tests.fakes.telegram import FakeTelegram


async def test_kills_and_a_failing_panel_lose_no_request(tmp_path):
    figures = await chaos.run(tmp_path / "data", requests=24, kills=2, patience=120)
    assert not {fault: figures[fault] for fault in chaos.FAULTS if figures[fault]}
    assert figures["checks open at a kill"]
    assert figures["verdicts"] > figures["clear failures"]


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
async def test_a_restart_finishes_the_check_in_place_and_repeats_no_call(
    team, process, ending, code
):
    team.models.script("score", lambda _call: Fault.hang())
    async with process("serve") as serve:
        progress = await begin(team, team.claim)
        argued = "SELECT 1 FROM entries WHERE value LIKE '%VERDICT%'"
        await eventually(lambda: len(serve.query(argued, JOURNAL_FILE)) == 3)
        await eventually(lambda: serve.query("SELECT 1 FROM jobs WHERE message IS NOT NULL"))
        assert await serve.stop(ending) == code
        # Only a stop that ran to its end, not cut short by the deadline, closes the history.
        assert (serve.data_dir / f"{HISTORY_FILE}-wal").exists() == bool(code)
        team.models.script("score", lambda _call: None)
        await serve.start()
        await become_verdicts(team, progress)
    assert team.chat.shown == [progress]
    assert len(team.asked("argue")) == 3
    assert [entry for entry in serve.logs if entry["level"] != "info"] == []


async def test_a_running_bot_is_private_alone_and_observable(team, process, tmp_path):
    folder = "данные 100%41?#"
    (tmp_path / folder).mkdir(mode=0o755)
    async with process("serve", folder) as serve:
        assert await serve.get("/healthz") == (200, "ok\n")
        second = process("serve", folder)
        assert await second.run() == 1
        assert team.t("serve.already_running", path=str(serve.data_dir)) in second.output

        await team.answer(team.command("verify", team.claim), button="right")
        assert await serve.metric("arbiter_checks_total") == 1
        assert await serve.metric("arbiter_events_total") == 1
        assert await serve.metric("arbiter_open_checks") == 0
        assert await serve.metric("arbiter_tokens_total") > 0

        sockets = [each for member in serve.family for each in member.net_connections()]
        listening = [tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]
        assert listening == [("127.0.0.1", serve.settings["health_port"])]
        assert list(tmp_path.iterdir()) == [serve.data_dir]
        for path in (serve.data_dir, *serve.data_dir.iterdir()):
            assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


async def test_logs_tell_what_went_wrong_and_quote_nothing(team, process):
    key, private = "sk-the-teams-key", "Zanzibar"
    async with FakeTelegram() as telegram:
        teams = [team, Team(telegram, team.models, "en")]
        settings = telegram.settings() | {"openai_api_key": key, "log_level": "debug"}
        async with process("serve", allow=telegram.person_id(1), **settings) as serve:
            for each in teams:
                team.models.script("*", lambda _call: None)
                await each.answer(each.command("verify", f"{private} is big"), button="right")
                each.chat.fail("send", 502)
                await each.answer(each.command("history", private), private)
                await each.answer(each.command("start", private, person=9))
                team.models.script("*", lambda _call: Fault.bad_key())
                await each.answer(each.command("verify", f"{private} is far"), button="retry")
            await telegram.raw({"message": {"text": private}})
            await telegram.confirmed()
            _, metrics = await serve.get("/metrics")
            await serve.stop()
    for secret in (key, LEAKED_KEY, BOT_TOKEN, APP_TOKEN, telegram.token, private, "Published"):
        assert secret not in serve.output + metrics
    ended = [entry for entry in serve.logs if entry["event"] == "check_ended"]
    assert [entry.get("outcome") for entry in ended] == ["true", None] * 2
    assert "bad_key" in ended[1]["failure"]
    assert ended[1]["model"] in ("one", "two", "three", "judge")
    assert {"delivery_delayed", "telegram_update_skipped"} <= {e["event"] for e in serve.logs}


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux limits a process that is running")
async def test_a_full_disk_is_explained_and_outwaited(team, process):
    async with process("serve") as serve:
        release = team.hold_models()
        running = await begin(team, team.claim)
        usual = psutil.Process(serve.pid).rlimit(psutil.RLIMIT_FSIZE)
        for member in serve.family:
            member.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
        release.set()
        await team.answer(team.command("calc", team.sum), team.t("chat.storage_down"))
        await until_health_is(serve, 503)
        await eventually(lambda: QUEUE_FILE in serve.output)
        assert team.t("storage.full", path=str(serve.data_dir / HISTORY_FILE)) in serve.output

        for member in serve.family:
            member.rlimit(psutil.RLIMIT_FSIZE, usual)
        await become_verdicts(team, running)
        await team.chat.sees("2150", button=team.label("right"))
        await until_health_is(serve, 200)
        assert serve.query("SELECT count(*) FROM verdicts") == [(2,)]
        assert serve.query("PRAGMA integrity_check") == [("ok",)]
