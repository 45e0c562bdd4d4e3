import json

import pytest

from bot.settings.app import Settings
from bot.wiring import open_engine
from engine.options import Options
from engine.request import Request
from engine.verdict import verdict_from_json
from tests.engine.truemad.cases import CASES, assert_right, cents

CLEAR = [name for name in CASES if name not in ("hoodie-run-on", "markup")]


class Forgetful:
    async def get(self, key):
        return None

    async def put(self, key, value):
        pass


@pytest.fixture
async def engine(panel, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", panel.fake.url)
    monkeypatch.setenv("ARBITER_MODELS", "a,b,c")
    async with open_engine(Settings(), Forgetful(), lambda _notice: None) as engine:
        yield engine


@pytest.mark.parametrize("profile", ["standard", "paper"])
@pytest.mark.parametrize("name", CLEAR)
async def test_case(panel, name, profile):
    verdict = await panel.check(CASES[name]["text"], profile=profile)
    assert_right(CASES[name], json.loads(verdict.model_dump_json()))
    assert not verdict.missing


@pytest.mark.parametrize("name", CASES)
async def test_case_through_the_engine(engine, name):
    verdict = await engine.check(Request(text=CASES[name]["text"]))
    assert_right(CASES[name], json.loads(verdict.model_dump_json()))


async def test_one_model_in_three_roles_gets_the_cases_too(panel):
    verdict = await panel.check(CASES["cargo"]["text"], models="a")
    assert_right(CASES["cargo"], json.loads(verdict.model_dump_json()))


async def test_follow_up_recomputes_the_stored_verdict_with_no_model(engine, panel):
    case = CASES["hoodie"]
    verdict = await engine.check(Request(text=case["text"], options=Options()))
    stored = verdict_from_json(verdict.model_dump_json())
    panel.fake.calls.clear()
    revised = await engine.revise(stored, case["follow_up"]["text"], "Ира")
    assert cents(revised.value) == case["follow_up"]["right"]
    assert cents(revised.assumptions[0].other.value) == "432.88"
    assert not panel.calls("change")


async def test_a_right_minority_wins(panel):
    verdict = await panel.check(CASES["cargo"]["text"])
    first = [cents(position.value) for position in verdict.rounds[0].positions]
    assert first == ["487.87", "487.87", "594.85"]
    assert (cents(verdict.value), verdict.agreeing, verdict.independent) == ("594.85", 3, 1)
    assert verdict.answers[0].reason == "не учтено карго"


async def test_a_right_person_overturns_the_panel(panel):
    verdict = await panel.check(CASES["churn"]["text"])
    assert [position.value for position in verdict.rounds[0].positions] == ["36"] * 3
    assert (cents(verdict.value), verdict.independent) == ("30.62", 0)
    assert verdict.answers[0].reason == "does not compound"
    won = [each for each in verdict.rounds[1].advice if each.source == "data"]
    assert [each.response for each in won] == ["accepted"] * 3


async def test_a_guess_at_a_bare_figure_is_not_given_as_its_cause(panel):
    verdict = await panel.check(CASES["tokens"]["text"])
    assert [answer.reason for answer in verdict.answers] == ["one day only", "", ""]
    assumed = [
        (each.label, each.value) for each in verdict.sheet.inputs if each.origin == "assumed"
    ]
    assert assumed == [("days in a month", "30")]
