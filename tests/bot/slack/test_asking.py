import pytest

from bot.cards.card import Button, Card, line
from bot.chat.events import Person, Place
from tests.bot.slack.conftest import both_transports
from tests.fakes.slack import Markup

pytestmark = pytest.mark.usefixtures("messenger")

CARD = Card([line("True")], [[Button("Debate", "debate:7"), Button("Deeper", "deeper:7")]])


@both_transports
async def test_slash_command(slack, desk):
    await slack.command("verify", "a < b && c > d, &amp; <!channel>", chat=5, language="ru")
    event = await desk.one()
    assert (event.command, event.text) == ("verify", "a < b && c > d, &amp; <!channel>")
    assert (event.place.chat, event.place.private) == (slack.chat_id(5), False)
    assert event.person == Person(
        id=slack.person_id(1), name="Person 1", language="ru", standing="member"
    )


@both_transports
async def test_the_channel_sees_the_question_and_no_other_command(slack, desk):
    await slack.command("calc", "2 + 2", chat=5)
    await slack.command("start", "secret-code", chat=5)
    await slack.command("verify", "Cats can swim")
    await desk.heard()
    assert slack.delivery.echoed == ["2 + 2"]


@pytest.mark.parametrize(
    ("text", "command", "rest"),
    [
        ("", "help", ""),
        ("Settings", "settings", ""),
        ("setings", "help", "setings"),
        ("start AbC-12", "start", "AbC-12"),
        ("history red hoodie returns", "history", "red hoodie returns"),
        ("Cats can swim", "verify", "Cats can swim"),
        (Markup("allow <@U0007|ann> <#C0005|sales>"), "allow", "slack:U0007 slack:C0005"),
    ],
)
async def test_main_command_takes_a_word(slack, desk, text, command, rest):
    await slack.slash("/arbiter", text, "C0005")
    event = await desk.one()
    assert (event.command, event.text) == (command, rest)


@pytest.mark.parametrize(
    ("text", "command", "rest"),
    [
        ("help", "help", ""),
        ("export csv", "export", "csv"),
        ("Verify: cats can swim", "verify", "cats can swim"),
        (" /history red hoodie", "history", "red hoodie"),
        ("/arbiter usage", "usage", ""),
        ("Export duties rose in May", None, "Export duties rose in May"),
        ("Start-ups fail", None, "Start-ups fail"),
    ],
)
async def test_direct_message(slack, desk, text, command, rest):
    await slack.say(text)
    event = await desk.one()
    assert (event.command, event.text, event.addressed) == (command, rest, True)
    assert event.place == Place(chat=slack.chat_id(), private=True)


async def test_two_peoples_direct_messages_are_not_private(slack, desk):
    slack.absent.add("D0777")
    await slack.slash("/history", "", "D0777")
    assert not (await desk.one()).place.private
    await slack.command("history")
    assert (await desk.one()).place.private


@both_transports
async def test_mention_arrives_once_and_keeps_its_thread(slack, desk):
    thread = await slack.ask_in_thread("Cats can swim", chat=5)
    event = await desk.one()
    assert (event.text, event.quoted, event.addressed) == ("Cats can swim", "", True)
    assert event.place.thread == event.replies_to == thread


@pytest.mark.parametrize("text", ["", "verify", "is this true?", "Это правда? Проверь"])
async def test_bare_mention_asks_about_the_threads_first_message(slack, desk, text):
    await slack.ask_in_thread(text, chat=5, first="R&D pays", files=[("plan.txt", b"plan")])
    event = await desk.one()
    assert (event.command, event.text, event.quoted) == ("verify", "", "R&D pays")
    assert [file.name for file in event.attachments] == ["plan.txt"]


@both_transports
@pytest.mark.parametrize("text", ["Cats can swim", "/verify Cats can swim"])
async def test_shortcut(slack, desk, text):
    await slack.ask_about(text, chat=5, files=[("cats.pdf", b"%PDF")])
    event = await desk.one()
    assert (event.command, event.quoted) == ("verify", "Cats can swim")
    assert event.quoted_person == slack.person_id(99)
    assert [(file.media_type, file.size) for file in event.attachments] == [("application/pdf", 4)]


async def test_forwarded_message_is_quoted(slack, desk):
    slack.profile(1)
    shared = {"is_share": True, "author_id": "U0002", "text": "Fees &gt; 20%"}
    await slack.event(
        type="message", channel="D0001", user="U0001", ts="1.1", text="", attachments=[shared]
    )
    assert (await desk.one()).quoted == "Fees > 20%"


