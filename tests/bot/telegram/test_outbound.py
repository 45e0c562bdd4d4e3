import traceback
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from structlog.testing import capture_logs

from bot.cards.card import Button, Card, Span, bold, line, plain_text
from bot.chat.events import Place
from bot.chat.messenger import ChatMovedError, MessageGoneError, RetryLaterError, UndeliverableError
from bot.telegram.markup import to_html
from engine.request import File
from tests.bot.telegram.conftest import RecordingDesk, running
from tests.fakes.telegram import FakeTelegram, rules

PIECES = ["@", "/", "anna", "verify", "<b>", "<", ">", "&amp;", "_", " ", ":", "я", "😀", "\n"]
spans = st.builds(
    Span,
    st.lists(st.sampled_from(PIECES), max_size=8).map("".join),
    st.sampled_from(["plain", "bold", "italic", "code"]),
    st.sampled_from([None, 'https://example.com/?a="1"&b=<', "tg://user?id=5"]),
)


def card(text, *buttons):
    return Card([line(text)], [buttons])


def png(width, height):
    content = BytesIO()
    Image.new("1", (width, height)).save(content, "PNG")
    return File(name="tree.png", content=content.getvalue())


@pytest.fixture
def place(fake):
    return Place(chat=fake.chat_id(1))


@given(st.lists(st.lists(spans, max_size=5).map(tuple), max_size=3))
def test_any_text_is_shown_as_written_and_nothing_in_it_is_live(lines):
    parsed = rules.parse(to_html(lines), "HTML", 4096)
    assert parsed.text == plain_text(lines).strip()
    assert parsed.live == []


def test_styles_links_and_own_commands_are_marked_up():
    lines = [line(bold("a<b"), " /verify "), line(Span("Fees", url="https://example.com/?a&b"))]
    assert to_html(lines) == (
        '<b>a&lt;b</b> <code>/verify</code> \n<a href="https://example.com/?a&amp;b">Fees</a>'
    )


def test_addresses_and_half_an_emoji_survive():
    addresses = "https://example.com/a/b anna@example.com"
    assert to_html([line(addresses, "\ud83d")]) == f"{addresses}?"


async def test_a_card_stays_in_its_topic_and_disturbs_nobody(fake, desk, messenger):
    topic = await fake.ask_in_thread("a claim", chat=1)
    [asked] = await desk.heard()
    text = "@anna <!channel> *x* & /ban https://example.com"
    message = await messenger.send(asked.place, card(text, Button("Cancel", "cancel:1")))
    [shown] = fake.shown
    assert (shown.text, shown.buttons) == (text, {"Cancel": "cancel:1"})
    assert (shown.thread, shown.reply_to) == (topic, asked.place.reply_to)
    await messenger.edit(asked.place, message, card(f"Done {text}"))
    await messenger.send_file(asked.place, png(9, 9), text)
    assert (shown.text, shown.buttons, fake.shown[1].thread) == (f"Done {text}", {}, topic)
    assert fake.pings == fake.live_commands == fake.previews == fake.refused == []


async def test_a_reply_is_sent_when_the_request_is_gone(fake, messenger):
    await messenger.send(Place(chat=fake.chat_id(), reply_to="999"), card("True"))
    assert fake.shown[0].text == "True"


async def test_an_unchanged_edit_succeeds_and_a_deleted_message_is_gone(fake, messenger, place):
    message = await messenger.send(place, card("Same"))
    await messenger.edit(place, message, card("Same"))
    assert (fake.calls["editMessageText"], fake.shown[0].earlier) == (1, [])
    fake.delete(fake.shown[0])
    with pytest.raises(MessageGoneError):
        await messenger.edit(place, message, card("Other"))


async def test_failures_say_whether_and_where_to_try_again(fake, messenger, place):
    for status, seconds in ((429, 7), (502, None)):
        fake.fail("send", status, retry_after=7)
        with pytest.raises(RetryLaterError) as later:
            await messenger.send(place, card("x"))
        assert later.value.seconds == seconds
    await fake.migrate(1)
    with pytest.raises(ChatMovedError) as moved:
        await messenger.send(place, card("x"))
    assert moved.value.chat == fake.chat_id(1)
    fake.kick(1)
    with pytest.raises(UndeliverableError, match="kicked"):
        await messenger.send(Place(chat=moved.value.chat), card("x"))
    assert fake.calls["sendMessage"] == 4


