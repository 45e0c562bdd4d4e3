import pytest

from storage import grants
from storage.database import open_history
from tests.bot.conversation.team import (
    GROUP,
    OTHER_GROUP,
    eventually,
    in_both_languages,
    slack_only,
    telegram_only,
)

STRANGER = 9
VERDICT_BUTTONS = (
    *("open", "card", "more", "details", "debate", "picture", "contest", "right", "wrong"),
    *("report", "delete", "erase", "again", "deeper"),
)


@pytest.fixture
def stranger(team):
    if team.chat.name == "slack":
        team.chat.guest(STRANGER)
    return STRANGER


async def invite(team):
    async with open_history(team.settings.data_dir) as store:
        return await store.write(grants.invite)


@in_both_languages
async def test_a_stranger_gets_one_refusal_and_costs_nothing(team, stranger):
    id_ = team.chat.person_id(stranger).partition(":")[2]
    refusal = team.t("chat.stranger", id=id_)
    await team.answer(team.command("verify", team.claim, person=stranger), refusal)
    await team.command("verify", team.claim, person=stranger)
    await team.settled()
    assert len(team.chat.shown) == 1
    assert not team.models.calls
    assert not team.query("SELECT * FROM inbox")


async def test_an_invitation_makes_one_owner_who_admits_and_shuts_out(team, stranger):
    assert "serve.no_owner" in [notice.key for notice in team.announced]
    code = await invite(team)
    await team.answer(team.command("start", code, person=2), "You own this bot")
    await team.answer(team.command("start", code, person=3), team.t("chat.bad_invite"))
    id_ = team.chat.person_id(stranger)
    await team.answer(team.command("allow", id_, person=3), team.t("chat.owner_only"))
    await team.answer(team.command("allow", id_.partition(":")[2], person=2), "Access is open")
    team.announced.clear()
    await team.restart()
    assert "serve.no_owner" not in [notice.key for notice in team.announced]
    await team.verify(person=stranger)
    await team.answer(team.command("deny", id_, person=2), "Access is closed")
    await team.answer(team.command("history", person=stranger), "private")


async def test_every_bad_invitation_is_answered(team, stranger):
    for code in ("mistyped", "expired", "expired"):
        await team.answer(team.command("start", code, person=stranger), team.t("chat.bad_invite"))
    await team.answer(team.command("start", await invite(team), person=stranger), "You own")


@telegram_only
async def test_a_code_that_an_anonymous_admin_shows_to_a_group_makes_no_one_owner(team):
    code, refusal = await invite(team), team.t("chat.bad_invite")
    await team.answer(team.command("start", code, chat=GROUP, anonymous=True), refusal)
    await team.answer(team.command("start", code, person=2), refusal)


async def test_an_admitted_group_serves_its_members_only_there(team, stranger):
    await team.answer(team.command("start", await invite(team)))
    await team.answer(team.command("allow", chat=GROUP), "Access is open")
    await team.verify(chat=GROUP, person=stranger)
    await team.answer(team.command("verify", team.claim, person=stranger), "private")


@slack_only
async def test_someone_from_another_workspace_is_never_served(team):
    team.chat.outsider(4)
    await team.restart(allow=[team.chat.chat_id(GROUP)])
    await team.answer(team.chat.say(team.claim, chat=GROUP, person=4), "private")
    assert not team.models.calls


async def test_no_page_export_or_button_shows_another_chats_verdict(team):
    await team.verify("Our purchase price at Zanzibar Mills is the lowest", chat=GROUP)
    search = await team.answer(team.command("history", "zanzibar", chat=GROUP), button="filter")
    mine = await team.verify(chat=OTHER_GROUP)
    before = len(team.chat.shown)
    for verb in VERDICT_BUTTONS:
        await team.answer(team.press(mine, action=f"{verb}:1"), team.t("chat.not_found"))
    token = search.buttons[team.label("filter")].partition(":")[2]
    await team.answer(team.press(mine, action=f"history:0::{token}"), team.t("chat.stale_button"))
    for words in ("", "purchase", "#1"):
        await team.answer(team.command("history", words, chat=OTHER_GROUP))
    for form in ("csv", "json"):
        await team.file(team.command("export", form, chat=OTHER_GROUP))
    assert "zanzibar" not in repr(team.chat.shown[before:]).lower()
    assert team.query("SELECT count(*) FROM verdicts") == [(2,)]


async def test_another_chats_check_cannot_be_cancelled(team):
    mine = await team.verify(chat=OTHER_GROUP)
    team.hold_models()
    theirs = await team.answer(team.command("verify", team.sum, chat=GROUP), button="cancel")
    action = theirs.buttons[team.label("cancel")]
    await team.answer(team.press(mine, action=action), team.t("chat.check_ended"))
    assert team.query("SELECT state FROM jobs") == [("waiting",)]


async def test_forged_button_data_is_refused_plainly(team):
    card = await team.verify()
    for action in ("nothing", "open", "open:x", "open:1:2", "details:1:-1", "history:0:x:"):
        await team.answer(team.press(card, action=action), team.t("chat.stale_button"))
    await team.answer(team.press(card, action=f"open:{10**30}"), team.t("chat.not_found"))


@slack_only
async def test_home_shows_a_person_only_their_own_checks(team):
    await team.verify("The channel pays too much for packaging", chat=GROUP)
    await team.verify("My salary is above the market", person=2)
    await team.verify()
    home = await team.chat.open_home()
    assert "Free delivery" in home.text
    assert "salary" not in home.text
    assert "packaging" not in home.text
    await team.card(team.chat.press(home, action="open:3"))
    await team.answer(team.chat.press(home, action="open:2"), team.t("chat.not_found"))


async def test_a_hundred_requests_against_a_limit_of_ten_start_ten_checks(team):
    await team.restart(daily_per_chat=10)
    for number in range(100):
        text = f"{team.claim} of kind {chr(97 + number // 10)}{chr(97 + number % 10)}"
        await team.command("verify", text, chat=GROUP, person=1 + number % 3)
    await team.settled()
    assert len({call.data["claim"] for call in team.asked("argue")}) == 10
    refusal = team.t("storage.limit.chat", limit=10)
    assert sum(shown.text == refusal for shown in team.chat.shown) == 90


@telegram_only
@pytest.mark.parametrize("limit", ["daily_per_person", "daily_per_chat", "daily_total"])
async def test_a_limit_of_zero_allows_nothing(team, limit):
    await team.restart(**{limit: 0})
    await team.answer(team.command("verify", team.claim), "(0)")
    assert not team.models.calls


async def test_a_full_queue_says_so(team):
    await team.restart(queue_limit=1)
    team.hold_models()
    await team.command("verify", team.claim)
    await eventually(lambda: team.models.calls)
    await team.answer(team.command("verify", team.sum), team.t("storage.queue_full", limit=1))


@in_both_languages
async def test_usage_shows_checks_tokens_and_money(team):
    price = {"input_price": 1000, "output_price": 1000}
    await team.restart(model=dict.fromkeys(("one", "two", "three", "judge"), price))
    await team.verify()
    [(tokens,)] = team.query("SELECT input_tokens + output_tokens FROM usage")
    report = await team.answer(team.command("usage"), team.t.number(tokens))
    assert team.t("chat.usage.checks", count=1, number=1) in report.text
    assert team.t.number(tokens / 1000, "#,##0.00##") in report.text
