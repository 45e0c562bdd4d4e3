import json

from tests.bot.conversation.team import CLAIMS, GROUP, in_both_languages, telegram_only


def open_settings(team, **who):
    return team.answer(team.command("settings", **who), team.t("chat.settings.title"))


async def pick(team, panel, name, value):
    label = team.t(f"chat.setting.{name}")
    await team.change(panel, team.chat.press(panel, label), button="default")
    await team.change(panel, team.chat.press(panel, value), f"{label}: {value}")
    await team.chat.until(lambda: label in panel.buttons)


@in_both_languages
async def test_each_lever_is_set_by_buttons_and_reaches_the_check(team):
    panel = await open_settings(team, chat=GROUP)
    await pick(team, panel, "profile", team.t("chat.value.quick"))
    await pick(team, panel, "threshold", team.t.number(0.6))
    for name, value in (("depth", "1"), ("breadth", "2"), ("agents", "4"), ("rounds", "2")):
        await pick(team, panel, name, value)
    await team.verify(chat=GROUP)
    await team.verify()
    group, private = (json.loads(row) for (row,) in team.query("SELECT document FROM verdicts"))
    wanted = {"profile": "quick", "threshold": 0.6, "depth": 1, "breadth": 2, "agents": 4}
    assert group["options"].items() >= {**wanted, "rounds": 2}.items()
    assert private["options"]["profile"] == "standard"


def open_prompt(team, panel, name):
    label = team.t(f"chat.setting.{name}")
    return team.answer(team.chat.press(panel, label), button="default")


@in_both_languages
async def test_roles_criteria_and_context_are_typed_and_reach_the_models(team):
    panel = await open_settings(team, chat=GROUP)
    typed = {"roles": "buyer\nauditor", "criteria": "fits a small shop", "context": "tax is 6%"}
    for name, text in typed.items():
        prompt = await open_prompt(team, panel, name)  # in Slack, the later ones are in a thread
        await team.settled()
        await team.answer(team.chat.reply(prompt, "x" * 1001), team.t("chat.settings.too_long"))
        panel = await team.answer(team.chat.reply(prompt, text), text.replace("\n", "; "))
        await team.settled()
    await team.verify(chat=GROUP)
    sent = json.dumps([call.data for call in team.models.calls])
    assert all(words in sent for words in ("buyer", "auditor", "fits a small shop", "tax is 6%"))
    prompt = await open_prompt(team, panel, "context")
    await team.change(prompt, team.press(prompt, "default"), f"{team.t('chat.setting.context')}: —")


async def test_talk_around_a_prompt_changes_no_setting(team):
    panel = await open_settings(team, chat=GROUP)
    prompt = await open_prompt(team, panel, "context")
    await team.silence(team.chat.reply(prompt, "what is this for?", person=2))
    await team.answer(team.chat.reply(prompt, "tax is 6%"), "Context: tax is 6%")
    await team.silence(team.chat.reply(prompt, "now it knows our tax"))
    left = await open_prompt(team, panel, "roles")
    await team.settled()
    await team.change(left, team.press(left, "back"), team.t("chat.settings.title"))
    await team.silence(team.chat.reply(left, "these look fine to me"))
    assert team.query("SELECT choices FROM chats") == [('{"context": "tax is 6%"}',)]


async def test_someone_who_asks_in_russian_gets_russian_pages_in_an_english_app(team):
    await team.answer(team.command("verify", CLAIMS["ru"], chat=GROUP, person=2), "вердикт 1")
    await team.verify(chat=GROUP)
    await team.answer(team.command("history", chat=GROUP, person=2), "История")
    await team.answer(team.command("settings", chat=GROUP, person=2), "только администратор")
    await team.answer(team.command("history", chat=GROUP), "History")


@telegram_only
async def test_an_anonymous_admin_asks_and_sets(team):
    await team.restart(allow=[team.chat.chat_id(GROUP)])
    await team.verify(chat=GROUP, anonymous=True)
    await team.answer(team.command("settings", "depth 2", chat=GROUP, anonymous=True), "Depth: 2")


async def test_a_chosen_language_overrides_the_requests(team):
    panel = await open_settings(team)
    await team.change(panel, team.chat.press(panel, "Language"), button="default")
    await team.change(panel, team.chat.press(panel, "Русский"), "Язык: Русский")
    await team.command("verify", team.claim)
    assert "Опубликованные" in (await team.chat.sees(button="Верно")).text


async def test_only_admins_change_settings(team):
    panel = await open_settings(team, chat=GROUP)
    refusal = team.t("chat.admins_only")
    await team.answer(team.command("settings", "depth 1", chat=GROUP, person=2), refusal)
    await team.answer(team.press(panel, action="set:depth:1", person=2), refusal)
    await team.answer(team.press(panel, action="set:depth:9"), "1, 2")
    assert not team.query("SELECT * FROM chats")