async def test_what_telegram_refuses_is_undeliverable(fake, messenger, place):
    for where, refused, reason in [
        (place, card("😀" * 2049), "too long"),
        (place, card(" "), "empty"),
        (place, card("x", Button("Go", "я" * 33)), "BUTTON_DATA_INVALID"),
        (Place(chat=place.chat, thread="77"), card("x"), "thread not found"),
    ]:
        with pytest.raises(UndeliverableError, match=reason):
            await messenger.send(where, refused)
    assert len(fake.refused) == 4


@pytest.mark.parametrize("markup", ["<b>x", "a < b", "<b><i>x</b></i>", "<br>"])
def test_the_fake_refuses_broken_markup(markup):
    with pytest.raises(rules.RefusalError):
        rules.parse(markup, "HTML", 4096)


def test_the_fake_sees_live_text():
    parsed = rules.parse("@<b>anna</b> /ban <code>@boris</code>", "HTML", 4096)
    assert parsed.live == ["@anna", "/ban"]


async def test_a_png_is_a_photo_where_telegram_allows_it(fake, messenger, place):
    await messenger.send_file(place, png(800, 600), "😀" * 600)
    assert (fake.calls["sendPhoto"], fake.shown[0].text[-2:]) == (1, "😀…")
    await messenger.send_file(place, png(1000, 9500), "")
    await messenger.send_file(place, png(10, 300), "")
    await messenger.send_file(place, File(name='отчёт "1".html', content=b"<p>"), "")
    assert fake.calls["sendDocument"] == 3
    assert (fake.shown[-1].file_name, fake.shown[-1].file) == ("отчёт _1_.html", b"<p>")


async def test_a_toast_is_clipped_and_a_stale_press_is_no_error(fake, desk, messenger, place):
    await messenger.send(place, card("x", Button("Go", "go")))
    await fake.press(fake.shown[0], "Go", person=2)
    [press] = await desk.heard()
    await messenger.acknowledge(press, "y" * 300)
    await messenger.acknowledge(press, "again")
    assert [(each.only_for, each.text) for each in fake.shown[1:]] == [(2, "y" * 199 + "…")]


async def test_a_download_stops_past_its_limit(fake, desk, messenger):
    await fake.say("", files=[("big.txt", bytes(3_000_000))])
    [event] = await desk.heard()
    assert 1000 < len(await messenger.download(event.attachments[0], 1000)) < 100_000


async def test_a_failed_download_does_not_give_the_token_away(fake, desk, messenger):
    await fake.say("", files=[("a.txt", b"a")])
    [event] = await desk.heard()
    for status, expected in ((502, RetryLaterError), (404, UndeliverableError)):
        fake.fail("download", status)
        with capture_logs() as logs, pytest.raises(expected) as caught:
            await messenger.download(event.attachments[0], 1000)
        assert caught.value.__context__ is None
        assert fake.token not in f"{logs} {traceback.format_exception(caught.value)}"


async def test_the_stated_rates_are_those_that_telegram_enforces(monkeypatch):
    monkeypatch.setattr("tests.fakes.telegram.server.monotonic", lambda: 0)
    async with (
        FakeTelegram(flood_limits=True) as fake,
        running(fake, RecordingDesk(fake)) as messenger,
    ):
        group, private = Place(chat=fake.chat_id(1)), Place(chat=fake.chat_id(), private=True)
        rates = messenger.rates(group, "send")
        assert rates == messenger.rates(group, "edit")
        assert (20, 60) in [(rate.count, rate.seconds) for rate in rates]
        assert len({*rates} & {*messenger.rates(private, "send")}) == 1
        for _ in range(min(rate.count for rate in rates)):
            message = await messenger.send(group, card("x"))
        with pytest.raises(RetryLaterError):
            await messenger.edit(group, message, card("y"))


async def test_no_form_of_link_gets_a_preview(fake, messenger, place):
    for spans in [
        line("see example.com"),
        line("пример.рф"),
        line("192.0.2.1/page"),
        line("example.", bold("com")),
        line(Span("source", url="https://example.com")),
    ]:
        await messenger.send(place, Card([spans]))
    assert (len(fake.shown), fake.previews) == (5, [])
