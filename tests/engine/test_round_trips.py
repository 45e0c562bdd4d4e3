"""Waiting is made by model calls in sequence, so their number is held here."""

from dataclasses import replace

import pytest

from engine.options import Options
from engine.request import Request
from tests.bench.round_trips import AllAlike, round_trips
from tests.bench.virtual_time import run_in_virtual_time
from tests.engine.engines import CALCULATION, CLAIM, engine_on
from tests.fakes.models import FakeModels
from tests.fakes.replies.claims import disputed_panel


@pytest.mark.parametrize(
    ("text", "answers", "by_default", "by_the_paper"),
    [
        (CLAIM, (), 2, 3),
        ("У осьминога три сердца.", (), 2, 3),
        (CALCULATION, (), 1, 5),
        ("В марте продали 120 кружек, в апреле 85. Сколько всего?", (), 1, 5),
        (CALCULATION, ("205",), 1, 5),
        (CALCULATION, ("195", "215", "300"), 3, 5),
        (f"{CALCULATION}\nA: 195\nB: 205", (), 3, 5),
    ],
)
def test_a_panel_that_agrees(text, answers, by_default, by_the_paper):
    request = Request(text=text, answers=answers)
    assert round_trips(request) == by_default
    assert (
        round_trips(request.model_copy(update={"options": Options(profile="paper")}))
        == by_the_paper
    )


def test_a_dispute_adds_one_level_of_arguments_and_their_scores():
    assert round_trips(Request(text=CLAIM), disputed_panel) == 4


def test_pairs_are_compared_while_the_last_model_writes_and_the_verdict_is_the_same():
    async def check(pace):
        async with FakeModels(pace=pace) as fake, engine_on(fake) as engine:
            embedder = AllAlike(CLAIM)
            fake.script("compare", lambda _call: "same")
            verdict = await replace(engine, embedder=embedder).check(Request(text=CLAIM))
        assert len(embedder.embedded) == len(set(embedder.embedded))
        return verdict.arguments, [c.task for c in fake.calls if c.task in ("score", "compare")]

    arguments, tasks = run_in_virtual_time(check(lambda call: (1 if call.model == "c" else 0, 60)))
    assert "score" in tasks[tasks.index("compare") :]
    assert arguments == run_in_virtual_time(check(None))[0]
