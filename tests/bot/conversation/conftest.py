"""Every test here runs over both messengers, through the real clients and the strict fakes."""

import sqlite3
from contextlib import closing

import pytest

from bot.jobs.queue import QUEUE_FILE
from bot.settings.app import load_settings
from tests.bot.conversation.team import Team
from tests.fakes.models import FakeModels
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram


@pytest.fixture(params=[FakeTelegram, FakeSlack], ids=["telegram", "slack"])
def messenger(request):
    return request.param


@pytest.fixture
def language():
    return "en"


@pytest.fixture
def limited():
    """Whether the messenger enforces its rate limits."""
    return False


@pytest.fixture
def over_http():
    return False


@pytest.fixture(scope="session")
def empty_queue(tmp_path_factory):
    """Making the queue's tables is half of a start, so the first test's file serves the rest."""
    return tmp_path_factory.mktemp("queue") / QUEUE_FILE


def copy_database(source, target):
    target.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


@pytest.fixture
async def team(messenger, language, limited, over_http, empty_queue):
    queue = load_settings().data_dir / QUEUE_FILE
    if empty_queue.exists():
        copy_database(empty_queue, queue)
    if messenger is FakeTelegram:
        fake = FakeTelegram(webhook=over_http, flood_limits=limited, privacy=True)
    else:
        fake = FakeSlack(http=over_http, rate_limits=limited)
    async with FakeModels() as models, fake as chat, Team(chat, models, language) as team:
        if not empty_queue.exists():
            copy_database(queue, empty_queue)
        yield team
    assert not chat.refused
    assert not chat.pings
