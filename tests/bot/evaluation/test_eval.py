import asyncio
import json
import signal

import pytest

from bot.evaluation.tally import wilson
from tests.engine.engines import is_control
from tests.fakes.faults import Fault
from tests.fakes.replies.claims import opinion
from tests.process import PATIENCE, Process, settings_for

CLAIMS = "text,label\nBats can fly,true\nPigs can fly,false\nOwls can fly,true\nJazz is best,true\n"
PROBLEMS = "Было 12 яблок, купили ещё 6. Сколько стало?\t18\nБыло 12 яблок, съели 5. Сколько?\t7\n"


@pytest.fixture
def evaluate(arbiter, tmp_path):
    def command(text, *options):
        (tmp_path / "examples.csv").write_bytes(text.encode("cp1251"))
        return arbiter("eval", "examples.csv", *options)

    return command


def by_method(ended, *fields):
    results = json.loads(ended.out)["results"]
    return {each["method"]: [each[field] for field in fields] for each in results}


def about(call, word):
    return word in json.dumps(call.data)


def test_wilson_agrees_with_newcombe_1998():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert wilson(20, 20) == pytest.approx((0.8389, 1), abs=1e-4)


async def test_each_method_is_marked_by_its_own_answers(evaluate, arbiter, models):
    def estimate(call):
        if about(call, "Pigs") and call.model in ("a", "b"):
            return "uncertain"
        return "moderately certain" if about(call, "Jazz") else None

    models.script("estimate", estimate)
    models.script("argue", lambda c: "KIND: opinion" if about(c, "Jazz") else opinion(c))
    ended = await evaluate(CLAIMS, "--json")
    assert by_method(ended, "right", "wrong", "abstained", "accuracy", "firm", "firm_wrong") == {
        "arbiter": [2, 1, 1, 0.5, 0.75, 0.25],
        "alone": [2, 1, 1, 0.5, 0.75, 0.25],
        "vote": [3, 0, 1, 0.75, 0.5, 0],
        "paper": [2, 1, 1, 0.5, 0.75, 0.25],
    }
    calls = by_method(ended, "calls")
    assert (calls["alone"], calls["vote"]) == ([4], [12])
    assert calls["paper"] > calls["arbiter"]
    assert ended.json["self_check"]["passed"]
    assert "4 of 4" in ended.err
    assert not (await arbiter("export")).lines


async def test_problems_are_marked_and_shown_as_a_table(evaluate):
    ended = await evaluate(PROBLEMS)
    rows = [line for line in ended.out.splitlines() if "50% (9–91)" in line]
    names = ["Arbiter, standard", "Solver alone", "Plain vote", "Arbiter, paper"]
    assert [row.strip().partition("  ")[0] for row in rows] == names


async def test_results_are_reused_only_under_the_same_conditions(evaluate, models, monkeypatch):
    async def tasks(*options):
        models.calls.clear()
        assert (await evaluate(CLAIMS, "--limit", 1, *options)).code == 0
        return {call.task for call in models.calls if not is_control(call)}

    assert "argue" in await tasks()
    assert not await tasks()
    assert "argue" in await tasks("--fresh")
    assert "argue" in await tasks("--profile", "quick")
    for name, value in (("ARBITER_BREADTH", "2"), ("ARBITER_SCORER", "other")):
        monkeypatch.setenv(name, value)
        assert "argue" in await tasks()


async def test_failures_count_against_and_are_tried_again(evaluate, models):
    def fail(call):
        if about(call, "Owls") or (about(call, "Pigs") and call.model == "c"):
            return Fault.forbidden()
        return None

    models.script("*", fail)
    ended = await evaluate(CLAIMS, "--limit", 3, "--json")
    assert by_method(ended, "right", "failed", "incomplete", "items")["arbiter"] == [1, 1, 1, 3]
    assert (ended.code, "tries them again" in ended.err) == (1, True)

    models.script("*", lambda _call: None)
    models.calls.clear()
    ended = await evaluate(CLAIMS, "--limit", 3, "--json")
    assert by_method(ended, "right", "failed", "incomplete")["arbiter"] == [2, 0, 0]
    assert not any(about(call, "Bats") for call in models.calls)


async def test_an_interrupted_run_goes_on_where_it_stopped(evaluate, models, tmp_path, monkeypatch):
    reached = asyncio.Event()
    models.script(
        "*", lambda c: (reached.set() or Fault.hang(PATIENCE)) if about(c, "Pigs") else None
    )
    (tmp_path / "examples.csv").write_text(CLAIMS)
    settings = settings_for(models.url) | {"models": "a,b,c", "endpoint_concurrency": 8}
    process = Process("eval examples.csv --limit 2", tmp_path / "data", **settings)
    await process.spawn()
    try:
        await asyncio.wait_for(reached.wait(), PATIENCE)
    finally:
        assert await process.stop(signal.SIGINT) == 130
    assert "Traceback" not in process.output

    models.script("*", lambda _call: None)
    models.calls.clear()
    ended = await evaluate(CLAIMS, "--limit", 2, "--json")
    assert by_method(ended, "right", "wrong")["paper"] == [1, 1]
    assert not any(about(call, "Bats") for call in models.calls)
    assert "4 results were taken from an earlier run" in ended.err


async def test_a_panel_that_fails_the_self_check_is_said_to(evaluate, models):
    models.script("estimate", lambda _call: "certain")
    ended = await evaluate(CLAIMS, "--limit", 1, "--json")
    assert not ended.json["self_check"]["passed"]
    assert by_method(ended, "abstained", "firm")["arbiter"] == [1, 0]
    assert "fails the self-check" in (await evaluate(CLAIMS, "--limit", 1)).out


async def test_a_panel_out_of_reach_ends_the_run_at_once(evaluate, models):
    models.script("*", lambda _call: Fault.bad_key())
    assert "key" in (await evaluate(CLAIMS)).complaint
    assert all(map(is_control, models.calls))
