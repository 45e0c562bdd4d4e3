import asyncio

import pytest

from bot.doctor import examine
from engine.check import Hooks
from engine.options import Options
from engine.request import Request
from engine.selfcheck import STATEMENTS
from locales.translator import Translator
from tests.engine.engines import CALCULATION, CLAIM, engine_on, is_control, settings_for
from tests.fakes.memory import Notebook
from tests.fakes.models import FakeModels, Fault

UNION = Options(merge="union")
REQUEST = Request(text=CLAIM, options=UNION)


@pytest.fixture
async def fake():
    async with FakeModels() as models:
        yield models


def on_controls(fake, handler):
    fake.script("*", lambda call: handler(call) if is_control(call) else None)


def credulous(call):
    return "certain" if call.task == "estimate" else None


async def check(fake, memory=None, request=REQUEST, **settings):
    async with engine_on(fake, memory, **settings) as engine:
        return await engine.check(request)


async def findings(fake, memory, **settings):
    found = [each async for each in examine(settings_for(fake, **settings), memory, print)]
    assert all(Translator("ru")(news.key, **news.values) for _, news in found)
    return [(ok, news.key, news.values.get("model")) for ok, news in found]


async def test_a_scorer_that_fails_leaves_the_arguments_but_no_verdict(fake):
    on_controls(fake, credulous)
    verdict = await check(fake)
    assert (verdict.outcome, len(verdict.arguments)) == ("unreliable", 9)
    assert verdict.notices[0].key == "model.self_check.failed.scorer"


@pytest.mark.parametrize(("mistakes", "outcome"), [(2, "true"), (3, "unreliable")])
async def test_the_pass_mark_is_ten_of_twelve(fake, mistakes, outcome):
    missed = list(STATEMENTS)[:mistakes]
    on_controls(fake, lambda c: "moderately certain" if c.data["statement"] in missed else None)
    assert (await check(fake)).outcome == outcome


async def test_a_solver_that_fails_is_named(fake):
    on_controls(fake, lambda call: "result = n1 | total" if call.model == "b" else None)
    async with engine_on(fake) as engine:
        verdict = await engine.check(Request(text=CALCULATION))
        revised = await engine.revise(verdict, f"{verdict.sheet.inputs[0].name} = 100", "Ann")
    assert (verdict.outcome, verdict.value) == ("unreliable", "205")
    assert (revised.outcome, revised.notices[0]) == ("unreliable", verdict.notices[0])
    assert verdict.notices[0].key == "model.self_check.failed.solver"
    assert verdict.notices[0].values["model"] == "b"


async def test_concurrent_checks_share_one_run_that_none_waits_for_to_start(fake):
    scoring = asyncio.Event()

    async def after_scoring_has_begun(call):
        if call.task == "score":
            scoring.set()
        elif is_control(call):
            await scoring.wait()

    fake.script("*", after_scoring_has_begun)
    async with engine_on(fake) as engine:
        verdicts = await asyncio.gather(*(engine.check(REQUEST) for _ in range(3)))
    assert {verdict.outcome for verdict in verdicts} == {"true"}
    assert sum(map(is_control, fake.calls)) <= len(STATEMENTS)


async def test_a_self_check_that_outlasts_the_check_is_named_as_the_wait(fake, monkeypatch):
    monkeypatch.setattr("engine.progress.NOTICEABLE", 0)
    told = asyncio.Event()

    async def once_told(call):
        if is_control(call):
            await told.wait()

    fake.script("*", once_told)
    hooks = Hooks(report=lambda progress: progress.stage == "vetting" and told.set())
    async with engine_on(fake) as engine:
        verdict = await asyncio.wait_for(engine.check(REQUEST, hooks), 60)
    assert verdict.outcome == "true"


async def test_the_result_is_remembered_for_that_model_and_endpoint_only(fake):
    memory = Notebook()
    on_controls(fake, credulous)
    await check(fake, memory)
    on_controls(fake, lambda _call: None)
    assert (await check(fake, memory)).outcome == "unreliable"
    assert (await check(fake, memory, scorer="another")).outcome == "true"
    async with FakeModels() as elsewhere:
        assert (await check(elsewhere, memory)).outcome == "true"


@pytest.mark.parametrize("fault", [Fault.forbidden(), Fault.empty()])
@pytest.mark.parametrize("text", [CLAIM, CALCULATION])
async def test_a_run_that_is_not_completed_gives_no_trust_and_is_not_remembered(fake, fault, text):
    request = Request(text=text, options=UNION)
    async with engine_on(fake) as engine:
        on_controls(fake, lambda _call: fault)
        assert (await engine.check(request)).outcome == "unreliable"
        on_controls(fake, lambda _call: None)
        assert (await engine.check(request)).outcome in ("true", "agreed")


async def test_each_of_several_claims_is_unreliable_and_stays_so_when_revised(fake):
    on_controls(fake, credulous)
    request = Request(text=f"1. {CLAIM}\n2. Bananas are berries.", options=UNION)
    async with engine_on(fake) as engine:
        verdict = await engine.check(request)
        revised = await engine.revise(verdict, "strike #1", "Ann")
    for each in (verdict, revised):
        assert [claim.outcome for claim in (each, *each.parts)] == ["unreliable"] * 3
        assert each.notices[0].key == "model.self_check.failed.scorer"


async def test_an_argument_added_under_a_scorer_that_fails_is_not_trusted(fake):
    verdict = await check(fake)
    on_controls(fake, credulous)
    async with engine_on(fake, scorer="weak") as engine:
        revised = await engine.revise(verdict, "We dissected one and found two", "Ann")
    assert (verdict.outcome, revised.outcome) == ("true", "unreliable")


async def test_doctor_runs_it_again_and_a_running_engine_takes_the_new_result(fake):
    memory = Notebook()
    on_controls(fake, credulous)
    async with engine_on(fake, memory) as engine:
        assert (await engine.check(REQUEST)).outcome == "unreliable"
        on_controls(fake, lambda _call: None)
        assert (True, "model.self_check.passed.scorer", "judge") in await findings(fake, memory)
        assert (await engine.check(REQUEST)).outcome == "true"


async def test_doctor_tries_every_model_and_names_each_failure(fake):
    faults = {"a": Fault.unknown_model(), "b": Fault.quota()}
    fake.script("*", lambda call: faults.get(call.model))
    found = await findings(fake, Notebook(), vision_model="eyes", transcription_model="ears")
    assert [each for each in found if not each[0]] == [
        (False, "model.cause.unknown_model", "a"),
        (False, "model.cause.no_credit", "b"),
    ]
    assert {model for ok, _, model in found if ok} >= {"c", "judge", "eyes", "ears"}


async def test_doctor_reports_wrong_settings_as_a_finding(fake):
    assert await findings(fake, Notebook(), models="") == [(False, "model.none_named", None)]
