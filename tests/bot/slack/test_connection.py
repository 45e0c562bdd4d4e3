import asyncio
import json
import logging

import aiohttp
import pytest
from structlog.testing import capture_logs

from engine.notice import ArbiterError
from tests.bot.slack.conftest import both_transports, listening, messenger_for
from tests.fakes.slack.delivery import signed
from tests.fakes.slack.web_api import APP_TOKEN, BOT_TOKEN


@both_transports
@pytest.mark.parametrize("way", ["message", "command"])
async def test_what_was_not_stored_is_not_confirmed(slack, desk, messenger, way, caplog):
    caplog.set_level(logging.DEBUG)
    slack.delivery.retry_seconds = 0.1
    desk.failures = 2
    with capture_logs() as logs:
        await (slack.say("Price 620") if way == "message" else slack.command("calc", "Price 620"))
        events = await desk.heard()
    assert {event.text for event in events} == {"Price 620"}
    assert [entry["event"] for entry in logs].count("slack_event_unconfirmed") == 2
    for secret in ("Price 620", BOT_TOKEN, APP_TOKEN):
        assert secret not in f"{logs}{caplog.text}"


@both_transports
async def test_ids_survive_redelivery(slack, desk, messenger):
    ids = set()
    for ask in (slack.say("Cats swim", chat=5), slack.command("verify", "Cats swim", chat=5)):
        await ask
        await slack.redeliver()
        first, second = await desk.heard()
        assert first == second
        ids.add(first.id)
    assert len(ids) == 2


@both_transports
async def test_message_waits_for_a_restart(slack, desk):
    async with listening(slack, desk):
        await slack.say("Before")
        await desk.one()
    await slack.say("While down")
    async with listening(slack, desk):
        assert (await desk.one()).text == "While down"


@both_transports
async def test_outage_at_start(slack, desk):
    slack.down = True
    slack.delivery.retry_seconds = 0.2
    async with listening(slack, desk):
        slack.down = False
        await slack.say("Cats can swim")
        assert (await desk.heard())[0].text == "Cats can swim"


async def test_stop_during_an_outage_leaves_nothing_running(slack, desk):
    slack.down = True
    async with listening(slack, desk):
        pass
    await asyncio.sleep(0)
    running = [repr(task.get_coro()) for task in asyncio.all_tasks()]
    assert not [task for task in running if "Socket" in task or "SlackMessenger" in task]


async def test_slack_asks_to_reconnect(slack, desk, messenger):
    (old,) = await slack.until(lambda: slack.delivery.sockets)
    await old.send_json({"type": "disconnect", "reason": "refresh_requested"})
    await slack.until(lambda: slack.delivery.sockets and old not in slack.delivery.sockets)
    await slack.say("Still here")
    assert (await desk.one()).text == "Still here"


async def test_failed_look_up_does_not_make_a_member_a_stranger(slack, desk, messenger):
    slack.delivery.retry_seconds = 0.1
    slack.fail("users.info", 500)
    await slack.say("Cats can swim")
    assert {event.person.standing for event in await desk.heard()} == {"member"}


@pytest.mark.parametrize(
    ("overrides", "key"),
    [
        ({"slack_bot_token": "xoxb-wrong"}, "slack.bot_token_refused"),
        ({"slack_app_token": BOT_TOKEN}, "slack.app_token_refused"),
        ({"slack_bot_token": None}, "slack.no_bot_token"),
        ({"slack_app_token": None}, "slack.no_way_in"),
        ({"slack_proxy": "user:secret@nowhere"}, "slack.bad_proxy"),
    ],
)
async def test_wrong_settings_name_the_fix(slack, desk, overrides, key):
    with pytest.raises(ArbiterError) as raised:
        async with listening(slack, desk, **overrides):
            pass
    assert raised.value.notice.key == key


async def test_diagnose(slack):
    assert (await messenger_for(slack).diagnose()).values == {"name": "arbiter", "team": "Shop"}
    assert not slack.delivery.sockets

    slack.scopes.remove("files:read")
    with pytest.raises(ArbiterError) as raised:
        await messenger_for(slack).diagnose()
    assert raised.value.notice.values == {"scopes": "files:read"}

    slack.down = True
    with pytest.raises(ArbiterError, match="unreachable"):
        await messenger_for(slack).diagnose()


@pytest.mark.parametrize("slack", ["http"], indirect=True)
async def test_http_takes_only_signed_requests(slack, desk, messenger):
    body = json.dumps({"type": "url_verification", "challenge": "abc"})

    async def post(body, headers):
        async with aiohttp.request("POST", slack.delivery.url, data=body, headers=headers) as reply:
            return reply.status, await reply.text()

    assert await post(body, signed(body)) == (200, '{"challenge": "abc"}')
    for headers in ({}, signed(body, secret="other"), signed(body, age=400)):
        assert (await post(body, headers))[0] == 401
    for broken in ("{", "payload=1", b"\xff"):
        assert (await post(broken, {}))[0] == 400


async def test_only_its_own_proxy_is_used(slack, desk, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:1")
    tunnels = []

    async def pipe(reader, writer):
        while chunk := await reader.read(65_536):
            writer.write(chunk)
        writer.close()

    async def tunnel(reader, writer):
        tunnels.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        far_reader, far_writer = await asyncio.open_connection(*slack.url[7:].split(":"))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    async with await asyncio.start_server(tunnel, "127.0.0.1", 0) as proxy:
        address = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        async with listening(slack, desk, slack_proxy=address):
            await slack.say("Cats can swim")
            await desk.one()
    assert tunnels == [slack.url.removeprefix("http://")] * 2  # the Web API, and the socket
