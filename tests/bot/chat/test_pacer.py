from contextlib import ExitStack

import pytest

from bot.chat.messenger import Rate
from bot.chat.pacer import Pacer

GROUP = [Rate("group", 20, 60)]


@pytest.mark.parametrize(
    ("running", "share", "spare"), [(1, 0.5, 10), (1, 1, 19), (15, 1, 5), (15, 0.5, 5), (90, 1, 4)]
)
def test_progress_leaves_room_for_the_answers_of_running_checks(running, share, spare):
    pacer = Pacer()
    with ExitStack() as checks:
        for _ in range(running):
            checks.enter_context(pacer.owing(GROUP))
        assert sum(pacer.take_spare(GROUP, share) for _ in range(30)) == spare


async def test_a_refused_call_uses_none_of_the_allowance():
    pacer, rates = Pacer(), [Rate("burst", 1, 3), *GROUP]
    for _ in range(20):
        await pacer.take(rates)
    assert not pacer.take_spare(GROUP, 1)
    pacer.refused(rates, 1)
    assert pacer.take_spare(GROUP, 1)


@pytest.mark.parametrize(
    ("calls", "retry_after", "spent"),
    [(90, None, False), (1, 2, False), (1, 30, True), (30, 1, True)],
)
async def test_the_allowance_is_spent_only_after_a_refusal_and_for_a_long_wait(
    calls, retry_after, spent
):
    pacer = Pacer()
    for _ in range(calls):
        await pacer.take(GROUP)
    if retry_after:
        pacer.refused(GROUP, retry_after)
    assert pacer.is_spent(GROUP) == spent
