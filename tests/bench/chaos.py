"""Kill `arbiter serve` again and again under a failing panel: `python -m tests.bench.chaos`.

Each request has a group of its own, so every message there is about that request. The fake Slack
repeats an unconfirmed command, which stands for a person who saw an error and tried again.
"""

import argparse
import asyncio
import json
import random
import sqlite3
import time
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.jobs.queue import QUEUE_FILE
from locales.translator import Translator
from storage.database import HISTORY_FILE
from storage.journal import JOURNAL_FILE
from tests.fakes.models import FakeModels, log_normal_pace, mishaps
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.process import Process, settings_for

PEOPLE = range(1, 26)
TEXTS = (
    ("verify", "Free delivery raises conversion in shop {}"),
    ("verify", "Бесплатная доставка повышает конверсию магазина {}"),
    ("calc", "Price {} and packaging 150. What is the total?\nA: 2150\nB: 2300"),
    ("calc", "Цена {} и упаковка 150. Сколько всего?\nА: 2150\nБ: 2300"),
)
FIRST_GROUP = 5000  # the group's number is also in its request's text
LONGEST_LIFE = 3
STARTUP_KILLS = 0.25

# Keeps a trace of what was journalled, since the journal forgets a check that has ended.
WITNESS = """
CREATE TABLE witness (scope, key);
CREATE TRIGGER witnessed AFTER INSERT ON entries
BEGIN INSERT INTO witness VALUES (new.scope, new.key); END
"""
OPEN_WORK = (
    "SELECT 1 FROM jobs WHERE state != 'failed' UNION SELECT 1 FROM inbox WHERE event IS NOT NULL"
    " UNION SELECT 1 FROM leftovers"
)
FAULTS = ("lost", "checked twice", "journalled calls repeated", "damaged files", "logged errors")


async def run(folder, requests, kills, seed=0, rate_limits=False, patience=1200):
    chance = random.Random(seed)
    async with (
        FakeModels(pace=log_normal_pace(0.15, 2000, seed=seed)) as models,
        FakeTelegram(flood_limits=rate_limits) as telegram,
        FakeSlack(rate_limits=rate_limits) as slack,
    ):
        models.script("*", mishaps(fail=0.08, hang=0.04, garble=0.08, seed=seed))
        settings = settings_for(models.url, telegram, slack, people=PEOPLE)
        settings |= {"model_deadline": 5, "daily_per_person": requests, "daily_total": requests}
        asked = [((telegram, slack)[n % 2], FIRST_GROUP + n) for n in range(requests)]
        started = time.monotonic()
        async with Process("serve", folder, **settings) as serve:
            startup = time.monotonic() - started
            with closing(sqlite3.connect(folder / JOURNAL_FILE)) as journal:
                journal.executescript(WITNESS)
            interrupted = 0
            for life in range(kills):
                batch = asked[life * requests // kills : (life + 1) * requests // kills]
                seconds = chance.uniform(0, LONGEST_LIFE)
                if life and chance.random() < STARTUP_KILLS:
                    seconds = chance.uniform(0, startup)
                else:
                    await serve.ready()
                await asyncio.gather(*(_ask(*each, seconds, chance) for each in batch))
                await serve.kill()
                interrupted += len(serve.query("SELECT 1 FROM jobs WHERE state != 'failed'"))
                await serve.spawn()
            await serve.ready()
            with suppress(TimeoutError):  # what is left by then is counted as lost
                async with asyncio.timeout(patience):
                    await _drained(serve, telegram, slack)
            await serve.stop()
        totals = {"requests": requests, "kills": kills, "checks open at a kill": interrupted}
        return totals | _seen(asked) | _stored(serve) | {"model calls": len(models.calls)}


async def _ask(chat, group, within, chance):
    command, text = chance.choice(TEXTS)
    person = chance.choice(PEOPLE)
    await asyncio.sleep(chance.uniform(0, within))
    await chat.command(command, text.format(group), chat=group, person=person)


async def _drained(serve, telegram, slack):
    while telegram.updates.pending or slack.delivery.pending or serve.query(OPEN_WORK):  # noqa: ASYNC110
        await asyncio.sleep(0.2)


def _seen(asked):
    """What people are left looking at. A message is told by its buttons."""
    verbs, tidied = defaultdict(Counter), 0
    below = {Translator(language)("chat.waiting.below") for language in ("en", "ru")}
    for chat in {chat for chat, _ in asked}:
        assert not chat.refused, chat.refused
        for shown in chat.shown:
            verbs[shown.chat].update(action.split(":")[0] for action in shown.buttons.values())
            tidied += shown.text in below
    groups = [verbs[chat.chat_id(group)] for chat, group in asked]
    answers = [group["right"] + group["retry"] for group in groups]
    return {
        "verdicts": sum(bool(group["right"]) for group in groups),
        "clear failures": sum(bool(group["retry"]) for group in groups),
        "lost": answers.count(0),
        "duplicate answers": sum(count - 1 for count in answers if count),
        "answers below their progress message": tidied,
        "stray progress messages": sum(group["cancel"] for group in groups),
    }


def _stored(serve):
    def count(sql, file=HISTORY_FILE):
        return serve.query(f"SELECT {sql}", file)[0][0]

    return {
        "checked twice": count("count(*) - count(DISTINCT chat) FROM usage")
        + count("count(*) - count(DISTINCT chat) FROM verdicts"),
        "journalled calls": count("count(*) FROM witness", JOURNAL_FILE),
        "journalled calls repeated": count(
            "count(*) - count(DISTINCT scope || key) FROM witness", JOURNAL_FILE
        ),
        "damaged files": sum(
            serve.query("PRAGMA integrity_check", file) != [("ok",)]
            or bool(serve.query("PRAGMA foreign_key_check", file))
            for file in (HISTORY_FILE, JOURNAL_FILE, QUEUE_FILE)
        ),
        "logged errors": [line for line in serve.output.splitlines() if '"level": "error"' in line],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=500)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate-limits", action="store_true", help="the messengers enforce theirs")
    with TemporaryDirectory() as temporary:
        figures = asyncio.run(run(Path(temporary, "data"), **vars(parser.parse_args())))
    print(json.dumps(figures, indent=2))
    raise SystemExit(any(figures[fault] for fault in FAULTS))
