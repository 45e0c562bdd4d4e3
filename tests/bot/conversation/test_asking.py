import pytest

from engine.request import MAX_TEXT
from tests.bot.conversation.team import (
    GROUP,
    OTHER_GROUP,
    eventually,
    in_both_languages,
    slack_only,
    telegram_only,
)
from tests.fakes.replies.claims import uncheckable_panel


@in_both_languages
async def test_a_claim_and_a_calculation_each_end_in_one_card(team):
    claim = await team.verify(chat=GROUP)
    assert team.t("card.headline.true") in claim.text.splitlines()[0]
    calculation = await team.verify(team.sum, chat=GROUP)
    assert "2150" in calculation.text.splitlines()[0]
    assert team.chat.shown == [claim, calculation]
    assert max(len(claim.text), len(calculation.text)) <= 900


async def test_the_card_is_in_the_language_of_the_request_and_not_of_the_app(team):
    await team.chat.command("verify", "Скидки всегда увеличивают прибыль магазина", language="en")
    assert await team.chat.sees(button="Верно")


async def test_calc_forces_a_calculation(team):
    await team.card(team.command("calc", "We have 3 shops and 4 warehouses"))
    assert team.asked("solve")
    assert not team.asked("argue")


@in_both_languages
async def test_a_bare_command_explains_itself(team):
    await team.answer(team.command("verify"), team.t("chat.help.claim_example"))
    await team.answer(team.command("help"), "/history")
    assert not team.models.calls


@in_both_languages
async def test_a_plain_private_message_is_checked_unless_it_is_small_talk(team):
    hello, thanks = {"en": ("Hi there!", "ok, thanks"), "ru": ("Привет)", "Спасибо!")}[
        team.language
    ]
    await team.answer(team.chat.say(hello), team.t("chat.help.claim_example"))
    await team.card(team.chat.say(team.claim))
    await team.silence(team.chat.say(thanks), team.chat.say("👍"))
    assert team.claims() == {team.claim}


@in_both_languages
async def test_someone_elses_message_is_checked_without_retyping(team):
    await team.card(team.chat.ask_about(team.claim, chat=GROUP))
    assert team.claims() == {team.claim}


async def test_talk_in_a_group_is_neither_answered_nor_stored(team):
    team.chat.privacy = False
    await team.chat.say("Lunch is at noon today, everyone", chat=GROUP, to_bot=False)
    await team.settled()
    assert not team.chat.shown
    assert not team.query("SELECT * FROM inbox")


async def test_every_answer_stays_in_the_thread(team):
    thread = await team.chat.ask_in_thread(team.claim, chat=GROUP)
    card = await team.chat.sees(button=team.label("right"))
    await team.answer(team.press(card, "arguments"))
    await team.press(card, "picture")
    await team.chat.until(lambda: any(shown.file for shown in team.chat.shown))
    assert {shown.thread for shown in team.chat.shown} == {thread}


async def test_markup_and_mentions_stay_text(team):
    claim = "a_b * <b>c</b> & <!channel> @everyone is faster"
    await team.verify(claim, chat=GROUP)
    assert team.claims() == {claim}
    page = await team.answer(team.command("history", chat=GROUP), button="filter")
    assert "a_b * <b>c</b> & <!channel>" in page.text


async def test_an_event_that_comes_again_makes_one_check(team):
    await team.verify()
    await team.chat.redeliver()
    await team.settled()
    assert len(team.chat.shown) == 1
    assert team.query("SELECT count(*) FROM usage") == [(1,)]


@in_both_languages
async def test_text_over_the_limit_is_refused(team):
    await team.answer(team.command("verify", f"{team.claim}. " * 300), str(MAX_TEXT))
    assert not team.models.calls


@in_both_languages
async def test_a_source_makes_a_private_claim_checkable(team):
    uncheckable_panel(team.models, "private")
    alone = await team.verify()
    assert team.t("card.headline.not_checkable") in alone.text
    quote = f"{team.claim}: 2027."
    files = [("audit.txt", f"Summary.\n\n{quote}".encode())]
    sourced = await team.card(team.chat.say(team.claim, files=files, language=team.language))
    assert "audit" in sourced.text.splitlines()[0]
    assert quote[:-1] in sourced.text


