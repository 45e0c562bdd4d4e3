"""Put one task to a model, with people's text as quoted data, and read the reply."""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files

from engine.models.base import USELESS_REPLY, Call, Message, Model, ModelError, OnLine

_as_json = json.JSONEncoder(ensure_ascii=False).encode


class UnreadableError(ValueError):
    """Raised by a task's reader. Its text goes back to the model, so it says what to mend."""


@dataclass(frozen=True)
class Task:
    """A job for a model. Its instructions are `prompts/<name>.txt` in `package`."""

    package: str
    name: str
    max_tokens: int
    examples: tuple[tuple[Mapping[str, object], str], ...] = ()

    @cached_property
    def opening(self) -> tuple[Message, ...]:
        """The part that never varies comes first, so that providers can cache it."""
        instructions = (files(self.package) / "prompts" / f"{self.name}.txt").read_text("utf-8")
        messages = [Message("system", instructions.strip())]
        for data, reply in self.examples:
            messages += [self.quote(data), Message("assistant", reply)]
        return tuple(messages)

    def quote(self, data: Mapping[str, object]) -> Message:
        return Message("user", _as_json({"task": self.name, **data}))

    def call(self, place: str, data: Mapping[str, object]) -> Call:
        return Call(place, (*self.opening, self.quote(data)), self.max_tokens)


async def ask[T](
    model: Model, call: Call, read: Callable[[str], T], on_line: OnLine | None = None
) -> T:
    """Ask once more where the reply cannot be read; after that, raise ModelError."""
    again = call
    try:
        reply = await model.complete(call, on_line)
        return read(reply.text)
    except UnreadableError as error:
        complaint = Message(
            "user", f"That cannot be used: {error}. Answer again, in the form asked."
        )
        again = replace(
            call, messages=(*call.messages, Message("assistant", reply.text), complaint)
        )
    except ModelError as error:
        if error.final or error.cause not in USELESS_REPLY:
            raise
        if error.cause == "cut_off":
            again = replace(call, max_tokens=call.max_tokens * 2)
    again = replace(again, place=f"{call.place}/again")
    try:
        return read((await model.complete(again, on_line)).text)
    except UnreadableError:
        raise ModelError(model.name, "unreadable") from None


async def attempt[T](call: Awaitable[T]) -> T | ModelError:
    """A failed call as a value: one model's failure does not end a check."""
    try:
        return await call
    except ModelError as error:
        return error
