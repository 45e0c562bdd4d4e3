import asyncio
import json
from itertools import permutations

import pytest

from engine.models.base import ModelError
from engine.notice import ArbiterError
from tests.engine.truemad.panel import FEE, GROSS, INPUTS, NET, SHOP
from tests.fakes.faults import Fault


async def test_agreement_takes_one_round_trip(panel):
    panel.says("solve", NET)
    verdict = await panel.check(SHOP, "$900", "0.9k")
    assert panel.counts == {"solve": 3}
    assert (verdict.outcome, verdict.value, verdict.unit) == ("agreed", "900", "$")
    assert (verdict.agreeing, verdict.independent, verdict.label) == (3, 3, "after the fee")


async def test_a_round_has_six_pieces_of_advice_and_each_agent_sees_only_its_own(panel):
    panel.says("solve", a=NET, b=GROSS, c=FEE)
    owners = {"after the fee": "a", "before the fee": "b", "| the fee": "c"}

    def advise(call):
        (target,) = (name for label, name in owners.items() if label in call.data["theirs"])
        return f"from {call.model} for {target}"

    panel.fake.script("advise", advise)
    verdict = await panel.check(rounds=2)
    assert panel.counts == {"solve": 3, "advise": 6, "revise": 3}
    ids = {"a": "A1", "b": "A2", "c": "A3"}
    for call in panel.calls("revise"):
        others = ids.keys() - {call.model}
        assert call.data["advice"] == {ids[o]: f"from {o} for {call.model}" for o in others}
        assert call.data["others"].keys() == {ids[o] for o in others}
    heard = {(each.source, each.target, each.response) for each in verdict.rounds[1].advice}
    assert heard == {(*pair, "rejected") for pair in permutations("abc", 2)}


@pytest.mark.parametrize(
    ("options", "revisions"),
    [({"profile": "quick"}, 1), ({}, 2), ({"profile": "deep"}, 4), ({"rounds": 1}, 0)],
)
async def test_a_dispute_lasts_as_long_as_the_profile_allows(panel, options, revisions):
    panel.says("solve", NET, c=GROSS)
    verdict = await panel.check(**options)
    assert (len(verdict.rounds) - 1, panel.counts["revise"]) == (revisions, 3 * revisions)
    assert (verdict.outcome, verdict.value) == ("majority", "900")
    assert [(each.agent, each.value) for each in verdict.dissent] == [("c", "1000")]


async def test_paper_never_stops_early(panel):
    panel.says("solve", NET)
    await panel.check(profile="paper", agents=4)
    assert panel.counts == {"solve": 4, "advise": 24, "revise": 8}


async def test_an_agent_revises_while_advice_to_another_is_still_out(panel):
    panel.says("solve", NET, c=GROSS)
    someone_revised = asyncio.Event()

    async def advise(call):
        if "before the fee" in call.data["theirs"]:
            await someone_revised.wait()

    panel.fake.script("advise", advise)
    panel.fake.script("revise", lambda _call: someone_revised.set())
    verdict = await asyncio.wait_for(panel.check(rounds=2), 20)
    assert len(verdict.rounds[1].advice) == 6


async def test_a_slow_dissenter_is_waited_for(panel):
    async def solve(call):
        await asyncio.sleep(0.2 if call.model == "c" else 0)
        return GROSS if call.model == "c" else NET

    panel.fake.script("solve", solve)
    assert (await panel.check()).outcome == "majority"


async def test_a_tie_is_split_and_names_what_divides(panel):
    panel.says("solve", a=NET, b=GROSS)
    panel.says("revise", b="keep\ndivide: Who pays the fee | the buyer | we do")
    verdict = await panel.check(SHOP, "1000", "900", "5", models="ab", agents=2)
    assert (verdict.outcome, verdict.value, verdict.sheet) == ("split", None, None)
    assert [each.value for each in verdict.dissent] == ["900", "1000"]
    (divide,) = verdict.assumptions
    assert (divide.text, divide.effect) == ("Who pays the fee", "100")
    statuses = [(each.status, each.reason) for each in verdict.answers]
    assert statuses == [("other_reading", "the buyer"), ("other_reading", "we do"), ("differs", "")]


