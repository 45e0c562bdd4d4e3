"""Keep each reply as it comes, so that a check which is run again pays for none twice."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass

from engine.models.base import USELESS_REPLY, Call, Memory, Model, ModelError, OnLine, Reply


@dataclass(frozen=True)
class Journalled:
    model: Model
    journal: Memory
    on_replay: Callable[[int, int], None]  # hears the tokens that the earlier run spent

    @property
    def name(self) -> str:
        return self.model.name

    async def complete(self, call: Call, on_line: OnLine | None = None) -> Reply:
        key = self._key(call)
        if entry := await self.journal.get(key):
            text, cause, *spent = json.loads(entry)
            self.on_replay(*spent)
            if cause:
                raise ModelError(self.name, cause, (spent[0], spent[1]))
            return Reply(text, *spent)
        try:
            reply = await self.model.complete(call, on_line)
        except ModelError as error:
            # These were paid for, and the rerun must take the same path to its second try.
            if error.cause in USELESS_REPLY:
                await self.journal.put(key, json.dumps(["", error.cause, *error.spent]))
            raise
        record = [reply.text, None, reply.input_tokens, reply.output_tokens]
        await self.journal.put(key, json.dumps(record))
        return reply

    def _key(self, call: Call) -> str:
        parts = [self.name, call.place, *(message.text for message in call.messages)]
        digest = hashlib.sha256("\0".join(parts).encode(errors="replace"))
        for file in filter(None, (call.image, call.recording)):
            digest.update(file.content)
        return digest.hexdigest()
