import asyncio

import pytest

from tests.bot.conversation.team import (
    GROUP,
    eventually,
    in_both_languages,
    slack_only,
    telegram_only,
)
from tests.fakes.faults import LEAKED_KEY, Fault


@in_both_languages
async def test_one_message_shows_the_stage_and_becomes_the_verdict(team):
    release = team.hold_models("score")
    message = await team.waiting()
    await team.chat.until(lambda: "9" in message.text)
    release.set()
    await team.settled()
    assert team.chat.shown == [message]
    assert team.label("right") in message.buttons


@in_both_languages
async def test_the_place_in_the_queue_is_shown(team):
    await team.restart(concurrent_checks=1)
    release = team.hold_models()
    await team.waiting()
    await team.answer(team.command("verify", team.sum), team.t("chat.waiting.queued", position=1))
    release.set()
    await team.settled()
    assert team.query("SELECT count(*) FROM verdicts") == [(2,)]


async def test_a_busy_chat_does_not_starve_another(team):
    await team.restart(concurrent_checks=4)
    never = asyncio.Event()
    team.models.script("argue", lambda _call: never.wait())
    for number in range(6):
        await team.waiting(f"{team.claim} in region {'ABCDEF'[number]}", chat=GROUP)
    await team.answer(team.command("verify", team.sum, person=2), button="right")


@in_both_languages
async def test_the_author_cancels_and_a_bystander_cannot(team):
    release = team.hold_models()
    message = await team.waiting(chat=GROUP, person=2)
    await eventually(lambda: team.asked("argue"))
    await team.answer(team.press(message, "cancel", person=3), team.t("chat.author_only"))
    await team.change(message, team.press(message, "cancel", person=2), team.t("chat.cancelled"))
    await eventually(lambda: team.models.running <= len(team.models.calls) - 3)
    release.set()
    await team.change(message, team.press(message, "retry", person=2), button="right")


@in_both_languages
async def test_a_check_that_cannot_finish_says_why_and_offers_retry(team):
    team.models.script("*", lambda _call: Fault.bad_key())
    message = await team.answer(team.command("verify", team.claim), button="retry")
    assert team.t("model.cause.bad_key", model="one") in message.text
    assert LEAKED_KEY not in message.text
    team.models.script("*", lambda _call: None)
    await team.restart()
    await team.change(message, team.press(message, "retry"), button="right")


async def test_a_restart_finishes_the_check_in_the_same_message_without_repeating_calls(team):
    release = team.hold_models("score")
    message = await team.waiting()
    await team.chat.until(lambda: "9" in message.text)
    await team.stop()
    release.set()
    await team.restart()
    await team.settled()
    assert team.chat.shown == [message]
    assert team.label("right") in message.buttons
    assert len(team.asked("argue")) == 3


async def test_a_request_sent_while_the_bot_is_down_is_answered(team):
    await team.stop()
    await team.command("verify", team.claim)
    await team.card(team.restart())


async def test_a_deleted_progress_message_is_replaced(team):
    release = team.hold_models()
    message = await team.waiting()
    team.chat.delete(message)
    release.set()
    assert await team.chat.sees(button=team.label("right")) is not message


@pytest.mark.parametrize("status", [429, 502])
async def test_the_verdict_outlasts_outages_and_rate_limits(team, status):
    team.chat.fail("send", status, times=2)
    team.chat.fail("edit", status, times=2)
    await team.verify()
    assert len(team.chat.shown) == 1


@telegram_only
@pytest.mark.parametrize("limited", [True])
async def test_progress_stays_inside_the_limits_and_leaves_room_for_every_verdict(team):
    release = team.hold_models()
    for letter in "ABCDEF":
        await team.command("verify", f"{team.claim} in region {letter}", chat=GROUP)
    await team.chat.sees(button=team.label("cancel"))
    await eventually(lambda: team.query("SELECT count(*) FROM jobs") == [(6,)])
    assert not team.chat.throttled
    release.set()
    await team.settled()
    assert sum(team.label("right") in shown.buttons for shown in team.chat.shown) == 6


async def test_retry_pressed_twice_makes_one_check_in_the_same_thread(team):
    team.models.script("*", lambda _call: Fault.bad_key())
    thread = await team.chat.ask_in_thread(team.claim, chat=GROUP)
    message = await team.chat.sees(button=team.label("retry"))
    await team.settled()
    team.models.script("*", lambda _call: None)
    await team.restart()
    await team.press(message, "retry")
    await team.press(message, "retry", person=2)
    await team.settled()
    assert [shown for shown in team.chat.shown if shown.only_for is None] == [message]
    assert (message.thread, team.label("right") in message.buttons) == (thread, True)
    assert team.query("SELECT count(*) FROM verdicts") == [(1,)]


@slack_only
async def test_with_no_edits_left_the_verdict_is_sent_anew_and_its_progress_tidied_later(team):
    release = team.hold_models()
    message = await team.waiting()
    team.chat.fail("edit", 429, retry_after=600)
    release.set()
    assert await team.chat.sees(button=team.label("right")) is not message
    await team.settled()
    assert team.label("cancel") in message.buttons
    await team.restart()
    await team.chat.until(lambda: message.text == team.t("chat.waiting.below"))
    await eventually(lambda: not team.query("SELECT 1 FROM leftovers"))
    await team.card(team.chat.reply(message, "strike #1"))


@telegram_only
async def test_a_group_that_becomes_a_supergroup_keeps_access_history_and_its_check(team):
    await team.restart(allow=[old := team.chat.chat_id(GROUP)])
    await team.verify(chat=GROUP)
    await team.answer(team.command("settings", "context we sell hoodies", chat=GROUP))
    release = team.hold_models()
    await team.waiting(team.sum, chat=GROUP)
    await team.chat.migrate(GROUP)
    await team.chat.confirmed()
    before = len(team.chat.shown)
    release.set()
    card = await team.chat.sees(button=team.label("right"), after=before)
    assert card.chat == team.chat.chat_id(GROUP) != old
    await team.restart(allow=[old])
    await team.answer(team.command("history", "delivery", chat=GROUP), "Free delivery")
    await team.answer(team.command("settings", chat=GROUP), "we sell hoodies")
