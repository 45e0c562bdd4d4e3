from io import BytesIO

from PIL import Image

from tests.bot.conversation.team import GROUP, in_both_languages
from tests.fakes.replies.claims import opinion


@in_both_languages
async def test_the_buttons_work_after_a_restart_and_leave_the_verdict_in_place(team):
    claim = await team.verify(chat=GROUP)
    calculation = await team.verify(team.sum, chat=GROUP)
    texts = claim.text, calculation.text
    await team.restart()
    for card, details in ((claim, "arguments"), (calculation, "steps")):
        for button in (details, "debate"):
            assert len((await team.answer(team.press(card, button, person=2))).text) > 50
        picture = await team.file(team.press(card, "picture"))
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
    report = await team.file(team.press(card, "report"))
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
