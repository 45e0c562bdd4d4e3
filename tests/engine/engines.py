"""The whole engine, wired from settings, on the scripted endpoint."""

from bot.settings.app import load_settings
from bot.wiring import open_engine
from engine.selfcheck import STATEMENTS, SUMS
from tests.fakes.memory import Notebook

CLAIM = "Octopuses have three hearts."
CALCULATION = "We sold 120 mugs in March and 85 mugs in April. How many mugs did we sell in total?"


def settings_for(fake, **settings):
    usual = {"openai_base_url": fake.url, "models": "a,b,c", "scorer": "judge", "merge": "union"}
    return load_settings(**usual | settings)


def engine_on(fake, memory=None, **settings):
    memory = Notebook() if memory is None else memory
    return open_engine(settings_for(fake, **settings), memory, print)


def is_control(call):
    return call.data.get("statement") in STATEMENTS or call.data.get("problem") in SUMS
