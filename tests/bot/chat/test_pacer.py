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
    assert pacer.is_spent(GROUP)
    pacer.refused(rates, 1)
    assert not pacer.is_spent(GROUP)
