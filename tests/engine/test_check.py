import asyncio

import pytest

from engine.check import Hooks
from engine.notice import ArbiterError
from engine.options import Options
from engine.request import MAX_TEXT, File, Request
from tests.engine.engines import CALCULATION, CLAIM, engine_on, is_control
from tests.fakes.memory import Notebook
from tests.fakes.models import FakeModels, Fault

UNION = Options(merge="union")
VOICE = File(name="voice.ogg", content=b"OggS" + bytes(100), media_type="audio/ogg")
BROKEN = File(name="terms.pdf", content=b"%PDF-1.7 and nothing more")
NOTES = File(name="notes.txt", content=b"An octopus has three hearts, two of them for its gills.")


@pytest.fixture
async def fake():
    async with FakeModels() as models:
        yield models


async def check(fake, text, hooks=None, files=(), **settings):
    async with engine_on(fake, **settings) as engine:
        return await engine.check(Request(text=text, files=files, options=UNION), hooks or Hooks())


def own_calls(fake):
    return [call for call in fake.calls if not is_control(call)]


async def test_a_claim_gets_a_verdict_with_its_progress_and_usage(fake):
    stages, totals = [], []
    hooks = Hooks(report=lambda progress: stages.append(progress.stage), on_usage=totals.append)
    verdict = await check(fake, CLAIM, hooks)
    assert (verdict.kind, verdict.outcome, verdict.models) == ("claim", "true", ["a", "b", "c"])
    assert {"arguing", "scoring"} <= set(stages)
    assert verdict.usage.calls == totals[-1].calls == len(own_calls(fake)) < len(fake.calls)
    assert verdict.usage.input_tokens == sum(call.input_tokens for call in own_calls(fake))


async def test_a_calculation_is_told_from_a_claim(fake):
    verdict = await check(fake, CALCULATION)
    assert (verdict.kind, verdict.outcome, verdict.value) == ("calculation", "agreed", "205")


@pytest.mark.parametrize("text", ["", " ?! ", "x" * (MAX_TEXT + 1)])
async def test_a_request_outside_the_limits_costs_no_call(fake, text):
    with pytest.raises(ArbiterError, match=r"request\."):
        await check(fake, text)
    assert not fake.calls


@pytest.mark.parametrize("text", [CLAIM, CALCULATION])
async def test_a_check_that_is_run_again_repeats_no_journalled_call(fake, text):
    hooks = Hooks(journal=Notebook())
    first = await check(fake, text, hooks)
    fake.calls.clear()
    second = await check(fake, text, hooks)
    assert not own_calls(fake)
    volatile = {"created_at": True, "usage": {"seconds"}}
    assert first.model_dump(exclude=volatile) == second.model_dump(exclude=volatile)


@pytest.mark.parametrize("text", [CLAIM, CALCULATION])
async def test_one_missing_model_fails_no_check_even_if_it_was_to_score(fake, text):
    fake.script("*", lambda call: Fault.unknown_model() if call.model == "a" else None)
    verdict = await check(fake, text, scorer=None)
    assert verdict.outcome in ("leans_true", "agreed", "majority")
    assert [(each.model, each.cause) for each in verdict.missing] == [("a", "unknown_model")]


@pytest.mark.parametrize("text", [CLAIM, CALCULATION])
async def test_where_every_model_refuses_the_error_names_model_and_cause(fake, text):
    fake.key = "another"
    with pytest.raises(ArbiterError, match=r"model\.cause\.bad_key") as failure:
        await check(fake, text)
    assert failure.value.notice.values["model"] in ("a", "judge")


@pytest.mark.parametrize("text", [CLAIM, CALCULATION])
@pytest.mark.parametrize("fault", [Fault.garbled(), Fault.cut_off()])
async def test_models_that_only_babble_give_an_unreliable_verdict(fake, text, fault):
    fake.script("*", lambda _call: fault)
    verdict = await check(fake, text)
    assert (verdict.outcome, verdict.text) == ("unreliable", text)
    assert verdict.notices[0].key == "model.self_check.unreadable"
    assert verdict.usage.calls > 0


async def test_a_cancelled_check_leaves_no_call_running(fake):
    arguing = asyncio.Event()
    fake.script("argue", lambda _call: arguing.set() or Fault.hang())
    before = asyncio.all_tasks()
    running = asyncio.create_task(check(fake, CLAIM))
    await arguing.wait()
    running.cancel()
    await asyncio.wait([running])
    left = [task for task in asyncio.all_tasks() - before if "aiohttp" not in repr(task)]
    assert not left


async def test_a_caption_is_not_judged_in_place_of_an_unreadable_file(fake):
    with pytest.raises(ArbiterError, match=r"source\."):
        await check(fake, CLAIM, files=(BROKEN,))
    assert not fake.calls


async def test_one_unreadable_file_among_others_is_noted(fake):
    verdict = await check(fake, CLAIM, files=(BROKEN, NOTES))
    assert [bool(note.problem) for note in verdict.sources] == [True, False]
    assert any(argument.source for argument in verdict.arguments)


async def test_a_voice_note_alone_is_the_claim_and_no_evidence_for_it(fake):
    fake.script("transcribe", lambda _call: CLAIM)
    verdict = await check(fake, "", files=(VOICE,), transcription_model="ears")
    assert verdict.text == verdict.sources[0].transcript == CLAIM
    assert not any(call.data.get("passages") for call in fake.calls)


async def test_a_transcription_is_counted_journalled_and_capped_like_any_call(fake):
    fake.script("transcribe", lambda _call: CLAIM)
    request, hooks = Request(text="", files=(VOICE,), options=UNION), Hooks(journal=Notebook())
    async with engine_on(fake, transcription_model="ears") as engine:
        first, second = [await engine.check(request, hooks) for _ in range(2)]
    made = [call.task for call in fake.calls if not is_control(call)]
    assert first.usage.calls == second.usage.calls == len(made)
    async with engine_on(fake, transcription_model="ears", token_cap=0) as engine:
        with pytest.raises(ArbiterError, match="token_cap"):
            await engine.check(request)
    assert [call.task for call in fake.calls].count("transcribe") == 1


async def test_a_document_alone_gets_the_question_what_to_check(fake):
    with pytest.raises(ArbiterError, match="no_question"):
        await check(fake, "", files=(NOTES,))


async def test_a_reply_to_a_claim_makes_a_revision_with_its_own_usage(fake):
    async with engine_on(fake) as engine:
        verdict = await engine.check(Request(text=CLAIM, options=UNION))
        revised = await engine.revise(verdict, "We dissected one and found two", "Ann")
    assert [argument.person for argument in revised.arguments].count("Ann") == 1
    assert 0 < revised.usage.calls < verdict.usage.calls


async def test_an_input_changed_by_name_asks_no_model(fake):
    async with engine_on(fake) as engine:
        verdict = await engine.check(Request(text=CALCULATION))
        revised = await engine.revise(verdict, f"{verdict.sheet.inputs[0].name} = 100", "Ann")
    assert (revised.value, revised.usage.calls) == ("185", 0)
