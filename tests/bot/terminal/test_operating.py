import json
import re

import pytest
from aiohttp.test_utils import unused_port

from storage import grants
from storage.database import HISTORY_FILE, open_history
from tests.fakes.faults import Fault
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram


@pytest.fixture
async def telegram(monkeypatch):
    async with FakeTelegram() as telegram, FakeSlack() as slack:
        for name, value in (telegram.settings() | slack.settings()).items():
            monkeypatch.setenv(f"ARBITER_{name.upper()}", value)
        yield telegram


def failures(ended):
    return [line for line in ended.out.splitlines() if line.startswith("✗")]


async def test_doctor_passes_a_sound_set_up(arbiter, telegram):
    ended = await arbiter("doctor")
    assert (ended.code, failures(ended), ended.err) == (0, [], "")
    assert all(word in ended.out for word in (telegram.username, "Slack", "judge passed"))


async def test_doctor_goes_on_and_names_each_fix(arbiter, models, telegram, monkeypatch, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / HISTORY_FILE).write_text("not a database " * 100)
    monkeypatch.setenv("ARBITER_TELEGRAM_TOKEN", "42:wrong")
    models.script("*", lambda call: Fault.unknown_model() if call.model == "b" else None)
    ended = await arbiter("doctor")
    storage, token, model = failures(ended)
    assert "backup" in storage
    assert "ARBITER_TELEGRAM_TOKEN" in token
    assert re.search(r"\bb\b", model)
    assert (ended.code, ended.err) == (1, "3 problems found.\n")


async def test_a_self_check_that_cannot_end_is_one_problem(arbiter, models):
    models.script("solve", lambda call: Fault.no_credit() if call.model == "b" else None)
    (problem,) = failures(await arbiter("doctor"))
    assert "b: the credit is spent" in problem


async def test_an_invitation_has_a_link_and_a_code_that_works(arbiter, telegram, tmp_path):
    out = (await arbiter("invite")).out
    (code,) = re.findall(rf"https://t\.me/{telegram.username}\?start=(\w+)", out)
    assert all(words in out for words in (f"/start {code}", f"/arbiter start {code}", "24 hours"))
    async with open_history(tmp_path / "data") as store:
        assert await store.write(grants.redeem, code, "telegram:1")


async def test_an_invitation_does_without_telegram(arbiter, telegram, monkeypatch):
    monkeypatch.setenv("ARBITER_TELEGRAM_API_URL", f"http://127.0.0.1:{unused_port()}")
    ended = await arbiter("invite")
    assert (ended.code, "/start " in ended.out, "t.me" in ended.out) == (0, True, False)


async def test_the_manifest_is_json(arbiter):
    manifest = json.loads((await arbiter("manifest")).out)
    assert "/verify" in [each["command"] for each in manifest["features"]["slash_commands"]]


async def test_version_and_help(arbiter):
    assert re.fullmatch(r"arbiter \d+\.\d+\S*\n", (await arbiter("--version")).out)
    assert "verify" in (await arbiter()).out
    assert "--dry-run" in (await arbiter("calc", "some text", "-h")).out
