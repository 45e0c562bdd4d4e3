import pytest

from bot.settings.app import Settings
from bot.slack.manifest import manifest
from engine.notice import ArbiterError
from tests.bot.slack.conftest import listening


@pytest.mark.parametrize("language", ["en", "ru"])
def test_socket_mode_manifest_is_within_slacks_limits(language):
    app = manifest(Settings(), language=language)
    names = [command["command"] for command in app["features"]["slash_commands"]]
    assert names == ["/verify", "/calc", "/history", "/arbiter"]
    assert len(app["display_information"]["description"]) <= 140
    assert len(app["features"]["shortcuts"][0]["name"]) <= 24
    assert app["settings"]["socket_mode_enabled"]
    assert "url" not in str(app)


@pytest.mark.parametrize("tail", ["", "/", "/slack/events"])
def test_http_manifest(tail):
    app = manifest(Settings(), "https://bot.example" + tail)
    addresses = {command["url"] for command in app["features"]["slash_commands"]}
    addresses |= {
        app["settings"][part]["request_url"] for part in ("interactivity", "event_subscriptions")
    }
    assert addresses == {"https://bot.example/slack/events"}
    assert not app["settings"]["socket_mode_enabled"]


def test_address_without_a_scheme():
    with pytest.raises(ArbiterError, match="bad_url"):
        manifest(Settings(), "bot.example")


@pytest.mark.parametrize("names", ["a,b,c", "a,b,c,A", "a,b,search,d", "a b,c,d,e"])
def test_unusable_names(names):
    with pytest.raises(ArbiterError, match="command"):
        manifest(Settings(slack_commands=names))


async def test_renamed_commands(slack, desk):
    async with listening(slack, desk, slack_commands="/Check,sum,past,judge") as messenger:
        assert (messenger.spell("verify"), messenger.spell("usage")) == ("/check", "/judge usage")
        await slack.slash("/past", "hoodie", "C0005")
        event = await desk.one()
    assert (event.command, event.text) == ("history", "hoodie")
