import json
from pathlib import Path

import pytest

from engine.marge.check import MAX_CLAIMS
from tests.fakes.faults import Fault
from tests.fakes.replies.claims import opinion, uncheckable_panel

CASES = Path(__file__).parents[2] / "cases" / "claims.jsonl"
TEXTS = [json.loads(line)["text"] for line in CASES.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [
        (TEXTS[3], "recent", "too_recent"),
        (TEXTS[4], "opinion", "opinion"),
        (TEXTS[5], "question", "open_question"),
        (TEXTS[7], "private", "private_data"),
    ],
)
async def test_what_cannot_be_checked_gets_a_reason_and_a_step(
    fake, check, asked, text, kind, reason
):
    uncheckable_panel(fake, kind)
    verdict = await check(text)
    assert (verdict.outcome, verdict.obstacle.reason) == ("not_checkable", reason)
    assert verdict.obstacle.next_step
    assert (len(asked("argue")), asked("score")) == (3, [])


async def test_one_seat_that_declines_only_weakens_the_verdict(fake, check):
    fake.script("argue", lambda call: "KIND: opinion" if call.model == "a" else None)
    assert (await check()).outcome == "leans_true"


async def test_news_that_one_seat_calls_recent_is_not_false_from_memory(fake, check):
    recent = "KIND: recent\nNEXT: See the tariff page"
    fake.script(
        "argue", lambda call: recent if call.model == "a" else opinion(call, believes=False)
    )
    verdict = await check(TEXTS[3])
    assert (verdict.outcome, verdict.obstacle.next_step) == ("not_checkable", "See the tariff page")


async def test_a_forecast_is_weighed_but_never_firm(fake, check):
    fake.script("argue", lambda call: opinion(call, kind="forecast"))
    verdict = await check(TEXTS[0], language="ru")
    assert (verdict.outcome, verdict.reservations) == ("leans_true", ["forecast"])
    assert verdict.forecast
    assert [each.text for each in verdict.assumptions] == ["Прежние результаты всё ещё верны"]


async def test_a_yes_no_question_is_restated_and_its_field_marked(fake, check):
    head = "FIELD: medical\nCLAIM: Antibiotics cure colds\n"
    fake.script("argue", lambda call: head + opinion(call, believes=False))
    verdict = await check(TEXTS[6])
    assert (verdict.text, verdict.claim) == (TEXTS[6], "Antibiotics cure colds")
    assert verdict.field == "medical"


async def test_a_restatement_that_answers_the_question_is_not_shown_as_the_claim(fake, check):
    head = "CLAIM: Antibiotics don't cure colds\n"
    fake.script("argue", lambda call: head + opinion(call, believes=False))
    assert (await check(TEXTS[6])).claim == ""


async def test_a_numbered_list_gets_a_verdict_for_each_claim(fake, check):
    fake.script("argue", lambda call: opinion(call, believes="FBS" not in call.data["claim"]))
    heard = []
    verdict = await check(TEXTS[2], report=heard.append, root="neutral")
    assert [part.outcome for part in verdict.parts] == ["true", "false", "true"]
    assert (verdict.parts[0].text, verdict.outcome) == ("самовыкупы безопасны", "disputed")
    ids = [argument.id for part in verdict.parts for argument in part.arguments]
    assert sorted(map(int, ids)) == list(range(1, 28))
    assert (heard[-1].stage, heard[-1].done, heard[-1].total) == ("scoring", 27, 27)


async def test_the_panel_splits_running_text_up_to_a_limit(fake, check):
    claims = [f"The {thing} are good" for thing in ("ads", "fees", "hats", "mugs", "pens", "bags")]
    several = "KIND: several\n" + "\n".join(f"CLAIM: {claim}" for claim in claims)
    fake.script("argue", lambda call: several if " and " in call.data["claim"] else None)
    verdict = await check(" and ".join(claims))
    assert [part.text for part in verdict.parts] == claims[:MAX_CLAIMS]
    assert (verdict.outcome, [each.key for each in verdict.notices]) == ("true", ["claim.too_many"])


async def test_one_failed_claim_does_not_lose_the_others(fake, check):
    fake.script("argue", lambda call: Fault.forbidden() if "FBS" in call.data["claim"] else None)
    verdict = await check(TEXTS[2])
    assert [part.outcome for part in verdict.parts] == ["true", "unreliable", "true"]


async def test_a_long_post_is_boiled_down_before_it_is_scored(fake, check, asked):
    post = "Friends, big news about ice. " * 30
    fake.script("argue", lambda call: "CLAIM: Ice floats\n" + opinion(call))
    verdict = await check(post)
    assert (verdict.text, verdict.claim, verdict.outcome) == (post, "Ice floats", "true")
    assert {call.data["claim"] for call in asked("score")} == {"Ice floats"}
