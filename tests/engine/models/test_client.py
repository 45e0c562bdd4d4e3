import json
import time
import traceback

import pytest
from aiohttp import ClientSession

from engine.models.ask import ask
from engine.models.base import Call, Message, ModelError
from engine.models.client import REASONING_ROOM, Client
from engine.models.endpoint import OPENAI_URL, Endpoint
from engine.request import File
from tests.fakes.faults import LEAKED_KEY
from tests.fakes.models import FakeModels, Fault, client, in_turn


def call(**fields):
    return Call("here", (Message("user", '{"task": "echo", "text": "привет"}'),), 100, **fields)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr("engine.models.client._FIRST_PAUSE", 0.001)


@pytest.mark.parametrize("pace", [None, lambda _call: (0, 10_000)])
async def test_a_reply_comes_whole_with_its_lines_and_tokens(fake, pace):
    text = "первая строка\u2028всё ещё она\nsecond line\nlast"
    fake.pace = pace
    fake.script("echo", lambda _call: text)
    lines = []
    reply = await client(fake, "m").complete(call(), lines.append)
    assert reply.text == text
    assert lines == text.split("\n")[:2]
    assert reply.input_tokens == fake.calls[0].input_tokens
    assert fake.calls[0].data["text"] == "привет"


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        (Fault.bad_key(), "bad_key", 1),
        (Fault.forbidden(), "forbidden", 1),
        (Fault.unknown_model(), "unknown_model", 1),
        (Fault.error(400, "x/y is not a valid model ID"), "unknown_model", 1),
        (Fault.no_credit(), "no_credit", 1),
        (Fault.quota(), "no_credit", 1),
        (Fault.error_in_200(402), "no_credit", 1),
        (Fault.error(400, "The prompt is too long"), "rejected", 1),
        (Fault.rate_limited(3600), "rate_limited", 1),
        (Fault.rate_limited("Fri, 01 Jan 2100 00:00:00 GMT"), "rate_limited", 1),
        (Fault.rate_limited(0.01), "rate_limited", 3),
        (Fault.server_error(503), "server_error", 3),
        (Fault.html(), "server_error", 3),
        (Fault.error_in_200(), "server_error", 3),
        (Fault(body=""), "server_error", 3),
        (Fault(body="[1]"), "server_error", 3),
        (Fault.broken_stream(), "server_error", 3),
        (Fault(text="so", finish="error"), "server_error", 3),
        (Fault.empty(), "unreadable", 1),
        (Fault(text="<think>and so on"), "unreadable", 1),
        (Fault.cut_off(), "cut_off", 1),
    ],
)
async def test_a_failure_names_its_cause_and_nothing_of_the_reply(fake, fault, cause, attempts):
    fake.script("echo", lambda _call: fault)
    with pytest.raises(ModelError) as failure:
        await client(fake, "m").complete(call())
    assert (failure.value.model, failure.value.cause, len(fake.calls)) == ("m", cause, attempts)
    assert LEAKED_KEY not in "".join(traceback.format_exception(failure.value))


async def test_nobody_listening_is_unreachable():
    async with FakeModels() as gone:
        endpoint = Endpoint(gone.url)
    with pytest.raises(ModelError, match="unreachable"):
        await Client(endpoint, "m").complete(call())
    await endpoint.close()


@pytest.mark.parametrize("pace", [(60, 1000), (0, 100)], ids=["silent", "trickling"])
async def test_the_deadline_covers_the_whole_call(fake, pace):
    fake.pace = lambda _call: pace
    fake.script("echo", lambda _call: "word " * 70)
    with pytest.raises(ModelError, match="timeout"):
        await client(fake, "m", deadline=0.2).complete(call())


async def test_retry_after_is_waited_out(fake):
    arrivals = []

    def limited_once(_call):
        arrivals.append(time.monotonic())
        return Fault.rate_limited(0.2) if len(arrivals) == 1 else "fine"

    fake.script("echo", limited_once)
    assert (await client(fake, "m").complete(call())).text == "fine"
    assert arrivals[1] - arrivals[0] >= 0.2


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("<think>no\nno</think>\n```json\n{}\n```", "```json\n{}\n```"),
        ('it says "no", but\n</think>\n\nyes', "yes"),
        ("hmm</think>yes", "yes"),
        ('{"text": "a </think> tag"}', '{"text": "a </think> tag"}'),
    ],
)
async def test_reasoning_is_removed(fake, written, kept):
    fake.script("echo", lambda _call: written)
    assert (await client(fake, "m").complete(call())).text == kept


