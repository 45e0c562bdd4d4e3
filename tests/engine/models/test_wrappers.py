import asyncio
import json

import pytest

from engine.models.ask import ask
from engine.models.base import Call, Message, ModelError
from engine.models.hedge import Stragglers
from engine.models.meter import Meter, Price
from engine.models.panel import Seat
from engine.models.slots import Slots
from engine.models.standby import Standby
from tests.fakes.memory import Notebook
from tests.fakes.models import Fault, client, in_turn

PLENTY = 1_000_000


def echo(place="here", max_tokens=100, **fields):
    quoted = json.dumps({"task": "echo", "place": place}, ensure_ascii=False)
    return Call(place, (Message("user", quoted),), max_tokens, **fields)


def seat(fake, slots=8, patience=60, **fields):
    stragglers = Stragglers()
    stragglers.patience = patience
    return Seat(client(fake, "m"), Slots(slots), stragglers=stragglers, **fields)


def spent(meter):
    return meter.usage.model_dump(exclude={"seconds"})


async def slowly(_call):
    await asyncio.sleep(0.02)


async def test_a_rerun_repeats_no_call_and_counts_each_once(fake):
    fake.script("echo", in_turn(Fault.cut_off(), "whole"))
    journal, first, second = Notebook(), Meter(PLENTY), Meter(PLENTY)
    for meter in (first, second):
        model = seat(fake, price=Price(1, 2)).model(meter, "check", journal)
        assert await ask(model, echo(), str) == "whole"
    assert len(fake.calls) == first.usage.calls == 2
    assert spent(first) == spent(second)


async def test_a_call_that_failed_or_differs_is_made_again(fake):
    fake.script("echo", in_turn(Fault.bad_key(), "one", "two"))
    model = seat(fake).model(Meter(PLENTY), "check", Notebook())
    with pytest.raises(ModelError):
        await model.complete(echo("a"))
    assert [(await model.complete(echo(place))).text for place in "aba"] == ["one", "two", "one"]


async def test_usage_is_priced_and_told_as_it_grows(fake):
    totals = []
    model = seat(fake, price=Price(2, 8)).model(Meter(PLENTY, totals.append), "check")
    reply = await model.complete(echo())
    await model.complete(echo())
    assert [usage.calls for usage in totals] == [1, 2]
    each = (2 * reply.input_tokens + 8 * reply.output_tokens) / 1e6
    assert totals[-1].cost == pytest.approx(2 * each)


async def test_the_token_cap_holds_under_concurrent_calls(fake):
    fake.script("echo", lambda _call: "word " * 78)
    meter = Meter(1000)
    model = seat(fake, slots=50).model(meter, "check")
    results = await asyncio.gather(
        *(model.complete(echo()) for _ in range(50)), return_exceptions=True
    )
    assert 800 < meter.usage.input_tokens + meter.usage.output_tokens <= 1000
    assert {each.cause for each in results if isinstance(each, ModelError)} == {"token_cap"}


async def test_calls_that_fit_the_cap_only_in_turn_all_run(fake):
    model = seat(fake).model(Meter(1000), "check")
    await asyncio.gather(*(model.complete(echo(max_tokens=600)) for _ in range(5)))
    assert len(fake.calls) == 5


async def test_a_cap_of_zero_allows_nothing(fake):
    with pytest.raises(ModelError, match="token_cap"):
        await seat(fake).model(Meter(0), "check").complete(echo())
    assert not fake.calls


async def test_an_endpoint_gets_no_more_calls_at_once_than_its_cap(fake):
    fake.script("echo", slowly)
    shared = seat(fake, slots=3)
    await asyncio.gather(*(shared.model(Meter(PLENTY), n).complete(echo()) for n in range(12)))
    assert (len(fake.calls), fake.most_running) == (12, 3)


async def test_a_large_check_does_not_starve_a_small_one(fake):
    shared = seat(fake, slots=1)
    large, small = (shared.model(Meter(PLENTY), party) for party in ("large", "small"))
    calls = [large.complete(echo("large")) for _ in range(20)]
    await asyncio.gather(*calls, small.complete(echo("small")))
    assert [call.data["place"] for call in fake.calls].index("small") <= 2


