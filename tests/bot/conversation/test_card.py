from io import BytesIO

from PIL import Image

from tests.bot.conversation.team import GROUP, in_both_languages, verdict_id
from tests.fakes.replies.claims import opinion

OBJECTIONS = {"en": "we already tried that last year", "ru": "мы уже пробовали это в прошлом году"}
THANKS = {"en": "thanks, all", "ru": "спасибо всем"}
HOODIE = (
    "Толстовка: цена 1890 ₽, закуп 620 ₽, комиссия 19%, доставка 68 ₽, возвраты 12%,"
    " обратная доставка 50 ₽, УСН 6%. Какая прибыль с проданной штуки?"
)


async def file_from(team, doing):
    before = len(team.chat.shown)
    await doing
    return await team.chat.until(
        lambda: next((s for s in team.chat.shown[before:] if s.file), None)
    )


@in_both_languages
async def test_the_buttons_work_after_a_restart_and_leave_the_verdict_in_place(team):
    claim = await team.verify(chat=GROUP)
    calculation = await team.verify(team.sum, chat=GROUP)
    texts = claim.text, calculation.text
    await team.restart()
    for card, details in ((claim, "arguments"), (calculation, "steps")):
        for button in (details, "debate"):
            assert len((await team.answer(team.press(card, button, person=2))).text) > 50
        picture = await file_from(team, team.press(card, "picture"))
        assert Image.open(BytesIO(picture.file)).format == "PNG"
    assert (claim.text, calculation.text) == texts


async def test_long_details_are_paged(team):
    team.models.script("argue", lambda call: opinion(call).replace(".\n", " <&>" * 12 + ".\n"))
    await team.restart(profile="deep")
    card = await team.verify()
    page = await team.answer(team.press(card, "arguments"))
    first = page.text
    await team.chat.press(page, "›")
    await team.chat.until(lambda: page.text != first)
    await team.chat.press(page, "‹")
    await team.chat.until(lambda: page.text == first)


@in_both_languages
async def test_the_report_is_a_page_of_its_own(team):
    card = await team.verify()
    await team.change(card, team.press(card, "more"), button="report")
    report = await file_from(team, team.press(card, "report"))
    assert report.file_name.endswith(".html")
    assert team.claim in report.file.decode()
    await team.change(card, team.press(card, "back"), button="right")


async def test_going_deeper_twice_at_once_makes_one_deep_check(team):
    card = await team.verify()
    assert not team.asked("examine")
    release = team.hold_models()
    await team.press(card, "deeper")
    await team.answer(team.press(card, "deeper"), team.t("storage.already_running"))
    release.set()
    await team.settled()
    assert team.asked("examine")
    assert team.query("SELECT count(*) FROM verdicts") == [(2,)]


@in_both_languages
async def test_right_and_wrong_are_counted_once_a_person(team):
    card = await team.verify(chat=GROUP)
    await team.answer(team.press(card, "right"), team.t("chat.marked.right"))
    await team.answer(team.press(card, "wrong"), team.t("chat.marked.wrong"))
    marks = team.t("chat.usage.marks", right=0, wrong=1)
    await team.answer(team.command("usage", chat=GROUP), marks)


@in_both_languages
async def test_a_reply_contests_the_verdict_and_talk_is_ignored(team):
    card = await team.verify(chat=GROUP)
    await team.chat.reply(card, THANKS[team.language], person=2)
    await team.settled()
    assert team.chat.shown == [card]
    revised = await team.card(team.chat.reply(card, OBJECTIONS[team.language], person=2))
    assert OBJECTIONS[team.language] in revised.text
    assert team.t("card.revises", id=verdict_id(card)) in revised.text


async def test_striking_an_argument_asks_no_model_and_is_not_counted(team):
    card = await team.verify()
    prompt = await team.answer(team.press(card, "contest"), team.t("chat.contest.claim"))
    calls = len(team.models.calls)
    await team.card(team.chat.reply(prompt, "strike #1"))
    assert len(team.models.calls) == calls
    assert team.query("SELECT sum(counted) FROM usage") == [(1,)]


async def test_a_reply_changes_a_number_and_shows_before_and_after(team):
    card = await team.answer(team.command("calc", HOODIE, chat=GROUP), "713,41")
    await team.settled()
    calls = len(team.models.calls)
    revised = await team.answer(team.chat.reply(card, "возвраты 35%, пересчитай"), "665,96")
    assert "713,41" in revised.text
    assert len(team.models.calls) == calls