async def test_giving_way_is_not_independent_agreement(panel):
    panel.says("solve", NET, c=GROSS)
    panel.says("revise", c=f"A1: accept | fair\nA2: Partly accepted - mostly\n{NET}")
    verdict = await panel.check()
    assert (verdict.outcome, verdict.agreeing, verdict.independent) == ("agreed", 3, 2)
    to_c = [(each.response, each.why) for each in verdict.rounds[1].advice if each.target == "c"]
    assert to_c == [("accepted", "fair"), ("partly", "mostly")]
    assert len(verdict.rounds) == 2


async def test_roles_of_one_model_count_as_one(panel):
    panel.says("solve", NET)
    verdict = await panel.check(models="a", roles=("accountant", "buyer"), context="VAT is 20%")
    assert (verdict.agreeing, verdict.independent, verdict.models) == (3, 1, ["a"])
    assert len({each.agent for each in verdict.rounds[0].positions}) == 3
    data = [call.data for call in panel.calls("solve")]
    assert len({each["strategy"] for each in data}) == 3
    assert sorted(each["role"] for each in data) == ["accountant", "accountant", "buyer"]
    assert (data[0]["context"], data[0]["numbers"]["c1"]) == ("VAT is 20%", "20 %")


async def test_a_lone_survivor_is_not_agreement(panel):
    panel.says("solve", NET, a=Fault.unknown_model(), b="I cannot do sums.")
    verdict = await panel.check()
    assert (verdict.outcome, verdict.agreeing, verdict.agents) == ("majority", 1, 3)
    missing = [(each.model, each.cause) for each in verdict.missing]
    assert missing == [("a", "unknown_model"), ("b", "unreadable")]
    assert [each.key for each in verdict.notices] == ["calculation.lone_agent"]


async def test_a_dissenter_whose_revision_fails_keeps_its_vote(panel):
    panel.says("solve", NET, c=GROSS)
    panel.says("revise", c=Fault.forbidden())
    verdict = await panel.check()
    assert (verdict.outcome, verdict.dissent[0].value) == ("majority", "1000")
    assert [each.model for each in verdict.missing] == ["c"]
    assert sum(call.model == "c" for call in panel.calls("revise")) == 1


async def test_with_no_agent_left_the_cause_is_raised(panel):
    panel.says("solve", Fault.bad_key())
    with pytest.raises(ModelError) as raised:
        await panel.check()
    assert raised.value.cause == "bad_key"


async def test_a_failed_formula_goes_back_to_its_author(panel):
    def solve(call):
        is_first = call.model == "b" and "cannot be used" not in json.dumps(call.messages)
        return INPUTS + "result = mugs / (price - price)" if is_first else NET

    panel.fake.script("solve", solve)
    verdict = await panel.check()
    (_, again) = (call for call in panel.calls("solve") if call.model == "b")
    assert "in `result`: division by zero" in json.dumps(again.messages)
    assert (verdict.outcome, verdict.missing) == ("agreed", [])


async def test_a_side_reading_that_keeps_failing_does_not_cost_the_answer(panel):
    panel.says("solve", NET + "\nother: Tax | none | with tax | result = result - tax")
    verdict = await panel.check()
    assert (verdict.value, verdict.assumptions, verdict.missing) == ("900", [], [])
    assert panel.counts["solve"] == 6


async def test_progress_tells_the_round_and_the_agreement(panel):
    panel.says("solve", NET, c=GROSS)
    await panel.check(rounds=2)
    seen = list(dict.fromkeys((p.stage, p.round, p.done, p.total) for p in panel.progress))
    solving = [("solving", 1, done, 3) for done in range(4)]
    assert seen == [*solving, ("advising", 2, 2, 3), ("revising", 2, 2, 3)]


async def test_answers_with_no_problem_are_refused(panel):
    with pytest.raises(ArbiterError, match=r"calculation\.no_problem"):
        await panel.check("???", "5", "6")