@pytest.mark.parametrize("already_given", [False, True])
async def test_a_cancelled_wait_loses_no_slot(already_given):
    slots = Slots(1)

    async def visit():
        async with slots.taken_by("anyone"):
            return True

    async with slots.taken_by("first"):
        waiting = asyncio.create_task(visit())
        await asyncio.sleep(0)
        if not already_given:
            waiting.cancel()
    waiting.cancel()
    assert await asyncio.wait_for(visit(), 5)


async def test_a_stalled_call_is_sent_again_and_both_are_counted(fake):
    fake.script("echo", in_turn(Fault.hang(), "second"))
    meter = Meter(PLENTY)
    reply = await seat(fake, patience=0.2).model(meter, "check").complete(echo())
    assert (reply.text, meter.usage.calls) == ("second", 2)


async def test_the_stalled_call_still_counts_where_the_second_fails(fake):
    fake.script("echo", in_turn(Fault.hang(0.5), Fault.bad_key()))
    reply = await seat(fake, patience=0.1).model(Meter(PLENTY), "check").complete(echo())
    assert (reply.text, len(fake.calls)) == ("OK", 2)


async def test_the_second_call_counts_where_the_stalled_one_fails(fake):
    sent_again = asyncio.Event()

    async def fails_late(_call):
        if len(fake.calls) == 1:
            await sent_again.wait()
            return Fault.bad_key()
        sent_again.set()
        return Fault.hang(0.1)

    fake.script("echo", fails_late)
    reply = await seat(fake, patience=0.1).model(Meter(PLENTY), "check").complete(echo())
    assert (reply.text, len(fake.calls)) == ("OK", 2)


async def test_cancelling_a_call_that_was_sent_twice_ends_both(fake):
    def cancel_at_the_second(_call):
        if len(fake.calls) == 2:
            reply.cancel()
        return Fault.hang()

    fake.script("echo", cancel_at_the_second)
    meter = Meter(PLENTY)
    reply = asyncio.create_task(seat(fake, patience=0.1).model(meter, "check").complete(echo()))
    with pytest.raises(asyncio.CancelledError):
        await reply
    assert meter.usage.calls == 2


@pytest.mark.parametrize(("slots", "hedge"), [(8, False), (1, True)], ids=["paper", "local"])
async def test_some_calls_are_never_sent_twice(fake, slots, hedge):
    fake.script("echo", in_turn(Fault.hang(0.2)))
    await seat(fake, slots, 0.02).model(Meter(PLENTY), "check", hedge=hedge).complete(echo())
    assert len(fake.calls) == 1


async def test_waiting_for_a_slot_or_out_a_rate_limit_or_a_long_reply_is_no_stall(fake):
    fake.script("echo", in_turn(Fault.rate_limited(0.7), "word " * 70))
    fake.pace = lambda _call: (0, 120)
    shared = seat(fake, slots=2, patience=0.5)
    async with shared.slots.taken_by("other"), shared.slots.taken_by("other"):
        reply = asyncio.create_task(shared.model(Meter(PLENTY), "check").complete(echo()))
        await asyncio.sleep(0.7)
    await reply
    assert len(fake.calls) == 2


def test_second_calls_stay_under_a_tenth_however_many_stall():
    stragglers = Stragglers()
    extra = 0
    for _ in range(1000):
        extra += stragglers.allow_another()
        stragglers.note(0.4)
    assert 50 < extra <= 100


def test_a_model_that_always_thinks_long_is_given_longer():
    stragglers = Stragglers()
    for _ in range(30):
        stragglers.note(10)
    assert stragglers.patience > 10


async def test_a_stand_in_takes_over_and_the_failed_model_is_left_alone(fake):
    fake.script("echo", lambda call: Fault.unknown_model() if call.model == "gone" else None)
    scorer = Standby([client(fake, "gone"), client(fake, "there")])
    for _ in range(2):
        await scorer.complete(echo())
    assert [call.model for call in fake.calls] == ["gone", "there", "there"]
    assert scorer.answered == {"there"}