async def test_mentioned_people_get_their_names(slack, desk):
    slack.profile(2)["profile"]["display_name"] = "Ann &amp; Co"
    await slack.say(Markup("<@U0002>: 412"))
    assert (await desk.one()).text == "@Ann &amp; Co: 412"


async def test_reply_in_a_cards_thread_is_overheard(slack, desk, messenger):
    card = await messenger.send(Place(chat=slack.chat_id(5)), CARD)
    await slack.reply(slack.shown[-1], "help")
    event = await desk.one()
    assert (event.addressed, event.command, event.text) == (False, None, "help")
    assert event.replies_to == event.place.thread == card


@pytest.mark.parametrize(
    "extra",
    [
        {"channel": "C0005"},
        {"subtype": "message_changed", "message": {"text": "Dogs can swim"}},
        {"type": "app_mention", "channel": "C0005", "text": "<@U0ARBITER> hi", "edited": {"ts": 2}},
        {"bot_id": "B0OTHER"},
        {"user": "U0ARBITER", "bot_id": "B0ARBITER"},
        {"subtype": "channel_join"},
        {"type": "app_home_opened", "tab": "messages"},
        {"type": "reaction_added"},
    ],
)
async def test_the_rest_is_confirmed_and_ignored(slack, desk, extra):
    plain = {"type": "message", "channel": "D0001", "user": "U0001", "ts": "1.1", "text": "Hi"}
    await slack.event(**plain | extra)
    assert await desk.heard() == []
    assert slack.calls["users.info"] == 0


@both_transports
@pytest.mark.parametrize("language", ["en", "ru"])
async def test_bare_calc_opens_a_form(slack, desk, language):
    await slack.command("calc", chat=5, language=language)
    answers = ("412", "a &amp; b", "3", "4", "5", "6", "7", "8", "9", "10")
    await slack.fill_form("Margin if x < 3?", answers)
    event = await desk.one()
    assert (event.command, event.text, event.answers) == ("calc", "Margin if x < 3?", answers)
    assert event.place.chat == slack.chat_id(5)
    assert event.place.fallback


async def test_bare_calc_reaches_the_desk_where_the_form_fails(slack, desk):
    slack.fail("views.open", 500)
    await slack.command("calc")
    assert (await desk.one()).command == "calc"


@both_transports
async def test_home(slack, desk):
    home = await slack.open_home(person=2)
    private = Place(chat=slack.chat_id(person=2), private=True)
    assert home.text == f"Person 2 in {private.chat}"

    await slack.press(home, "Open", person=2)
    press = await desk.one()
    assert (press.action, press.message, press.place) == ("open:1", None, private)

    await slack.press(home, "calculation", person=2)
    await slack.fill_form("2 + 2", ["", "5"], person=2)
    asked = await desk.one()
    assert (asked.answers, asked.place) == (("5",), private)


@both_transports
@pytest.mark.parametrize("thread", [None, "1700000000.000001"])
async def test_press(slack, desk, messenger, thread):
    card = await messenger.send(Place(chat=slack.chat_id(5), thread=thread), CARD)
    await slack.reply(slack.shown[-1], "hm")
    await desk.heard()
    await slack.press(slack.shown[-1], "Deeper", person=2)
    press = await desk.one()
    assert (press.action, press.message, press.place.thread) == ("deeper:7", card, thread)

    await messenger.acknowledge(press)
    await messenger.acknowledge(press, "Admins only")
    _, note = slack.shown
    assert (note.text, note.only_for, note.thread) == ("Admins only", 2, thread)


@pytest.mark.parametrize(
    ("fields", "standing", "admin"),
    [
        ({}, "member", False),
        ({"is_owner": True}, "member", True),
        ({"team_id": "T0OTHER", "is_admin": True}, "outsider", False),
        ({"is_stranger": True}, "outsider", False),
        ({"is_restricted": True}, "unknown", False),
        ({"team_id": "T0SISTER", "enterprise_user": {"teams": ["T0HOME"]}}, "member", False),
    ],
)
async def test_standing(slack, desk, messenger, fields, standing, admin):
    slack.profile(2).update(fields)
    await slack.say("Cats can swim", chat=5, person=2)
    event = await desk.one()
    assert event.person.standing == standing
    assert await messenger.is_admin(event.place, event.person) is admin
    assert slack.calls["users.info"] == 1
