import json

from engine.models.base import Call, Message


class Notebook(dict):
    """A Memory that lives as long as the test."""

    async def get(self, key):
        return super().get(key)

    async def put(self, key, value):
        self[key] = value


def echo(place="here", max_tokens=100, **fields):
    quoted = json.dumps({"task": "echo", "place": place}, ensure_ascii=False)
    return Call(place, (Message("user", quoted),), max_tokens, **fields)


def in_turn(*answers):
    remaining = iter(answers)
    return lambda _call: next(remaining, None)