async def test_an_unreadable_file_is_named_and_its_caption_is_not_judged(team):
    await team.answer(team.chat.say(team.claim, files=[("tariffs.png", b"x")]))
    await team.answer(team.chat.say(team.claim, files=[("deal.pdf", b"not a pdf")]), "deal.pdf")
    assert not team.asked("argue")


async def test_a_source_can_be_sent_in_reply_to_the_card(team):
    uncheckable_panel(team.models, "private")
    alone = await team.verify(chat=GROUP)
    files = [("audit.txt", f"{team.claim}, the audit finds.".encode())]
    assert "the audit finds" in (await team.card(team.chat.reply(alone, "", files=files))).text


@telegram_only
async def test_a_long_paste_is_one_check_and_a_lost_part_is_owned_up_to(team):
    text = "\n".join(f"Shipping from the depot number {n} is never late." for n in range(120))
    await team.card(team.command("verify", text, chat=GROUP))
    assert "is left out" in team.chat.shown[0].text
    team.chat.privacy = False
    await team.card(team.command("verify", text, chat=OTHER_GROUP))
    assert team.query("SELECT text FROM verdicts WHERE id = 2") == [(text,)]
    assert sum("is left out" in shown.text for shown in team.chat.shown) == 1


@telegram_only
async def test_only_the_quoted_part_is_checked_even_of_a_card(team):
    picked = {"text": team.claim, "position": 7, "is_manual": True}
    card = await team.card(team.chat.ask_about(f"Hello. {team.claim}.", chat=GROUP, quote=picked))
    picked = {"text": "Published measurements", "position": 60, "is_manual": True}
    await team.card(team.command("verify", chat=GROUP, reply_to=card.id, quote=picked))
    assert team.claims() == {team.claim, "Published measurements"}


@pytest.mark.parametrize("over_http", [True])
async def test_a_whole_conversation_goes_over_webhooks(team):
    card = await team.verify(chat=GROUP)
    await team.answer(team.press(card, "arguments"), "Published measurements")
    await team.card(team.chat.reply(card, "strike #1"))


@telegram_only
@pytest.mark.parametrize("forward_first", [True, False])
async def test_a_forward_and_its_comment_are_one_check(team, forward_first):
    steps = [team.chat.forward(team.claim), team.chat.say("is it so?")]
    for step in steps if forward_first else reversed(steps):
        await step
    await team.settled()
    assert team.query("SELECT text FROM verdicts") == [(f"{team.claim}\nis it so?",)]


@telegram_only
async def test_an_album_is_one_check(team):
    team.chat.privacy = False
    files = [("a.txt", b"Conversion rose in spring."), ("b.txt", b"Delivery is free since March.")]
    await team.card(team.chat.say(team.claim, chat=GROUP, files=files))
    assert team.query("SELECT json_array_length(document, '$.sources') FROM verdicts") == [(2,)]


@telegram_only
async def test_two_quick_messages_are_two_checks(team):
    await team.chat.say(team.claim)
    await team.chat.say("Cash on delivery raises the share of returns")
    await eventually(lambda: len(team.claims()) == 2)


@telegram_only
async def test_editing_the_request_costs_nothing(team):
    message = await team.command("verify", team.claim)
    await team.chat.edit(message, f"/verify {team.claim} for sure")
    await team.settled()
    assert len(team.chat.shown) == 1


@slack_only
@in_both_languages
async def test_the_form_keeps_each_answer_apart(team):
    await team.command("calc", chat=GROUP)
    problem = team.sum.splitlines()[0]
    await team.card(team.chat.fill_form(problem, ["2150", "2300"]))
    statuses = "SELECT value ->> 'status' FROM verdicts, json_each(document, '$.answers')"
    assert team.query(statuses) == [("matches",), ("differs",)]


@slack_only
async def test_a_conversation_without_the_bot_still_gets_its_verdict(team):
    team.chat.without_bot(GROUP)
    card = await team.verify(chat=GROUP)
    assert card.only_for is None
    assert await team.answer(team.press(card, "arguments"), "Published measurements")