async def test_lines_of_reasoning_are_not_heard(fake):
    fake.script("echo", lambda _call: "<think>\nno\n</think>one\ntwo\n")
    lines = []
    await client(fake, "m").complete(call(), lines.append)
    assert lines == ["one", "two"]


async def test_a_model_that_thinks_away_its_cap_is_given_room(fake):
    fake.script("echo", lambda _call: f"<think>{'hmm ' * 500}</think>yes")
    model = client(fake, "m")
    with pytest.raises(ModelError, match="cut_off"):
        await model.complete(call())
    assert (await model.complete(call())).text == "yes"


async def test_a_small_model_is_stopped_where_it_starts_to_repeat_itself(fake):
    fake.script("echo", lambda _call: "first\n" + "and this line, once more\n" * 100)
    reply = await client(fake, "m", longest_reply=100).complete(call())
    assert reply.text == "first\nand this line, once more"


async def test_a_reply_cut_off_at_the_most_allowed_is_not_asked_for_again(fake):
    fake.script("echo", lambda _call: "word " * 100)
    with pytest.raises(ModelError, match="cut_off"):
        await ask(client(fake, "m", longest_reply=50), call(), str)
    assert [sent.body["max_tokens"] for sent in fake.calls] == [50]


async def test_a_reasoning_model_behind_a_gateway_is_learnt_from_its_refusals(fake):
    def strict(sent):
        if "max_tokens" in sent.body:
            return Fault.error(
                400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead."
            )
        return (
            Fault.error(400, "Only 1", param="temperature") if "temperature" in sent.body else "ok"
        )

    fake.script("echo", strict)
    model = client(fake, "m")
    assert [(await model.complete(call())).text for _ in range(2)] == ["ok", "ok"]
    assert len(fake.calls) == 4


async def test_openai_gets_its_own_parameters_and_others_the_common_ones(fake):
    await client(fake, "m").complete(call())
    model = Client(Endpoint(OPENAI_URL), "m")
    model.endpoint = fake.endpoint
    await model.complete(call())
    common, own = (sent.body for sent in fake.calls)
    assert (common["max_tokens"], "reasoning_effort" in common) == (100, False)
    assert (own["max_completion_tokens"], "temperature" in own) == (100 + REASONING_ROOM, False)


async def test_a_server_that_does_not_stream_or_count_is_understood(fake):
    choice = {"message": {"content": "whole"}, "finish_reason": "stop"}
    fake.script("echo", in_turn(Fault(body=json.dumps({"choices": [choice]}, indent=2))))
    reply = await client(fake, "m").complete(call())
    assert reply.text == "whole"
    assert reply.input_tokens > 0


async def test_an_endpoint_without_a_key_is_not_sent_the_one_in_the_environment(fake, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-for-another")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: for-another\nauthorization: for-another")
    await client(fake, "m").complete(call())
    assert "for-another" not in str(list(fake.calls[0].headers.values()))


async def test_calls_go_through_the_proxy_that_is_set(fake):
    async with FakeModels() as gone:
        endpoint = Endpoint(gone.url, proxy=fake.url.removesuffix("/v1"))
    await Client(endpoint, "m").complete(call())
    await endpoint.close()
    assert len(fake.calls) == 1


async def test_a_picture_goes_beside_the_text(fake):
    picture = File(name="a.png", content=b"png", media_type="image/png")
    await client(fake, "m").complete(call(image=picture))
    assert fake.calls[0].task == "echo"
    assert fake.calls[0].messages[0]["content"][1]["image_url"]["url"].endswith("base64,cG5n")


async def test_a_recording_is_transcribed(fake):
    fake.script("transcribe", in_turn(Fault.html(), " heard "))
    call = Call("place", (), 100, recording=File(name="v.ogg", content=b"ogg"))
    assert (await client(fake, "ears").complete(call)).text == "heard"
    assert fake.calls[-1].data["content"] == b"ogg"


@pytest.mark.parametrize(
    ("extra", "status"), [({}, 200), ({"max_tokens": None}, 400), ({"messages": []}, 400)]
)
async def test_the_fake_is_as_strict_as_a_real_server(fake, extra, status):
    body = {"model": "m", "messages": [{"role": "user", "content": "hi"}], **extra}
    async with ClientSession() as http, http.post(f"{fake.url}/chat/completions", json=body) as got:
        assert got.status == status
