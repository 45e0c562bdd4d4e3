import csv
import json

from tests.bot.conversation.team import GROUP, eventually, in_both_languages, verdict_id
from tests.fakes.faults import Fault

OTHER_FORMS = {"en": "deliveries shop", "ru": "доставкой магазин"}
TOWNS = ["Oslo", "Riga", "Rome", "Bern", "Baku", "Kyiv", "Lima"]


def look_up(team, words="", **who):
    return team.answer(team.command("history", words, **who), button="filter")


@in_both_languages
async def test_history_finds_a_verdict_after_a_restart_by_any_form_of_its_words(team):
    card = await team.verify(chat=GROUP)
    await team.verify(team.sum, chat=GROUP)
    await team.restart()
    page = await look_up(team, OTHER_FORMS[team.language], chat=GROUP)
    assert [action for action in page.buttons.values() if "open" in action] == ["open:1"]
    assert (await team.card(team.press(page, action="open:1"))).text == card.text
    assert (await team.card(team.command("history", "#1", chat=GROUP))).text == card.text


async def test_any_text_is_a_valid_query(team):
    await team.answer(team.command("history"), team.t("chat.history.empty", verify="/verify"))
    await team.answer(team.command("history", "что?"), "Ничего не найдено")
    for words in ('"', "AND", "COVID-19*", "NEAR(a b)", "x" * 2000):
        assert team.t("chat.history.none") in (await look_up(team, words)).text


@in_both_languages
async def test_history_is_paged_and_filtered(team):
    await team.verify(team.sum)
    for town in TOWNS:
        await team.verify(f"{team.claim}: {town}")
    page = await look_up(team)
    assert "Lima" in page.text
    assert "Oslo" not in page.text
    await team.change(page, team.press(page, "older"), "Oslo", button="newer")
    await team.change(page, team.press(page, "filter"), team.t("chat.history.which"))
    await team.change(page, team.chat.press(page, team.t("chat.history.only.calculation")), "2000")
    assert team.claim not in page.text
    await team.change(page, team.press(page, "filter"), team.t("chat.history.which"))
    await team.change(
        page, team.chat.press(page, team.t("card.outcome.disputed")), team.t("chat.history.none")
    )


@in_both_languages
async def test_the_same_request_gets_the_earlier_verdict_and_can_be_checked_again(team):
    first = await team.verify()
    calls = len(team.models.calls)
    repeated = await team.verify(team.claim.replace(" ", "  "))
    assert verdict_id(repeated) == verdict_id(first)
    assert team.t("chat.earlier", date="") in repeated.text
    assert len(team.models.calls) == calls
    assert verdict_id(await team.card(team.press(repeated, "again"))) != verdict_id(first)


async def test_other_settings_another_chat_or_a_missing_model_mean_a_new_check(team):
    team.models.script("argue", lambda call: Fault.forbidden() if call.model == "two" else None)
    cards = [await team.verify()]
    team.models.script("argue", lambda _call: None)
    cards += [await team.verify(), await team.verify(chat=GROUP)]
    await team.answer(team.command("settings", "breadth 2"))
    cards.append(await team.verify())
    assert list(map(verdict_id, cards)) == [1, 2, 3, 4]


async def test_a_similar_request_is_pointed_to_and_never_substituted(team):
    await team.verify()
    card = await team.verify(team.claim.replace("raises", "lowers"))
    assert verdict_id(card) == 2
    assert card.buttons[team.t("chat.button.similar", id=1)] == "open:1"


@in_both_languages
async def test_the_history_is_exported_as_csv_and_json(team):
    await team.verify()
    await team.verify(team.sum)
    table = await team.file(team.command("export"))
    assert team.claim in table.file.decode("utf-8-sig")
    assert len(list(csv.reader(table.file.decode("utf-8-sig").splitlines()))) >= 3
    data = await team.file(team.chat.press(await look_up(team), "JSON"))
    assert [verdict["text"] for verdict in json.loads(data.file)] == [team.claim, team.sum]


@in_both_languages
async def test_a_deleted_verdict_leaves_no_trace_on_disk(team):
    kept = await team.verify(chat=GROUP)
    card = await team.verify(f"{team.claim} zanzibarite", chat=GROUP, person=2)
    await team.card(team.chat.reply(card, "strike #1"))
    await team.change(card, team.press(card, "more"), button="delete")
    await team.answer(team.press(card, "delete", person=3), team.t("chat.author_only"))
    await team.change(card, team.press(card, "delete", person=2), button="erase")
    await team.change(card, team.press(card, "erase", person=2), team.t("chat.deleted"))
    assert team.query("SELECT id FROM verdicts") == [(verdict_id(kept),)]
    await eventually(lambda: not team.files_holding("zanzibar"))


async def test_only_an_admin_deletes_the_whole_history_and_running_checks_stop(team):
    await team.verify(chat=GROUP)
    private = await team.verify()
    page = await look_up(team, chat=GROUP)
    team.hold_models()
    running = await team.answer(team.command("verify", team.sum, chat=GROUP), button="cancel")
    await team.answer(team.press(page, action="wipe", person=2), team.t("chat.admins_only"))
    await team.change(page, team.press(page, "clear"), button="erase")
    await team.change(page, team.press(page, "erase"), team.t("chat.wiped", count=1))
    await team.chat.until(lambda: running.text == team.t("chat.deleted"))
    assert team.query("SELECT id FROM verdicts") == [(verdict_id(private),)]
    assert not team.query("SELECT * FROM jobs")
