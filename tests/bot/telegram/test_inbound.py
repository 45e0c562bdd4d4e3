import pytest

from bot.cards.card import Button, Card, line
from bot.chat.events import Place
from engine.request import File
from tests.bot.telegram.conftest import RecordingDesk, running
from tests.fakes.telegram import FakeTelegram

pytestmark = pytest.mark.usefixtures("messenger")

CLAIM = "Water boils at 100 degrees"
CARD = Card([line("True")], [[Button("Why", "why:1")]])


async def test_what_is_typed_gives_a_command_its_text_and_an_addressee(fake, desk):
    bot = fake.username
    for chat, typed, expected in [
        (None, f"/verify {CLAIM}", ("verify", CLAIM, True)),
        (None, "/Calc\n-2 + 2\nA: 0", ("calc", "-2 + 2\nA: 0", True)),
        (None, "/verify: да", ("verify", "да", True)),
        (None, "/start Ab-c_1", ("start", "Ab-c_1", True)),
        (None, "/verfy it", ("help", "it", True)),
        (None, "/usr/bin holds programs", (None, "/usr/bin holds programs", True)),
        (None, CLAIM, (None, CLAIM, True)),
        (1, "/verify", ("verify", "", True)),
        (1, f"/verify@{bot.upper()} {CLAIM}", ("verify", CLAIM, True)),
        (1, f"@{bot}, {CLAIM}", (None, CLAIM, True)),
        (1, f"😀 {CLAIM} @{bot}", (None, f"😀 {CLAIM}", True)),
        (1, f"@{bot} /calc 2+2", ("calc", "2+2", True)),
        (1, f"@{bot}2 hello", (None, f"@{bot}2 hello", False)),
        (1, "try /verify", (None, "try /verify", False)),
        (1, f"/verify@other_bot {CLAIM}", None),
        (1, "/weather", None),
    ]:
        await fake.write(typed, chat=chat)
        heard = [(event.command, event.text, event.addressed) for event in await desk.heard()]
        assert heard == ([expected] if expected else []), typed


async def test_a_message_says_who_asked_and_where(fake, desk):
    message = await fake.say(CLAIM, person=2, language="ru-RU")
    [event] = await desk.heard()
    assert event.place == Place(chat=fake.chat_id(person=2), private=True, reply_to=message)
    assert (event.person.id, event.person.language) == (fake.person_id(2), "ru")


async def test_only_a_message_that_may_have_a_further_part_waits(fake, desk):
    for chat, typed, waits in [
        (None, f"/verify {CLAIM}", False),
        (None, "/history", False),
        (None, CLAIM, True),
        (None, "/verify", True),
        (None, "/verify правда ли это, как думаешь?", True),
        (1, "/calc check the sums from Anna:", True),
        (1, CLAIM, False),
    ]:
        await fake.write(typed, chat=chat)
        [event] = await desk.heard()
        assert (event.wait > 0) == waits, typed


async def test_a_long_paste_is_marked_as_cut(fake, desk):
    paste = "First. " * 400 + "\n" + "Second. " * 200
    await fake.command("verify", paste)
    first, second = await desk.heard()
    assert (first.cut, second.cut) == (True, False)
    assert first.wait > second.wait
    assert f"{first.text} {second.text}".split() == paste.split()


async def test_a_forwarded_command_is_not_obeyed(fake, desk):
    await fake.forward(f"/verify {CLAIM}")
    await fake.forward("/allow 5")
    await fake.forward(f"@{fake.username} {CLAIM}", chat=1)
    events = await desk.heard()
    assert [(event.command, event.text, event.addressed) for event in events] == [
        (None, CLAIM, True),
        (None, "/allow 5", True),
        (None, CLAIM, False),
    ]
    assert all(event.forwarded and event.wait for event in events)


async def test_an_album_carries_its_caption_and_files(fake, desk, messenger):
    files = [("a.png", b"picture"), ("b.csv", b"table"), ("c.ogg", b"speech")]
    await fake.command("verify", CLAIM, files=files)
    events = await desk.heard()
    assert (events[0].command, events[0].text) == ("verify", CLAIM)
    assert all(event.album and event.album == events[0].album and event.wait for event in events)
    attached = [each for event in events for each in event.attachments]
    assert [
        (each.name, each.media_type, await messenger.download(each, 99)) for each in attached
    ] == [
        ("photo.jpg", "image/jpeg", b"picture"),
        ("b.csv", "text/csv", b"table"),
        ("voice.ogg", "audio/ogg", b"speech"),
    ]


async def test_a_reply_brings_the_original(fake, desk):
    await fake.ask_about(CLAIM, chat=1, files=[("terms.pdf", b"%PDF")])
    [event] = await desk.heard()
    assert (event.text, event.quoted, event.quoted_person) == ("", CLAIM, fake.person_id(101))
    assert [each.name for each in event.attachments] == ["terms.pdf"]
    assert event.wait == 0


