"""The one interface through which every model is asked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from engine.notice import ArbiterError
from engine.request import File

Cause = Literal[
    "unknown_model",
    "bad_key",
    "forbidden",
    "no_credit",
    "rate_limited",
    "timeout",
    "unreachable",
    "server_error",
    "rejected",
    "cut_off",
    "unreadable",
    "token_cap",
]


class ModelError(ArbiterError):
    """A failed call. It carries nothing of the server's reply, which may hold a key."""

    def __init__(self, model: str, cause: Cause) -> None:
        super().__init__(f"model.cause.{cause}", model=model)
        self.model = model
        self.cause = cause


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True)
class Call:
    place: str  # where in the check it is made: the same on every rerun, whatever the timing
    messages: tuple[Message, ...]
    max_tokens: int
    image: File | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int = 0
    output_tokens: int = 0


OnLine = Callable[[str], None]


class Model(Protocol):
    @property
    def name(self) -> str: ...

    async def complete(self, call: Call, on_line: OnLine | None = None) -> Reply:
        """Return a whole reply with its reasoning removed, or raise ModelError.

        `on_line` hears lines early so that work can start on them. It may hear none, or lines
        of an attempt that is then dropped: only the reply counts.
        """


class Transcriber(Protocol):
    async def transcribe(self, recording: File) -> str: ...


class Memory(Protocol):
    """Text kept by key across restarts: the call journal, and self-check results."""

    async def get(self, key: str) -> str | None: ...

    async def put(self, key: str, value: str) -> None: ...
