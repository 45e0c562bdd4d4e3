import asyncio

import pytest
from aiohttp import ClientSession
from aiohttp.test_utils import unused_port
from structlog.testing import capture_logs

from bot.settings.app import Settings
from bot.telegram.messenger import TelegramMessenger
from engine.notice import ArbiterError
from tests.bot.telegram.conftest import RecordingDesk, running

both_ways = pytest.mark.parametrize("fake", ["polling", "webhook"], indirect=True)
by_webhook = pytest.mark.parametrize("fake", ["webhook"], indirect=True)


def texts(events):
    return [event.text for event in events]


@both_ways
async def test_an_update_that_was_not_stored_comes_again_after_a_restart(fake, desk):
    async with running(fake, desk):
        await fake.say("stored")
        await desk.heard()
        desk.open.clear()
        await fake.say("interrupted")
        await fake.until(lambda: len(desk.arrived) == 2)
    second = RecordingDesk(fake)
    async with running(fake, second):
        assert await second.heard() == desk.arrived[1:]


@both_ways
async def test_an_update_comes_again_until_the_desk_takes_it(fake, desk, messenger):
    desk.failing.add("our purchase price")
    with capture_logs() as logs:
        await fake.say("our purchase price")
        await fake.until(lambda: len(desk.arrived) >= 3)
    desk.failing.clear()
    assert texts(await desk.heard()) == ["our purchase price"]
    assert "OSError" in str(logs)
    assert "purchase" not in str(logs)


async def test_updates_behind_a_failing_one_are_taken_once(fake, desk, messenger):
    desk.failing.add("b")
    for text in "abc":
        await fake.say(text)
    await fake.until(lambda: texts(desk.arrived).count("b") >= 3)
    desk.failing.clear()
    assert texts(await desk.heard()) == ["a", "c", "b"]


async def test_a_batch_is_handed_over_together_and_in_order(fake, desk, messenger):
    desk.open.clear()
    for text in "abcde":
        await fake.say(text)
    await fake.until(lambda: len(desk.arrived) == 5)
    assert texts(desk.arrived) == list("abcde")


@both_ways
async def test_a_redelivered_update_is_the_same_event(fake, desk, messenger):
    await fake.say("same")
    await fake.say("same")
    first, second = await desk.heard()
    await fake.redeliver()
    assert await desk.heard() == [second]
    assert first.id != second.id


@both_ways
async def test_odd_updates_hold_nothing_up(fake, desk, messenger):
    await fake.raw({"message": {"message_id": "?"}})
    await fake.raw({"teleportation": {}})
    await fake.write("", rich_message={"blocks": 5})
    await fake.say("next")
    assert texts(await desk.heard()) == ["next"]


async def test_outages_and_conflicts_are_logged_and_outlasted(fake, desk):
    fake.fail("getMe", 502, times=2)
    fake.fail("getUpdates", 409)
    fake.fail("getUpdates", 502)
    await fake.say("waiting")
    with capture_logs() as logs:
        async with running(fake, desk):
            assert texts(await desk.heard()) == ["waiting"]
    assert "Conflict" in str(logs)
    assert fake.token not in str(logs)


async def test_polling_takes_over_from_a_webhook_and_keeps_what_waited(fake, desk):
    fake.updates.set_webhook(f"{fake.url}/nobody", None)
    await fake.say("waiting")
    async with running(fake, desk):
        assert texts(await desk.heard()) == ["waiting"]


@by_webhook
async def test_a_webhook_takes_only_json_with_the_secret(fake, desk, messenger):
    async def status(secret, body):
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
        async with session.post(fake.updates.url, data=body, headers=headers) as response:
            return response.status

    async with ClientSession() as session:
        for wrong in (None, "guess", "ключ"):
            assert await status(wrong, '{"update_id": 1}') == 401
        assert await status(fake.updates.secret, "{") == 400
        assert await status(fake.updates.secret, '{"update_id": 1}') == 200


@by_webhook
async def test_a_webhook_address_without_a_path_gets_one(fake, desk):
    url = f"http://127.0.0.1:{fake.webhook_port}"
    async with running(fake, desk, telegram_webhook_url=url, telegram_webhook_secret="mine"):
        await fake.say("hello")
        assert texts(await desk.heard()) == ["hello"]
    assert (fake.updates.url, fake.updates.secret) == (f"{url}/telegram", "mine")


async def test_the_menu_is_set_in_both_languages_despite_an_outage(fake, desk):
    fake.fail("setMyCommands", 502)
    async with running(fake, desk):
        await fake.until(lambda: len(fake.menus) == 2)
    assert fake.menus[""]["verify"].startswith("Check")
    assert fake.menus["ru"]["verify"].startswith("Проверить")


@pytest.mark.parametrize(
    ("wrong", "key"),
    [
        ({"telegram_token": "1:revoked"}, "token_refused"),
        ({"telegram_token": "paste it here"}, "token_malformed"),
        ({"telegram_proxy": "127.0.0.1"}, "proxy_malformed"),
        ({"telegram_webhook_url": "http://localhost/hook"}, "webhook_refused"),
        ({"telegram_webhook_secret": "two words"}, "secret_malformed"),
    ],
)
@by_webhook
async def test_a_wrong_setting_is_named(fake, desk, wrong, key):
    with pytest.raises(ArbiterError, match=f"telegram.{key}"):
        async with running(fake, desk, **wrong):
            pass


async def test_diagnosis_names_the_bot_without_listening(fake):
    notice = await TelegramMessenger(Settings(**fake.settings())).diagnose()
    assert notice.values == {"username": fake.username}
    assert set(fake.calls) == {"getMe"}


async def test_calls_go_through_the_proxy_and_fail_without_it(fake):
    asked = []

    async def pipe(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        asked.append(await reader.readuntil(b"\r\n\r\n"))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port_of_fake)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    port_of_fake, port = int(fake.url.rpartition(":")[2]), unused_port()
    settings = Settings(**fake.settings(), telegram_proxy=f"http://127.0.0.1:{port}")
    async with await asyncio.start_server(tunnel, "127.0.0.1", port):
        assert await TelegramMessenger(settings).username() == fake.username
    assert asked[0].startswith(f"CONNECT 127.0.0.1:{port_of_fake}".encode())
    with pytest.raises(ArbiterError, match=r"telegram\.unreachable"):
        await TelegramMessenger(settings).diagnose()