async def test_a_quote_brings_only_the_picked_part_and_its_links(fake, desk):
    entities = [
        {"type": "text_link", "offset": 3, "length": 4, "url": "https://example.com/fees"},
        {"type": "text_link", "offset": 14, "length": 5, "url": "https://example.com/taxes"},
        {"type": "text_link", "offset": 20, "length": 4, "url": "tg://user?id=5"},
    ]
    original = await fake.write("😀 Fees rose. Taxes fell.", chat=1, entities=entities)
    quote = {"text": "Fees rose.", "position": 3, "is_manual": True}
    await fake.command("verify", chat=1, reply_to=original, quote=quote)
    whole, picked = await desk.heard()
    assert whole.links == ("https://example.com/fees", "https://example.com/taxes")
    assert (picked.quoted, picked.links) == ("Fees rose.", ("https://example.com/fees",))
    assert picked.place.thread is None


async def test_a_reply_to_another_chat_brings_the_quote_but_no_id(fake, desk):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}
    elsewhere = {"origin": origin, "message_id": 1}
    await fake.command("verify", external_reply=elsewhere, quote={"text": CLAIM, "position": 0})
    [event] = await desk.heard()
    assert (event.quoted, event.replies_to) == (CLAIM, None)


async def test_a_message_in_a_topic_is_no_reply_to_the_topic(fake, desk):
    topic = await fake.ask_in_thread(CLAIM, chat=1)
    [event] = await desk.heard()
    assert (event.place.thread, event.replies_to, event.quoted_person) == (topic, None, None)


async def test_a_reply_to_the_bot_is_addressed_only_in_private(fake, desk, messenger):
    for chat in (None, 1):
        await messenger.send_file(Place(chat=fake.chat_id(chat)), File(name="a", content=b"a"), "")
        await fake.reply(fake.shown[-1], "#2 is wrong")
        [event] = await desk.heard()
        assert (event.replies_to, event.addressed) == (fake.shown[-1].id, chat is None)
        assert (event.attachments, event.wait) == ((), 0)


async def test_admins_are_told_from_others(fake, desk, messenger):
    await fake.command("settings", chat=1, anonymous=True)
    await fake.command("settings", chat=1, person=1)
    await fake.command("settings", person=2)
    await fake.command("settings", chat=1, person=2)
    await fake.command("settings", chat=1, sender_chat={"id": -1009, "type": "channel"})
    events = await desk.heard()
    assert events[0].person.id == fake.chat_id(1)
    admins = [await messenger.is_admin(event.place, event.person) for event in events]
    assert admins == [True, True, True, False, False]


async def test_edits_bots_and_service_messages_are_ignored(fake, desk):
    message = await fake.command("verify", CLAIM)
    await desk.heard()
    await fake.edit(message, "/verify Something else")
    await fake.write("/verify it", **{"from": {"id": 9, "is_bot": True, "first_name": "Bot"}})
    await fake.write("", chat=1, new_chat_title="Sales")
    assert await desk.heard() == []


async def test_a_rich_message_is_read_however_deep_or_new_its_blocks(fake, desk, messenger):
    deep = ["Fees ", {"type": "url", "text": "rose", "url": "https://example.com/"}]
    for _ in range(16):
        deep = {"type": "bold", "text": deep}
    square = {"type": "paragraph", "text": ["10", {"type": "superscript", "text": "2"}]}
    blocks = [
        {"type": "paragraph", "text": deep},
        {"type": "hologram", "text": "New"},
        {"type": "list", "items": [{"label": "a)", "blocks": [square]}]},
        {"type": "table", "cells": [[{"text": "Price"}, {}, {"text": "5"}]]},
        {"type": "photo", "photo": [{"file_id": "p", "width": 9}], "caption": {"text": "Chart"}},
    ]
    await fake.write("", rich_message={"blocks": blocks})
    [event] = await desk.heard()
    assert event.text == "Fees rose\nNew\na) 10^2\nPrice |  | 5\nChart"
    assert (event.links, event.attachments[0].handle) == (("https://example.com/",), "p")
    # Telegram's answer to a reply holds the rich message again.
    assert await messenger.send(event.place, CARD) == fake.shown[0].id


async def test_a_press_names_its_message_only_while_that_can_be_edited(fake, desk, messenger):
    topic = await fake.ask_in_thread(CLAIM, chat=1)
    [asked] = await desk.heard()
    message = await messenger.send(asked.place, CARD)
    await fake.press(fake.shown[0], "Why", person=2)
    fake.delete(fake.shown[0])
    await fake.press(fake.shown[0], "Why")
    press, late = await desk.heard()
    assert (press.action, press.message, press.place.thread) == ("why:1", message, topic)
    assert press.person.id == fake.person_id(2)
    assert (late.action, late.message, late.place.chat) == ("why:1", None, fake.chat_id(1))


async def test_a_group_has_moved_before_its_next_message_is_received(fake, desk):
    old = fake.chat_id(1)
    await fake.migrate(1)
    await fake.command("history", chat=1)
    *moves, event = await desk.heard()
    assert set(moves) == {(old, fake.chat_id(1))}
    assert event.place.chat == fake.chat_id(1) != old


async def test_asking_and_replying_work_in_privacy_mode():
    async with FakeTelegram(privacy=True) as fake:
        desk = RecordingDesk(fake)
        async with running(fake, desk) as messenger:
            await fake.say("chatter", chat=1, to_bot=False)
            await fake.ask_about(CLAIM, chat=1)
            [asked] = await desk.heard()
            await messenger.send(asked.place, CARD)
            await fake.reply(fake.shown[0], "#2 is wrong")
            [reply] = await desk.heard()
    assert (asked.quoted, reply.replies_to) == (CLAIM, fake.shown[0].id)
