"""The real command line, run in this process beside the scripted endpoint."""

import asyncio
import io
import json
from dataclasses import dataclass

import pytest

from bot.terminal.main import run
from tests.fakes.models import FakeModels


@dataclass
class Ended:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        (document,) = self.lines
        return document

    @property
    def complaint(self):
        """The one line that a failed command leaves."""
        assert self.code != 0
        assert self.out == ""
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
async def models(monkeypatch):
    async with FakeModels() as fake:
        monkeypatch.setenv("OPENAI_BASE_URL", fake.url)
        monkeypatch.setenv("ARBITER_MODELS", "a,b,c")
        monkeypatch.setenv("ARBITER_SCORER", "judge")
        monkeypatch.setenv("ARBITER_MERGE", "union")
        yield fake


@pytest.fixture
def arbiter(models, monkeypatch, capsys):
    monkeypatch.setenv("LANGUAGE", "en")

    async def command(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = await asyncio.to_thread(run, list(map(str, arguments)))
        return Ended(code, *capsys.readouterr())

    return command
