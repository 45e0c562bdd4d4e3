"""The one interface through which every model is asked."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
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
# The model did answer, so asking again may help.
USELESS_REPLY: tuple[Cause, ...] = ("cut_off", "unreadable")

_IMAGE_TOKENS = 1500
_SOUND_BYTES_PER_TOKEN = 400  # roughly, for compressed speech


def estimate_tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // 4 + 1


class ModelError(ArbiterError):
    """A failed call. It carries nothing of the server's reply, which may hold a key."""

    def __init__(
        self, model: str, cause: Cause, spent: tuple[int, int] = (0, 0), *, final: bool = False
    ) -> None:
        super().__init__(f"model.cause.{cause}", model=model)
        self.model = model
        self.cause = cause
        self.spent = spent  # input and output tokens: a useless reply is paid for too
        self.final = final  # asking again would end the same way


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass
class Pulse:
    """Kept up by the client, so that a stalled call can be told from a long or a queued one."""

    silent_since: float | None = None  # None while the server is not being waited for
    longest_silence: float = 0

    def beat(self) -> None:
        now = time.monotonic()
        if self.silent_since is not None:
            self.longest_silence = max(self.longest_silence, now - self.silent_since)
        self.silent_since = now


@dataclass(frozen=True)
class Call:
    place: str  # where in the check it is made: the same on every rerun, whatever the timing
    messages: tuple[Message, ...]
    max_tokens: int
    image: File | None = None
    recording: File | None = None  # to be written down, in place of any messages
    pulse: Pulse = field(default_factory=Pulse, compare=False)

    @property
    def input_tokens(self) -> int:
        """An estimate, for where the server has not counted them."""
        text = sum(estimate_tokens(message.text) for message in self.messages)
        sound = len(self.recording.content) // _SOUND_BYTES_PER_TOKEN if self.recording else 0
        return text + sound + (_IMAGE_TOKENS if self.image else 0)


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


class Memory(Protocol):
    """Text kept by key across restarts: the call journal, and self-check results."""

    async def get(self, key: str) -> str | None: ...

    async def put(self, key: str, value: str) -> None: ...
