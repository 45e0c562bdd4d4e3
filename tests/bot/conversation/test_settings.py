import json

from tests.bot.conversation.team import GROUP, in_both_languages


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


async def test_roles_criteria_and_context_are_typed_and_reach_the_models(team):
    panel = await open_settings(team, chat=GROUP)
    typed = {"roles": "buyer\nauditor", "criteria": "fits a small shop", "context": "tax is 6%"}
    for name, text in typed.items():
        label = team.t(f"chat.setting.{name}")
        prompt = await team.answer(team.chat.press(panel, label), button="default")
        await team.answer(team.chat.reply(prompt, text), text.replace("\n", "; "))
    await team.answer(team.chat.reply(prompt, "x" * 1001), team.t("chat.settings.too_long"))
    await team.verify(chat=GROUP)
    sent = json.dumps([call.data for call in team.models.calls])
    assert all(words in sent for words in ("buyer", "auditor", "fits a small shop", "tax is 6%"))
    await team.change(prompt, team.press(prompt, "default"), "Context: —")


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
