"""Waiting is made by model calls in sequence, so their number is held here."""

import pytest

from engine.options import Options
from engine.request import Request
from tests.bench.round_trips import round_trips
from tests.engine.engines import CALCULATION, CLAIM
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
