from tests.bot.conversation.team import (
    GROUP,
    HOODIE,
    eventually,
    in_both_languages,
    slack_only,
    telegram_only,
    verdict_id,
)

OBJECTIONS = {"en": "we already tried that last year", "ru": "мы уже пробовали это в прошлом году"}
THANKS = {"en": "thanks, all", "ru": "спасибо всем"}
QUESTIONS = {"en": "who joins the call?", "ru": "кто идёт на созвон?"}
OTHER_CLAIM = "Cash on delivery raises the share of returns"


async def hoodie(team, **who):
    card = await team.answer(team.command("calc", HOODIE, **who), "713,41")
    await team.settled()
    return card


@in_both_languages
async def test_a_reply_contests_the_verdict_and_talk_is_neither_answered_nor_counted(team):
    card = await team.verify(chat=GROUP)
    objection = OBJECTIONS[team.language]
    talk = (THANKS[team.language], f"@anna {objection}", QUESTIONS[team.language])
    await team.silence(*(team.chat.reply(card, text, person=2) for text in talk))
    assert [call.data["reply"] for call in team.asked("contest")] == [talk[-1]]
    assert team.query("SELECT sum(counted) FROM usage") == [(1,)]
    revised = await team.card(team.chat.reply(card, objection, person=2))
    assert objection in revised.text
    assert team.t("card.revises", id=verdict_id(card)) in revised.text
    assert team.label("deeper") not in revised.buttons


async def test_talk_at_the_daily_limit_is_refused_only_once(team):
    await team.restart(daily_per_chat=1)
    card = await team.verify(chat=GROUP)
    await team.answer(team.chat.reply(card, OBJECTIONS["en"]), "(1)")
    await team.silence(team.chat.reply(card, QUESTIONS["en"]))


async def test_striking_an_argument_asks_no_model_and_is_not_counted(team):
    card = await team.verify()
    prompt = await team.answer(team.press(card, "contest"), "strike #3")
    assert ("thread" in prompt.text) == (team.chat.name == "slack")
    calls = len(team.models.calls)
    await team.card(team.chat.reply(prompt, "strike #1"))
    missing = team.t("claim.no_such_argument", id="77")
    refusal = await team.answer(team.chat.reply(prompt, "strike #77"), missing)
    assert (refusal.text, refusal.buttons) == (missing, {})
    assert len(team.models.calls) == calls
    assert team.query("SELECT sum(counted) FROM usage") == [(1,)]


async def test_a_reply_changes_a_number_and_shows_before_and_after(team):
    card = await hoodie(team, chat=GROUP)
    await team.silence(team.chat.reply(card, "у нас возвраты 12% уже год", person=2))
    calls = len(team.models.calls)
    revised = await team.answer(team.chat.reply(card, "возвраты 35%, пересчитай"), "665,96")
    assert "713,41" in revised.text
    assert len(team.models.calls) == calls


async def test_in_private_a_change_needs_no_reply_button(team):
    await hoodie(team)
    assert "713,41" in (await team.answer(team.chat.say("возвраты 35%"), "665,96")).text


async def test_the_command_in_reply_to_a_card_changes_it_or_asks_anew(team):
    card = await team.verify(chat=GROUP)
    await team.answer(team.chat.verify_in_reply(card, ""), "strike #3")
    revised = await team.card(team.chat.verify_in_reply(card, "strike #1"))
    assert team.t("card.revises", id=verdict_id(card)) in revised.text
    await team.card(team.chat.verify_in_reply(card, OTHER_CLAIM))
    assert team.claims() == {team.claim, OTHER_CLAIM}


async def test_the_bots_own_words_are_never_checked(team):
    page = await team.answer(team.command("help"))
    await team.card(team.chat.reply(page, team.claim))
    page = await team.answer(team.command("help", chat=GROUP))
    await team.answer(team.chat.verify_in_reply(page, ""), team.t("chat.help.claim_example"))
    assert team.claims() == {team.claim}


async def test_a_reply_to_the_progress_message_waits_for_its_verdict(team):
    release = team.hold_models()
    message = await team.waiting(chat=GROUP)
    await eventually(lambda: team.query("SELECT 1 FROM jobs WHERE message IS NOT NULL"))
    await team.chat.reply(message, OBJECTIONS["en"], person=2)
    await team.chat.confirmed()
    release.set()
    await team.chat.sees(OBJECTIONS["en"], button=team.label("right"))


@telegram_only
async def test_a_reply_to_the_picture_is_about_its_verdict(team):
    picture = await team.file(team.press(await team.verify(chat=GROUP), "picture"))
    await team.settled()
    assert (
        team.t("card.revises", id=1)
        in (await team.card(team.chat.reply(picture, "strike #1"))).text
    )


@slack_only
async def test_quick_changes_in_a_thread_add_up(team):
    card = await hoodie(team, chat=GROUP)
    await team.chat.reply(card, "комиссия 25%", person=2)
    await team.chat.reply(card, "закуп 700", person=3)
    await team.chat.sees("520,01")


@slack_only
async def test_a_mention_in_a_cards_thread_contests_it_or_else_asks_anew(team):
    card = await team.verify(chat=GROUP)
    revised = await team.card(team.chat.reply(card, OBJECTIONS["en"], mention=True))
    assert team.t("card.revises", id=1) in revised.text
    team.models.script("contest", lambda _call: "NONE")
    fresh = await team.card(team.chat.reply(card, OTHER_CLAIM, mention=True))
    assert team.chat.shown == [card, revised, fresh]
    assert team.claims() == {team.claim, OTHER_CLAIM}


@slack_only
async def test_a_new_calculation_in_a_thread_is_not_put_into_the_old_sheet(team):
    card = await hoodie(team, chat=GROUP)
    await team.answer(
        team.chat.reply(card, "Цена 2000, упаковка 150. Всего?\nА: 2150", mention=True), "150"
    )
    await team.settled()
    assert team.query("SELECT revises FROM verdicts") == [(None,), (None,)]


@slack_only
async def test_an_earlier_verdict_given_in_a_thread_can_be_contested_there(team):
    await team.verify(chat=GROUP)
    again = await team.card(team.chat.ask_in_thread(team.claim, chat=GROUP))
    assert (await team.card(team.chat.reply(again, "strike #1"))).thread == again.thread
