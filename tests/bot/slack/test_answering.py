import pytest

from bot.cards.card import Button, Card, Span, bold, line
from bot.chat.events import Attachment, Place
from bot.chat.messenger import MessageGoneError, RetryLaterError, UndeliverableError
from engine.request import File
from tests.bot.slack.conftest import listening, messenger_for
from tests.fakes.slack import FakeSlack

TRICKY = "a_b_c *x* 1 < 2 & &amp; <!channel> <@U0001> <https://a.example|b> :smile: ```"
HERE = Place(chat="slack:C0005")
CARD = Card([line("True")], [[Button("Debate", "debate:7")]])


async def test_text_stays_text(slack, messenger):
    source = Span("<!here>", url="https://a.example/?a=1&b=2")
    await messenger.send(HERE, Card([line(bold(TRICKY), ""), line(), line(source)]))
    await messenger.send_file(HERE, File(name="tree.png", content=b"png"), TRICKY)
    assert [shown.text for shown in slack.shown] == [f"{TRICKY}\n\n<!here>", TRICKY]
    assert slack.pings == []


async def test_edit_replaces_text_and_buttons(slack, messenger):
    message = await messenger.send(HERE, CARD)
    await messenger.edit(HERE, message, Card([line("&" * 3500)]))
    (shown,) = slack.shown
    assert (shown.text, shown.buttons, shown.earlier) == ("&" * 3500, {}, ["True"])


async def test_edit_of_a_deleted_message(slack, messenger):
    message = await messenger.send(HERE, CARD)
    slack.delete(slack.shown[0])
    with pytest.raises(MessageGoneError):
        await messenger.edit(HERE, message, CARD)


@pytest.mark.parametrize(("status", "seconds"), [(429, 7), (500, None), (200, None)])
async def test_passing_failure_is_not_retried_here(slack, messenger, status, seconds):
    slack.fail("send", status, retry_after=7)
    with pytest.raises(RetryLaterError) as raised:
        await messenger.send(HERE, CARD)
    assert raised.value.seconds == seconds
    assert raised.value.__suppress_context__
    assert slack.calls["chat.postMessage"] == 1


@pytest.mark.parametrize("down", ["closed port", "plain-text error page"])
async def test_outage(slack, down):
    slack.down = True
    address = {"slack_api_url": "http://127.0.0.1:1/api/"} if down == "closed port" else {}
    messenger = messenger_for(slack, **address)
    with pytest.raises(RetryLaterError):
        await messenger.send(HERE, CARD)
    await messenger.stop()


async def test_conversation_without_the_bot(slack, desk, messenger):
    slack.without_bot(5)
    with pytest.raises(UndeliverableError, match=r"^not_in_channel$"):
        await messenger.send(HERE, CARD)

    await slack.command("verify", "Cats can swim", chat=5)
    place = (await desk.one()).place
    assert [await messenger.send(place, CARD) for _ in range(5)] == [None] * 5
    assert [(shown.text, shown.only_for) for shown in slack.shown] == [("True", None)] * 5
    with pytest.raises(UndeliverableError):
        await messenger.send(place, CARD)

    await slack.press(slack.shown[0], "Debate", person=2)
    press = await desk.one()
    assert press.message is None
    await messenger.acknowledge(press, "Noted")
    await messenger.send(press.place, Card([line("Round 1")]))
    await messenger.send_file(press.place, File(name="tree.png", content=b"png"), "Дерево доводов")
    note, page, hint = slack.shown[5:]
    assert (note.only_for, page.only_for, hint.only_for) == (2, None, 2)
    assert "Добавьте меня" in hint.text


async def test_file_goes_to_the_thread(slack, messenger):
    place = Place(chat=HERE.chat, thread="1.5")
    await messenger.send_file(place, File(name="история.csv", content=b"a;b"), "")
    (shown,) = slack.shown
    assert (shown.file_name, shown.file, shown.thread) == ("история.csv", b"a;b", "1.5")


async def test_download_stops_past_the_limit(slack, desk, messenger):
    content = bytes(range(256)) * 8000
    await slack.say("See this", files=[("big.bin", content)])
    (attachment,) = (await desk.one()).attachments
    assert await messenger.download(attachment, len(content)) == content
    assert 1000 < len(await messenger.download(attachment, 1000)) < 100_000


async def test_token_goes_to_no_other_host(slack, desk, messenger):
    await slack.say("See this", files=[("plan.txt", b"plan")])
    (attachment,) = (await desk.one()).attachments
    async with FakeSlack() as elsewhere:
        slack.files[attachment.handle][0]["url_private"] = f"{elsewhere.url}/api/auth.test"
        with pytest.raises(UndeliverableError, match="external_file"):
            await messenger.download(attachment, 100)
        assert not elsewhere.calls
    with pytest.raises(UndeliverableError, match="file_not_found"):
        await messenger.download(Attachment(handle="F404", name="gone.txt"), 100)


async def test_edits_share_one_allowance(desk):
    async with FakeSlack(rate_limits=True) as slack, listening(slack, desk) as messenger:
        places = [HERE, Place(chat="slack:C0006")]
        (rate,) = {rate for place in places for rate in messenger.rates(place, "edit")}
        assert (
            len({rate.bucket for place in places for rate in messenger.rates(place, "send")}) == 2
        )

        messages = [await messenger.send(place, CARD) for place in places]
        for turn in range(rate.count):
            await messenger.edit(places[turn % 2], messages[turn % 2], CARD)
        with pytest.raises(RetryLaterError):
            await messenger.edit(HERE, messages[0], CARD)
